#include "platform/mapping.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

namespace wg {
namespace {

void* mapped_pages(int descriptor, std::size_t bytes, int flags) {
  if (bytes == 0) return nullptr;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, descriptor, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return pages;
}

}  // namespace

Mapping Mapping::zeros(std::size_t bytes) {
  return {mapped_pages(-1, bytes, MAP_PRIVATE | MAP_ANONYMOUS), bytes};
}

Mapping Mapping::shared(int descriptor, std::size_t bytes) {
  return {mapped_pages(descriptor, bytes, MAP_SHARED), bytes};
}

Mapping Mapping::copy_on_write(int descriptor, std::size_t bytes) {
  return {mapped_pages(descriptor, bytes, MAP_PRIVATE), bytes};
}

void Mapping::clear() {
  if (madvise(bytes().data(), bytes().size(), MADV_DONTNEED) == 0) return;
  for (std::byte& byte : bytes()) byte = {};
}

void Mapping::Unmap::operator()(std::byte* pages) const {
  munmap(pages, bytes);
}

MemoryFile::MemoryFile(std::size_t bytes) : descriptor_(memfd_create("warpglass", MFD_CLOEXEC)) {
  try {
    if (ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) throw std::bad_alloc();
    mapping_ = Mapping::shared(descriptor_, bytes);
  } catch (const std::bad_alloc&) {
    close(descriptor_);
    throw;
  }
}

MemoryFile::~MemoryFile() {
  close(descriptor_);
}

}  // namespace wg
