#include "observers/check/checked_run.hpp"

#include <deque>

#include "observers/check/advice.hpp"
#include "observers/check/checker.hpp"
#include "observers/check/result_damage.hpp"
#include "observers/check/undo_log.hpp"
#include "observers/check/wording.hpp"

namespace wg::check {
namespace {

/// A thread of the host takes as long to start as this many of a simple kernel take to check.
constexpr std::int64_t least_threads_per_worker = 1024;

/// The history of global memory may take this much, and more for each byte of the device's memory.
constexpr std::int64_t least_history_bytes = 8 << 20;
constexpr std::int64_t history_bytes_per_byte = 2;
constexpr unsigned most_slices = 32;

/// What the threads of one attempt share.
struct Common {
  std::stop_source halt;
  BlockOverlap overlap{halt};
  Screening screening{halt};
  std::atomic<bool> has_long_history = false;
  UndoLog::Claims claims;
  ResultDamage::Marks damage;
};

/// The observers of one thread.
struct Worker {
  Worker(const PreparedLaunch& launch, Common& common)
      : checker(launch, true),
        damage(launch, checker.suspects(), common.damage),
        undo(common.claims) {
    checker.races().on_overwrite = [this](std::uint32_t offset, unsigned bytes) {
      damage.mark(Damage::Overwritten, offset, bytes);
    };
    // A library's kernel, such as Thrust's, starts in no file of the user's.
    const Plan& plan = launch.plan();
    if (!plan.program(launch.pass()).as_written && plan.signature(launch.pass()).start.line > 0) {
      advisor.emplace(launch);
    }
  }

  Checker checker;
  ResultDamage damage;
  UndoLog undo;
  std::optional<Advisor> advisor;
  std::optional<ObserverList> list;
};

enum class Way : std::uint8_t {
  Screened,  ///< as the next, with fewer records
  Apart,     ///< each block by itself
  Together,  ///< the blocks in order on one thread, and each held to all before it
};

bool is_race_in_global_memory(const Fault& fault) {
  constexpr std::array causes{Cause::Race, Cause::StoredTwice, Cause::StaleLoad,
                              Cause::StoreMissesBarrier, Cause::CopyNotAwaited};
  return std::ranges::count(causes, fault.cause) > 0 && fault.region->space != ptx::Space::Shared;
}

/// Where one history would be too long, the launch runs `Together` once for each slice of memory.
struct Slicing {
  Slice slice;
  std::vector<Fault> races;  ///< in the slices before
};

class Attempt {
 public:
  Attempt(const PreparedLaunch& launch, const CheckOptions& options, CheckRun& run,
          Slicing& slicing)
      : launch_(launch), options_(options), run_(run), slicing_(slicing) {}

  /// If this way may not give what `Together` does, it puts the memory back, keeps nothing, and
  /// returns the way to try next.
  std::optional<Way> run(Way way, int threads) {
    const bool ran = run_on(way, way == Way::Together ? 1 : threads);
    std::optional<Way> next;
    if (common_.screening.has_failed()) {
      next = Way::Apart;
    } else if (common_.overlap.is_found() || (!ran && workers_.size() > 1)) {
      next = Way::Together;
    } else if (common_.has_long_history) {
      if (way == Way::Together) slicing_ = {{0, 2 * slicing_.slice.count}};
      next = Way::Together;
    } else if (slicing_.slice.index + 1 < slicing_.slice.count) {
      keep_slice();
      next = Way::Together;
    }
    if (next && !options_.stop.stop_requested()) {
      undo();
      return next;
    }
    keep(ran && !next);
    return {};
  }

 private:
  bool run_on(Way way, int threads) {
    const bool are_apart = way != Way::Together;
    std::vector<std::vector<Observer*>> lists(threads);
    if (options_.listeners) lists = options_.listeners(threads, common_.halt);
    const std::int64_t device_bytes = launch_.memory().live_bytes();
    // The heap cannot be put back, and the history of a little memory is never long.
    const bool may_slice =
        !options_.runs_once && !launch_.uses_heap() && device_bytes > least_history_bytes / 32;
    const auto on_long_history = [this, may_slice] {
      if (!may_slice || slicing_.slice.count == most_slices) return;
      common_.has_long_history = true;
      common_.halt.request_stop();
    };
    std::vector<Observer*> observers;
    for (const std::vector<Observer*>& listeners : lists) {
      Worker& worker = workers_.emplace_back(launch_, common_);
      worker.checker.races().limit_checks(run_.checks_per_block);
      worker.checker.races().limit_history(
          slicing_.slice, (least_history_bytes + history_bytes_per_byte * device_bytes) / threads,
          on_long_history);
      if (are_apart) worker.checker.keep_blocks_apart(common_.overlap);
      if (way == Way::Screened) worker.checker.screen(common_.screening);
      std::vector<Observer*> all = worker.checker.observers();
      if (are_apart || may_slice || !run_.sample.empty()) all.push_back(&worker.undo);
      if (launch_.plan().result >= 0) all.push_back(&worker.damage);
      all.insert(all.end(), listeners.begin(), listeners.end());
      if (worker.advisor) std::ranges::copy(worker.advisor->observers(), std::back_inserter(all));
      observers.push_back(&worker.list.emplace(std::move(all)));
    }
    const std::stop_callback pass_on(options_.stop, [this] { common_.halt.request_stop(); });
    const auto progress = [this](double share) {
      if (options_.progress)
        options_.progress((slicing_.slice.index + share) / slicing_.slice.count);
    };
    return run_launch(launch_, observers, {common_.halt.get_token(), progress, run_.sample});
  }

  /// Every run finds the other faults again.
  void keep_slice() {
    Checker& checker = workers_.front().checker;
    std::ranges::copy_if(checker.log().faults(), std::back_inserter(slicing_.races),
                         is_race_in_global_memory);
    run_.has_left_out |= checker.races().has_left_out();
    keep_damage();
    ++slicing_.slice.index;
  }

  void undo() const {
    for (const Worker& worker : workers_) worker.undo.undo();
  }

  void keep(bool ran) {
    if (!run_.sample.empty()) undo();
    for (const Region* region : launch_.regions()) {
      if (region->allocation != nullptr) region->allocation->settle_marks();
    }
    CheckReport& report = run_.report;
    report.completed = ran || !options_.stop.stop_requested();
    report.cut_short = !ran && report.completed;

    Worker& first = workers_.front();
    for (const Fault& race : slicing_.races) first.checker.log().add(race);
    FirstPlace store;
    for (Worker& worker : workers_) {
      run_.has_left_out |= worker.checker.races().has_left_out();
      store.merge(worker.damage.first_store());
      if (&worker == &first) continue;
      for (const Fault& fault : worker.checker.log().faults()) first.checker.log().add(fault);
      if (worker.advisor) first.advisor->merge(*worker.advisor);
    }
    if (store.is_known()) {
      report.store = store.place();
      report.store_pass = launch_.pass();
    }
    keep_damage();
    for (const Fault& fault : first.checker.root_faults()) {
      (fault.is_advice ? report.advice : report.faults).push_back(describe(fault, launch_));
      run_.has_lost_stores |= fault.cause == Cause::Misaligned &&
                              fault.party.access != AccessKind::Load &&
                              is_result_of(launch_.plan(), *fault.region);
    }
    if (ran && first.advisor) {
      std::ranges::move(first.advisor->advice(), std::back_inserter(report.advice));
      report.longest_block = std::max(report.longest_block, first.advisor->longest_block());
    }
  }

  void keep_damage() {
    const std::vector<Damage>& latest = common_.damage.elements;
    std::vector<Damage>& all = run_.report.damage;
    all.resize(std::max(all.size(), latest.size()));
    for (std::size_t i = 0; i < latest.size(); ++i) {
      if (latest[i] != Damage::None && all[i] != Damage::Overwritten) all[i] = latest[i];
    }
  }

  const PreparedLaunch& launch_;
  const CheckOptions& options_;
  CheckRun& run_;
  Slicing& slicing_;
  Common common_;
  std::deque<Worker> workers_;
};

}  // namespace

void run_checked(const PreparedLaunch& launch, const CheckOptions& options, CheckRun& run) {
  const std::int64_t blocks =
      run.sample.empty() ? launch.launch().grid.count() : std::ssize(run.sample);
  const std::int64_t shares =
      blocks / divide_up(least_threads_per_worker, launch.launch().block.count());
  const auto facts = facts_of(launch);
  std::optional way = facts->polls_global_memory ? Way::Apart : Way::Screened;
  if (shares <= 1 || options.runs_once || facts->has_device_fences || launch.syncs_grid() ||
      launch.uses_heap()) {
    way = Way::Together;
  }
  const std::int64_t threads =
      facts->depends_on_block_order ? 1 : std::min<std::int64_t>(options.threads, shares);
  Slicing slicing;
  while (way) way = Attempt(launch, options, run, slicing).run(*way, static_cast<int>(threads));
}

}  // namespace wg::check
