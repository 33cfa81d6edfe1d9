#include "session/program_slot.hpp"

namespace wg {
namespace {

/// A build takes seconds, so one starts only after a longer pause in typing than a kernel's does.
constexpr std::chrono::milliseconds pause_before_build{400};

}  // namespace

void ProgramSlot::run(const RunOrder& wanted, const RanProgram* /*previous*/,
                      const std::function<void(RanProgram)>& publish, const std::stop_token& stop) {
  RunHandle& handle = *wanted.handle;
  const std::stop_callback pass_on(stop, [&] { handle.stop.request_stop(); });
  if (wanted.is_edit) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, handle.stop.get_token(), pause_before_build,
                                           [] { return false; });
  }
  if (stop.stop_requested()) return;
  RanProgram ran = run_ordered_program(wanted.order, handle);
  if (!stop.stop_requested()) publish(std::move(ran));
}

void ProgramSlot::choose(const LaunchOrder& wanted, const ChosenLaunch* previous,
                         const std::function<void(ChosenLaunch)>& publish,
                         const std::stop_token& stop) {
  const std::stop_callback pass_on(stop, [&] { wanted.handle->stop.request_stop(); });
  ChosenLaunch launch{.ran = wanted.ran, .number = wanted.number};
  try {
    const bool has_data = previous != nullptr && previous->ran == wanted.ran &&
                          previous->number == wanted.number && previous->kept;
    launch = has_data ? *previous : fetch_launch(wanted.ran, wanted.number, *wanted.handle);
    if (launch.kept) make_launch_job(launch, wanted.setup, {.card = wanted.gpu});
  } catch (const std::exception& error) {
    launch.job = nullptr;
    launch.problem = error.what();
  }
  if (!stop.stop_requested()) publish(std::move(launch));
}

void ProgramSlot::update(const Setup& setup, const CardPtr& card, const std::optional<Card>& gpu) {
  if (run_order_ && run_order_->order.file.path != setup.kernel.path) clear();
  update_run(setup, card);
  update_launch(setup, gpu);
  results_.busy_ms = results_.is_busy() ? ms_since(ordered_) : 0;
}

void ProgramSlot::update_run(const Setup& setup, const CardPtr& card) {
  ProgramOrder order{.file = setup.kernel,
                     .program = setup.program,
                     .card = card,
                     .is_trusted = setup.kernel.path == trusted_,
                     .attempt = attempt_};
  order.program.launch = 0;
  order.program.allocation.clear();
  order.program.formats.clear();
  if (!run_order_ || run_order_->order != order) {
    const bool is_edit = run_order_ && run_order_->order.attempt == attempt_;
    runner_.want(run_order_ = RunOrder{order, std::make_shared<RunHandle>(), is_edit});
    ordered_ = Clock::now();
  }
  // Asked before the result is taken: a thread that is no longer busy has published its last.
  results_.running =
      runner_.busy() ? std::optional(run_order_->handle->progress.get()) : std::nullopt;
  const RanProgramPtr latest = runner_.result();
  if (!latest || latest->order.file.path != setup.kernel.path) return;
  results_.latest = latest;
  if (latest->has_started()) results_.ran = latest;
}

void ProgramSlot::update_launch(const Setup& setup, const std::optional<Card>& gpu) {
  const RanProgramPtr& ran = results_.ran;
  Setup wanted{.kernel = {setup.kernel.path},
               .engine = setup.engine,
               .route = setup.route,
               .program = {.is_on = true,
                           .launch = setup.program.launch,
                           .allocation = setup.program.allocation,
                           .formats = setup.program.formats}};
  if (ran && (!launch_order_ || launch_order_->ran != ran || launch_order_->setup != wanted)) {
    launch_order_ = {ran, ran->launch_for(setup.program.launch), std::move(wanted), gpu,
                     std::make_shared<RunHandle>()};
    chooser_.want(launch_order_->number > 0 ? launch_order_ : std::nullopt);
    if (!results_.running) ordered_ = Clock::now();
  }
  results_.fetching = launch_order_ && chooser_.busy()
                          ? std::optional(launch_order_->handle->progress.get())
                          : std::nullopt;
  results_.launch = chooser_.result();
  if (results_.launch && results_.launch->ran->order.file.path != setup.kernel.path)
    results_.launch = nullptr;
}

void ProgramSlot::clear() {
  runner_.want(run_order_ = std::nullopt);
  chooser_.want(launch_order_ = std::nullopt);
  results_ = {};
}

void ProgramSlot::reload() {
  const RanProgramPtr& latest = results_.latest;
  const auto has_changed = [](const auto& file) { return file_stamp(file.first) != file.second; };
  if (latest && (!latest->has_started() || std::ranges::any_of(latest->files, has_changed)))
    run_again();
}

void ProgramSlot::stop() {
  if (results_.running) run_order_->handle->stop.request_stop();
  // With no run of its own, a launch takes only a moment.
  if (results_.fetching && !results_.fetching->is_building)
    launch_order_->handle->stop.request_stop();
}

}  // namespace wg
