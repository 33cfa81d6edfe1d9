#include "observers/check/history.hpp"

namespace wg::check {
namespace {

/// Marks have 32 bits. Half of them are left for `History::first_` to rise through.
constexpr std::size_t most_visits = (std::size_t{1} << 31) / warp_size;

}  // namespace

Mark* Shadow::open(int plane) {
  if (find(plane) == nullptr) planes_[plane] = emu::ZeroedBytes(bytes_ * sizeof(Mark));
  return find(plane);
}

std::byte* Shadow::values() {
  if (values_.data() == nullptr) values_ = emu::ZeroedBytes(bytes_);
  return values_.data();
}

void Shadow::cover(const Access& access) {
  bytes_ = access.region->bytes;
  low_ = std::min<std::size_t>(low_, access.lowest);
  high_ = std::max<std::size_t>(high_, access.highest + access.bytes);
}

std::span<Mark> Shadow::used(int plane) const {
  if (find(plane) == nullptr || low_ >= high_) return {};
  return {find(plane) + low_, find(plane) + high_};
}

Mark History::mark_of(const Visit& now) {
  Mark& latest = latest_[now.instruction->id % latest_.size()];
  if (knows(latest)) {
    const Visit& before = visit(latest);
    if (before.instruction == now.instruction && before.time == now.time &&
        before.warp == now.warp && before.kind == now.kind)
      return latest;
  }
  if (visits_.size() >= room_) drop_unmarked_visits();
  latest = first_ + visits_.size() * warp_size;
  visits_.push_back(now);
  return latest;
}

void History::forget() {
  first_ += visits_.size() * warp_size;
  visits_.clear();
  if (first_ / warp_size >= most_visits) drop_unmarked_visits();
}

void History::drop_unmarked_visits() {
  std::vector<Visit> kept;
  std::vector<Mark> moved(visits_.size());
  std::size_t marks = 0;
  for (const Shadow& shadow : shadows_) {
    for (int plane = 0; plane < PlaneCount; ++plane) {
      marks += shadow.used(plane).size();
      for (Mark& mark : shadow.used(plane)) {
        if (knows(mark)) {
          Mark& to = moved[(mark - first_) / warp_size];
          if (to == 0) {
            kept.push_back(visit(mark));
            to = kept.size() * warp_size;
          }
          mark = to + lane_of(mark);
        } else if (mark != 0) {
          mark = 0;
        }
      }
    }
  }
  if (2 * kept.size() > most_visits) throw std::bad_alloc();
  visits_ = std::move(kept);
  first_ = warp_size;
  std::ranges::fill(latest_, 0);
  // Enough that this search costs little for each visit.
  room_ = std::min(std::max({least_room, 2 * visits_.size(), marks / warp_size}), most_visits - 1);
}

}  // namespace wg::check
