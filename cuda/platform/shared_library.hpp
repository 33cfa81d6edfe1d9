#pragma once

#include <array>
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

// NVIDIA's libraries, as this system names them. NVRTC's names go on with a version.
#ifdef _WIN32
constexpr const char* cuda_driver_library = "nvcuda.dll";
constexpr const char* nvrtc_library = "nvrtc64_";
constexpr const char* nvrtc_builtins_library = "nvrtc-builtins64_";
constexpr std::array<const char*, 2> nvrtc_names{"nvrtc64_130_0.dll", "nvrtc64_120_0.dll"};
#else
constexpr const char* cuda_driver_library = "libcuda.so.1";
constexpr const char* nvrtc_library = "libnvrtc.so";
constexpr const char* nvrtc_builtins_library = "libnvrtc-builtins.so";
constexpr std::array<const char*, 2> nvrtc_names{"libnvrtc.so.13", "libnvrtc.so.12"};
#endif

}  // namespace wg
