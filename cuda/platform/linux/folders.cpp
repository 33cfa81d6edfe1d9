#include "platform/folders.hpp"

#include <cstdlib>

namespace wg {

namespace fs = std::filesystem;

namespace {

/// The XDG Base Directory Specification says to ignore a relative path.
fs::path folder_named_by(const char* variable) {
  const char* given = std::getenv(variable);
  return given != nullptr && *given == '/' ? given : "";
}

fs::path xdg_user_folder(const char* variable, const char* in_home) {
  if (const fs::path given = folder_named_by(variable); !given.empty()) return given / "warpglass";
  const fs::path home = home_folder();
  return (home.empty() ? "/nonexistent" : home) / in_home / "warpglass";
}

}  // namespace

fs::path own_executable() {
  std::error_code error;
  return fs::read_symlink("/proc/self/exe", error);
}

fs::path usual_cuda_folder() {
  return "/usr/local/cuda";
}

std::string file_of_address_path(const std::string& path) {
  return path;
}

std::string name_for_nvrtc(const fs::path& folder) {
  return folder;
}

fs::path top_folder() {
  return "/";
}

std::vector<fs::path> drive_folders() {
  return {};
}

std::vector<fs::path> fallback_font_files() {
  return {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
          "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf"};
}

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? home : "";
}

fs::path cache_folder() {
  std::error_code error;
  if (folder_named_by("XDG_CACHE_HOME").empty() && !fs::is_directory(home_folder(), error)) {
    return {};
  }
  return xdg_user_folder("XDG_CACHE_HOME", ".cache");
}

fs::path config_folder() {
  return xdg_user_folder("XDG_CONFIG_HOME", ".config");
}

fs::path data_folder() {
  return xdg_user_folder("XDG_DATA_HOME", ".local/share");
}

fs::path state_folder() {
  return xdg_user_folder("XDG_STATE_HOME", ".local/state");
}

}  // namespace wg
