#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace wg {

/// Pages of this process, unmapped at the end. They start on a 256-byte boundary, and cost nothing
/// until touched. Making one throws `std::bad_alloc`.
class Mapping {
 public:
  Mapping() = default;
  static Mapping zeros(std::size_t bytes);
  /// Writes reach the file, and every process that maps it.
  static Mapping shared(int descriptor, std::size_t bytes);
  /// Writes stay in this mapping.
  static Mapping copy_on_write(int descriptor, std::size_t bytes);

  std::span<std::byte> bytes() const { return {pages_.get(), pages_.get_deleter().bytes}; }
  /// Makes a mapping from `zeros` as it was at first, and gives its pages back to the system.
  void clear();

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* pages) const;
  };
  Mapping(void* pages, std::size_t bytes) : pages_(static_cast<std::byte*>(pages), Unmap{bytes}) {}

  std::unique_ptr<std::byte, Unmap> pages_{nullptr, Unmap{0}};
};

/// An anonymous file in memory, which a child process can be handed.
class MemoryFile {
 public:
  explicit MemoryFile(std::size_t bytes);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  std::span<std::byte> bytes() const { return mapping_.bytes(); }

 private:
  int descriptor_;
  Mapping mapping_;
};

}  // namespace wg
