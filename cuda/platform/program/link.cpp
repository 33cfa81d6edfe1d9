#include "platform/program/link.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>

namespace wg {
namespace {

constexpr std::size_t link_buffer_bytes = std::size_t{128} << 10;
/// Most answers come within some tens of microseconds, which is less than it takes to wake up.
constexpr int tries_before_sleeping = 64;

std::pair<UniqueFd, UniqueFd> socket_ends(int type) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to the program");
  }
  return {UniqueFd(ends[0]), UniqueFd(ends[1])};
}

}  // namespace

Link::Link(UniqueFd socket) : socket_(std::move(socket)), incoming_(link_buffer_bytes) {
  outgoing_.reserve(link_buffer_bytes);
}

std::pair<UniqueFd, UniqueFd> Link::make_ends() {
  return socket_ends(SOCK_STREAM);
}

void Link::write(const void* from, std::size_t bytes) {
  for (const char* next = static_cast<const char*>(from); bytes > 0;) {
    if (outgoing_.size() == link_buffer_bytes) flush();
    const std::size_t part = std::min(bytes, link_buffer_bytes - outgoing_.size());
    outgoing_.insert(outgoing_.end(), next, next + part);
    next += part;
    bytes -= part;
  }
}

void Link::flush() {
  for (std::size_t done = 0; done < outgoing_.size();) {
    const ssize_t sent =
        send(socket_.get(), &outgoing_[done], outgoing_.size() - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) throw LinkClosed();
    done += std::max<ssize_t>(sent, 0);
  }
  outgoing_.clear();
}

bool Link::receive_at_once() {
  const ssize_t count = recv(socket_.get(), incoming_.data(), incoming_.size(), MSG_DONTWAIT);
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) throw LinkClosed();
  unread_ = std::span(incoming_).first(std::max<ssize_t>(count, 0));
  return count > 0;
}

bool Link::receive_soon() {
  for (int tries = 0; tries < tries_before_sleeping; ++tries) {
    if (!unread_.empty() || receive_at_once()) return true;
  }
  return false;
}

bool Link::wait(int other, std::chrono::milliseconds patience) {
  if (receive_soon()) return true;
  std::array<pollfd, 2> files{{{socket_.get(), POLLIN, 0}, {other, POLLIN, 0}}};
  poll(files.data(), files.size(), static_cast<int>(patience.count()));
  return receive_at_once();
}

void Link::read(void* to, std::size_t bytes) {
  for (char* next = static_cast<char*>(to); bytes > 0;) {
    while (!wait(-1, std::chrono::minutes(1))) continue;
    const std::size_t part = std::min(bytes, unread_.size());
    std::memcpy(next, unread_.data(), part);
    unread_ = unread_.subspan(part);
    next += part;
    bytes -= part;
  }
}

void Link::put_text(std::string_view text) {
  put(std::uint64_t{text.size()});
  write(text.data(), text.size());
}

std::string Link::get_text(std::size_t max_bytes) {
  const auto size = get<std::uint64_t>();
  if (size > max_bytes) throw LinkClosed();
  std::string text(size, '\0');
  read(text.data(), size);
  return text;
}

void Link::close() const {
  shutdown(socket_.get(), SHUT_RDWR);
}

std::pair<UniqueFd, UniqueFd> make_packet_ends() {
  return socket_ends(SOCK_SEQPACKET);
}

void send_packet(int end, const void* packet, std::size_t bytes) {
  while (send(end, packet, bytes, MSG_NOSIGNAL) < 0 && errno == EINTR) continue;
}

bool receive_packet(int end, void* packet, std::size_t bytes) {
  return recv(end, packet, bytes, MSG_DONTWAIT) == static_cast<ssize_t>(bytes);
}

}  // namespace wg
