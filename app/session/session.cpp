#include "session/session.hpp"

#include "compile/built_in.hpp"
#include "core/text.hpp"
#include "course/sizes.hpp"
#include "filters/registry.hpp"
#include "measure/recording.hpp"
#include "scene/command_text.hpp"

namespace wg {
namespace {

template <class T>
std::optional<T> when(bool condition, T value) {
  return condition ? std::optional(std::move(value)) : std::nullopt;
}

template <class Result>
std::shared_ptr<const Result> if_of(const JobPtr& job,
                                    const std::shared_ptr<const Result>& result) {
  return result && result->job == job ? result : nullptr;
}

bool launches(const JobPtr& job) {
  return job && job->plan.refusal.empty();
}

Latest<JobPtr, Checked>::Compute check_in_background(WorkProgress& progress,
                                                     std::function<void()> wake) {
  return [&progress, wake = std::move(wake)](const JobPtr& job, const Checked* /*previous*/,
                                             const std::function<void(Checked)>& publish,
                                             const std::stop_token& stop) {
    progress.note(0);
    if (std::optional<Checked> first = quick_check(job, stop)) publish(std::move(*first));
    const auto note = [&](double share) {
      progress.note(share);
      wake();
    };
    check_kernel(job, publish, {stop, note});
  };
}

void cache_built_ins(const std::pair<std::string, int>& filter_and_arch, const bool* /*previous*/,
                     const std::function<void(bool)>& /*publish*/, const std::stop_token& stop) {
  cache_built_in_programs("filters/" + filter_and_arch.first + "/", filter_and_arch.second, stop);
}

}  // namespace

Session::Session(Screen& screen, const ImageLimits& limits, std::function<OpenedDevice()> open,
                 const std::function<void()>& wake)
    : worker_(std::move(open), wake),
      frames_(worker_, screen),
      b_(limits, wake),
      a_(limits, wake),
      program_(wake),
      block_sweep_(worker_, {.most_samples = 9, .budget_ms = 20}, wake),
      variant_sweep_(worker_, {}, wake),
      comparison_(worker_, paired_rules, wake),
      totals_(count_launches, wake, Priority::Low),
      totals_a_(count_launches, wake, Priority::Low),
      idle_(count_idle_threads, wake, Priority::Low),
      check_(check_in_background(check_progress_, wake), wake, Priority::Low),
      curve_(work_out_curve, wake, Priority::Low),
      overlay_(draw_overlay_map, wake, Priority::Low),
      inspection_(inspect, wake),
      stepping_(record_stepping, wake),
      estimate_(estimate_job, wake, Priority::Low),
      built_ins_(cache_built_ins, [] {}, Priority::Low) {
  results_.card = cards_.picked();
}

void Session::update(const Scene& scene, const RequestedResults& requested) {
  worker_.pause(requested.paused || requested.minimised);
  if (worker_.machine() == nullptr) return;
  // The end of a pause is also the way to measure again.
  if (std::exchange(was_paused_, requested.paused) && !requested.paused) timed_ = nullptr;
  const bool has_program = scene.setup.has_program();
  has_program ? update_program(scene, requested) : update_jobs(scene);
  frames_.update(results_.wanted, before_job(scene));
  if (const std::optional<Shown>& shown = frames_.shown(Layer::Result); shown && has_program) {
    const Setup& of_shown = shown->job->setup;
    if (!results_.wanted || !of_shown.has_program() ||
        of_shown.kernel.path != scene.setup.kernel.path)
      forget_shown();
  }
  if (frames_.shown(Layer::Result)) {
    const std::optional<Card>& gpu = worker_.machine()->card();
    built_ins_.want({{scene.setup.filter, gpu ? gpu->arch() : reference_arch}});
  }
  bool tracing = update_check(requested);
  tracing = update_estimate(scene, requested) || tracing;
  results_.shown = frames_.shown(Layer::Result);
  results_.before = frames_.shown(Layer::Before);
  results_.held_back = frames_.held_back() ? std::optional(*frames_.held_back()) : std::nullopt;
  results_.busy_ms = frames_.busy_ms();
  results_.frame_forecast = results_.busy_ms ? worker_.frame_forecast() : std::nullopt;
  const bool is_made =
      has_program ? !results_.program.is_busy() : !b_.busy() && (!scene.a || !a_.busy());
  results_.is_current = (has_program ? is_made && results_.wanted : b_.is_current()) &&
                        results_.job() == results_.wanted.get();
  if (results_.shown) {
    update_times();
    update_sweeps(requested);
    if (!requested.minimised) estimate_sweeps();
    update_sm_map(scene.view, requested);
    tracing = update_traces(scene.view, requested) || tracing;
    tracing = update_stepping(scene.view, requested) || tracing;
  }
  results_.has_picture = is_made && frames_.settled();
  const bool measuring = (results_.times && !results_.times->complete) || block_sweep_.running() ||
                         variant_sweep_.running() || comparison_.running() ||
                         (sm_probe_ && !results_.sm_map);
  results_.settled = results_.has_picture && !tracing && (requested.paused || !measuring);
}

SessionProblems Session::take_problems() {
  SessionProblems problems;
  for (const auto& [slot, last_good] :
       {std::pair{&b_, &problems.last_good}, {&a_, &problems.last_good_a}}) {
    if (const std::optional<PictureFailure> failure = slot->picture().take_failure()) {
      problems.messages.push_back(failure->why);
      *last_good = failure->last_good;
    }
  }
  if (const auto problem = cards_.take_problem()) problems.messages.push_back(*problem);
  if (worker_.machine() == nullptr) return problems;
  const bool has_loop = !results_.wanted || results_.wanted->has_cpu_loop();
  for (const std::string& notice : worker_.machine()->take_notices()) {
    problems.messages.push_back(notice + (has_loop ? " The cpu engine" : " The emulator") +
                                (worker_.machine()->is_gpu_lost()
                                     ? " has taken over."
                                     : " has taken over until the next change."));
  }
  // Where the emulator cannot run the kernel at all, the panels say so.
  if (idle_.busy()) return problems;
  std::set<std::string> failures{totals_.failure(),  totals_a_.failure(),   curve_.failure(),
                                 overlay_.failure(), inspection_.failure(), stepping_.failure()};
  // A failure that sent the job to another engine has had its message.
  if (results_.times && results_.times->engine == worker_.machine()->engine_for(*timed_))
    failures.insert(results_.times->failure);
  for (const std::string& failure : failures) {
    if (failure.empty() || failure == idle_.failure() || told_failures_.contains(failure)) continue;
    problems.messages.push_back("Some figures or overlays could not be worked out: " + failure);
  }
  told_failures_ = std::move(failures);
  return problems;
}

void Session::allow_unchecked() {
  if (results_.held_back) worker_.machine()->allow_unchecked(*results_.held_back->job);
  frames_.retry();
}

void Session::update_program(const Scene& scene, const RequestedResults& requested) {
  b_.clear();
  a_.clear();
  const std::optional<Card>& gpu = worker_.machine()->card();
  if (!requested.minimised) cards_.update(scene.card.empty() ? requested.card : scene.card, gpu);
  program_.update(scene.setup, cards_.picked(), gpu);
  results_.program = program_.results();
  results_.wanted = results_.program.launch ? results_.program.launch->job : nullptr;
  results_.wanted_a = nullptr;
  results_.file = nullptr;
  results_.job_error = results_.job_error_a = nullptr;
  results_.load_progress.reset();
  results_.compiling_ms = 0;
}

void Session::forget_shown() {
  frames_.clear_result();
  stopwatch_ = nullptr;
  timed_ = nullptr;
  sm_probe_ = nullptr;
  probed_ = {};
  for (SweepSlot* slot : {&block_sweep_, &variant_sweep_, &comparison_}) slot->clear();
  totals_.want({});
  idle_.want({});
  overlay_.want({});
  inspection_.want({});
  stepping_.want({});
  results_ = {.wanted = results_.wanted, .program = results_.program, .card = results_.card};
}

void Session::update_jobs(const Scene& scene) {
  program_.clear();
  results_.program = {};
  const std::optional<Card>& card = worker_.machine()->card();
  b_.update(scene.setup, card);
  results_.load_progress = b_.picture().progress();
  if (!scene.a) {
    a_.clear();
  } else if (!results_.load_progress || scene.a->source != scene.setup.source) {
    a_.update(*scene.a, card, b_.job() ? b_.job()->picture : nullptr);
  }
  // A change gives the GPU another try. A picture that is about to be replaced stays as it is.
  if (results_.wanted != b_.job() || results_.wanted_a != a_.job()) {
    const Job* shown = results_.job();
    const bool stays = shown != nullptr && b_.job() && shown->key == b_.job()->key;
    worker_.machine()->forget_failures(stays ? nullptr : shown);
  }
  results_.wanted = b_.job();
  results_.wanted_a = a_.job();
  results_.file = b_.file();
  results_.job_error = b_.error();
  results_.job_error_a = a_.error();
  results_.compiling_ms = b_.busy_ms();
}

JobPtr Session::before_job(const Scene& scene) {
  const JobPtr& job = results_.wanted;
  if (scene.view.compare == Compare::Off || !job || scene.a || job->picture->request().is_blank()) {
    original_ = nullptr;
    return scene.view.compare == Compare::Off ? nullptr : results_.wanted_a;
  }
  if (!original_ || original_->picture != job->picture) {
    const Setup setup{.filter = all_filters().front().name, .engine = EngineChoice::Cpu};
    original_ = make_job(setup, kernel_file_of(setup, Purpose::Window), job->picture);
  }
  return original_;
}

void Session::update_times() {
  const Machine& machine = *worker_.machine();
  const JobPtr& job = results_.shown->job;
  const EngineKind engine = results_.shown->rendered.engine;
  if (job != timed_ || (stopwatch_ && stopwatch_->times().engine != engine)) {
    timed_ = job;
    results_.times.reset();
    stopwatch_.reset();
    if (engine != EngineKind::Emulator) {
      stopwatch_ = std::make_shared<Stopwatch>(job, engine, machine);
      worker_.add(stopwatch_);
    }
    const bool fell_back = engine != EngineKind::Gpu && job->prefers_gpu();
    results_.why_no_gpu = fell_back ? machine.why_no_gpu(*job) : "";
    results_.recorded = fell_back ? recorded_times(*job) : std::nullopt;
  }
  results_.times = stopwatch_ ? std::optional(stopwatch_->times()) : std::nullopt;
}

void Session::update_sweeps(const RequestedResults& requested) {
  const JobPtr& job = results_.wanted;
  const auto engine_of = [&](const Job& of) {
    return engine_name(worker_.machine()->engine_for(of));
  };
  // What a sweep varies is no part of its subject, so applying one of its rows does not restart it.
  const auto want = [&](SweepSlot& slot, bool wanted, Sweep sweep) {
    const bool is_fixed = job && sweep == Sweep::Blocks && job->plan.block_is_fixed;
    // Where a variant fixes its block, the sweep is of another variant.
    if (!job || !wanted || job->origin.kind == Origin::Kind::Mistake ||
        job->origin.kind == Origin::Kind::SavedLaunch ||
        (is_fixed && job->reference() == nullptr)) {
      return slot.clear();
    }
    Setup setup = job->setup;
    if (sweep == Sweep::Blocks) setup.block.reset();
    if (sweep == Sweep::Variants) setup.kernel.overrides.erase("kernel");
    if (sweep == Sweep::Variants || is_fixed) setup.variant.clear();
    if (sweep == Sweep::Blocks && job->plan.block.z > 1) setup.block = {1, 1, job->plan.block.z};
    setup.route = {};
    const std::string subject =
        command_text({setup}) +
        (setup.has_kernel() ? job->plan.programs.front()->files.front().text : "") +
        to_text(job->problem.size) + engine_of(*job);
    slot.want(subject, [job, setup, sweep](const std::stop_token& stop) {
      const JobPtr base = vary(*job, setup, {}, stop);
      return base ? sweep_of(*base, sweep, stop) : std::vector<JobPtr>();
    });
  };
  want(block_sweep_, requested.wants_block_sweep, Sweep::Blocks);
  want(variant_sweep_, requested.wants_variant_sweep, Sweep::Variants);
  const JobPtr& a = results_.wanted_a;
  if (!job || !a) return comparison_.clear();
  comparison_.want(a->key + engine_of(*a) + job->key + engine_of(*job),
                   [a, job](const std::stop_token& /*stop*/) { return std::vector{a, job}; });
}

void Session::estimate_sweeps() {
  block_sweep_.estimate_for(cards_);
  variant_sweep_.estimate_for(cards_, true);  // the roofline needs each one's traffic
  comparison_.estimate_for(cards_);
}

void Session::update_sm_map(const View& view, const RequestedResults& requested) {
  const JobPtr& job = results_.shown->job;
  const bool wanted = view.overlay == Overlay::Sms || requested.wants_sm_map;
  const std::pair subject{wanted ? job : nullptr, job->pass_index(view.pass)};
  if (subject != probed_) {
    probed_ = subject;
    sm_probe_ = wanted ? std::make_shared<SmProbe>(job, subject.second) : nullptr;
    if (sm_probe_) worker_.add(sm_probe_);
  }
  results_.sm_map = sm_probe_ ? sm_probe_->map() : nullptr;
}

bool Session::update_stepping(const View& view, const RequestedResults& requested) {
  const JobPtr& job = results_.shown->job;
  const int pass = job->pass_index(view.pass);
  StepRequest request{job, pass, chosen_block(view, job->plan.launches.at(pass).grid),
                      view.step_optimised, requested.writer_of};
  const bool wanted = requested.wants_steps && launches(job);
  const Inspection* pinned = view.pixel ? results_.inspection.get() : nullptr;
  const bool is_found = pinned != nullptr && pinned->pixel == view.pixel && pinned->pass == pass;
  if (is_found && pinned->trace) request.block = pinned->trace->block;
  const bool waits = wanted && view.pixel && !is_found && inspection_.failure().empty();
  if (!waits) stepping_.want(when(wanted, request));
  const bool busy = (waits && !requested.minimised) || stepping_.busy();
  results_.stepping = if_of(job, stepping_.result());
  return busy;
}

bool Session::update_estimate(const Scene& scene, const RequestedResults& requested) {
  if (requested.minimised) return false;
  const Machine& machine = *worker_.machine();
  const JobPtr& job = results_.wanted;
  cards_.update(scene.card.empty() ? requested.card : scene.card, machine.card());
  results_.card_is_at_hand = job && machine.engine_for(*job) == EngineKind::Gpu;
  results_.card = results_.card_is_at_hand ? cards_.own() : cards_.picked();
  estimate_.want(when(job && requested.wants_estimate,
                      EstimateRequest{{job}, results_.card, {}, requested.wants_large_estimate}));
  const bool busy = estimate_.busy();
  const auto latest = estimate_.result();
  results_.estimate = latest && latest->estimated_for == results_.card
                          ? std::shared_ptr<const SweepRow>(latest, &latest->rows.front())
                          : nullptr;
  results_.large_estimate = results_.estimate && latest->rows.size() > 1
                                ? std::shared_ptr<const SweepRow>(latest, &latest->rows.back())
                                : nullptr;
  return busy;
}

void Session::stop_work() {
  if (frames_.busy_ms()) return frames_.stop();
  stopped_check_ = results_.wanted;
}

bool Session::update_check(const RequestedResults& requested) {
  const JobPtr& job = results_.wanted;
  if (stopped_check_ != job) stopped_check_ = nullptr;
  // A program's launch was checked when the program ran.
  const bool wanted = job && !stopped_check_ && job->origin.kind != Origin::Kind::SavedLaunch &&
                      !requested.minimised &&
                      (requested.wants_check || job->reference() == nullptr);
  // The picture comes first.
  if (!wanted || frames_.settled() || if_of(job, check_.result())) {
    check_.want(when(wanted, job));
  } else {
    check_.want({});
  }
  const bool busy = check_.busy() || (wanted && !frames_.settled());
  results_.check = if_of(job, check_.result());
  results_.check_failure = stopped_check_
                               ? "You stopped the check. It starts again after the next change."
                               : check_.failure();
  results_.check_forecast = wanted && check_.busy() ? check_progress_.forecast() : std::nullopt;
  frames_.paint(results_.check);
  return busy;
}

bool Session::update_traces(const View& view, const RequestedResults& requested) {
  const JobPtr& job = results_.shown->job;
  const bool traces = launches(job) && !requested.minimised;
  const int pass = job->pass_index(view.pass);
  const bool coloured = view.overlay == Overlay::Divergence || view.overlay == Overlay::Memory;
  totals_.want(when(traces && (requested.wants_counts || coloured), job));
  totals_a_.want(when(traces && requested.wants_counts_of_a && launches(results_.wanted_a),
                      results_.wanted_a));
  idle_.want(when(traces, job));
  curve_.want(when(traces && requested.wants_curve, CurveRequest{job, pass}));
  // Asked before the results are taken: a thread that is no longer busy has published its last.
  bool busy = totals_.busy() || totals_a_.busy() || idle_.busy() || curve_.busy();
  results_.totals = if_of(job, totals_.result());
  results_.totals_a = if_of(results_.wanted_a, totals_a_.result());
  results_.idle = if_of(job, idle_.result());
  results_.curve = curve_.result();

  OverlayRequest request{
      job, pass, lattice_over(requested.first_visible, requested.last_visible, span_of(*job)),
      view.overlay};
  request.threads = view.grid && requested.sees_threads;
  if (view.overlay == Overlay::Divergence && results_.totals) {
    request.branch = chosen_branch(results_.totals->passes.at(pass), view.branch);
  }
  const bool maps = traces && (view.grid || view.overlay != Overlay::None);
  if (!maps || view.overlay != Overlay::Divergence || results_.totals) {
    overlay_.want(when(maps, request));
  }

  const std::optional<Point> pixel = view.pixel ? view.pixel : requested.hovered;
  const bool inspects = traces && (requested.wants_inspection || view.pixel || maps);
  if (traces && requested.thread && job == results_.wanted) {
    inspection_.want(InspectionRequest{job, pass, no_pixel, requested.thread});
  } else if (!inspects || pixel) {  // the last one stays while the mouse is on its way to the panel
    inspection_.want(when(inspects, InspectionRequest{job, pass, pixel.value_or(Point{})}));
  }
  busy = busy || overlay_.busy() || inspection_.busy();
  results_.overlay = overlay_.result();
  results_.inspection = if_of(job, inspection_.result());
  results_.trace_failure.clear();
  for (const std::string& why :
       {idle_.failure(), totals_.failure(), overlay_.failure(), inspection_.failure()}) {
    if (!why.empty()) results_.trace_failure = why;
  }
  return busy;
}

}  // namespace wg
