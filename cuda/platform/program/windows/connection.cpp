#include "platform/program/link.hpp"
#include "platform/windows/pipes.hpp"

namespace wg {
namespace {

/// Finishes a read or a write that was `begun`. Returns how many bytes it has moved.
DWORD bytes_moved(HANDLE pipe, bool begun, OVERLAPPED& pending, DWORD patience_ms) {
  if (!begun && GetLastError() != ERROR_IO_PENDING) throw LinkClosed();
  // The system must be done with the caller's bytes before this returns.
  if (!begun && WaitForSingleObject(pending.hEvent, patience_ms) != WAIT_OBJECT_0)
    CancelIoEx(pipe, &pending);
  DWORD count = 0;
  if (!GetOverlappedResult(pipe, &pending, &count, TRUE) &&
      GetLastError() != ERROR_OPERATION_ABORTED) {
    throw LinkClosed();
  }
  return count;
}

}  // namespace

std::pair<UniqueFd, UniqueFd> Link::make_ends() {
  return overlapped_pipe();
}

void Link::flush() {
  const UniqueFd event = make_event();
  for (std::size_t done = 0; done < outgoing_.size();) {
    OVERLAPPED pending{.hEvent = handle_of(event)};
    const bool begun =
        WriteFile(handle_of(socket_), &outgoing_[done], outgoing_.size() - done, nullptr, &pending);
    done += bytes_moved(handle_of(socket_), begun, pending, INFINITE);
  }
  outgoing_.clear();
}

bool Link::receive(std::chrono::milliseconds patience) {
  const UniqueFd event = make_event();
  OVERLAPPED pending{.hEvent = handle_of(event)};
  const bool begun =
      ReadFile(handle_of(socket_), incoming_.data(), incoming_.size(), nullptr, &pending);
  unread_ =
      std::span(incoming_).first(bytes_moved(handle_of(socket_), begun, pending, patience.count()));
  return !unread_.empty();
}

bool Link::wait(int /*other*/, std::chrono::milliseconds patience) {
  return !unread_.empty() || receive(patience);
}

void Link::close() const {
  DisconnectNamedPipe(handle_of(socket_));
}

std::pair<UniqueFd, UniqueFd> make_packet_ends() {
  return plain_pipe();
}

void send_packet(int end, const void* packet, std::size_t bytes) {
  DWORD count = 0;
  WriteFile(handle_of(end), packet, bytes, &count, nullptr);
}

bool receive_packet(int end, void* packet, std::size_t bytes) {
  DWORD count = 0;
  return PeekNamedPipe(handle_of(end), nullptr, 0, nullptr, &count, nullptr) && count >= bytes &&
         ReadFile(handle_of(end), packet, bytes, &count, nullptr) && count == bytes;
}

}  // namespace wg
