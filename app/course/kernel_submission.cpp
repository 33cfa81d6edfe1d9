#include "course/kernel_submission.hpp"

#include "compile/source_file.hpp"
#include "course/supplied_files.hpp"
#include "filters/registry.hpp"
#include "planning/skeleton.hpp"

namespace wg {

namespace {

KernelFile read_submission(Setup setup) {
  KernelChoice& kernel = setup.kernel;
  const std::filesystem::path path = kernel.path;
  // A lecturer tries an exercise by handing in its own file.
  kernel.text = answer_text(kernel.text ? source_from_bytes(path.filename().string(), *kernel.text)
                                        : read_source_file(path));
  KernelFile file = *kernel_file_of(setup, Purpose::Trace);
  file.directives.notes.erase("expect");
  file.directives.is_compared = false;
  if (!kernel.overrides.contains("size")) file.directives.size.reset();
  return file;
}

/// Fills what `lines` leaves open from `model`, whose line numbers are another file's.
void fill_launch(LaunchLines& lines, const LaunchLines& model) {
  const auto follows_block = [](const Expression& side) {
    return side.text().find("block.") != std::string::npos;
  };
  if (!lines.blocks && model.blocks &&
      (!lines.block || std::ranges::any_of(model.blocks->value, follows_block))) {
    lines.blocks = {model.blocks->value};
  }
  if (!lines.block && model.block) lines.block = {model.block->value};
  if (!lines.shared_bytes && model.shared_bytes) {
    lines.shared_bytes = {model.shared_bytes->value};
    lines.opts_in = {model.opts_in_to_shared()};
  }
}

void take_launch(Directives& own, const Directives& model) {
  // Where it launches as many kernels as the model, each takes after the one in its place.
  const bool in_step = own.kernels.size() == model.kernels.size();
  if (!in_step && model.kernels.size() == 1) fill_launch(own.all, model.kernels.front());
  for (std::size_t i = 0; in_step && i < own.kernels.size(); ++i) {
    if (!own.all.block && !own.all.blocks) fill_launch(own.kernels[i], model.kernels[i]);
  }
  fill_launch(own.all, model.all);
}

/// Whether the launch of all its kernels, or of one of them, passes `test`.
template <class Test>
bool any_launch(const Directives& lines, const Test& test) {
  return test(lines.all) || std::ranges::any_of(lines.kernels, test);
}

/// The grader's own overrides stay, and so does the shared memory that the kernel needs.
void drop_own_launch(Directives& own, std::size_t launches) {
  const auto drop = [](LaunchLines& lines) {
    if (lines.block && lines.block->line > 0) lines.block.reset();
    if (lines.blocks && lines.blocks->line > 0) lines.blocks.reset();
  };
  drop(own.all);
  std::ranges::for_each(own.kernels, drop);
  if (own.kernels.size() != launches) own.kernels.clear();
}

/// Where the model launches several kernels and the file has them all, it launches those too.
void take_kernels(KernelFile& file, const Directives& model, const Job& answer,
                  const std::stop_token& stop) {
  if (!file.directives.kernels.empty() || model.kernels.size() < 2) return;
  const std::optional<KernelOutline> own = outline_of(file, answer.problem, stop);
  const auto is_there = [&](const KernelLines& each) {
    const std::string& name = each.name.value;
    return std::ranges::count(own->program->kernel_names, name.substr(0, name.find('<'))) > 0;
  };
  if (!own || !std::ranges::all_of(model.kernels, is_there)) return;
  for (const KernelLines& each : model.kernels)
    file.directives.kernels.push_back({{}, {each.name.value}});
}

/// A file's lines mean the same at every size, so any size with no picture shows what they mean.
Planning blank_planning(const Filter* filter, const Setup& setup) {
  Planning planning;
  if (filter != nullptr) planning.params = resolve(filter->params, setup.params);
  planning.size = {256, 256};
  planning.picture = {planning.size, nullptr};
  planning.block = setup.block;
  return planning;
}

/// What a filter's first kernel is given, in order: the picture, and perhaps its mirror image.
std::vector<Data> inputs_of(const Filter& filter) {
  const Planning planning = blank_planning(&filter, {});
  const std::optional<KernelPlan> plan = plan_kernel(*filter.variants.front().file, planning);
  std::vector<Data> inputs;
  for (const Binding& binding : plan->bindings) {
    if (binding.buffer < 0) continue;
    const Data data = std::get<BufferValue>(read_arg(binding.value)).data;
    if (could_be_an_answer(data)) inputs.push_back(data);
  }
  return inputs;
}

void take_parameters(const Filter& filter, const Setup& setup, const KernelPlan& plan,
                     Directives& lines) {
  const Params params = resolve(filter.params, setup.params);
  for (const Binding& binding : plan.bindings) {
    const auto given = params.values.find(binding.name);
    if (given == params.values.end() || !binding.number ||
        setup.kernel.overrides.contains(binding.key))
      continue;
    const auto* whole = std::get_if<int>(&given->second);
    const auto* real = std::get_if<double>(&given->second);
    if (whole == nullptr && real == nullptr) continue;
    const NumberValue value{
        Expression(to_text(whole != nullptr ? Number{1.0 * *whole} : Number{*real, false}))};
    if (binding.key.starts_with("define ")) {
      lines.defines.insert_or_assign(binding.name, Stated<NumberValue>{value});
    } else {
      lines.args.insert_or_assign(binding.name, Stated<ArgValue>{value});
    }
  }
}

/// A filter of colours must be given colours: gray may be its very result.
void give_colours(const ElementType& element, BufferValue& line) {
  if (element.channels >= 3) return;
  line.form =
      element.scalar == Scalar::U32 || element.scalar == Scalar::I32 ? Form::Rgba : Form::Rgb;
}

void take_inputs(const Filter& filter, const Setup& setup, const Problem& problem,
                 const KernelPlan& plan, Directives& lines) {
  const std::vector<Data> given = inputs_of(filter);
  const auto line_of = [](const Binding& each) {
    return std::get<BufferValue>(read_arg(each.value));
  };
  // Weights and the like are small, and are the kernel's own business.
  const auto is_input = [&](const Binding& each) {
    if (each.buffer < 0) return false;
    const Buffer& buffer = plan.buffers[each.buffer];
    const Data data = line_of(each).data;
    return !buffer.is_written && buffer.symbol.empty() && data != Data::Values &&
           (could_be_an_answer(data) || 2 * buffer.count() > problem.size.area());
  };
  const bool is_in_place = std::ranges::none_of(plan.bindings, is_input);
  std::size_t inputs = 0;
  for (const Binding& binding : plan.bindings) {
    if (binding.buffer < 0) continue;
    BufferValue line = line_of(binding);
    const bool takes_input =
        is_in_place ? line.is_result && line.data != Data::None : is_input(binding);
    const Data data = takes_input && inputs < given.size() ? given[inputs++] : Data::Zeros;
    if (setup.kernel.overrides.contains(binding.key) ||
        (!takes_input && !could_be_an_answer(line.data))) {
      continue;
    }
    line.data = data;
    if (takes_input && filter.cpu_input == Input::Rgba)
      give_colours(plan.buffers[binding.buffer].element, line);
    lines.args.insert_or_assign(binding.name, Stated<ArgValue>{line});
  }
}

}  // namespace

std::vector<KernelFile> files_to_grade(const Exercise& exercise, const Leader& leader,
                                       const Setup& submission, const std::stop_token& stop) {
  const Job& answer = *leader.job;
  KernelFile file = read_submission(submission);
  file.reads_nearby = false;  // other submissions may lie there
  file.headers = handed_out_headers(exercise);
  const bool has_skeleton = !exercise.skeleton.empty();
  const Directives model =
      read_directives({answer.family(), has_skeleton ? exercise.skeleton : *exercise.answer.text});
  const auto is_fixed = [](const LaunchLines& each) {
    return each.block && each.block->value.is_fixed;
  };
  const auto is_stated = [](const LaunchLines& each) { return each.block || each.blocks; };
  const bool is_task = has_skeleton || exercise.sets_a_task();
  if (is_task && any_launch(model, is_fixed))
    drop_own_launch(file.directives, std::max<std::size_t>(model.kernels.size(), 1));
  take_kernels(file, model, answer, stop);
  choose_kernel_like(leader, file, stop);
  if (!is_task && (any_launch(file.directives, is_stated) || !any_launch(model, is_stated)))
    return {file};
  KernelFile as_model = file;
  take_launch(as_model.directives, model);
  if (is_task) return {as_model};
  // The faults that are reported are those of the first.
  const std::optional<KernelOutline> own = outline_of(file, answer.problem, stop);
  const bool is_unlike =
      own && own->launches.front().uses.is_2d != (answer.plan.block_dimensions > 1);
  return is_unlike ? std::vector{file, as_model} : std::vector{as_model, file};
}

KernelFilePtr file_to_grade(const Filter& filter, const Setup& submission) {
  KernelFile file = read_submission(submission);
  for (auto& [name, line] : file.directives.args) {
    auto* buffer = std::get_if<BufferValue>(&line.value);
    if (buffer != nullptr && buffer->data == Data::File && line.line > 0)
      buffer->data = Data::Picture;
  }
  const Planning planning = blank_planning(filter_of(file), submission);
  const KernelPlan plan = *plan_kernel(file, planning);
  take_parameters(filter, submission, plan, file.directives);
  take_inputs(filter, submission, planning, plan, file.directives);
  return std::make_shared<KernelFile>(std::move(file));
}

}  // namespace wg
