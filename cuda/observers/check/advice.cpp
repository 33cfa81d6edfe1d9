#include "observers/check/advice.hpp"

#include <set>

#include "observers/check/wording.hpp"
#include "ptx/flow.hpp"

namespace wg::check {
namespace {

/// Rows that start off a sector's edge cost up to half as much again, and cannot be helped. This
/// is twice the least, less a little for the part-filled warps at the edges.
constexpr double wasteful_ratio = 1.9;
/// As many as a coalesced request for floats takes in all. Narrow loads such as those of an RGB
/// pixel's bytes waste fewer, and their neighbours use the rest.
constexpr double wasteful_sectors = 4;
/// Of the launch's sectors or wavefronts. A line that wastes less is not worth a change.
constexpr double wasteful_share = 0.1;
/// Of the lanes, over all instructions. A bounds guard or one lane's store leaves more at work.
constexpr double divergent_activity = 0.8;

/// Where a texture, a surface or a matrix is read or written. The hardware chooses the pattern of
/// those accesses, so the kernel cannot coalesce them.
std::set<Place> places_of_fixed_patterns(const PreparedLaunch& launch) {
  std::set<Place> places;
  for (const ptx::Function* function : launch.functions()) {
    for (const ptx::Instruction& instruction : function->instructions) {
      if (ptx::gathers(instruction) || ptx::scatters(instruction)) places.insert(instruction.place);
    }
  }
  return places;
}

}  // namespace

Advisor::Advisor(const PreparedLaunch& launch)
    : launch_(launch),
      facts_(facts_of(launch)),
      counter_(launch, Counter::Detail::TotalsOnly),
      double_threads_(facts_->doubles.size()) {}

void Advisor::on_work(const BlockWork& work) {
  work_ += work;
  longest_block_ = std::max(longest_block_, work.instructions);
}

void Advisor::on_stretch(const Stretch& stretch) {
  if (stretch.instructions.empty()) return;
  const auto& doubles = facts_->doubles;
  auto at =
      std::ranges::lower_bound(doubles, stretch.instructions.front().id, {}, &ptx::Instruction::id);
  for (; at != doubles.end() && (*at)->id <= stretch.instructions.back().id; ++at) {
    double_threads_[at - doubles.begin()] += lanes_in(stretch.lanes);
  }
}

void Advisor::on_access(const Access& access) {
  // printf() stores its arguments in local memory, but the kernel never loads them.
  if (access.region->space != ptx::Space::Local || access.kind != AccessKind::Load) return;
  local_load_.note(block_, access.instruction->place);
  local_loads_ += std::popcount(access.lanes);
}

void Advisor::merge(const Advisor& other) {
  merged_ += other.counter_.counts();
  work_ += other.work_;
  longest_block_ = std::max(longest_block_, other.longest_block_);
  for (std::size_t i = 0; i < double_threads_.size(); ++i) {
    double_threads_[i] += other.double_threads_[i];
  }
  local_load_.merge(other.local_load_);
  local_loads_ += other.local_loads_;
}

std::vector<Finding> Advisor::advice() const {
  Counts counts = counter_.counts();
  counts += merged_;
  std::vector<Finding> advice;
  advise_on_accesses(counts, advice);
  advise_on_branches(counts, advice);
  advise_on_doubles(advice);
  // The assembler may yet move an array into registers. Spills show only in its figure.
  const int local_bytes = launch_.plan().signature(launch_.pass()).resources.local_bytes;
  if (local_bytes > 0 && local_loads_ > 0) {
    advice.push_back(
        describe_local_memory(launch_, local_load_.place(), local_loads_, local_bytes));
  }
  if (launch_.launch().block.count() % warp_size != 0) {
    advice.push_back(describe_partial_warp(launch_));
  }
  return advice;
}

void Advisor::advise_on_accesses(const Counts& counts, std::vector<Finding>& advice) const {
  // The sites of one line that use one buffer in one way are one cause.
  std::map<std::tuple<int, int, Action, std::string>, std::pair<Site, SiteCounts>> lines;
  std::array<std::int64_t, 2> totals{};
  const std::set<Place> fixed_patterns = places_of_fixed_patterns(launch_);
  for (const auto& [site, at] : counts.sites) {
    if (site.action == Action::Branch) continue;
    totals.at(is_global(site.action)) += at.cost;
    if (site.action == Action::GlobalAtomic || site.action == Action::SharedAtomic) continue;
    if (is_global(site.action) && fixed_patterns.contains(site.place)) continue;
    if (static_cast<double>(at.cost) < wasteful_ratio * static_cast<double>(at.least)) continue;
    if (is_global(site.action) && at.per_request(at.cost - at.least) < wasteful_sectors) continue;
    const auto [line, is_new] =
        lines.try_emplace({site.place.file, site.place.line, site.action, at.buffer}, site, at);
    if (!is_new) line->second.second += at;
  }
  for (const auto& [key, line] : lines) {
    const auto& [site, at] = line;
    const auto total = static_cast<double>(totals.at(is_global(site.action)));
    if (at.cost > at.least && static_cast<double>(at.cost - at.least) >= wasteful_share * total) {
      advice.push_back(describe_costly_access(launch_, site, at));
    }
  }
}

void Advisor::advise_on_branches(const Counts& counts, std::vector<Finding>& advice) const {
  const double lanes = counts.share_of_warps(counts.threads);
  const double activity = static_cast<double>(work_.lane_instructions) /
                          (lanes * static_cast<double>(work_.instructions));
  if (counts.sites.empty() || activity >= divergent_activity) return;
  const auto& [site, at] = *std::ranges::max_element(
      counts.sites, {}, [](const auto& entry) { return entry.second.warps_divergent; });
  // It must part most warps, which the edge of the data does not.
  if (2 * at.warps_divergent > counts.warps) {
    advice.push_back(describe_divergence(launch_, site.place, at, activity));
  }
}

void Advisor::advise_on_doubles(std::vector<Finding>& advice) const {
  const auto is_double = [](const Parameter& parameter) {
    return parameter.is_pointer && parameter.type.scalar == Scalar::F64;
  };
  if (facts_->moves_doubles ||
      std::ranges::any_of(launch_.plan().signature(launch_.pass()).parameters, is_double)) {
    return;
  }
  std::map<std::pair<int, int>, std::pair<Place, std::int64_t>> lines;
  for (std::size_t i = 0; i < double_threads_.size(); ++i) {
    if (double_threads_[i] == 0) continue;
    const Place& place = facts_->doubles[i]->place;
    lines.try_emplace({place.file, place.line}, place, 0).first->second.second +=
        double_threads_[i];
  }
  for (const auto& [key, line] : lines) {
    advice.push_back(describe_doubles(launch_, line.first, line.second));
  }
}

}  // namespace wg::check
