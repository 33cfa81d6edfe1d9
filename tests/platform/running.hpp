#pragma once

#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <functional>
#include <sstream>
#include <thread>

#include "platform/process.hpp"

namespace wg::running {

namespace fs = std::filesystem;
using End = ProcessResult::End;
using Command = std::vector<std::string>;

inline Command subject(Command words) {
  words.insert(words.begin(), WG_SUBJECT);
  return words;
}

inline Command shell(const std::string& script) {
  return {"sh", "-c", script};
}

inline void put(const fs::path& file, const std::string& text) {
  fs::create_directories(file.parent_path());
  std::ofstream(file) << text;
}

inline std::string text_of(const fs::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

inline std::vector<int> numbers_in(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<int>(words), {}};
}

/// A process that has ended, but that nothing has waited for, counts as gone.
inline bool is_gone(int process) {
  const std::string status = text_of("/proc/" + std::to_string(process) + "/status");
  return status.empty() || status.find("(zombie)") != std::string::npos;
}

inline bool comes_true(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 3000 && !condition(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return condition();
}

/// A program that is confined to `scratch_`. `outside_` is for what it must not reach.
class Confined : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string why = why_not_confinable(); !why.empty()) GTEST_SKIP() << why;
  }

  ProcessRequest request_for(const Command& command) const {
    return {.command = command,
            .folder = scratch_.path(),
            .timeout = std::chrono::seconds(50),
            .confinement = limits_};
  }
  ProcessResult run(const Command& command) const { return run_process(request_for(command)); }

  /// Whether the program ran, and the system refused what it tried.
  testing::AssertionResult is_refused(const Command& words) const {
    const ProcessResult result = run(subject(words));
    const bool is_refusal =
        testing::Value(result.code, testing::AnyOf(EACCES, EPERM, EXDEV, ENOSYS, EOPNOTSUPP));
    if (result.end == End::Exited && is_refusal) return testing::AssertionSuccess();
    return testing::AssertionFailure() << words[0] << " " << result.how();
  }

  ScratchFolder scratch_;
  ScratchFolder outside_;
  Confinement limits_{.scratch = scratch_.path()};
};

}  // namespace wg::running
