#include "image/decode/source.hpp"

#include <cerrno>
#include <cstring>

#include "platform/file_error.hpp"

namespace wg {
namespace {

constexpr std::int64_t buffer_bytes = 1 << 16;

bool is_url(std::string_view path) {
  const std::size_t scheme_end = path.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (scheme_end == 0 || scheme_end == std::string_view::npos) return false;
  return path.substr(scheme_end).starts_with("://") || path.starts_with("data:") ||
         path.starts_with("blob:");
}

/// Looks before opening, since merely opening a device can have effects.
std::int64_t regular_file_size(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) {
    if (path.starts_with("file:")) throw FileError("it is a URL; give the file's plain path");
    if (is_url(path)) throw FileError("it is a URL; save the picture to a file and open that");
    throw system_failure(error.value());
  }
  if (fs::is_directory(status)) throw system_failure(EISDIR);
  if (!fs::is_regular_file(status)) {
    throw FileError("it is a pipe, socket or device; save the picture to a file and open that");
  }
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw system_failure(error.value());
  if (size == 0) throw FileError("the file is empty; copy or download it again");
  return static_cast<std::int64_t>(size);
}

/// Runs `work`, and puts a failure of the system into the user's words.
auto with_plain_errors(auto work) {
  try {
    return work();
  } catch (const std::system_error& error) {
    throw system_failure(error.code().value());
  }
}

}  // namespace

Source::Source(const std::string& path, const LoadOptions& options)
    : options_(options),
      levels_(options.stretch),
      size_(regular_file_size(path)),
      file_(with_plain_errors([&] { return InputFile(path); })),
      buffer_(std::min(size_, buffer_bytes)) {
  report(0, 1);
}

void Source::refill() {
  throw_if_stopped(options_.stop);
  require(1);
  const std::size_t count =
      with_plain_errors([&] { return file_.read_at(position_, buffer_.data(), buffer_.size()); });
  if (count == 0) throw truncated();
  buffer_start_ = position_;
  buffer_end_ = position_ + count;
}

void Source::require(std::int64_t count) const {
  if (count > remaining()) throw truncated();
}

void Source::skip(std::int64_t count) {
  require(count);
  position_ += count;
}

void Source::read(void* into, std::int64_t count) {
  require(count);
  for (std::int64_t done = 0; done < count;) {
    peek();
    const std::int64_t part = std::min(count - done, buffer_end_ - position_);
    std::memcpy(static_cast<char*>(into) + done, &buffer_[position_ - buffer_start_], part);
    position_ += part;
    done += part;
  }
}

std::vector<std::uint8_t> Source::read(std::int64_t count) {
  require(count);
  std::vector<std::uint8_t> bytes(count);
  read(bytes.data(), count);
  return bytes;
}

std::int64_t Source::read_up_to(void* into, std::int64_t count) {
  count = std::min(count, remaining());
  read(into, count);
  return count;
}

std::vector<std::uint8_t> Source::peek_up_to(std::int64_t count) {
  std::vector<std::uint8_t> bytes = read(std::min(count, remaining()));
  position_ -= std::ssize(bytes);
  return bytes;
}

Extent Source::checked_size(std::int64_t width, std::int64_t height) const {
  check_size(width, height, limits());
  return {static_cast<int>(width), static_cast<int>(height)};
}

void Source::report(double done, double total) {
  throw_if_stopped(options_.stop);
  double share = std::min(done / total, 1.0);
  if (levels_.needs_second_pass()) share /= 2;
  if (levels_.is_stretched()) share = (1 + share) / 2;
  // The last per cent is for standing the picture upright.
  const int percent = static_cast<int>(99 * share);
  if (percent <= reported_percent_ || !options_.progress) return;
  reported_percent_ = percent;
  options_.progress(static_cast<float>(percent) / 100);
}

}  // namespace wg
