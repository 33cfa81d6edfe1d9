#include "platform/shared_pages.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include "platform/mapping.hpp"
#include "platform/windows/win32.hpp"

namespace wg {
namespace {

/// Only what is taken of it costs memory.
constexpr std::uint64_t shared_file_bytes = std::uint64_t{32} << 30;

/// A piece starts as far into its room as it lies from the start of its view in the program.
std::size_t room_for(std::size_t skew, std::size_t bytes) {
  return std::bit_ceil(std::max(skew + bytes, view_alignment));
}

}  // namespace

struct SharedPages::File {
  UniqueFd handle =
      owned(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE | SEC_RESERVE,
                               shared_file_bytes >> 32, 0, nullptr));
  Mapping pages = Mapping::shared(handle.get(), shared_file_bytes);
  std::size_t used = 0;
  /// By their size: rooms that were given back. Windows cannot release their pages.
  std::map<std::size_t, std::vector<std::size_t>> spare;
};

SharedPages::SharedPages(std::uint64_t /*range_bytes*/) : file_(std::make_unique<File>()) {}

SharedPages::~SharedPages() = default;

int SharedPages::descriptor() const {
  return file_->handle.get();
}

std::span<std::byte> SharedPages::whole() const {
  return file_->pages.bytes();
}

std::span<std::byte> SharedPages::take(std::uint64_t place, std::size_t bytes) {
  const std::size_t skew = place % view_alignment;
  const std::size_t room = room_for(skew, bytes);
  std::vector<std::size_t>& spare = file_->spare[room];
  if (spare.empty()) {
    if (file_->used + room > shared_file_bytes) throw std::bad_alloc();
    spare.push_back(std::exchange(file_->used, file_->used + room));
  }
  std::byte* const start = &whole()[spare.back()];
  if (VirtualAlloc(start, std::max<std::size_t>(skew + bytes, 1), MEM_COMMIT, PAGE_READWRITE) ==
      nullptr)
    throw std::bad_alloc();
  spare.pop_back();
  return {start + skew, bytes};
}

void SharedPages::give_back(std::span<std::byte> piece) {
  std::ranges::fill(piece, std::byte{0});
  const std::size_t offset = piece.data() - whole().data();
  const std::size_t skew = offset % view_alignment;
  file_->spare[room_for(skew, piece.size())].push_back(offset - skew);
}

}  // namespace wg
