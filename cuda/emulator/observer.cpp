#include "emulator/observer.hpp"

#include <utility>

namespace wg {

std::size_t instructions_on_first_line(std::span<const ptx::Instruction> instructions) {
  const auto is_elsewhere = [&](const ptx::Instruction& instruction) {
    const Place& first = instructions.front().place;
    return instruction.place.line != first.line || instruction.place.file != first.file;
  };
  return std::ranges::find_if(instructions, is_elsewhere) - instructions.begin();
}

ObserverList::ObserverList(std::vector<Observer*> observers) : observers_(std::move(observers)) {
  wanted_.reserve(observers_.size());
  for (const Observer* observer : observers_) wanted_.push_back(observer->wants());
  sort_by_wants();
}

void ObserverList::sort_by_wants() {
  const auto wanting = [&](unsigned events) {
    std::vector<Observer*> some;
    for (std::size_t i = 0; i < observers_.size(); ++i) {
      if ((wanted_[i] & events) != 0) some.push_back(observers_[i]);
    }
    return some;
  };
  of_accesses_ = wanting(Accesses);
  of_private_accesses_ = wanting(PrivateAccesses);
  of_coming_stores_ = wanting(ComingStores);
  of_branches_ = wanting(Branches);
  of_quiet_loads_ = wanting(QuietLoads | EachQuietLoad);
  of_arrivals_ = wanting(Arrivals);
  of_releases_ = wanting(Releases);
  of_warp_syncs_ = wanting(WarpSyncs);
  of_stretches_ = wanting(Stretches | Lines);
  wanted_by_any_ = 0;
  for (const unsigned events : wanted_) wanted_by_any_ |= events;
}

inline const std::vector<Observer*>& ObserverList::listeners_to(const Region& region) const {
  const bool is_private = region.space == ptx::Space::Local || region.space == ptx::Space::Constant;
  return is_private ? of_private_accesses_ : of_accesses_;
}

void ObserverList::on_access(const Access& access) {
  for (Observer* one : listeners_to(*access.region)) one->on_access(access);
}

std::uint32_t ObserverList::quiet_bytes(const Region& region) {
  std::uint32_t bytes = all_bytes_quiet;
  for (Observer* one : listeners_to(region)) {
    bytes = std::min(bytes, one->quiet_bytes(region));
    if (bytes == 0) break;
  }
  return bytes;
}

void ObserverList::on_quiet_loads(const Access& like, std::int64_t count) {
  for (Observer* one : of_quiet_loads_) one->on_quiet_loads(like, count);
}

void ObserverList::on_coming_store(const Access& access) {
  for (Observer* one : of_coming_stores_) one->on_coming_store(access);
}

void ObserverList::on_branch(const Branch& branch) {
  for (Observer* one : of_branches_) one->on_branch(branch);
}

void ObserverList::on_arrival(const Arrival& arrival) {
  for (Observer* one : of_arrivals_) one->on_arrival(arrival);
}

void ObserverList::on_release() {
  for (Observer* one : of_releases_) one->on_release();
}

void ObserverList::on_named_release(int barrier) {
  for (Observer* one : of_releases_) one->on_named_release(barrier);
}

void ObserverList::on_grid_release() {
  for (Observer* one : of_releases_) one->on_grid_release();
}

void ObserverList::on_warp_sync(const WarpSync& sync) {
  for (Observer* one : of_warp_syncs_) one->on_warp_sync(sync);
}

void ObserverList::on_exit(int warp, LaneMask lanes) {
  for (Observer* one : of_arrivals_) one->on_exit(warp, lanes);
}

void ObserverList::on_stretch(const Stretch& stretch) {
  for (Observer* one : of_stretches_) one->on_stretch(stretch);
}

void ObserverList::on_block_start(Index3 block) {
  bool has_changed = false;
  for (std::size_t i = 0; i < observers_.size(); ++i) {
    observers_[i]->on_block_start(block);
    const unsigned wanted = observers_[i]->wants();
    has_changed |= std::exchange(wanted_[i], wanted) != wanted;
  }
  if (has_changed) sort_by_wants();
}

void ObserverList::on_work(const BlockWork& work) {
  for (Observer* observer : observers_) observer->on_work(work);
}

void ObserverList::on_block_end() {
  for (Observer* observer : observers_) observer->on_block_end();
}

void ObserverList::on_block_pause() {
  for (Observer* observer : observers_) observer->on_block_pause();
}

void ObserverList::on_block_resume(Index3 block) {
  for (Observer* observer : observers_) observer->on_block_resume(block);
}

void ObserverList::on_free(const Region& region) {
  for (Observer* observer : observers_) observer->on_free(region);
}

void ObserverList::on_fault(const RunFault& fault) {
  for (Observer* observer : observers_) observer->on_fault(fault);
}

void ObserverList::on_print(std::string_view text) {
  for (Observer* observer : observers_) observer->on_print(text);
}

}  // namespace wg
