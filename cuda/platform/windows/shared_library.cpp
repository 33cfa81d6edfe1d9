#include "platform/shared_library.hpp"

#include "platform/windows/win32.hpp"

namespace wg {

SharedLibrary::SharedLibrary(const std::filesystem::path& file) {
  // A bare name is not looked for in the working folder, which may hold anyone's files.
  const DWORD places =
      file.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
  handle_ = LoadLibraryExW(std::filesystem::path(file).make_preferred().c_str(), nullptr, places);
  if (handle_ == nullptr) problem_ = last_failure_text().insert(0, file.string() + ": ");
}

std::filesystem::path SharedLibrary::file() const {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(static_cast<HMODULE>(handle_), name.data(), name.size()));
  return name;
}

void* SharedLibrary::find(const char* symbol) const {
  if (handle_ == nullptr) return nullptr;
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

}  // namespace wg
