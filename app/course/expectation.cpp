#include "course/expectation.hpp"

#include "core/text.hpp"
#include "course/exercise.hpp"
#include "course/shared_data.hpp"
#include "filters/registry.hpp"

namespace wg {

namespace {

Expectation expectation_of_answer(const Job& job, const Exercise& exercise,
                                  const std::stop_token& stop) {
  const Setup setup{.kernel = exercise.answer, .params = job.setup.params};
  KernelFile file = *kernel_file_of(setup, job.options.purpose);
  choose_kernel_like(job, file, stop);
  const Follower answer =
      job_on_data_of(job, setup, std::move(file), OtherPointers::KeepTheirData, stop);
  Expectation expected{answer.job};
  for (const auto& [own, theirs] : answer.pairing) expected.names[theirs] = own;
  return expected;
}

}  // namespace

JobPtr filter_job_for(const Job& job, const std::string& name, const Params& params) {
  const Filter* filter = find_filter(lower_case(name));
  if (filter == nullptr) return nullptr;
  Setup setup{.filter = filter->name, .params = params, .engine = EngineChoice::Cpu};
  // The kernel's own radius or window, say, is the filter's.
  for (const ParamSpec& spec : filter->params) {
    const auto own = std::ranges::find(job.plan.bindings, spec.name, &Binding::name);
    if (own == job.plan.bindings.end() || !own->number) continue;
    const double value = std::clamp(own->number->value, spec.min, spec.max);
    if (std::holds_alternative<double>(spec.initial)) setup.params.values[spec.name] = value;
    if (std::holds_alternative<int>(spec.initial)) {
      setup.params.values[spec.name] = static_cast<int>(value) | (spec.odd ? 1 : 0);
    }
  }
  const bool floats = filter->has_floats && is_real(job.plan.result_buffer().element.scalar);
  return make_job(setup, kernel_file_of(setup, Purpose::Render), job.picture,
                  {Purpose::Render, floats ? Output::Floats : Output::Pixels});
}

Expectation own_expectation(const Job& job, const std::stop_token& stop) {
  if (!job.origin.file) return {};
  const Directives& lines = job.origin.file->directives;
  const auto line = lines.notes.find("expect");
  if (line == lines.notes.end()) return {};
  const std::string& name = line->second.value;
  if (JobPtr filter = filter_job_for(job, name, job.setup.params)) return {filter};
  if (const ExercisePtr exercise =
          find_exercise(is_kernel_path(name) ? (job.origin.file->folder / name).string() : name)) {
    return expectation_of_answer(job, *exercise, stop);
  }
  std::vector<std::string> allowed = names_of(all_filters());
  allowed.insert(allowed.end(), {"an exercise", "a .cu file"});
  throw lines.error(line->second.line, "expect", "use " + either(allowed));
}

}  // namespace wg
