#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "platform/program/link.hpp"

namespace wg {
namespace {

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

std::pair<UniqueFd, UniqueFd> Link::make_ends() {
  return socket_ends(SOCK_STREAM);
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

bool Link::receive(std::chrono::milliseconds /*patience*/) {
  const ssize_t count = recv(socket_.get(), incoming_.data(), incoming_.size(), MSG_DONTWAIT);
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) throw LinkClosed();
  unread_ = std::span(incoming_).first(std::max<ssize_t>(count, 0));
  return count > 0;
}

bool Link::wait(int other, std::chrono::milliseconds patience) {
  for (int tries = 0; tries < tries_before_sleeping; ++tries) {
    if (!unread_.empty() || receive({})) return true;
  }
  std::array<pollfd, 2> files{{{socket_.get(), POLLIN, 0}, {other, POLLIN, 0}}};
  poll(files.data(), files.size(), static_cast<int>(patience.count()));
  return receive({});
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
