#include "platform/child.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "platform/folders.hpp"
#include "platform/windows/pipes.hpp"
#include "platform/windows/starting.hpp"

namespace wg {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

/// In a child, its end of the pipe.
HANDLE pipe_to_parent = nullptr;

/// One end of the pipe. A message is its two sizes, its descriptors and its bytes. Each failure is
/// thrown as a `ChildError` with no text.
class Channel {
 public:
  explicit Channel(HANDLE pipe, Deadline deadline = Deadline::max())
      : pipe_(pipe), deadline_(deadline) {}

  void stop() const { SetEvent(handle_of(stopped_)); }

  void send(std::string_view bytes, const std::vector<int>& descriptors) const {
    const std::array<std::uint64_t, 2> sizes{descriptors.size(), bytes.size()};
    move_all(WriteFile, sizes.data(), sizeof sizes);
    move_all(WriteFile, descriptors.data(), descriptors.size() * sizeof(int));
    move_all(WriteFile, bytes.data(), bytes.size());
  }

  Message receive() const {
    std::array<std::uint64_t, 2> sizes{};
    move_all(ReadFile, sizes.data(), sizeof sizes);
    Message message{std::string(sizes[1], '\0'), std::vector<int>(sizes[0])};
    move_all(ReadFile, message.descriptors.data(), sizes[0] * sizeof(int));
    move_all(ReadFile, message.bytes.data(), sizes[1]);
    return message;
  }

 private:
  void move_all(auto call, const void* bytes, std::size_t size) const {
    for (std::size_t done = 0; done < size;) {
      OVERLAPPED pending{.hEvent = handle_of(moved_)};
      char* const rest = static_cast<char*>(const_cast<void*>(bytes)) + done;
      if (!call(pipe_, rest, std::min<std::size_t>(size - done, 1 << 20), nullptr, &pending)) {
        if (GetLastError() != ERROR_IO_PENDING) throw ChildError(ChildError::Kind::Ended, "");
        wait_for(pending);
      }
      DWORD count = 0;
      if (!GetOverlappedResult(pipe_, &pending, &count, TRUE))
        throw ChildError(ChildError::Kind::Ended, "");
      done += count;
    }
  }

  void wait_for(OVERLAPPED& pending) const {
    for (;;) {
      const auto left =
          std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Deadline::clock::now());
      const std::array<HANDLE, 2> events{handle_of(moved_), handle_of(stopped_)};
      const DWORD woken = WaitForMultipleObjects(2, events.data(), FALSE,
                                                 std::clamp<std::int64_t>(left.count(), 0, 60'000));
      if (woken == WAIT_OBJECT_0) return;
      if (woken == WAIT_TIMEOUT && left.count() > 0) continue;
      // The system must be done with the caller's bytes before they go.
      DWORD count = 0;
      CancelIoEx(pipe_, &pending);
      GetOverlappedResult(pipe_, &pending, &count, TRUE);
      throw ChildError(
          woken == WAIT_TIMEOUT ? ChildError::Kind::TimedOut : ChildError::Kind::Stopped, "");
    }
  }

  HANDLE pipe_;
  Deadline deadline_;
  UniqueFd moved_ = make_event();
  UniqueFd stopped_ = make_event();
};

HANDLE copy_for(HANDLE process, HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return copy;
}

}  // namespace

Child::Child(const std::string& role) : job_(make_job()) {
  auto [our_end, other_end] = overlapped_pipe();
  socket_ = std::move(our_end);
  const UniqueFd childs_end = inheritable(handle_of(other_end));
  const std::string words = fmt::format("warpglass {} {} {}", role_flag, role, childs_end.get());
  // With no console, the child leaves Ctrl+C to its parent.
  process_ = start_in_job({.executable = own_executable(),
                           .command_line = {words.begin(), words.end()},
                           .handles = {handle_of(childs_end)},
                           .flags = DETACHED_PROCESS},
                          job_);
  if (!process_)
    throw ChildError(ChildError::Kind::Ended, "could not start: " + last_failure_text());
  process_id_ = static_cast<int>(GetProcessId(handle_of(process_)));
}

std::string Child::reap() {
  TerminateProcess(handle_of(process_), 1);  // one that is already exiting keeps its own status
  WaitForSingleObject(handle_of(process_), INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(handle_of(process_), &status);
  constexpr DWORD first_exception = 0xc0000000;
  return status < first_exception ? fmt::format("exited with status {}", status)
                                  : fmt::format("crashed with the exception {:#x}", status);
}

Message Child::exchange(const Message& request, Deadline deadline, const std::stop_token& stop) {
  std::vector<int> copies;
  copies.reserve(request.descriptors.size());
  for (const int descriptor : request.descriptors) {
    copies.push_back(owned(copy_for(handle_of(process_), handle_of(descriptor))).release());
  }
  const Channel channel(handle_of(socket_), deadline);
  const std::stop_callback on_stop(stop, [&] { channel.stop(); });
  channel.send(request.bytes, copies);
  return channel.receive();
}

std::string child_role(int argc, char** argv) {
  if (argc != 4 || std::string_view(argv[1]) != role_flag) return "";
  pipe_to_parent = handle_of(std::stoi(argv[3]));
  SetHandleInformation(pipe_to_parent, HANDLE_FLAG_INHERIT, 0);
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  // Printing must not fail for want of a stream.
  for (std::FILE* stream : {stdout, stderr}) std::freopen("NUL", "wb", stream);
  return argv[2];
}

std::optional<Message> next_request() {
  try {
    return Channel(pipe_to_parent).receive();
  } catch (const ChildError&) {
    return std::nullopt;
  }
}

void answer_request(const Message& answer) {
  try {
    Channel(pipe_to_parent).send(answer.bytes, {});
  } catch (const ChildError&) {
    std::_Exit(0);  // no one is left to tell
  }
}

}  // namespace wg
