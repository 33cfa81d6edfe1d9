#include "platform/child.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include "platform/folders.hpp"
#include "platform/windows/win32.hpp"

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
  UniqueFd moved_ = owned(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  UniqueFd stopped_ = owned(CreateEventW(nullptr, TRUE, FALSE, nullptr));
};

[[noreturn]] void fail_to_start() {
  throw ChildError(ChildError::Kind::Ended, "could not start: " + last_failure_text());
}

HANDLE copy_for(HANDLE process, HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return copy;
}

/// It has only `pipe`, by its number on the command line, and waits to be resumed.
PROCESS_INFORMATION start_self(const std::string& role, HANDLE pipe) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW startup{{.cb = sizeof startup, .dwFlags = STARTF_FORCEOFFFEEDBACK},
                         reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            static_cast<void*>(&pipe), sizeof pipe, nullptr, nullptr);
  const std::string words = fmt::format("warpglass {} {} {}", role_flag, role, HandleToLong(pipe));
  std::wstring command(words.begin(), words.end());
  PROCESS_INFORMATION started{};
  // With no console, the child leaves Ctrl+C to its parent.
  const bool has_started =
      CreateProcessW(own_executable().c_str(), command.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, nullptr,
                     nullptr, &startup.StartupInfo, &started);
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!has_started) fail_to_start();
  return started;
}

}  // namespace

Child::Child(const std::string& role) : job_(make_job()) {
  constexpr DWORD buffer_bytes = 1 << 20;
  const std::string name =
      fmt::format(R"(\\.\pipe\warpglass-{}-{})", GetCurrentProcessId(), std::random_device()());
  socket_ = owned(CreateNamedPipeA(
      name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_REJECT_REMOTE_CLIENTS, 1, buffer_bytes, buffer_bytes, 0, nullptr));
  if (!socket_) fail_to_start();
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const UniqueFd childs_end =
      owned(CreateFileA(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                        FILE_FLAG_OVERLAPPED, nullptr));
  if (!childs_end) fail_to_start();
  const PROCESS_INFORMATION started = start_self(role, handle_of(childs_end));
  process_ = owned(started.hProcess);
  process_id_ = static_cast<int>(started.dwProcessId);
  AssignProcessToJobObject(handle_of(job_), started.hProcess);
  ResumeThread(handle_of(owned(started.hThread)));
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
