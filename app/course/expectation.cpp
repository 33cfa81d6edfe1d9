#include "course/expectation.hpp"

#include "core/text.hpp"
#include "course/exercise.hpp"
#include "filters/registry.hpp"

namespace wg {
namespace {

/// A line that depends on nothing else in the leader's file.
ArgValue plain_line(const Job& leader, const Binding& binding) {
  if (binding.number) return NumberValue{Expression(to_text(*binding.number))};
  ArgValue value = read_arg(binding.value);
  if (binding.buffer < 0) return value;
  const Buffer& buffer = leader.plan.buffers[binding.buffer];
  auto& line = std::get<BufferValue>(value);
  if (line.data == Data::File || line.data == Data::Values) {
    line = {.is_result = line.is_result, .data = Data::Zeros, .form = line.form};
  }
  line.extent.clear();
  if (buffer.rows > 0) line.extent.emplace_back(std::to_string(buffer.rows));
  line.extent.emplace_back(std::to_string(buffer.columns));
  return value;
}

/// The follower's name for each of the leader's, where its kernel takes like parameters in the same
/// order under other names.
std::map<std::string, std::string> names_by_place(const Job& leader, const Program& program,
                                                  const Directives& lines) {
  const Signature* kernel = lines.kernels.empty()
                                ? &program.kernels.front()
                                : program.find_kernel(lines.kernels.front().name.value);
  if (kernel == nullptr || leader.plan.passes() > 1) return {};
  const std::vector<Parameter>& theirs = leader.plan.signature(0).parameters;
  const std::vector<Parameter>& own = kernel->parameters;
  const auto alike = [](const Parameter& a, const Parameter& b) {
    return a.is_pointer == b.is_pointer && is_real(a.type.scalar) == is_real(b.type.scalar);
  };
  if (!std::ranges::equal(theirs, own, alike)) return {};
  std::map<std::string, std::string> names;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const bool by_name = std::ranges::count(own, theirs[i].name, &Parameter::name) > 0;
    const bool is_taken = std::ranges::count(theirs, own[i].name, &Parameter::name) > 0;
    if (!by_name && !is_taken) names[theirs[i].name] = own[i].name;
  }
  return names;
}

}  // namespace

JobPtr job_on_data_of(const Job& leader, const Setup& setup, const std::stop_token& stop) {
  KernelFile file = *kernel_file_of(setup, leader.options.purpose);
  Directives& lines = file.directives;
  lines.args_are_borrowed = true;
  const JobOptions options{leader.options.purpose};
  const JobPtr own =
      make_job(setup, std::make_shared<KernelFile>(file), leader.picture, options, stop);
  if (!own) return nullptr;
  const auto renamed = names_by_place(leader, *own->plan.programs.front(), lines);
  const auto own_name = [&](const std::string& name) {
    return renamed.contains(name) ? renamed.at(name) : name;
  };
  for (auto& [name, line] : lines.args) {
    auto* buffer = std::get_if<BufferValue>(&line.value);
    if (buffer != nullptr) buffer->is_result = false;
  }
  for (const Binding& binding : leader.plan.bindings) {
    if (!binding.key.starts_with("arg ")) continue;
    lines.args.insert_or_assign(own_name(binding.name),
                                Stated<ArgValue>{plain_line(leader, binding)});
  }
  const JobPtr made =
      make_job(setup, std::make_shared<KernelFile>(file), leader.picture, options, stop);
  if (!made) return nullptr;
  Job job = *made;
  for (const Buffer& theirs : leader.plan.buffers) {
    const auto mine = std::ranges::find(job.plan.buffers, own_name(theirs.name), &Buffer::name);
    if (mine != job.plan.buffers.end() && mine->bytes() == theirs.bytes() &&
        mine->element.scalar == theirs.element.scalar) {
      mine->contents = theirs.contents;
    }
  }
  return std::make_shared<Job>(std::move(job));
}

JobPtr filter_job_for(const Job& job, const std::string& name) {
  const Filter* filter = find_filter(lower_case(name));
  if (filter == nullptr) return nullptr;
  Setup setup{.filter = filter->name, .params = job.setup.params, .engine = EngineChoice::Cpu};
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

JobPtr own_expectation(const Job& job, const std::stop_token& stop) {
  if (!job.origin.file) return nullptr;
  const Directives& lines = job.origin.file->directives;
  const auto line = lines.notes.find("expect");
  if (line == lines.notes.end()) return nullptr;
  const std::string& name = line->second.value;
  if (JobPtr filter = filter_job_for(job, name)) return filter;
  if (const ExercisePtr exercise =
          find_exercise(is_kernel_path(name) ? (job.origin.file->folder / name).string() : name)) {
    return job_on_data_of(job, {.kernel = exercise->answer, .params = job.setup.params}, stop);
  }
  std::vector<std::string> allowed = names_of(all_filters());
  allowed.insert(allowed.end(), {"an exercise", "a .cu file"});
  throw lines.error(line->second.line, "expect", "use " + either(allowed));
}

void check_with_own_expectation(const JobPtr& job, const std::function<void(Checked)>& publish,
                                const RunControl& control) {
  const JobPtr expected = own_expectation(*job, control.stop);
  if (!control.stop.stop_requested()) check_job(job, expected, publish, control);
}

}  // namespace wg
