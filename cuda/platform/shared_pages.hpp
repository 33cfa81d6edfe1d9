#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "platform/program_target.hpp"

namespace wg {

/// A file in memory, for pieces that a program maps too. In the program they lie far apart, within
/// one wide range of addresses. Making it or a piece throws `std::bad_alloc`.
class SharedPages {
 public:
  /// Whether the file is an image of that range, so that the program can map it all at once.
  /// Windows has no file that large, so there each piece is mapped by itself.
  static constexpr bool is_image_of_range = !programs_are_for_windows;

  explicit SharedPages(std::uint64_t range_bytes);
  SharedPages(const SharedPages&) = delete;
  SharedPages& operator=(const SharedPages&) = delete;
  ~SharedPages();

  int descriptor() const;
  std::span<std::byte> whole() const;
  /// Zeros, on pages of their own, for this place in the range.
  std::span<std::byte> take(std::uint64_t place, std::size_t bytes);
  void give_back(std::span<std::byte> piece);

 private:
  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace wg
