#include "runtime/device/ending.hpp"

#include <fmt/core.h>

#include <csignal>

#include "core/text.hpp"

namespace wg::runtime {
namespace {

CallSite place_or_program(const Device& device, const CallSite& site) {
  if (site.line != 0) return site;
  const RunRequest& request = device.request;
  return {.file = request.sources.empty() ? request.executable.filename().string()
                                          : request.sources[0].name};
}

std::string cause_of_crash(int signal, const HostWatch& watch) {
  if (signal == SIGFPE) return " Look for a division of integers by 0.";
  if (signal == SIGABRT) {
    return " That comes from a failed `assert`, an exception that nothing catches, or damage to "
           "the memory of `malloc`. What it printed to standard error says which.";
  }
  if (signal != SIGSEGV) return "";
  if (watch.crash_address() && *watch.crash_address() < guard_page_bytes) {
    return " It used a null pointer. Check that the memory was allocated or the file was opened, "
           "and that it got the arguments that it needs, after `--`.";
  }
  return " Look for an index past the end of a host array, a pointer with no value, or a local "
         "array that is too large for the stack.";
}

Finding timeout_finding(const Device& device, const Server& server) {
  const RunRequest& request = device.request;
  const HostWatch& watch = server.watch();
  const auto seconds = (server.has_stalled() ? request.host_timeout : request.timeout)->count();
  const std::string longer = "If it needs longer, use a smaller input or a larger `--timeout`.";
  if (device.running) {
    return finding_at(
        FindingKind::Timeout, place_or_program(device, *device.running->site),
        fmt::format("the program did not end in {} s. It was in launch {}, of `{}`. "
                    "Check that the kernel's loops end. {}",
                    seconds, grouped(device.run.launch_count), *device.running->kernel, longer));
  }
  if (watch.is_running() ||
      (!server.has_stalled() && device.run.call_count > 0 && watch.place().line != 0)) {
    return finding_at(
        FindingKind::Timeout, place_or_program(device, watch.place()),
        fmt::format("the program did not end in {} s. Its host code was running here, so "
                    "check that the loop around this line ends. {}",
                    seconds, longer));
  }
  return finding_at(
      FindingKind::Timeout, place_or_program(device, {}),
      fmt::format("the program did not end in {} s. It may be waiting for standard input or for "
                  "another thread, or be in a loop that does not end. {}",
                  seconds, longer));
}

std::optional<Finding> ending_fault(const Device& device, const Server& server,
                                    const ProcessResult& process) {
  using End = ProcessResult::End;
  const HostWatch& watch = server.watch();
  if (server.has_stalled() || process.end == End::TimedOut) return timeout_finding(device, server);
  const bool was_interrupted = process.was_interrupted() && device.request.is_in_foreground;
  if (process.succeeded() || process.end == End::Stopped || was_interrupted ||
      watch.crash_is_explained()) {
    return std::nullopt;
  }
  const bool ended_itself = process.end == End::Exited || process.end == End::Signalled;
  std::string message =
      "the program " + process.how() + (ended_itself ? "." : ", and was stopped.");
  if (process.end == End::Signalled) message += cause_of_crash(process.code, watch);
  if (!ended_itself) message += " Check its sizes, and that its loops end.";
  return finding_at(process.end == End::TooMuchCpu ? FindingKind::Timeout : FindingKind::Exit,
                    place_or_program(device, watch.place()), std::move(message));
}

void advise_on_leaks(Device& device) {
  for (const auto& [serial, record] : device.allocations.records()) {
    if (record.may_stay || record.allocation->kind == MemoryKind::Registered) continue;
    Finding finding =
        finding_at(FindingKind::Leak, *record.site,
                   fmt::format("{} is never freed. Call `{}` when the program is done with it.",
                               name_in_message(*record.allocation),
                               record.allocation->kind == MemoryKind::Pinned ? "cudaFreeHost"
                               : record.site->call.ends_with("Array")        ? "cudaFreeArray"
                                                                             : "cudaFree"));
    finding.buffer = record.allocation->region.name;
    device.report.add_advice(std::move(finding));
  }
}

void advise_on_pending_work(Device& device) {
  const Submitted* printing = device.unshown_output();
  const std::optional<Submitted>& last = device.latest_launch;
  if (printing == nullptr && (!last || device.streams.host().follows(last->stamp))) return;
  const Submitted& launch = printing != nullptr ? *printing : *last;
  device.report.add_advice(finding_at(
      FindingKind::Unsynchronized, *launch.site,
      fmt::format("the program ends without waiting for `{}`, so {}. Call "
                  "`cudaDeviceSynchronize()` before the end of `main`.",
                  *launch.kernel,
                  printing != nullptr ? "what that prints is lost" : "that may never finish")));
}

}  // namespace

void report_ending(Device& device, const Server& server, const ProcessResult& process) {
  const bool lacked_input = server.watch().input_has_ended() && !device.request.is_in_foreground &&
                            !device.request.reads_our_input &&
                            device.request.input.value_or("").empty() &&
                            device.request.watcher == nullptr;
  const std::string& input_cure = device.request.how_to_give_input;
  if (std::optional<Finding> fault = ending_fault(device, server, process)) {
    if (lacked_input)
      fault->message +=
          fmt::format(" It tried to read standard input, which was empty. {}", input_cure);
    device.report.add_fault(std::move(*fault));
  } else if (lacked_input) {
    device.report.add_advice(finding_at(
        FindingKind::Unchecked, place_or_program(device, {}),
        fmt::format("the program tried to read standard input, which was empty. {}", input_cure)));
  }
  if (process.end != ProcessResult::End::Exited || !device.request.checks || device.has_crashed())
    return;
  advise_on_pending_work(device);
  if (process.succeeded()) advise_on_leaks(device);
}

}  // namespace wg::runtime
