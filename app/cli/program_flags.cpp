#include "cli/program_flags.hpp"

#include <algorithm>

#include "cli/grading_flags.hpp"
#include "compile/source_file.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "core/text.hpp"
#include "planning/expected_name.hpp"
#include "platform/system.hpp"
#include "scene/fields.hpp"
#include "scene/program_choice.hpp"

namespace wg {
namespace {

/// Each takes a value, which may be the next word.
constexpr std::array nvcc_flags_with_value{
    "-I",       "-D",       "-U",         "-L",
    "-l",       "-O",       "-std",       "--std",
    "-arch",    "-gencode", "-Xcompiler", "-Xptxas",
    "-include", "-isystem", "-rdc",       "--default-stream"};
constexpr std::array plain_nvcc_flags{"-g",
                                      "-G",
                                      "-w",
                                      "-lineinfo",
                                      "-use_fast_math",
                                      "--use_fast_math",
                                      "--extended-lambda",
                                      "--expt-extended-lambda",
                                      "--expt-relaxed-constexpr"};

bool is_executable_file(const std::string& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  return std::filesystem::is_regular_file(status) && !std::filesystem::path(path).has_extension() &&
         (status.permissions() & std::filesystem::perms::owner_exec) !=
             std::filesystem::perms::none;
}

/// The window also takes these with a program: how it is shown, and where its launch is timed.
bool suits_program_window(const std::string& flag) {
  const auto is_it = [&](const Field<View>& field) { return field.spec.name == flag; };
  return flag == "engine" || flag == "route" || std::ranges::any_of(view_fields(), is_it);
}

/// Why `check` or the window takes the command for one about a kernel file; empty where it is about
/// a program.
std::string why_kernel_file(const SceneFlags& flags, const Arguments& arguments) {
  if (flags.files.size() != 1) return "another file was given too";
  if (!arguments.expect.empty() && !names_a_data_file(arguments.expect))
    return "--expect was given";
  if (!arguments.exercise.empty()) return "--exercise was given";
  if (!flags.lines.empty()) return "--set was given";
  for (const auto& [name, value] : flags.values) {
    if (name != "card" && !(arguments.command == Command::Window && suits_program_window(name)))
      return "--" + name + " was given";
  }
  if (!arguments.program.sources.empty()) return "";  // `main` may be in one of those
  return why_no_program(read_source_file(flags.files[0]).text);
}

bool is_about_program(const SceneFlags& flags, Arguments& arguments) {
  if (arguments.command == Command::Run || arguments.program.launch > 0) return true;
  const bool may_be = arguments.command == Command::Check || arguments.command == Command::Window;
  if (!may_be || !arguments.submissions.empty()) return false;
  if (is_program_exercise(arguments.expect)) return false;
  if (flags.files.size() == 1 && !is_source_path(flags.files[0])) {
    // The window also opens pictures, which may have any name and any permissions.
    return is_emulated_executable(flags.files[0]) ||
           (arguments.command == Command::Check && is_executable_file(flags.files[0]));
  }
  if (std::ranges::none_of(flags.files, is_source_path)) return false;
  try {
    arguments.why_kernel_file = why_kernel_file(flags, arguments);
  } catch (const KernelError&) {
    return false;  // the check reports a file that cannot be read, as a finding
  }
  return arguments.why_kernel_file.empty();
}

}  // namespace

void take_program_words(std::vector<std::string>& words, ProgramArguments& program) {
  std::vector<std::string> ours;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      program.arguments.assign(word + 1, words.end());
      break;
    }
    const auto starts_it = [&](const char* flag) { return word->starts_with(flag); };
    const bool is_plain = std::ranges::count(plain_nvcc_flags, *word) > 0;
    if (!is_plain && std::ranges::none_of(nvcc_flags_with_value, starts_it)) {
      ours.push_back(*word);
      continue;
    }
    program.flags.push_back(*word);
    if (std::ranges::count(nvcc_flags_with_value, *word) == 0) continue;
    if (++word == words.end()) throw UsageError(program.flags.back() + " needs a value");
    program.flags.push_back(*word);
  }
  words = std::move(ours);
}

void take_program_files(SceneFlags& flags, Arguments& arguments) {
  ProgramArguments& program = arguments.program;
  // A scene names its own program.
  if (arguments.command != Command::Run &&
      (flags.values.contains("lesson") || std::ranges::any_of(flags.files, is_document_path)) &&
      program.flags.empty() && program.sources.empty() && program.arguments.empty()) {
    return;
  }
  if (!is_about_program(flags, arguments)) {
    const std::string given = !program.flags.empty()       ? program.flags[0]
                              : !program.sources.empty()   ? "--with"
                              : !program.arguments.empty() ? "--"
                                                           : "";
    if (given.empty()) return;
    const std::string& why = arguments.why_kernel_file;
    throw UsageError(given + " is for a whole program" +
                     (!why.empty() ? ", but the file is taken for a kernel file because " + why
                      : arguments.command == Command::Check || arguments.command == Command::Window
                          ? "; give one file that has main()"
                          : "; choose one of its launches with --launch N"));
  }
  if (flags.files.empty()) throw UsageError("give the program's .cu file");
  std::vector<std::string> files = std::exchange(flags.files, {});
  if (files.size() == 1 && is_emulated_executable(files[0])) {
    if (!program.flags.empty() || !program.sources.empty()) {
      throw UsageError(files[0] +
                       " is built already, so it takes no sources and no compiler's flags");
    }
    program.executable = files[0];
    return;
  }
  program.sources.insert(program.sources.begin(), files.begin(), files.end());
  for (const std::string& path : program.sources) {
    if (is_source_path(path)) continue;
    throw UsageError(
        path + (is_executable_file(path)
                    ? " was not built for the emulator; build it with `warpglass exec make`, or "
                      "give its sources"
                    : " is no .cu, .cpp or .c file; the program's own arguments go after --"));
  }
}

void join_program_and_scene(const SceneFlags& flags, Arguments& arguments) {
  namespace fs = std::filesystem;
  ProgramArguments& given = arguments.program;
  Setup& setup = arguments.scene.setup;
  if (!given.is_given() && !setup.has_program()) {
    if (given.launch > 0)
      throw UsageError("--launch is for a whole program, and this scene has none");
    return;
  }
  if (arguments.command == Command::Window) {
    if (given.is_given()) {
      choose_kernel(setup, given.sources.empty() ? given.executable : given.sources[0]);
      setup.program = {.is_on = true, .flags = given.flags};
      View& view = arguments.scene.view;
      if (!flags.values.contains("layout") && !flags.values.contains("panel"))
        view.layout = WindowLayout::Program;
      if (!given.sources.empty())
        setup.program.with = {given.sources.begin() + 1, given.sources.end()};
    }
    // In the window, a program's arguments name files from its own folder.
    std::error_code error;
    const bool is_here = fs::equivalent(fs::absolute(setup.kernel.path).parent_path(), ".", error);
    for (const std::string& word : given.arguments) {
      const bool is_moved = !is_here && fs::is_regular_file(word, error);
      setup.program.arguments += (setup.program.arguments.empty() ? "" : " ") +
                                 shell_quoted(is_moved ? fs::absolute(word).string() : word);
    }
    if (given.has_timeout) setup.program.timeout_s = arguments.timeout_s;
    if (given.launch > 0) setup.program.launch = std::exchange(given.launch, 0);
  } else if (!given.is_given()) {
    const bool is_built = !setup.kernel.text && is_emulated_executable(setup.kernel.path);
    (is_built ? given.executable : given.sources.emplace_back()) = setup.kernel.path;
    given.sources.insert(given.sources.end(), setup.program.with.begin(), setup.program.with.end());
    given.flags = setup.program.flags;
    given.arguments = shell_words(setup.program.arguments);
    if (arguments.command != Command::Check && given.launch == 0)
      given.launch = std::max(setup.program.launch, 1);
  }
}

}  // namespace wg
