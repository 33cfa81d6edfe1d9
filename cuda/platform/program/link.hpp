// The two connections between a program and its device process.
#pragma once

#include <chrono>
#include <exception>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "platform/unique_fd.hpp"

namespace wg {

/// The process at the other end has gone, or has sent something that makes no sense.
class LinkClosed : public std::exception {};

/// A buffered stream of bytes in both directions, for one thread at a time.
class Link {
 public:
  explicit Link(UniqueFd socket);
  /// Two connected ends.
  static std::pair<UniqueFd, UniqueFd> make_ends();

  // Each of these throws `LinkClosed`.
  void write(const void* from, std::size_t bytes);
  void read(void* to, std::size_t bytes);
  void flush();

  template <class... Values>
  void put(const Values&... values) {
    (write(&values, sizeof(Values)), ...);
  }
  template <class Value>
  Value get() {
    Value value;
    read(static_cast<void*>(&value), sizeof(Value));
    return value;
  }
  void put_text(std::string_view text);
  std::string get_text(std::size_t max_bytes);

  /// Waits until this link has something to read, and returns whether it has. Something to read in
  /// the file `other` may end the wait sooner.
  bool wait(int other, std::chrono::milliseconds patience);
  /// For the first of two ends. Makes every read and write fail, also one that another thread is
  /// waiting in.
  void close() const;

 private:
  /// Fills `unread_` with what has come, and returns whether anything has. It need not wait.
  bool receive(std::chrono::milliseconds patience);

  UniqueFd socket_;
  std::vector<char> outgoing_;
  std::vector<char> incoming_;
  std::span<const char> unread_;
};

/// Two connected ends that carry whole packets.
std::pair<UniqueFd, UniqueFd> make_packet_ends();
/// Safe in a signal handler.
void send_packet(int end, const void* packet, std::size_t bytes);
/// Does not wait. False if no packet of that size has come.
bool receive_packet(int end, void* packet, std::size_t bytes);

}  // namespace wg
