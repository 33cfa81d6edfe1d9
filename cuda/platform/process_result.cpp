#include <fmt/core.h>

#include "platform/process.hpp"

namespace wg {
namespace {

std::string size_in_words(std::int64_t bytes) {
  auto size = static_cast<double>(bytes);
  for (const char* unit : {"bytes", "KiB", "MiB"}) {
    if (size < 1024) return fmt::format("{:.4g} {}", size, unit);
    size /= 1024;
  }
  return fmt::format("{:.4g} GiB", size);
}

}  // namespace

std::string limit_passed(ProcessResult::End end, const ProcessRequest& request,
                         bool is_about_threads) {
  using End = ProcessResult::End;
  switch (end) {
    case End::TimedOut:
      return fmt::format("{:g} s", std::chrono::duration<double>(*request.timeout).count());
    case End::TooMuchOutput:
      return size_in_words(static_cast<std::int64_t>(request.max_output_bytes));
    case End::TooMuchCpu:
      return fmt::format("{} s", request.confinement->cpu_seconds);
    case End::TooMuchMemory:
      return size_in_words(request.confinement->memory_bytes);
    case End::TooMuchDisk:
      return size_in_words(request.confinement->file_bytes);
    case End::TooManyProcesses:
      return is_about_threads ? fmt::format("{} threads", request.confinement->threads)
                              : fmt::format("{} processes", request.confinement->processes);
    default:
      return "";
  }
}

std::string ProcessResult::how() const {
  switch (end) {
    case End::Exited:
      return fmt::format("exited with code {}", code);
    case End::Signalled:
      return how_signal_ends(code);
    case End::Stopped:
      break;
    case End::TimedOut:
      return "did not end in " + limit;
    case End::TooMuchCpu:
      return "used more than " + limit + " of CPU time";
    case End::TooMuchMemory:
      return "used more than " + limit + " of memory";
    case End::TooManyProcesses:
      return "ran more than " + limit + " at once";
    case End::TooMuchOutput:
      return "printed more than " + limit;
    case End::TooMuchDisk:
      return "wrote more than " + limit + " of files";
  }
  return "was stopped";
}

}  // namespace wg
