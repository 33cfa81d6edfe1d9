#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>

#include "cli/grading_flags.hpp"
#include "cli/program_flags.hpp"
#include "core/spelling.hpp"
#include "filters/registry.hpp"
#include "model/cards.hpp"
#include "scene/fields.hpp"
#include "scene/paths.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

struct CommandText {
  Command command;
  const char* name;
  const char* help;
};

constexpr auto commands = std::to_array<CommandText>(
    {{Command::Run, "run", "Build a whole CUDA program, and run it in the emulator"},
     {Command::Exec, "exec", "Run a command, such as make, with a stand-in for nvcc"},
     {Command::Render, "render", "Compute a scene and write the result to a file"},
     {Command::Trace, "trace", "Count a launch's warps, sectors and branches in the emulator"},
     {Command::Check, "check",
      "Find the faults of a program or a kernel, or grade a class's folder"},
     {Command::Bench, "bench", "Check a scene's result, then time it"},
     {Command::Estimate, "estimate",
      "Work out a kernel's time on a card, and its limit, with no GPU"},
     {Command::Calibrate, "calibrate", "Measure this GPU's rates, and save them as a card file"},
     {Command::Info, "info", "Explain this machine's driver, GPU, OpenGL and route"},
     {Command::Lessons, "lessons", "List the built-in lessons"},
     {Command::Handout, "handout", "Export a lesson as one HTML file with its pictures"},
     {Command::Exercises, "exercises",
      "List the exercises, print one's skeleton, or make its students' copy"}});

std::string window_footer() {
  std::string text = "Commands (each has its own --help; only handout needs a display):\n";
  for (const CommandText& each : commands) {
    text += "  " + std::string(each.name).append(11, ' ').substr(0, 11) + each.help + "\n";
  }
  return text + "\nExit codes: 0 done, 1 failed, 2 bad usage.";
}

std::string variants_text() {
  std::string text;
  for (const Filter& filter : all_filters()) {
    text += "\n" + filter.name + ":";
    for (const Variant& variant : filter.variants) text += " " + variant.name;
  }
  return text;
}

bool takes_program(Command command) {
  return command == Command::Window || command == Command::Run || command == Command::Check ||
         command == Command::Render || command == Command::Trace || command == Command::Bench ||
         command == Command::Estimate;
}

constexpr const char* program_footer =
    "A whole program also takes nvcc's -I, -D, -l, -L and -std. Its own arguments follow --.";

/// Flags take their values as text, which the scene's own tables then check.
class Parser {
 public:
  Parser(const CommandText& text, Arguments& arguments)
      : app_(text.help, std::string("warpglass") + (*text.name != '\0' ? " " : "") + text.name),
        arguments_(arguments) {
    app_.get_formatter()->column_width(26);
    app_.allow_windows_style_options(false);  // a path may start with a slash
    app_.set_version_flag("--version", "warpglass " WG_VERSION);
    const Command command = arguments.command = text.command;
    if (command == Command::Exercises) {
      add_exercise_flags();
      return;
    }
    if (command == Command::Handout) {
      add_handout_flags();
      return;
    }
    if (command == Command::Run) {
      add_run_flags();
      return;
    }
    if (command == Command::Exec) {
      app_.add_option("COMMAND", arguments.program.arguments, "A command and its arguments")
          ->type_name("")
          ->required();
      return;
    }
    if (takes_program(command)) add_program_flags();
    if (command == Command::Window) add_window_flags();
    if (command == Command::Render) {
      app_.add_option(
              "-o,--output", arguments.output,
              "A .png, .ppm or .pgm; a .pfm for floats; or a .npy for the result's own elements")
          ->type_name("FILE")
          ->required();
    }
    if (command != Command::Window && command != Command::Render && command != Command::Lessons) {
      app_.add_flag("--json", arguments.json, "Print JSON");
    }
    if (command == Command::Bench) add_bench_flags();
    if (command == Command::Check) add_check_flags();
    if (command == Command::Estimate)
      add_choice(arguments.sweep, "sweep", "What to vary", {"none", "blocks", "variants"});
    if (command == Command::Calibrate) {
      app_.add_option("-o,--output", arguments.output,
                      "The card file; by default it is named after the GPU")
          ->type_name("FILE.json");
      return;
    }
    if (command == Command::Render || command == Command::Bench || command == Command::Estimate) {
      app_.add_flag("--unchecked", arguments.unchecked,
                    "Accept a kernel that the emulator cannot try or check first");
    }
    if (command != Command::Info && command != Command::Lessons) add_scene_flags();
  }

  void parse(std::vector<std::string> words) {
    try {
      std::ranges::reverse(words);
      app_.parse(words);
      for (const auto& [spec, set] : own_flags_) {
        const auto given = flags_.values.extract(spec.name);
        if (given) set(parse_value(spec, given.mapped()));
      }
      if (arguments_.command == Command::Check) take_grading_files(flags_, arguments_);
      if (takes_program(arguments_.command)) take_program_files(flags_, arguments_);
      apply_scene_flags(flags_, arguments_);
      if (takes_program(arguments_.command)) join_program_and_scene(flags_, arguments_);
      if (arguments_.command == Command::Window) take_window_expectation(arguments_);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      arguments_.command = Command::Nothing;
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what() + hint());
    } catch (const OptionError& error) {
      throw UsageError(std::string("--") + error.what());
    }
  }

 private:
  std::string hint() {
    std::vector<std::string_view> names;
    for (const CLI::Option* option : app_.get_options()) {
      names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
    }
    for (const std::string& word : app_.remaining()) {
      const std::string_view nearest = nearest_name(word.substr(0, word.find('=')), names);
      if (word.starts_with("--") && !nearest.empty())
        return "; did you mean --" + std::string(nearest) + "?";
    }
    return "; see " + app_.get_name() + " --help";
  }

  CLI::Option* add_text(const std::string& name, const std::string& help, const char* type) {
    const auto keep = [this, name](const std::string& text) { flags_.values[name] = text; };
    return app_.add_option_function<std::string>("--" + name, keep, help)
        ->type_name(type)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  CLI::Option* add_spec(const ParamSpec& spec) {
    constexpr std::array<const char*, std::variant_size_v<Value>> types{"on|off", "N",   "NUMBER",
                                                                        "NAME",   "WxH", "WxH"};
    const std::string allowed = spec.name == "variant"            ? variants_text()
                                : spec.name == "step-breakpoints" ? "\nsuch as 12,15"
                                                                  : "\n" + allowed_text(spec);
    return add_text(spec.name, spec.help + ":" + allowed,
                    spec.name == "pixel" ? "X,Y" : types.at(spec.initial.index()));
  }

  void add_own(const ParamSpec& spec, std::function<void(const Value&)> set) {
    add_spec(spec);
    own_flags_.emplace_back(spec, std::move(set));
  }

  template <class Enum>
  void add_choice(Enum& chosen, const char* name, const char* help,
                  const std::vector<std::string>& names) {
    add_own({.name = name, .help = help, .initial = std::string(), .choices = names},
            [&chosen, names](const Value& value) {
              chosen = static_cast<Enum>(index_in(names, value));
            });
  }

  void add_window_flags() {
    app_.footer(window_footer());
    app_.add_option("--screenshot", arguments_.output,
                    "Wait for the first result, save the window and exit")
        ->type_name("OUT.png");
    add_choice(arguments_.only, "only", "What --screenshot saves; the picture has its overlay",
               {"window", "picture", "panel"});
    app_.get_option("--only")->needs("--screenshot");
    app_.add_flag("--present", arguments_.present, "Start in presenter mode");
    app_.add_option("--exercise", arguments_.exercise,
                    "Open an exercise; warpglass exercises lists them")
        ->type_name("NAME|FILE.cu");
    app_.add_option("--expect", arguments_.expect, "What the result must equal, as for check")
        ->type_name("FILE|EXERCISE|FILTER");
  }

  void add_exercise_flags() {
    app_.add_option("EXERCISE", arguments_.exercise, "A name from the list, or a .cu file")
        ->type_name("");
    app_.add_option("-o,--output", arguments_.output,
                    "Write the students' copy, which has no answer, into this new folder")
        ->type_name("FOLDER")
        ->needs("EXERCISE");
    app_.add_flag("--trust", arguments_.program.is_trusted,
                  "Run the answer even where this system cannot confine it");
  }

  void add_handout_flags() {
    app_.add_option_function<std::string>(
            "LESSON,--lesson", [this](const std::string& name) { flags_.values["lesson"] = name; },
            "A built-in lesson's name, or a lesson file (.json)")
        ->type_name("")
        ->required();
    app_.add_option("-o,--output", arguments_.output, "The handout")
        ->type_name("OUT.html")
        ->required();
    app_.add_flag("--no-answers", arguments_.without_answers,
                  "Ask the questions, and leave room for their answers");
  }

  void add_timeout(const char* help) {
    add_own({"timeout", "", help, 60, 1, 86400}, [this](const Value& value) {
      arguments_.timeout_s = std::get<int>(value);
      arguments_.program.has_timeout = true;
    });
  }

  void add_run_flags() {
    app_.footer(program_footer);
    app_.add_option("SOURCE", flags_.files, "The program's .cu, .cpp and .c files")->type_name("");
    app_.add_option("--with", arguments_.program.sources)->allow_extra_args(false)->group("");
    add_text("card", "The GPU to emulate: " + card_choices(), "NAME|FILE");
    add_timeout("Seconds after which the program is stopped; by default it never is");
    app_.add_flag("--unchecked", arguments_.unchecked,
                  "Run faster, without looking for races or unset memory");
  }

  void add_program_flags() {
    app_.footer(program_footer);
    ProgramArguments& program = arguments_.program;
    app_.add_option("--with", program.sources, "Another source of the program; may be repeated")
        ->type_name("SOURCE")
        ->allow_extra_args(false);
    app_.add_flag("--trust", program.is_trusted,
                  "Run a program even where this system cannot confine it");
    if (arguments_.command == Command::Check)
      return add_timeout("Seconds for a program, or for each case or kernel");
    add_timeout(arguments_.command == Command::Window
                    ? "Seconds after which a program is stopped"
                    : "Seconds for a program to reach its --launch");
    add_own({"launch", "", "Run the program, and take its Nth launch in place of a guessed one", 1,
             1, 1e9},
            [&program](const Value& value) { program.launch = std::get<int>(value); });
  }

  void add_check_flags() {
    app_.footer(std::string("A folder, or several kernel files, get a row for each submission.\n") +
                program_footer);
    app_.add_flag("--csv", arguments_.csv, "Print a row of CSV for each submission")
        ->excludes("--json");
    app_.add_option(
            "--expect,--exercise", arguments_.expect,
            "What the result must equal: an exercise, a .cu file, a filter, or a file of numbers")
        ->type_name("FILE|EXERCISE|FILTER");
    app_.add_option("--feedback", arguments_.feedback_folder,
                    "Write each student's feedback into this folder")
        ->type_name("FOLDER");
    app_.add_option("--junit", arguments_.junit_file, "Write the grades as JUnit XML")
        ->type_name("FILE.xml");
    app_.add_option("--gradescope", arguments_.gradescope_file,
                    "Grade one student's folder, and write Gradescope's results")
        ->type_name("results.json");
  }

  void add_bench_flags() {
    app_.add_flag("--csv", arguments_.csv, "Print CSV")->excludes("--json");
    add_choice(arguments_.sweep, "sweep", "What to vary",
               {"none", "blocks", "variants", "kernel-size"});
    add_choice(arguments_.cache, "cache", "What the L2 cache holds at each launch",
               {"warm", "flushed"});
    add_own({"samples", "", "How many runs to time for each row", 1, 1, 10000},
            [this](const Value& value) { arguments_.samples = std::get<int>(value); });
    add_own({"cpu", "", "Also time the CPU on one thread and on all", true},
            [this](const Value& value) { arguments_.with_cpu = std::get<bool>(value); });
    app_.add_flag("--floats", arguments_.floats, "Store LoG's raw response instead of colours");
  }

  void add_scene_flags() {
    app_.add_option("FILE", flags_.files, "A kernel (.cu), an image, or a scene or lesson (.json)")
        ->type_name("");
    add_text("kernel", "The name of the kernel to use", "NAME")->group("Kernel file");
    app_.add_option("--set", flags_.lines,
                    "A //@ line that replaces the file's own; may be repeated")
        ->type_name("'KEY: VALUE'")
        ->allow_extra_args(false)
        ->group("Kernel file");
    add_text("lesson", "A built-in lesson; warpglass lessons lists them", "NAME");
    add_text("step", "The lesson's step, from 1", "N");
    for (const Field<Setup>& field : setup_fields()) add_spec(field.spec)->group("Scene");
    add_text("card", "The GPU to estimate for: " + card_choices(), "NAME|FILE")->group("Scene");
    // Every command takes these, so that a copied command line works with any; few use them.
    for (const Field<View>& field : view_fields()) {
      const bool used = arguments_.command == Command::Window ||
                        (arguments_.command == Command::Trace && field.spec.name == "pixel");
      add_spec(field.spec)->group(used ? "View" : "");
    }
  }

  CLI::App app_;
  Arguments& arguments_;
  SceneFlags flags_;
  std::vector<std::pair<ParamSpec, std::function<void(const Value&)>>> own_flags_;
};

void refuse_mistyped_command(const std::string& word) {
  std::error_code ignored;
  if (word.starts_with('-') || word.find_first_of("./") != std::string::npos ||
      std::filesystem::exists(word, ignored)) {
    return;
  }
  throw UsageError("\"" + word + "\" is neither a file nor a command; use " +
                   either(names_of(commands)));
}

}  // namespace

Arguments parse_arguments(std::vector<std::string> words) {
  CommandText text{Command::Window, "",
                   "A CUDA kernel's picture, its measured time and the reason, in one window"};
  Arguments arguments{.words = words};
  if (!words.empty()) {
    const auto* named = std::ranges::find(commands, words.front(), &CommandText::name);
    if (named == commands.end()) {
      refuse_mistyped_command(plain_path(words.front()));
    } else {
      text = *named;
      words.erase(words.begin());
    }
  }
  if (text.command == Command::Exec && !words.empty() &&
      (words[0] == "--" || !words[0].starts_with('-'))) {
    arguments.command = Command::Exec;
    arguments.program.arguments.assign(words.begin() + (words[0] == "--" ? 1 : 0), words.end());
    if (arguments.program.arguments.empty()) throw UsageError("give a command, such as make");
    return arguments;
  }
  if (takes_program(text.command)) take_program_words(words, arguments.program);
  // A shell leaves `~` alone in quotes and after "=", and a desktop passes `file:` URIs.
  for (std::string& word : words) {
    const std::size_t value = word.starts_with("--") ? word.find('=') + 1 : 0;
    word = word.substr(0, value) + plain_path(word.substr(value));
  }
  Parser(text, arguments).parse(std::move(words));
  return arguments;
}

}  // namespace wg
