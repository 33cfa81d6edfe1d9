#include "cli/dispatch.hpp"

#include <iostream>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/program.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "engine/injection.hpp"
#include "platform/child.hpp"
#include "platform/system.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

int run_command(Arguments arguments) {
  injection_from_environment();  // a bad value is bad usage, whatever the command
  for (const std::string& warning : arguments.warnings) warn("warning: " + warning);
  if (arguments.program.launch > 0 && arguments.command != Command::Nothing)
    take_saved_launch(arguments);
  switch (arguments.command) {
    case Command::Run:
      return run_whole_program(arguments);
    case Command::Exec:
      return exec_with_stand_in_nvcc(arguments.program.arguments);
    case Command::Window:
      run_window(arguments);
      break;
    case Command::Render:
      run_render(arguments);
      break;
    case Command::Trace:
      run_trace(arguments);
      break;
    case Command::Check:
      return run_check(arguments) ? 1 : 0;
    case Command::Bench:
      run_bench(arguments);
      break;
    case Command::Estimate:
      run_estimate(arguments);
      break;
    case Command::Calibrate:
      run_calibrate(arguments);
      break;
    case Command::Info:
      run_info(arguments);
      break;
    case Command::Lessons:
      run_lessons();
      break;
    case Command::Exercises:
      run_exercises(arguments);
      break;
    case Command::Handout:
      run_handout(arguments);
      break;
    case Command::Nothing:
      break;
  }
  return 0;
}

int fail_with(const char* cause, int exit_code) {
  warn(cause);
  show_last_words(cause);
  return exit_code;
}

}  // namespace

int dispatch(int argc, char** argv) {
  try {
    prepare_console();
    if (is_stand_in_nvcc(argv[0])) return run_stand_in_nvcc({argv + 1, argv + argc});
    const std::string role = child_role(argc, argv);
    if (role == compiler_role) return serve_compiler();
    if (role == launcher_role) return serve_launcher();
    if (role == grader_role) return serve_grader();
    if (role == handout_role) return serve_handout();
    const int exit_code = run_command(parse_arguments({argv + 1, argv + argc}));
    return std::cout.flush() ? exit_code : fail_with("cannot write to standard output", 1);
  } catch (const UsageError& error) {
    return fail_with(error.what(), 2);
  } catch (const OptionError& error) {
    return fail_with(error.what(), 2);
  } catch (const KernelError& error) {
    std::cerr << error.what() << '\n';  // as a compiler would, for editors to follow
    show_last_words(error.what());
    return 1;
  } catch (const LaunchError& error) {
    std::cout << error.printed << std::flush;
    return fail_with(error.what(), 1);
  } catch (const std::bad_alloc&) {
    return fail_with("this machine has too little free memory; use a smaller picture", 1);
  } catch (const std::exception& error) {
    return fail_with(error.what(), 1);
  }
}

}  // namespace wg
