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

void Allocation::settle_marks() {
  if (is_all_written_ || marks_.data() == nullptr) return;
  const auto* unset = static_cast<const std::byte*>(
      std::memchr(marks_.data() + written_prefix_, 0, bytes.size() - written_prefix_));
  if (unset == nullptr) return mark_written(0, std::ssize(bytes));
  written_prefix_ = unset - marks_.data();
}

void Allocation::mark_written(std::int64_t offset, std::int64_t count) {
  if (is_all_written_ || count == 0) return;
  if (count < std::ssize(bytes)) {
    std::memset(&marks()[offset], 1, count);
    return settle_marks();
  }
  is_all_written_ = true;
  marks_ = {};
}

void Allocation::copy_written(std::int64_t offset, const Allocation& from, std::int64_t from_offset,
                              std::int64_t count) {
  if (from.is_all_written_ || count == 0) return mark_written(offset, count);
  written_prefix_ = std::min<std::size_t>(written_prefix(), offset);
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
