#include "platform/folders.hpp"

#include <algorithm>

#include "platform/windows/win32.hpp"

namespace wg {

namespace fs = std::filesystem;

namespace {

/// Windows sets these variables to its known folders.
fs::path folder_named_by(const wchar_t* variable) {
  const wchar_t* given = _wgetenv(variable);
  return given != nullptr ? given : L"";
}

fs::path own_folder_in(const wchar_t* variable) {
  const fs::path known = folder_named_by(variable);
  return (known.empty() ? fs::temp_directory_path() : known) / "warpglass";
}

}  // namespace

fs::path own_executable() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), name.size()));
  return name;
}

fs::path usual_cuda_folder() {
  return folder_named_by(L"CUDA_PATH");
}

std::string file_of_address_path(const std::string& path) {
  const bool has_drive = path.size() > 2 && path[0] == '/' && path[2] == ':';
  return has_drive ? path.substr(1) : path;
}

std::string name_for_nvrtc(const fs::path& folder) {
  if (std::ranges::all_of(folder.native(), [](wchar_t letter) { return letter < 128; }))
    return folder.string();
  std::wstring name(32768, L'\0');
  name.resize(GetShortPathNameW(folder.c_str(), name.data(), name.size()));
  return name.empty() ? folder.string() : fs::path(name).string();
}

fs::path top_folder() {
  return folder_named_by(L"SystemRoot").root_name() / "\\";
}

std::vector<fs::path> drive_folders() {
  std::vector<fs::path> folders;
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if ((GetLogicalDrives() >> (letter - 'A') & 1) != 0)
      folders.emplace_back(letter + std::string(":\\"));
  }
  return folders;
}

std::vector<fs::path> fallback_font_files() {
  const fs::path fonts = folder_named_by(L"SystemRoot") / "Fonts";
  // For most alphabets, for symbols, for Chinese and Japanese, and for Korean.
  return {fonts / "segoeui.ttf", fonts / "seguisym.ttf", fonts / "msyh.ttc", fonts / "malgun.ttf"};
}

fs::path home_folder() {
  return folder_named_by(L"USERPROFILE");
}

fs::path cache_folder() {
  return own_folder_in(L"LOCALAPPDATA") / "cache";
}

fs::path config_folder() {
  return own_folder_in(L"APPDATA");
}

fs::path data_folder() {
  return own_folder_in(L"APPDATA");
}

fs::path state_folder() {
  return own_folder_in(L"LOCALAPPDATA") / "state";
}

}  // namespace wg
