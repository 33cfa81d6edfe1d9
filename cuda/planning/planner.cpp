#include "planning/planner.hpp"

#include <fmt/core.h>

#include <cctype>

#include "compile/built_in.hpp"
#include "core/text.hpp"
#include "model/cards.hpp"
#include "model/limits.hpp"
#include "planning/binder.hpp"
#include "planning/dry_run.hpp"
#include "planning/least_arch.hpp"
#include "planning/opt_in.hpp"
#include "planning/scope.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

/// A filter's numbers replace the file's sliders, and leave its other lines and the overrides
/// alone.
void take_numbers(const FilterInputs& inputs, Directives& directives) {
  for (const auto& [name, number] : inputs.numbers) {
    const NumberValue value{Expression(to_text(number))};
    const auto define = directives.defines.find(name);
    const auto arg = directives.args.find(name);
    if (define != directives.defines.end()) {
      if (define->second.line != 0) define->second.value = value;
    } else if (arg == directives.args.end()) {
      directives.args.emplace(name, Stated<ArgValue>{value});
    } else if (auto* own = std::get_if<NumberValue>(&arg->second.value)) {
      if (own->range && arg->second.line != 0) *own = value;
    }
  }
}

/// "matmul<TILE>" with the macro's value in it.
std::string with_defines(const std::string& name,
                         const std::map<std::string, std::string>& defines) {
  const auto in_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  std::string text;
  for (auto at = name.begin(); at != name.end();) {
    const auto end = std::max(std::find_if_not(at, name.end(), in_word), at + 1);
    const auto define = defines.find({at, end});
    text += define != defines.end() ? define->second : std::string(at, end);
    at = end;
  }
  return text;
}

KernelLines with_lines_for_all(KernelLines lines, const LaunchLines& all) {
  if (!lines.block) lines.block = all.block;
  if (!lines.blocks) lines.blocks = all.blocks;
  if (!lines.shared_bytes) lines.shared_bytes = all.shared_bytes;
  if (!lines.opts_in) lines.opts_in = all.opts_in;
  return lines;
}

ProgramPtr compile_draft(Draft& draft, const std::stop_token& stop) {
  Directives& directives = draft.directives;
  const KernelLines first = with_lines_for_all(
      directives.kernels.empty() ? KernelLines{} : directives.kernels.front(), directives.all);
  Scope scope(directives, draft.planning, first, chosen_block(draft.file, draft.planning, first));
  CompileRequest request{.files = {draft.file.source},
                         .folder = draft.file.folder,
                         .reads_nearby = draft.file.reads_nearby};
  std::ranges::copy(draft.file.headers, std::back_inserter(request.files));
  for (const auto& [name, line] : directives.defines) {
    request.defines[name] =
        to_text(scope.value(line.value.expression, line.line, "define " + name));
  }
  if (!draft.file.built_in.empty())
    return built_in_program(draft.file.built_in, request.defines, stop);
  for (KernelLines& kernel : directives.kernels) {
    std::string& name = kernel.name.value = with_defines(kernel.name.value, request.defines);
    if (name.find('<') != std::string::npos && std::ranges::count(request.kernels, name) == 0) {
      request.kernels.push_back(name);
    }
  }
  return compile(request, stop);
}

const Signature& kernel_named(const Draft& draft, const Stated<std::string>& name) {
  const Program& program = *draft.program;
  if (const Signature* exact = program.find_kernel(name.value)) return *exact;
  for (const Signature& kernel : program.kernels) {
    const std::string bare = kernel.name.substr(0, kernel.name.find('<'));
    if (name.value.empty() || bare == name.value || bare.ends_with("::" + name.value))
      return kernel;
  }
  const bool is_template = std::ranges::count(program.kernel_names, name.value) > 0;
  throw draft.directives.error(
      name.line, "kernel",
      is_template
          ? "it is a template; write " + name.value + "<...> with its arguments"
          : "there is no kernel \"" + name.value + "\"; use " + either(program.kernel_names));
}

/// Compiles the file, and finds its kernels and their parameters. False if asked to stop.
bool read_kernels(Draft& draft, const std::stop_token& stop) {
  take_numbers(draft.inputs, draft.directives);
  draft.program = compile_draft(draft, stop);
  if (!draft.program) return false;

  std::vector<KernelLines> kernels = draft.directives.kernels;
  if (kernels.empty()) kernels.emplace_back();
  for (const KernelLines& lines : kernels) {
    const Signature& kernel = kernel_named(draft, lines.name);
    Launchable launch{&kernel,
                      ptx::traits_of(draft.program, kernel),
                      with_lines_for_all(lines, draft.directives.all),
                      {std::vector<NumberUse>(kernel.parameters.size())}};
    // A built-in file says all that its names do not, and is planned again for each frame.
    if (draft.file.built_in.empty()) {
      launch.uses = uses_of(draft.program, kernel);
      if (!launch.lines.block)
        launch.tile = block_of_tile(*draft.program, kernel, launch.traits->reads_block_index[1]);
    }
    draft.launches.push_back(std::move(launch));
  }
  draft.subjects = subjects_of(*draft.program, draft.launches);
  return true;
}

FilterInputs inputs_for(const KernelFile& file, const Problem& problem) {
  return file.filter_inputs != nullptr ? file.filter_inputs(file, problem) : FilterInputs{};
}

std::string refusal_of(const KernelPlan& plan, const Draft& draft) {
  const KernelFile& file = draft.file;
  const Card& card = draft.planning.card != nullptr ? *draft.planning.card : known_cards().front();
  if (draft.planning.card != nullptr) {
    if (std::string why = why_card_is_too_old(file, card); !why.empty()) return why;
  }
  for (int pass = 0; pass < plan.passes(); ++pass) {
    const Launch& launch = plan.launches[pass];
    const Signature& kernel = plan.signature(pass);
    const int bound =
        ptx::module_of(plan.programs[launch.program])->find(kernel.symbol)->max_threads;
    std::string why =
        refusal(launch, kernel.resources, bound, plan.texts[pass].opts_in ? &card : nullptr);
    // Reading the host code takes a while, so it is done only where it could matter.
    if (!why.empty() && launch.shared_bytes > 0 && file.built_in.empty() &&
        host_code_opts_in(plan.program(pass), kernel)) {
      why = refusal(launch, kernel.resources, bound, &card);
    }
    if (why.empty() && launch.is_cooperative)
      why = cooperative_refusal(launch, kernel.resources, card);
    if (!why.empty()) return why;
  }
  return {};
}

/// Bytes may be gray, RGB or RGBA, and only running the kernel tells.
void guess_forms(Draft& draft, const std::stop_token& stop) {
  std::vector<std::pair<std::string, BufferValue*>> open;
  for (const Subject& subject : draft.subjects) {
    const Parameter& parameter = subject.parameter;
    const auto line = draft.directives.args.find(parameter.name);
    const Scalar scalar = parameter.type.scalar;
    if (line == draft.directives.args.end() || !parameter.is_pointer ||
        subject.variable != nullptr || subject.first_use.object || parameter.type.channels != 1 ||
        (scalar != Scalar::U8 && scalar != Scalar::I8)) {
      continue;
    }
    auto* said = std::get_if<BufferValue>(&line->second.value);
    const bool is_guessed = draft.guessed.contains("arg " + parameter.name);
    if (said == nullptr || said->form != Form::None || said->data == Data::Values ||
        said->data == Data::File || said->extent.size() == 1 ||
        (!is_guessed && !said->extent.empty())) {
      continue;
    }
    said->form = Form::Rgba;
    open.emplace_back(parameter.name, said);
  }
  if (open.empty()) return;
  const KernelPlan trial = bind(draft);
  if (!refusal_of(trial, draft).empty()) return;
  std::vector<int> buffers;
  buffers.reserve(open.size());
  for (const auto& [name, said] : open) {
    buffers.push_back(std::ranges::find(trial.bindings, name, &Binding::name)->buffer);
  }
  const std::vector<Form> forms = forms_by_dry_run(trial, buffers, stop);
  for (std::size_t i = 0; i < open.size(); ++i) open[i].second->form = forms[i];
}

/// Adds the launches of `next`, whose buffer `input` is the result so far.
void append(KernelPlan& plan, KernelPlan next, const std::string& input) {
  plan.buffers[plan.result].name = input;
  std::vector<int> places;
  for (Buffer& buffer : next.buffers) {
    places.push_back(buffer.name == input ? plan.result : static_cast<int>(plan.buffers.size()));
    if (buffer.name != input) plan.buffers.push_back(std::move(buffer));
  }
  for (Launch& launch : next.launches) {
    launch.program = static_cast<int>(plan.programs.size());
    for (Argument& argument : launch.arguments) {
      if (argument.buffer >= 0) argument.buffer = places[argument.buffer];
    }
    plan.launches.push_back(std::move(launch));
  }
  plan.programs.push_back(next.programs.front());
  plan.texts.insert(plan.texts.end(), next.texts.begin(), next.texts.end());
  plan.result = places[next.result];
}

void require_memory(const KernelPlan& plan, const Directives& directives) {
  const auto at_hand = static_cast<double>(physical_memory_bytes());
  double bytes = 0;
  for (const Buffer& buffer : plan.buffers) {
    bytes += static_cast<double>(buffer.bytes()) * (buffer.contents && buffer.is_written ? 2 : 1);
  }
  if (bytes <= at_hand / 2) return;
  throw KernelError(directives.file, 0,
                    "the buffers would take " + fixed(bytes / (1 << 30), 1) +
                        " GiB, which is more than half of this machine's memory");
}

}  // namespace

std::optional<KernelPlan> plan_kernel(const KernelFile& file, const Planning& planning,
                                      const std::stop_token& stop) {
  const FilterInputs inputs = inputs_for(file, planning);
  Draft draft{file, planning, inputs, nullptr, file.directives};
  if (!read_kernels(draft, stop)) return {};
  std::set<std::string> supplied;
  for (const auto& [name, bytes] : inputs.bytes) supplied.insert(name);
  draft.guessed = guess_lines(draft.subjects, supplied, draft.directives, draft.launches);
  guess_forms(draft, stop);
  if (stop.stop_requested()) return {};

  KernelPlan plan = bind(draft);
  if (!file.built_in.empty() && !draft.program->defines.empty()) {
    plan.texts.front().kernel += inputs.instance;
  }
  Buffer& result = plan.buffers[plan.result];
  const bool follows = inputs.next_file && result.element.bytes() == sizeof(float);
  if (inputs.stores_floats && result.element.bytes() == sizeof(float)) {
    result.element = {"float", Scalar::F32};
  }
  if (follows) {
    KernelFile next = *inputs.next_file;
    take_numbers(inputs, next.directives);
    Planning again = planning;
    again.block = plan.block_is_fixed ? std::nullopt : std::optional(plan.block);
    append(plan, *plan_kernel(next, again), inputs.next_input);
  }
  require_memory(plan, draft.directives);
  plan.refusal = refusal_of(plan, draft);
  return plan;
}

std::optional<KernelOutline> outline_of(const KernelFile& file, const Problem& problem,
                                        const std::stop_token& stop) {
  const FilterInputs inputs = inputs_for(file, problem);
  const Planning planning{problem};
  Draft draft{file, planning, inputs, nullptr, file.directives};
  if (!read_kernels(draft, stop)) return {};
  return KernelOutline{draft.program, std::move(draft.launches), std::move(draft.subjects)};
}

std::optional<Plan> as_written(const Plan& plan, const std::stop_token& stop) {
  Plan other = plan;
  for (ProgramPtr& program : other.programs) {
    CompileRequest request = request_of(*program);
    request.as_written = true;
    request.archs.clear();
    program = compile(request, stop);
    if (!program) return {};
  }
  return other;
}

}  // namespace wg
