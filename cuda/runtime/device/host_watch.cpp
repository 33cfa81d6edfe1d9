#include "runtime/device/host_watch.hpp"

#include <fmt/core.h>

#include <cstring>

namespace wg::runtime {

void HostWatch::take(const Notice& notice) {
  const CallSite site{.file = {notice.file.data(), strnlen(notice.file.data(), notice.file.size())},
                      .line = notice.line};
  input_has_ended_ |= notice.input_has_ended != 0;
  switch (notice.kind) {
    case Notice::Kind::Touched:
      report_access(notice, site);
      break;
    case Notice::Kind::Crashed:
      place_ = site;
      crash_address_ = notice.address;
      crash_is_explained_ = report_access(notice, site);
      break;
    case Notice::Kind::ReadClock:
      check_timing(site);
      break;
    case Notice::Kind::Busy:
      busy_time_ += busy_period;
      busy_at_ = std::chrono::steady_clock::now();
      if (site.line != 0) place_ = site;
      break;
    case Notice::Kind::Exited:
      place_ = site;
      break;
  }
}

bool HostWatch::report_access(const Notice& notice, const CallSite& site) {
  const auto [address, allocation, offset] = device_.allocations.locate(notice.address);
  if (allocation == nullptr) return false;
  const char* verb = notice.is_write != 0 ? "writes" : "reads";
  Finding finding = finding_at(FindingKind::Freed, site, "");
  finding.buffer = allocation->region.name;
  finding.offset = offset;
  finding.cuda_reports = "Nothing. The program usually crashes with a segmentation fault.";
  if (is_shared_with_host(*allocation) && !allocation->is_freed) {
    device_.guards.note_opened(*allocation);
    device_.uses.check_host_access(*allocation, offset, notice.is_write != 0, site);
    return false;
  }
  if (is_shared_with_host(*allocation)) {
    finding.message =
        fmt::format("the host {} {}, which was freed on {}. Free it after its last use.", verb,
                    name_in_message(*allocation), allocation->freed_at);
  } else if (is_on_device(allocation)) {
    finding.kind = FindingKind::DevicePointer;
    // `free` and `delete` look at the bytes just before what they are given.
    finding.message = offset < 0
                          ? fmt::format(
                                "the host uses {} as if it were its own memory. If this line frees "
                                "it, use `cudaFree`.",
                                name_in_message(*allocation))
                          : fmt::format(
                                "the host {} {}, which is in the device's memory. Use an array on "
                                "the host, and copy between the two with `cudaMemcpy`.",
                                verb, element_in_message(*allocation, offset));
  } else {
    return false;
  }
  device_.report.add_fault(std::move(finding));
  return true;
}

void HostWatch::check_timing(const CallSite& site) {
  device_.run.read_host_clock = true;
  const std::optional<Submitted>& launch = device_.latest_launch;
  if (device_.request.checks && launch && device_.wait_count == waits_at_clock_ &&
      device_.run.launch_count > launches_at_clock_) {
    Finding finding = finding_at(
        FindingKind::Unsynchronized, site,
        fmt::format("the program reads the clock before and after the launch of `{}` on {}, but "
                    "does not wait for the kernel. That measures only the time to start it. Call "
                    "`cudaDeviceSynchronize()` before this line.",
                    *launch->kernel, line_name(*launch->site, site.file)));
    finding.other_line = launch->site->line;
    device_.report.add_advice(std::move(finding));
  }
  waits_at_clock_ = device_.wait_count;
  launches_at_clock_ = device_.run.launch_count;
}

}  // namespace wg::runtime
