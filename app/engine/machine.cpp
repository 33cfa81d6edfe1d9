#include "engine/machine.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "engine/host.hpp"

namespace wg {
namespace {

std::string subject_of(const Job& job) {
  return job.name() + " " + to_text(job.problem.size);
}

std::string no_memory_text(const Job& job) {
  return "The GPU has too little free memory for " + to_text(job.problem.size) +
         " pixels. Close other GPU programs, or open a smaller picture.";
}

}  // namespace

Machine::Machine(OpenedDevice opened)
    : setup_(std::move(opened.setup)), device_(std::move(opened.device)) {
  if (!device_) return;
  card_ = device_->card();
  gpu_.emplace(*device_);
}

EngineKind Machine::engine_for(const Job& job) const {
  const EngineChoice choice = job.engine_choice();
  if (choice == EngineChoice::Emulator) return EngineKind::Emulator;
  if (choice != EngineChoice::Cpu && why_no_gpu(job).empty()) return EngineKind::Gpu;
  return job.has_cpu_loop() ? EngineKind::Cpu : EngineKind::Emulator;
}

std::string Machine::why_no_gpu(const Job& job) const {
  if (!card_) return setup_.explanation();
  const std::lock_guard lock(mutex_);
  if (!lost_.empty()) return lost_;
  if (const auto failed = failures_.find(job.key); failed != failures_.end()) return failed->second;
  const Trial& trial = job.trial;
  if (!trial.fault || job.is_trusted()) return {};
  if (!trial.is_unsupported()) {
    return "The kernel is kept off the GPU, since a sample block has a fault: " +
           to_text(*trial.fault);
  }
  return unchecked_.contains(job.setup.kernel.path)
             ? ""
             : "The emulator cannot try the kernel first, so the GPU runs it only if you agree.";
}

void Machine::allow_unchecked(const Job& job) {
  const std::lock_guard lock(mutex_);
  unchecked_.insert(job.setup.kernel.path);
}

void Machine::forget_failures(const Job* kept) {
  const std::lock_guard lock(mutex_);
  std::erase_if(failures_,
                [&](const auto& each) { return kept == nullptr || each.first != kept->key; });
}

std::string Machine::where(EngineKind engine) const {
  return engine == EngineKind::Gpu ? card_->name : cpu_name() + ", " + threads_text(cpu_threads());
}

bool Machine::is_gpu_lost() const {
  const std::lock_guard lock(mutex_);
  return !lost_.empty();
}

std::vector<std::string> Machine::take_notices() {
  const std::lock_guard lock(mutex_);
  return std::exchange(notices_, {});
}

Rendered Machine::on_engine(const Job& job, const std::function<Rendered(Engine&)>& use) {
  const EngineKind kind = engine_for(job);
  if (kind != EngineKind::Gpu) return kind == EngineKind::Cpu ? use(cpu_) : use(emulator_);
  Rendered rendered = on_gpu(&job, use);
  const std::lock_guard lock(mutex_);
  std::erase_if(said_, [&](const auto& each) { return each.second == subject_of(job); });
  return rendered;
}

Rendered Machine::render(const Job& job, Target target, const RunControl& control) {
  if (target.on_device && engine_for(job) != EngineKind::Gpu) {
    throw GpuError(GpuError::Kind::Other, "the GPU no longer takes this job");
  }
  return on_engine(job, [&](Engine& engine) { return engine.render(job, target, control); });
}

Rendered Machine::compute(const Job& job, const RunControl& control) {
  return on_engine(job, [&](Engine& engine) { return engine.compute(job, control); });
}

double Machine::sample_ms(const Job& job, Cache cache, const std::stop_token& stop) {
  const auto sample = [&](TimedEngine& engine) { return engine.sample_ms(job, cache, stop); };
  const EngineKind kind = engine_for(job);
  if (kind == EngineKind::Emulator) throw GpuError(GpuError::Kind::Other, why_no_gpu(job));
  return kind == EngineKind::Gpu ? on_gpu(&job, sample) : sample(cpu_);
}

void Machine::note_failure(const GpuError& error, const Job* job) {
  if (!gpu_) return;
  const bool lacks_memory = error.kind == GpuError::Kind::OutOfMemory;
  const bool is_lost = !lacks_memory && !device_->is_usable();
  if (!is_lost && job == nullptr) return;
  gpu_->release();
  if (is_lost) gpu_.reset();
  const std::string notice =
      lacks_memory ? no_memory_text(*job)
                   : std::string("CUDA failed: ") + error.what() +
                         (is_lost ? ". Only a restart of warpglass brings the GPU back." : ".");
  const std::lock_guard lock(mutex_);
  (is_lost ? lost_ : failures_[job->key]) = notice;
  if (said_.emplace(notice, is_lost ? "" : subject_of(*job)).second) notices_.push_back(notice);
}

}  // namespace wg
