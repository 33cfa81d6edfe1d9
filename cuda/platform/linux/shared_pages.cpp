#include "platform/shared_pages.hpp"

#include <fcntl.h>

#include <algorithm>

#include "platform/mapping.hpp"

namespace wg {

struct SharedPages::File : MemoryFile {
  using MemoryFile::MemoryFile;
};

SharedPages::SharedPages(std::uint64_t range_bytes) : file_(std::make_unique<File>(range_bytes)) {}

SharedPages::~SharedPages() = default;

int SharedPages::descriptor() const {
  return file_->descriptor();
}

std::span<std::byte> SharedPages::whole() const {
  return file_->bytes();
}

std::span<std::byte> SharedPages::take(std::uint64_t place, std::size_t bytes) {
  return file_->bytes().subspan(place, bytes);
}

void SharedPages::give_back(std::span<std::byte> piece) {
  // The largest that systems have, so that whole pages can be given back on any of them.
  constexpr std::size_t largest_page = 16 << 10;
  const std::span pages(piece.data(),
                        (piece.size() + largest_page - 1) / largest_page * largest_page);
  if (fallocate(file_->descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                pages.data() - whole().data(), static_cast<off_t>(pages.size())) != 0) {
    std::ranges::fill(pages, std::byte{0});
  }
}

}  // namespace wg
