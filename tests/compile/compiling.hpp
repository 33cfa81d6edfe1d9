#pragma once

#include <gmock/gmock.h>

#include <fstream>

#include "compile/compile.hpp"
#include "platform/files.hpp"

namespace wg {

inline CompileRequest request_for(std::string text) {
  return {.files = {{"test.cu", std::move(text)}}};
}

inline ProgramPtr compiled(std::string text) {
  return compile(request_for(std::move(text)));
}

/// What `action` throws as a `KernelError`; empty where it throws none.
template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const KernelError& error) {
    return error.what();
  }
  return "";
}

inline std::string errors_of(const CompileRequest& request) {
  return refusal_of([&] { compile(request); });
}

inline std::string errors_of(std::string text) {
  return errors_of(request_for(std::move(text)));
}

inline std::vector<std::string> names_of(const ProgramPtr& program) {
  std::vector<std::string> names;
  names.reserve(program->kernels.size());
  for (const Signature& kernel : program->kernels) names.push_back(kernel.name);
  return names;
}

/// A new folder, removed with all that it holds.
class TestFolder {
 public:
  TestFolder() : path(make_unique_folder(testing::TempDir())) {}
  TestFolder(const TestFolder&) = delete;
  TestFolder& operator=(const TestFolder&) = delete;
  ~TestFolder() {
    std::error_code error;
    std::filesystem::remove_all(path, error);
  }

  void write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << text;
  }

  std::filesystem::path path;
};

}  // namespace wg
