#include "cli/program.hpp"

#include <fmt/core.h>

#include "cli/common.hpp"
#include "cli/progress_bar.hpp"
#include "compile/source_file.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "model/cards.hpp"
#include "platform/process.hpp"
#include "platform/system.hpp"
#include "runtime/recompile.hpp"

namespace wg {
namespace {

/// Without `--timeout`, a confined program is stopped after this long with no CUDA call.
constexpr std::chrono::seconds default_host_timeout{15};

bool is_confined(const Arguments& arguments) {
  if (arguments.command == Command::Run) return false;
  const std::string why_not = why_not_confinable();
  if (why_not.empty()) return true;
  if (arguments.program.is_trusted) return false;
  throw std::runtime_error(fmt::format(
      "this system cannot confine a program, so its code would run with all your rights. The "
      "reason is: {}\nIf you trust the program, add --trust. To check only a kernel, add --kernel "
      "NAME.",
      why_not));
}

RunRequest run_request_of(const Arguments& arguments, bool confined) {
  const ProgramArguments& program = arguments.program;
  RunRequest request{.executable = program.executable,
                     .arguments = program.arguments,
                     .card = card_of(arguments),
                     .checks = !arguments.unchecked && program.launch == 0,
                     .is_in_foreground = arguments.command == Command::Run,
                     .launch_to_save = program.launch};
  if (program.has_timeout || !request.is_in_foreground)
    request.timeout = std::chrono::seconds(arguments.timeout_s);
  if (request.is_in_foreground) return request;
  if (!program.has_timeout) request.host_timeout = default_host_timeout;
  request.reads_our_input = is_input_redirected();
  if (const Setup& setup = arguments.scene.setup; setup.has_program()) {
    request.folder = std::filesystem::absolute(setup.kernel.path).parent_path();
    request.input = setup.program.input;
    request.reads_our_input = request.reads_our_input && setup.program.input.empty();
  }
  if (confined) {
    const std::string& first = program.sources.empty() ? program.executable : program.sources[0];
    request.confined_to = std::filesystem::absolute(first).parent_path();
  }
  return request;
}

}  // namespace

Card card_of(const Arguments& arguments) {
  const std::string& name = arguments.scene.card;
  return name.empty() ? known_cards().front() : find_card(name);
}

std::string program_name(const ProgramArguments& program) {
  return (std::filesystem::path(program.sources.empty() ? program.executable : program.sources[0])
              .filename())
      .string();
}

ProgramRun build_and_run(const Arguments& arguments) {
  const ProgramArguments& program = arguments.program;
  const bool confined = is_confined(arguments);
  RunRequest request = run_request_of(arguments, confined);
  const std::optional<std::string>& own_text = arguments.scene.setup.kernel.text;  // of a scene
  BuiltProgram built;
  if (!program.sources.empty()) {
    built = build_program({.sources = {program.sources.begin(), program.sources.end()},
                           .flags = program.flags,
                           .arch = request.card.arch(),
                           .confined = confined,
                           .main_text = own_text});
    if (built.executable.empty()) return {.faults = built.faults, .advice = built.warnings};
    request.executable = built.executable;
    for (const std::string& path : program.sources) {
      try {
        request.sources.push_back(own_text && path == program.sources[0]
                                      ? SourceFile{path, *own_text}
                                      : read_source_file(path));
      } catch (const KernelError&) {
        continue;  // it compiled, and its text would only give messages the names of variables
      }
    }
  }
  ProgressBar bar;
  request.on_progress = [&](const std::string& kernel, double share) {
    bar.show(share, "emulating " + kernel);
  };
  ProgramRun run = run_program(request);
  run.advice.insert(run.advice.begin(), built.warnings.begin(), built.warnings.end());
  return run;
}

void take_saved_launch(Arguments& arguments) {
  const ProgramArguments& program = arguments.program;
  ProgramRun run = build_and_run(arguments);
  for (const Finding& fault : run.faults) warn(printable(to_text(fault)));
  if (!run.saved_launch) {
    throw std::runtime_error(fmt::format("{} has no launch {}: it made {}", program_name(program),
                                         program.launch, run.launch_count));
  }
  Plan& plan = *run.saved_launch;
  warn(fmt::format("using launch {} of {}, which is of `{}`", program.launch, program_name(program),
                   printable(plan.launches[0].kernel)));
  const std::string why_not = recompile_with_nvrtc(plan, program.flags);
  if (!why_not.empty()) {
    EngineChoice& engine = arguments.scene.setup.engine;
    if (engine == EngineChoice::Gpu)
      throw std::runtime_error("this launch cannot run on a GPU, because " + why_not);
    warn("it runs only in the emulator, because " + why_not);
    engine = EngineChoice::Emulator;
  }
  arguments.saved_launch = std::make_shared<const Plan>(std::move(plan));
}

}  // namespace wg
