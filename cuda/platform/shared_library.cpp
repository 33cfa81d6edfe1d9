#include "platform/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

namespace wg {

SharedLibrary::SharedLibrary(const std::filesystem::path& file)
    : handle_(dlopen(file.c_str(), RTLD_NOW)) {
  if (handle_ == nullptr) problem_ = dlerror();
}

std::filesystem::path SharedLibrary::file() const {
  link_map* loaded = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
  return loaded->l_name;
}

void* SharedLibrary::find(const char* symbol) const {
  return handle_ != nullptr ? dlsym(handle_, symbol) : nullptr;
}

}  // namespace wg
