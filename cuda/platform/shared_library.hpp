#pragma once

#include <filesystem>
#include <string>

namespace wg {

/// A library that is loaded while the program runs. It stays loaded until the program ends.
class SharedLibrary {
 public:
  SharedLibrary() = default;
  /// For a bare name, the system searches its usual folders.
  explicit SharedLibrary(const std::filesystem::path& file);

  bool is_loaded() const { return handle_ != nullptr; }
  /// Why it could not be loaded.
  const std::string& problem() const { return problem_; }
  /// Where a loaded one was found.
  std::filesystem::path file() const;
  /// Null if there is no such symbol, or the library is not loaded.
  void* find(const char* symbol) const;

 private:
  void* handle_ = nullptr;
  std::string problem_;
};

/// Whether the file is an executable that was linked with a library of that name.
bool needs_library(const std::filesystem::path& executable, std::string_view library);

// NVIDIA's libraries, as this system names them.
constexpr const char* cuda_driver_library = "libcuda.so.1";
/// The start of the name, which a dot and a version follow.
constexpr const char* nvrtc_library = "libnvrtc.so";
constexpr const char* nvrtc_builtins_library = "libnvrtc-builtins.so";

}  // namespace wg
