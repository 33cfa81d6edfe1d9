#include "runtime/device/library_kernel.hpp"

#include <fmt/core.h>

#include <cstring>

#include "core/text.hpp"

namespace wg::runtime {
namespace {

/// A card gives out memory in pages of this size, so it notices only an access that strays further.
constexpr double unnoticed_stray_bytes = 2 << 20;

constexpr const char* report_of_illegal_address =
    "Nothing at this call. The next one that waits for the GPU returns cudaErrorIllegalAddress, "
    "and "
    "CUDA is lost to the process.";

/// In elements, from the first to the last.
std::int64_t reach_of(const LibraryOperand& operand) {
  return (operand.columns - 1) * std::abs(operand.stride) + operand.rows;
}

}  // namespace

void LibraryKernel::launch(Device& device, Address stream, Body body) {
  const CallSite* site = device.call.site;
  device.submit(device.stream(stream),
                {site, &site->call,
                 [&device, site, body = std::move(body)](const Stream&, Footprint& footprint) {
                   LibraryKernel kernel(device, *site, footprint);
                   try {
                     body(kernel);
                   } catch (const Crash&) {
                     device.crash(cudaErrorIllegalAddress, "");
                   }
                   return kernel.finish();
                 }});
}

void LibraryKernel::count_arithmetic(double count, double cycles, Limit limit) {
  arithmetic_ms_ += count / warp_size * cycles / (card().sms * 1e3 * card().clock_mhz);
  arithmetic_limit_ = limit;
}

void LibraryKernel::report(FindingKind kind, const Allocation* allocation, const std::string& text,
                           const char* cuda_reports) {
  Finding finding = finding_at(kind, site_, fmt::format("`{}` {}", site_.call, text));
  if (allocation != nullptr) finding.buffer = allocation->region.name;
  finding.cuda_reports = cuda_reports;
  device_.report.add_fault(std::move(finding));
}

Location LibraryKernel::locate(const LibraryOperand& operand, int element_bytes, AccessKind kind) {
  const Location start = device_.allocations.locate(operand.address);
  const Allocation* allocation = start.allocation;
  if (operand.rows == 0 || operand.columns == 0) return start;
  const auto crash = [&](FindingKind finding, const std::string& text) {
    report(finding, allocation, text, report_of_illegal_address);
    throw Crash{};
  };
  if (allocation == nullptr) {
    const bool is_null = operand.address < guard_page_bytes;
    crash(is_null ? FindingKind::OutOfBounds : FindingKind::HostPointer,
          fmt::format("is given {} as `{}`. Pass a pointer that `cudaMalloc` set.",
                      is_null ? "a null pointer" : "ordinary host memory", operand.role));
  }
  const std::string name = name_in_message(*allocation);
  if (allocation->is_freed) {
    crash(FindingKind::Freed,
          fmt::format("is given {} as `{}`, but that was freed on {}. Free it after its last use.",
                      name, operand.role, allocation->freed_at));
  }

  const double reach_bytes = static_cast<double>(reach_of(operand)) * element_bytes;
  const double excess = reach_bytes + static_cast<double>(start.offset - allocation->region.bytes);
  if (start.offset < 0 || excess > 0) {
    const std::string text = fmt::format(
        "{} `{}` from element {} to element {} of {}, which has only {}. Check the sizes and the "
        "strides. cuBLAS keeps a matrix column after column.",
        kind == AccessKind::Load ? "reads" : "writes", operand.role,
        grouped(start.offset / element_bytes),
        grouped(start.offset / element_bytes + reach_of(operand) - 1), name,
        grouped(allocation->region.bytes / element_bytes));
    if (start.offset < 0 || excess > unnoticed_stray_bytes) crash(FindingKind::OutOfBounds, text);
    report(FindingKind::OutOfBounds, allocation, text,
           "Nothing, as a rule. compute-sanitizer --tool memcheck reports it.");
  } else if (kind == AccessKind::Load && device_.request.checks &&
             allocation->is_unwritten(start.offset, static_cast<std::int64_t>(reach_bytes))) {
    report(
        FindingKind::Uninitialised, allocation,
        fmt::format(
            "reads {} as `{}`, but nothing has written it. Fill it first{}.", name, operand.role,
            site_.call.find("gem") != std::string::npos ? ", or for the result, let `beta` be 0"
                                                        : ""),
        "Nothing, at any time. Fresh memory often holds zeros, so the first run may look right.");
  }
  if (operand.rows * operand.columns > max_buffer_bytes) {
    crash(FindingKind::Unsupported,
          fmt::format("has more elements in `{}` than the emulator holds.", operand.role));
  }
  return start;
}

void LibraryKernel::move_columns(const LibraryOperand& operand, const Location& start,
                                 int element_bytes, std::span<std::byte> values, AccessKind kind) {
  if (values.empty()) return;
  Allocation& allocation = *start.allocation;
  const bool has_no_gaps = operand.stride == operand.rows;
  const std::int64_t runs = has_no_gaps ? 1 : operand.columns;
  const std::int64_t run_bytes = std::ssize(values) / runs;
  ByteRanges ranges;
  for (std::int64_t run = 0; run < runs; ++run) {
    const std::int64_t offset = start.offset + run * std::abs(operand.stride) * element_bytes;
    const std::int64_t count = std::min(run_bytes, allocation.region.bytes - offset);
    if (count <= 0) break;
    const auto ours =
        values.subspan((operand.stride < 0 ? runs - 1 - run : run) * run_bytes, count);
    const Address in_program = start.address + (offset - start.offset);
    if (kind == AccessKind::Load && start.is_in_program()) {
      device_.host.read_bytes(in_program, ours);
    } else if (kind == AccessKind::Load) {
      std::memcpy(ours.data(), &allocation.bytes[offset], count);
    } else if (start.is_in_program()) {
      device_.host.write_bytes(in_program, ours);
    } else {
      std::memcpy(&allocation.bytes[offset], ours.data(), count);
      allocation.mark_written(offset, count);
    }
    append(ranges,
           {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(offset + count)});
  }
  moved_bytes_ += static_cast<double>(values.size());
  if (ranges.empty()) return;
  // One call may use two parts of an allocation.
  const auto same = std::ranges::find_if(footprint_, [&](const Touch& touch) {
    return touch.allocation == &allocation && touch.kind == kind;
  });
  if (same == footprint_.end()) {
    footprint_.push_back({&allocation, kind, std::move(ranges)});
  } else {
    same->ranges = united(same->ranges, ranges);
  }
}

Cost LibraryKernel::finish() {
  std::ranges::stable_sort(footprint_, {},
                           [](const Touch& touch) { return touch.allocation->serial; });
  const double launch_ms = card().rates.launch_us / 1e3;
  const double memory_ms = moved_bytes_ / (card().rates.dram_gb_per_s * 1e6);
  const double work_ms = std::max(memory_ms, arithmetic_ms_);
  const double time_ms = launch_ms + work_ms;

  std::vector<KernelSummary>& all = device_.run.kernels;
  auto summary = std::ranges::find(all, site_.call, &KernelSummary::name);
  if (summary == all.end()) summary = all.insert(summary, {site_.call});
  ++summary->launches;
  summary->time_ms += time_ms;
  if (time_ms > summary->longest_ms) {
    summary->longest_ms = time_ms;
    summary->bound = work_ms < launch_ms          ? Limit::Launch
                     : memory_ms > arithmetic_ms_ ? Limit::Dram
                                                  : arithmetic_limit_;
    summary->reason = "A library's kernel is taken to reach the card's peak rates.";
  }
  return {CardUnit::Kernels, time_ms};
}

}  // namespace wg::runtime
