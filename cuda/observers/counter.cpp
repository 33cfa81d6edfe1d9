#include "observers/counter.hpp"

#include <bit>

#include "observers/site_table.hpp"

namespace wg {
namespace {

constexpr std::size_t access_actions = static_cast<std::size_t>(Action::Branch);

Action action_of(const Access& access) {
  static constexpr Action actions[][3] = {
      {Action::GlobalLoad, Action::GlobalStore, Action::GlobalAtomic},
      {Action::SharedLoad, Action::SharedStore, Action::SharedAtomic}};
  return actions[access.region->space == ptx::Space::Shared ? 1 : 0][static_cast<int>(access.kind)];
}

}  // namespace

Site site_of(const Access& access) {
  return {access.instruction->place, action_of(access)};
}

Counter::Counter(const PreparedLaunch& launch, Detail detail)
    : table_(site_table_of(launch)),
      detail_(detail),
      grid_(launch.launch().grid),
      block_threads_(launch.launch().block.count()),
      accesses_(table_->access_places.size() * access_actions),
      branches_(table_->branch_places.size()),
      warps_(divide_up(block_threads_, warp_size)),
      warp_branches_(branches_.size() * warps_.size()) {}

void Counter::on_block_start(Index3 block) {
  block_ = block;
  std::ranges::fill(warps_, WarpCounts{});
  std::ranges::fill(warp_branches_, WarpBranch{});
}

Cost Counter::look_up_cost(const Access& access, unsigned bytes, RequestKind kind) {
  const LaneOffsets offsets(access.offsets, warp_size);
  // Where these go depends on the data as a rule, so their patterns seldom repeat.
  if (kind == RequestKind::SharedAtomic) return cost_of(kind, access.lanes, bytes, offsets);
  return costs_.cost(kind, access.lanes, bytes, offsets, access.lowest, access.highest,
                     access.region->start);
}

inline Cost Counter::cost_at(AccessTally& tally, const Access& access, unsigned bytes,
                             RequestKind kind) {
  if (!access.step || access.lanes != ~LaneMask{0}) return look_up_cost(access, bytes, kind);
  const bool is_global = access.region->space != ptx::Space::Shared;
  const std::uint32_t first = access.offsets[0];
  const unsigned phase = (access.region->start + first) % (is_global ? sector_bytes : bank_bytes);
  const auto two = [](std::uint64_t high, std::uint32_t low) { return high << 32 | low; };
  const std::array shape{
      two(*access.step, access.offsets[group_size] - first),
      two(access.offsets[2 * group_size] - first, access.offsets[3 * group_size] - first),
      two(bytes << 8 | static_cast<unsigned>(kind), phase)};
  if (((shape[0] ^ tally.shape[0]) | (shape[1] ^ tally.shape[1]) | (shape[2] ^ tally.shape[2])) !=
      0) {
    tally.shape = shape;
    tally.shape_cost = look_up_cost(access, bytes, kind);
  }
  return tally.shape_cost;
}

inline Cost Counter::count_access(const Access& access, std::int64_t times) {
  const SiteTable::Entry& entry = table_->entries[access.instruction->id];
  const int requests = entry.form.requests;
  if (requests == 0 || entry.site < 0) return {};
  const Action action = action_of(access);
  const RequestKind kind = action == Action::SharedAtomic && entry.form.is_pooled
                               ? RequestKind::SharedStore
                               : request_kind(action);
  AccessTally& tally = accesses_[entry.site * access_actions + static_cast<std::size_t>(action)];
  if (tally.region == nullptr) tally = {.region = access.region, .first_block = block_};
  const Cost cost =
      cost_at(tally, access, entry.form.bytes != 0 ? entry.form.bytes : access.bytes, kind);
  tally.requests += times * requests;
  tally.lanes += times * requests * lanes_in(access.lanes);
  tally.cost += times * requests * cost.actual;
  tally.least += times * requests * cost.least;
  return {requests * cost.actual, requests * cost.least};
}

void Counter::on_access(const Access& access) {
  const Cost cost = count_access(access, 1);
  if (cost.actual == 0 || access.region->space == ptx::Space::Shared) return;
  WarpCounts& warp = warps_[access.warp];
  warp.sectors += cost.actual;
  warp.least_sectors += cost.least;
  if (access.kind != AccessKind::Load) warp.storing |= access.lanes;
}

void Counter::on_quiet_loads(const Access& like, std::int64_t count) {
  static_assert(quiet_period % sector_bytes == 0 && quiet_period % bank_bytes == 0);
  if (like.region->space != ptx::Space::Constant) count_access(like, count);
}

void Counter::on_branch(const Branch& branch) {
  const SiteTable::Entry& entry = table_->entries[branch.instruction->id];
  if (entry.site < 0) return;
  WarpBranch& warp = warp_branches_[entry.site * warps_.size() + branch.warp];
  SiteCounts& counts = branches_[entry.site];
  if (warp.undecided != 0 && (branch.lanes & ~warp.undecided) != 0) end_visit(warp, counts);

  const auto lanes_with = [&](ptx::Outcome outcome) {
    return (entry.jumping == outcome ? branch.lanes & branch.jumping : 0) |
           (entry.falling_through == outcome ? branch.lanes & ~branch.jumping : 0);
  };
  warp.taken |= lanes_with(ptx::Outcome::Take);
  warp.skipped |= lanes_with(ptx::Outcome::Skip);
  warp.undecided = (warp.undecided & ~branch.lanes) | lanes_with(ptx::Outcome::Undecided);
  if (entry.follows_body && warp.taking == Taking::None) warp.taking = Taking::All;
  if (warp.undecided == 0) end_visit(warp, counts);
}

inline void Counter::end_visit(WarpBranch& warp, SiteCounts& counts) {
  if ((warp.taken | warp.skipped) != 0) {
    ++counts.requests;
    counts.lanes += lanes_in(warp.taken | warp.skipped);
    counts.lanes_taking += lanes_in(warp.taken);
  }
  if (warp.taken != 0 && warp.taking != Taking::Some) {
    warp.taking = warp.skipped != 0 ? Taking::Some : Taking::All;
  }
  warp = {.taking = warp.taking};
}

void Counter::on_block_end() {
  ++blocks_;
  for (const WarpCounts& warp : warps_) storing_threads_ += lanes_in(warp.storing);
  auto warp = warp_branches_.begin();
  for (SiteCounts& counts : branches_) {
    for (const auto end = warp + std::ssize(warps_); warp != end; ++warp) {
      if (warp->undecided != 0) end_visit(*warp, counts);
      counts.warps_taking += warp->taking != Taking::None ? 1 : 0;
      counts.warps_divergent += warp->taking == Taking::Some ? 1 : 0;
    }
  }
}

Counts Counter::counts() const {
  const std::int64_t threads = blocks_ * block_threads_;
  Counts counts{blocks_, blocks_ * std::ssize(warps_), threads, threads - storing_threads_, {}};
  for (std::size_t at = 0; at < accesses_.size(); ++at) {
    const AccessTally& tally = accesses_[at];
    if (tally.requests == 0) continue;
    const Site site{table_->access_places[at / access_actions],
                    static_cast<Action>(at % access_actions)};
    counts.sites[site] = {tally.region->name, tally.requests, tally.lanes, tally.cost, tally.least};
    counts.sites[site].first_block = grid_.number_of(tally.first_block);
  }
  for (std::size_t at = 0; at < branches_.size(); ++at) {
    if (branches_[at].requests > 0)
      counts.sites[{table_->branch_places[at], Action::Branch}] = branches_[at];
  }
  return counts;
}

Taking Counter::taking(int warp, const Site& branch) const {
  const auto found = std::ranges::find(table_->branch_places, branch.place);
  if (found == table_->branch_places.end()) return Taking::None;
  return warp_branches_.at((found - table_->branch_places.begin()) * warps_.size() + warp).taking;
}

}  // namespace wg
