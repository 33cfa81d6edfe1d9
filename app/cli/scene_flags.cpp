#include "cli/scene_flags.hpp"

#include <algorithm>

#include "course/lessons.hpp"
#include "model/cards.hpp"
#include "scene/fields.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

const Document& built_in_lesson(const std::string& text) {
  const std::vector<Document>& lessons = built_in_lessons();
  ParamSpec spec{.name = "lesson", .initial = std::string()};
  for (const Document& lesson : lessons) {
    spec.choices.push_back(lesson.name);
    if (text == std::to_string(spec.choices.size())) return lesson;
  }
  return lessons.at(index_in(spec.choices, parse_value(spec, text)));
}

std::optional<Document> find_document(const SceneFlags& flags, Arguments& arguments) {
  std::optional<Document> document;
  if (const auto lesson = flags.values.find("lesson"); lesson != flags.values.end()) {
    const std::string& name = lesson->second;
    document = is_document_path(name) ? load_document(name) : built_in_lesson(name);
  }
  for (const std::string& file : flags.files) {
    if (file.empty()) throw UsageError("a file name is empty");
    if (is_kernel_path(file)) continue;
    if (!is_document_path(file)) {
      arguments.images.push_back(file);
    } else if (is_card_text(read_document_text(file))) {
      throw UsageError(file + " is a card file; give it after --card");
    } else if (document) {
      throw UsageError("give one scene or lesson; " + file + " is a second");
    } else {
      document = load_document(file);
    }
  }
  return document;
}

void open_step(const Document& document, const SceneFlags& flags, Arguments& arguments) {
  if (const auto step = flags.values.find("step"); step != flags.values.end()) {
    const ParamSpec spec{"step", "", "", 1, 1, static_cast<double>(document.steps.size())};
    arguments.step = std::get<int>(parse_value(spec, step->second)) - 1;
  }
  arguments.scene = document.steps.at(arguments.step).scene;
  arguments.warnings = document.warnings;
  if (document.is_lesson) arguments.lesson = document;
}

/// Bright enough for a projector, with the input beside the result.
Scene opening_scene() {
  return {{.params = {{{"sigma", 3.0}, {"gain", 12.0}}}}, {.compare = Compare::Wipe, .wipe = 0.38}};
}

template <class Owner>
void set_fields(const std::vector<Field<Owner>>& fields, const SceneFlags& flags, Owner& owner) {
  for (const Field<Owner>& field : fields) {
    const auto given = flags.values.find(field.spec.name);
    if (given != flags.values.end()) set_from_text(field, owner, given->second);
  }
}

/// Of two kernel files, the first is A.
void open_kernels(const SceneFlags& flags, const std::vector<std::string>& paths, Setup& setup) {
  const auto& given = flags.values;
  if (!paths.empty()) {
    choose_kernel(setup, paths.back());
  } else if (given.contains("filter") || given.contains("variant") || given.contains("mistake")) {
    choose_kernel(setup, "");
  }
  const auto name = given.find("kernel");
  if (!setup.has_kernel() && (name != given.end() || !flags.lines.empty())) {
    throw UsageError(std::string(name != given.end() ? "--kernel" : "--set") + " needs a .cu file");
  }
  for (const std::string& line : flags.lines) set_override(setup, line);
  if (name != given.end() || !flags.lines.empty()) setup.program.is_on = false;
  if (name != given.end()) set_override(setup, "kernel: " + name->second);
}

void warn_of_idle_flags(const SceneFlags& flags, Arguments& arguments) {
  const Setup& setup = arguments.scene.setup;
  const auto warn = [&](const std::string& flag, const std::string& why) {
    arguments.warnings.push_back(flag + " changes nothing: " + why);
  };
  const bool reads_input = setup.has_kernel() || !filter_of(setup).own_size;
  if (!arguments.images.empty() && !reads_input) {
    warn(arguments.images.front(), "the filter " + setup.filter + " reads no picture");
  }
  const bool times = arguments.command == Command::Bench || arguments.command == Command::Estimate;
  const bool renders =
      arguments.command == Command::Render || (times && arguments.sweep != Sweep::Variants);
  const Variant& variant = variant_of(setup, renders ? Purpose::Render : Purpose::Window);
  for (const auto& [name, text] : flags.values) {
    if (setup.has_kernel() && (name == "filter" || name == "variant" || name == "mistake")) {
      warn("--" + name, "a kernel file was given");
    } else if (is_foreign_param(setup, name)) {
      warn("--" + name, "the filter " + setup.filter + " has no such parameter");
    } else if (name == "block" && !setup.has_kernel() && !variant.takes_block()) {
      warn("--block", "the variant " + variant.name + " " + variant.why_fixed());
    } else if ((name == "size" || name == "pattern") && reads_input && !arguments.images.empty()) {
      warn("--" + name, "it is for generated pictures, and an image was given");
    }
  }
}

}  // namespace

void apply_scene_flags(const SceneFlags& flags, Arguments& arguments) {
  if (const std::optional<Document> document = find_document(flags, arguments)) {
    open_step(*document, flags, arguments);
  } else if (flags.values.contains("step")) {
    throw UsageError("--step needs a lesson: give --lesson NAME or a lesson file");
  }
  if (arguments.images.size() > 1 && arguments.command != Command::Window) {
    throw UsageError("give one image; " + arguments.images[1] + " is a second");
  }
  Scene& scene = arguments.scene;
  if (flags.values.contains("size") || flags.values.contains("pattern")) {
    scene.setup.source.image.clear();
  }
  std::vector<std::string> kernels;
  std::ranges::copy_if(flags.files, std::back_inserter(kernels), is_kernel_path);
  const bool compares = arguments.command == Command::Window ||
                        arguments.command == Command::Bench ||
                        arguments.command == Command::Estimate;
  if (const std::size_t most = compares ? 2 : 1; kernels.size() > most) {
    throw UsageError(
        (compares ? "give one kernel file, or two to compare; " : "give one kernel file; ") +
        kernels[most] + " is one too many");
  }
  open_kernels(flags, kernels, scene.setup);
  set_fields(setup_fields(), flags, scene.setup);
  if (scene.setup.has_kernel()) scene.setup.mistake.clear();
  set_fields(view_fields(), flags, scene.view);
  if (flags.values.contains("card")) scene.card = checked_card(flags.values.at("card"));
  if (!arguments.images.empty()) scene.setup.source.image = arguments.images.front();
  if (kernels.size() == 2) {
    scene.a = scene.setup;
    scene.a->kernel.path = kernels.front();
    if (!flags.values.contains("panel")) scene.view.panel = Panel::Compare;
  }
  if (arguments.command == Command::Window && kernels.size() == 1 &&
      scene.view.panel == Panel::None && !flags.values.contains("panel")) {
    scene.view.panel = Panel::Source;
  }
  warn_of_idle_flags(flags, arguments);
  if (arguments.command == Command::Window && flags.files.empty() && flags.values.empty() &&
      !arguments.program.is_given()) {
    scene = opening_scene();
    arguments.is_bare = true;
  }
  // A file that names no timing has always meant the full one.
  if (arguments.command == Command::Window && !flags.values.contains("timing") &&
      !flags.values.contains("lesson") && std::ranges::none_of(flags.files, is_document_path)) {
    scene.view.timing = Timing::Brief;
  }
}

}  // namespace wg
