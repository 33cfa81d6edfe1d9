// The words for advice on speed.
#include <fmt/format.h>

#include "core/text.hpp"
#include "observers/check/names.hpp"
#include "observers/check/wording.hpp"

namespace wg::check {
namespace {

Finding advice_at(FindingKind kind, const PreparedLaunch& launch, Place place, std::int64_t count,
                  std::string message, std::string_view profiler_shows) {
  Finding finding = finding_at(kind, launch.plan(), launch.pass(), place);
  finding.count = count;
  finding.message = std::move(message);
  finding.cuda_reports = fmt::format(
      "Nothing: this is no error, and only costs time. Nsight Compute shows {}.", profiler_shows);
  return finding;
}

}  // namespace

Finding describe_costly_access(const PreparedLaunch& launch, const Site& site,
                               const SiteCounts& counts) {
  const bool global = is_global(site.action);
  const std::string buffer = counts.buffer.empty() ? "a buffer" : "`" + counts.buffer + "`";
  const double actual = counts.per_request(counts.cost);
  const double least = counts.per_request(counts.least);
  Finding finding =
      global ? advice_at(FindingKind::Uncoalesced, launch, site.place, counts.requests,
                         fmt::format("this {} of {} touches {:.1f} sectors per request, but the "
                                     "same bytes would fit in {:.1f}. Let threadIdx.x step through "
                                     "neighbouring elements, or regroup the data in shared memory.",
                                     action_name(site.action), buffer, actual, least),
                         "the sectors per request")
             : advice_at(FindingKind::BankConflict, launch, site.place, counts.requests,
                         fmt::format("bank conflicts make this {} of {} {:.1f} times slower. "
                                     "Several threads of a warp use different words of the same "
                                     "bank. Let threadIdx.x step along a row, or pad the rows.",
                                     action_name(site.action), buffer, actual / least),
                         "the bank conflicts");
  finding.buffer = counts.buffer;
  return finding;
}

Finding describe_divergence(const PreparedLaunch& launch, Place place, const SiteCounts& counts,
                            double activity) {
  return advice_at(FindingKind::Divergence, launch, place, counts.warps_divergent,
                   fmt::format("the threads of a warp take different sides of this branch {}, so "
                               "only {} of the lanes are active on average. A warp runs both sides "
                               "in turn. Let neighbouring threads take the same side.",
                               counted(counts.warps_divergent, "time"), percent(activity, 0)),
                   "the active threads per warp");
}

Finding describe_doubles(const PreparedLaunch& launch, Place place, std::int64_t operations) {
  return advice_at(FindingKind::Double, launch, place, operations,
                   "this line computes in double precision, though no buffer holds doubles, and "
                   "GeForce cards do that 32 or 64 times slower. A literal such as 0.5 is a "
                   "double: write 0.5f, and call sqrtf() or expf().",
                   "the use of the FP64 pipe");
}

Finding describe_local_memory(const PreparedLaunch& launch, Place place, std::int64_t loads,
                              int bytes) {
  return advice_at(
      FindingKind::LocalMemory, launch, place, loads,
      fmt::format("this line loads from local memory ({} per thread), which is as slow as global "
                  "memory. An array stays in registers only if the compiler knows every index: "
                  "give its loops constant bounds, or use shared memory.",
                  counted(bytes, "byte")),
      "the local loads and stores");
}

std::string only_optimised_message(const Finding& stop) {
  return fmt::format(
      "only the optimized build is checked in full. In the unoptimized build, {}",
      stop.kind == FindingKind::Endless ? "the kernel runs for too long." : stop.message);
}

Finding describe_partial_warp(const PreparedLaunch& launch) {
  const std::int64_t threads = launch.launch().block.count();
  return advice_at(
      FindingKind::PartialWarp, launch, {}, launch.launch().grid.count(),
      fmt::format("a block of {} leaves {} of its last warp's 32 lanes idle. Use a multiple of 32.",
                  counted(threads, "thread"), warp_size - threads % warp_size),
      "a warning about the block's size");
}

}  // namespace wg::check
