#include "course/sizes.hpp"

#include "core/text.hpp"

namespace wg {

namespace {

/// Neither side is a multiple of 8, and the area is no multiple of a warp. The width is a multiple
/// of 4, which a kernel that loads vectors may take for granted.
constexpr Extent awkward_size{76, 62};

/// Whether some number that the kernel takes is worked out from `words`.
bool is_told(const Job& job, std::string_view words) {
  return std::ranges::any_of(job.plan.bindings, [&](const Binding& binding) {
    return binding.buffer < 0 && binding.value.find(words) != std::string::npos;
  });
}

/// Puts what a check of `other` finds into `checked`, which is of the job on show.
void check_other_size(const JobPtr& other, const Expectation& expected, Checked& checked,
                      const std::stop_token& stop) {
  const Job& job = *checked.job;
  Checked found;
  check_job(other, expected, [&](Checked latest) { found = std::move(latest); }, {stop});
  std::vector<Finding>& faults = found.faults;
  // A result whose size is stated need not be filled from less data.
  if (other->plan.result_buffer().count() == job.plan.result_buffer().count()) {
    std::erase_if(faults, [](const Finding& each) { return each.kind == FindingKind::Unwritten; });
  }
  // These threads are not those of the launch on show.
  for (Finding& fault : faults) fault.block = fault.thread = std::nullopt;
  say_size(other->problem.size, faults);
  checked.faults = std::move(faults);
  checked.difference = found.difference;
  checked.other_size = other->problem.size;
}

}  // namespace

JobPtr job_at_awkward_size(const Job& job, const std::stop_token& stop) {
  const PictureSource& source = job.setup.source;
  if (!job.origin.file || job.origin.file->directives.size || source.size ||
      !source.image.empty() || job.picture->request().is_blank() || job.reference() != nullptr) {
    return nullptr;
  }
  // A kernel cannot guard a side that it is not told, so that one stays round.
  constexpr int round_side = 256;
  Extent size{is_told(job, "width") ? awkward_size.width : round_side,
              is_told(job, "height") ? awkward_size.height : round_side};
  if (size.width == round_side && size.height == round_side) return nullptr;
  if (is_told(job, "min(width, height)")) size.width = size.height;
  Setup setup = job.setup;
  setup.source = {.pattern = Pattern::Noise, .size = size};
  try {
    return make_job(setup, job.origin.file, make_picture({.pattern = Pattern::Noise, .size = size}),
                    {job.options.purpose, job.options.output}, stop);
  } catch (const KernelError&) {
    return nullptr;  // its lines rule out this size
  }
}

void say_size(Extent size, std::vector<Finding>& faults) {
  for (Finding& fault : faults) fault.message.insert(0, "At " + to_text(size) + ": ");
}

std::optional<Checked> quick_check(const JobPtr& job, const std::stop_token& stop) {
  if (job->problem.size.area() <= default_check_size.area()) return {};
  const JobPtr small = job_at_awkward_size(*job, stop);
  if (!small || !small->plan.refusal.empty()) return {};
  Checked checked{.job = job};
  check_other_size(small, {}, checked, stop);
  return stop.stop_requested() ? std::nullopt : std::optional(std::move(checked));
}

void check_kernel(const JobPtr& job, const std::function<void(Checked)>& publish,
                  const RunControl& control, const ExpectationOf& expected) {
  const Expectation first = expected(*job, control.stop);
  if (control.stop.stop_requested()) return;
  const auto go_on = [&](Checked checked) {
    const bool has_passed = checked.is_whole && checked.faults.empty();
    // A file of numbers is for one size only.
    const JobPtr other =
        has_passed && !first.numbers ? job_at_awkward_size(*job, control.stop) : nullptr;
    if (other && other->plan.refusal.empty()) {
      try {
        check_other_size(other, expected(*other, control.stop), checked, control.stop);
      } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch): the answer fails at this size
      }
    }
    if (!has_passed || !control.stop.stop_requested()) publish(std::move(checked));
  };
  check_job(job, first, go_on, control);
}

}  // namespace wg
