#include "platform/output_pipe.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace wg {

UniqueFd OutputPipe::open(std::size_t capacity) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return UniqueFd();
  reading_end_ = UniqueFd(ends[0]);
  fcntl(reading_end_.get(), F_SETPIPE_SZ, static_cast<int>(capacity));
  return UniqueFd(ends[1]);
}

std::string OutputPipe::take() const {
  std::string text;
  std::array<char, 16384> piece;
  for (ssize_t count = 0; (count = read(reading_end_.get(), piece.data(), piece.size())) > 0;) {
    text.append(piece.data(), count);
  }
  return text;
}

void print_to(int descriptor) {
  dup2(descriptor, STDOUT_FILENO);
  dup2(descriptor, STDERR_FILENO);
}

}  // namespace wg
