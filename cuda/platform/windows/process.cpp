#include "platform/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <thread>

#include "platform/windows/pipes.hpp"
#include "platform/windows/starting.hpp"

namespace wg {
namespace {

std::wstring widened(const std::string& text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

/// The C library takes it apart again. A backslash is special only in a row before a quote.
std::wstring command_line_of(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\') += '"';
  }
  return widened(line);
}

std::wstring environment_block(const ProcessRequest& request, const std::string& descriptors) {
  const auto by_any_case = [](const std::wstring& one, const std::wstring& other) {
    return _wcsicmp(one.c_str(), other.c_str()) < 0;
  };
  std::map<std::wstring, std::wstring, decltype(by_any_case)> all;
  wchar_t* const ours = GetEnvironmentStringsW();
  for (std::wstring_view entry = ours; !entry.empty(); entry = entry.end() + 1) {
    const std::size_t sign = entry.find(L'=', 1);
    all.emplace(entry.substr(0, sign), entry.substr(sign + 1));
  }
  FreeEnvironmentStringsW(ours);
  for (const auto& [name, value] : request.environment) all[widened(name)] = widened(value);
  all[widened(descriptors_variable)] = widened(descriptors);
  for (const std::filesystem::path& folder : request.library_folders) {
    all[L"PATH"].insert(0, std::filesystem::path(folder).make_preferred().native() + L';');
  }
  std::wstring block;
  for (const auto& [name, value] : all) block.append(name).append(L"=").append(value) += L'\0';
  return block;
}

/// A program that has windows may lack a standard stream.
UniqueFd inheritable_stream(DWORD which) {
  if (UniqueFd stream = inheritable(GetStdHandle(which));
      stream && GetFileType(handle_of(stream)) != 0)
    return stream;
  return inheritable(handle_of(owned(CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, share_all,
                                                 nullptr, OPEN_EXISTING, 0, nullptr))));
}

/// The three standard streams of a program whose output is captured. Its threads end once the
/// program's ends are closed, here and in the program.
class CapturedStreams {
 public:
  CapturedStreams(const ProcessRequest& request, ProcessResult& result)
      : room_(static_cast<std::int64_t>(request.max_output_bytes)) {
    auto [programs_end, our_end] = plain_pipe();
    threads_[0] = std::jthread([&request, pipe = std::move(our_end)]() mutable {
      const UniqueFd closed_at_end = std::move(pipe);
      DWORD count = 0;
      if (request.input) {
        WriteFile(handle_of(closed_at_end), request.input->data(), request.input->size(), &count,
                  nullptr);
      }
    });
    programs_ends.push_back(inheritable(handle_of(programs_end)));
    for (std::string* text : {&result.output, &result.errors}) {
      auto [to_read, to_write] = plain_pipe();
      threads_.at(programs_ends.size()) =
          std::jthread([this, text, pipe = std::move(to_read)] { collect(pipe, *text); });
      programs_ends.push_back(inheritable(handle_of(to_write)));
    }
  }

  HANDLE overflow_event() const { return handle_of(overflow_); }

 private:
  void collect(const UniqueFd& pipe, std::string& text) {
    std::array<char, 1 << 16> piece;
    for (DWORD count = 0; ReadFile(handle_of(pipe), piece.data(), piece.size(), &count, nullptr);) {
      const std::int64_t room = room_.fetch_sub(count);
      text.append(piece.data(), std::clamp<std::int64_t>(room, 0, count));
      if (room < count) SetEvent(handle_of(overflow_));
    }
  }

  std::atomic<std::int64_t> room_;
  UniqueFd overflow_ = make_event();
  std::array<std::jthread, 3> threads_;

 public:
  std::vector<UniqueFd> programs_ends;  ///< last, so that they close before the threads are awaited
};

BOOL WINAPI leave_interrupt_to_program(DWORD event) {
  return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/// 0 for a program's own exit code.
int signal_of_status(DWORD status) {
  switch (status) {
    case STATUS_CONTROL_C_EXIT:
      return SIGINT;
    case STATUS_ACCESS_VIOLATION:
    case STATUS_STACK_OVERFLOW:
      return SIGSEGV;
    case STATUS_INTEGER_DIVIDE_BY_ZERO:
    case STATUS_INTEGER_OVERFLOW:
      return SIGFPE;
    case STATUS_ILLEGAL_INSTRUCTION:
    case STATUS_BREAKPOINT:
      return SIGILL;
    case aborted_status:
    case STATUS_HEAP_CORRUPTION:
      return SIGABRT;
    default:
      return 0;
  }
}

}  // namespace

bool ProcessResult::was_interrupted() const {
  return end == End::Signalled && code == SIGINT;
}

std::string how_signal_ends(int signal) {
  return signal == SIGINT    ? "was interrupted"
         : signal == SIGABRT ? "was aborted"
         : signal == SIGSEGV ? "crashed with an access violation"
         : signal == SIGFPE  ? "crashed with an error in arithmetic"
                             : "crashed at an illegal instruction";
}

int standard_input_descriptor() {
  return HandleToLong(GetStdHandle(STD_INPUT_HANDLE));
}

ProcessResult run_process(const ProcessRequest& request, const std::stop_token& stop) {
  using End = ProcessResult::End;
  if (request.command.empty()) throw ProcessError("there is no command to run");
  if (request.confinement) throw ProcessError(why_not_confinable());
  ProcessResult result;
  std::optional<CapturedStreams> captured;
  std::vector<UniqueFd> given;
  if (request.captures) {
    given = std::move(captured.emplace(request, result).programs_ends);
  } else {
    for (const DWORD which : {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
      given.push_back(inheritable_stream(which));
  }
  std::string numbers;
  for (const int descriptor : request.descriptors) {
    numbers += fmt::format("{} ", given.emplace_back(inheritable(handle_of(descriptor))).get());
  }
  Start start{.executable = std::filesystem::absolute(request.command[0]),
              .command_line = command_line_of(request.command),
              .are_first_three_standard = true,
              .flags = request.captures ? DWORD{DETACHED_PROCESS} : 0,
              .environment = environment_block(request, numbers),
              .folder = request.folder};
  for (const UniqueFd& file : given) start.handles.push_back(handle_of(file));

  const UniqueFd job = make_job();
  const UniqueFd process = start_in_job(std::move(start), job);
  if (!process) {
    const std::string cause = last_failure_text();
    throw ProcessError(fmt::format("cannot start `{}`: {}", request.command[0], cause));
  }
  given.clear();

  const UniqueFd stopped = make_event();
  const std::stop_callback on_stop(stop, [&] { SetEvent(handle_of(stopped)); });
  std::vector events{handle_of(process), handle_of(stopped)};
  captured ? events.push_back(captured->overflow_event())
           : void(SetConsoleCtrlHandler(leave_interrupt_to_program, TRUE));
  const DWORD woken = WaitForMultipleObjects(
      events.size(), events.data(), FALSE,
      request.timeout ? std::min<std::int64_t>(request.timeout->count(), INFINITE) : INFINITE);
  if (!captured) SetConsoleCtrlHandler(leave_interrupt_to_program, FALSE);
  DWORD status = 0;
  GetExitCodeProcess(handle_of(process), &status);
  TerminateJobObject(handle_of(job), 1);
  WaitForSingleObject(handle_of(process), INFINITE);
  captured.reset();

  const int signal = signal_of_status(status);
  result.end = woken == WAIT_OBJECT_0       ? signal != 0 ? End::Signalled : End::Exited
               : woken == WAIT_OBJECT_0 + 1 ? End::Stopped
               : woken == WAIT_OBJECT_0 + 2 ? End::TooMuchOutput
                                            : End::TimedOut;
  result.code = woken != WAIT_OBJECT_0 ? SIGTERM : signal != 0 ? signal : static_cast<int>(status);
  result.limit = limit_passed(result.end, request, false);
  return result;
}

std::string why_not_confinable() {
  return "warpglass can confine programs only on Linux, which includes WSL2";
}

}  // namespace wg
