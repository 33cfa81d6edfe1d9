#include "platform/shared_library.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <fstream>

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

bool needs_library(const std::filesystem::path& executable, std::string_view library) {
  constexpr std::uint64_t max_name_bytes = 64 << 20;
  std::ifstream file(executable, std::ios::binary);
  const auto read_at = [&](std::uint64_t offset, void* to, std::uint64_t bytes) {
    return static_cast<bool>(
        file.seekg(static_cast<std::streamoff>(offset))
            .read(static_cast<char*>(to), static_cast<std::streamsize>(bytes)));
  };
  Elf64_Ehdr header{};
  if (!read_at(0, &header, sizeof header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return false;
  // The names of the libraries that it needs are in the one table of strings that gets loaded.
  for (std::uint64_t i = 0; i < header.e_shnum; ++i) {
    Elf64_Shdr section{};
    if (!read_at(header.e_shoff + i * sizeof section, &section, sizeof section)) return false;
    if (section.sh_type != SHT_STRTAB || (section.sh_flags & SHF_ALLOC) == 0) continue;
    std::string names(std::min<std::uint64_t>(section.sh_size, max_name_bytes), '\0');
    return read_at(section.sh_offset, names.data(), names.size()) &&
           names.find(library) != std::string::npos;
  }
  return false;
}

}  // namespace wg
