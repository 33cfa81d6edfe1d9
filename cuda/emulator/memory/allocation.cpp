#include "emulator/allocation.hpp"

#include <mutex>

namespace wg {

std::span<std::byte> Allocation::marks() {
  if (marks_.data() == nullptr) marks_ = emu::ZeroedBytes(bytes.size());
  if (is_all_written_) std::ranges::fill(marks_.bytes(), std::byte{1});
  is_all_written_ = false;
  return marks_.bytes();
}

std::span<std::byte> Allocation::written_marks() {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return is_all_written_ ? std::span<std::byte>() : marks();
}

void Allocation::mark_written(std::int64_t offset, std::int64_t count) {
  if (is_all_written_ || count == 0) return;
  if (count < std::ssize(bytes)) {
    std::memset(&marks()[offset], 1, count);
    return;
  }
  is_all_written_ = true;
  marks_ = {};
}

void Allocation::copy_written(std::int64_t offset, const Allocation& from, std::int64_t from_offset,
                              std::int64_t count) {
  if (from.is_all_written_ || count == 0) return mark_written(offset, count);
  if (from.marks_.data() != nullptr) {
    std::memmove(&marks()[offset], from.marks_.data() + from_offset, count);
  } else if (is_all_written_ || marks_.data() != nullptr) {
    std::memset(&marks()[offset], 0, count);
  }
}

bool Allocation::is_unwritten(std::int64_t offset, std::int64_t count) const {
  if (is_all_written_) return false;
  return marks_.data() == nullptr || std::memchr(marks_.data() + offset, 1, count) == nullptr;
}

}  // namespace wg
