#pragma once

#include <string>
#include <vector>

#include "image/decode/bytes.hpp"
#include "image/decode/faults.hpp"
#include "image/decode/levels.hpp"
#include "image/load.hpp"
#include "platform/files.hpp"

namespace wg {

/// A decoder's view of one load: the file's bytes, the limits, the progress bar and the stop
/// request. It reads through a small buffer, since a mapping would raise SIGBUS on a pulled disk.
class Source {
 public:
  /// Refuses all but a regular file with something in it.
  Source(const std::string& path, const LoadOptions& options);

  std::int64_t size() const { return size_; }
  std::int64_t position() const { return position_; }
  std::int64_t remaining() const { return std::max<std::int64_t>(size_ - position_, 0); }
  void seek(std::int64_t position) { position_ = position; }

  // These throw truncated() where the file has too few bytes left.
  void require(std::int64_t count) const;
  void skip(std::int64_t count);
  void read(void* into, std::int64_t count);
  std::vector<std::uint8_t> read(std::int64_t count);
  std::uint8_t peek() {
    if (position_ < buffer_start_ || position_ >= buffer_end_) refill();
    return buffer_[position_ - buffer_start_];
  }
  std::uint8_t next() {
    const std::uint8_t byte = peek();
    ++position_;
    return byte;
  }

  /// Returns how many bytes there were.
  std::int64_t read_up_to(void* into, std::int64_t count);
  /// The next bytes, as far as there are any, without moving on.
  std::vector<std::uint8_t> peek_up_to(std::int64_t count);

  const ImageLimits& limits() const { return options_.limits; }
  Levels& levels() { return levels_; }
  Extent checked_size(std::int64_t width, std::int64_t height) const;

  /// Moves the progress bar, never backwards. Throws after a stop request, as reading does.
  void report(double done, double total);

 private:
  void refill();

  const LoadOptions& options_;
  Levels levels_;
  std::int64_t size_ = 0;
  InputFile file_;
  std::int64_t position_ = 0;
  std::vector<std::uint8_t> buffer_;
  std::int64_t buffer_start_ = 0;
  std::int64_t buffer_end_ = 0;
  int reported_percent_ = -1;
};

}  // namespace wg
