#include "platform/mapping.hpp"

#include <algorithm>
#include <new>

#include "platform/windows/win32.hpp"

namespace wg {
namespace {

void* view_of(int descriptor, std::size_t bytes, DWORD access) {
  if (bytes == 0) return nullptr;
  void* pages = MapViewOfFile(handle_of(descriptor), access, 0, 0, bytes);
  if (pages == nullptr) throw std::bad_alloc();
  return pages;
}

}  // namespace

Mapping Mapping::zeros(std::size_t bytes) {
  if (bytes == 0) return {};
  void* pages = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (pages == nullptr) throw std::bad_alloc();
  return {pages, bytes};
}

Mapping Mapping::shared(int descriptor, std::size_t bytes) {
  return {view_of(descriptor, bytes, FILE_MAP_WRITE), bytes};
}

Mapping Mapping::copy_on_write(int descriptor, std::size_t bytes) {
  return {view_of(descriptor, bytes, FILE_MAP_COPY), bytes};
}

void Mapping::clear() {
  if (bytes().empty()) return;
  VirtualFree(bytes().data(), bytes().size(), MEM_DECOMMIT);
  if (VirtualAlloc(bytes().data(), bytes().size(), MEM_COMMIT, PAGE_READWRITE) == nullptr)
    throw std::bad_alloc();
}

void Mapping::Unmap::operator()(std::byte* pages) const {
  MEMORY_BASIC_INFORMATION about{};
  VirtualQuery(pages, &about, sizeof about);
  if (about.Type == MEM_PRIVATE) {
    VirtualFree(pages, 0, MEM_RELEASE);
  } else {
    UnmapViewOfFile(pages);
  }
}

MemoryFile::MemoryFile(std::size_t bytes) {
  const std::uint64_t size = std::max<std::size_t>(bytes, 1);
  UniqueFd file = owned(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE,
                                           size >> 32, static_cast<DWORD>(size), nullptr));
  if (!file) throw std::bad_alloc();
  mapping_ = Mapping::shared(file.get(), bytes);
  descriptor_ = file.release();
}

MemoryFile::~MemoryFile() {
  close_descriptor(descriptor_);
}

}  // namespace wg
