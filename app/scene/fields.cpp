#include "scene/fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <climits>

#include "filters/registry.hpp"
#include "image/limits.hpp"
#include "model/cards.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

using Names = std::vector<std::string>;
using Given = std::optional<Value>;

ParamSpec choice(const char* name, const char* help, Names choices) {
  return {.name = name, .help = help, .initial = std::string(), .choices = std::move(choices)};
}

template <class T>
Given given(const std::optional<T>& value) {
  return value ? Given(*value) : std::nullopt;
}

/// An enumeration, unset at its first value.
template <class Owner, class Enum>
Field<Owner> enumerated(Enum Owner::* member, const char* name, const char* help,
                        const Names& names) {
  return {choice(name, help, names),
          [=](const Owner& owner) {
            const auto index = static_cast<std::size_t>(owner.*member);
            return index == 0 ? Given() : Given(names[index]);
          },
          [=](Owner& owner, const Value& value) {
            owner.*member = static_cast<Enum>(index_in(names, value));
          }};
}

/// A plain member of the view, unset at its default.
template <class T>
Field<View> plain(T View::* member, const char* name, const char* help, double min = 0,
                  double max = 0) {
  return {{name, "", help, View{}.*member, min, max},
          [=](const View& view) {
            return view.*member == View{}.*member ? Given() : Given(view.*member);
          },
          [=](View& view, const Value& value) { view.*member = std::get<T>(value); }};
}

Field<View> point(std::optional<Point> View::* member, const char* name, const char* help,
                  double max) {
  return {{name, "", help, Extent{}, 0, max},
          [=](const View& view) {
            const std::optional<Point>& at = view.*member;
            return at ? Given(value_text(at->x) + "," + value_text(at->y)) : Given();
          },
          [=](View& view, const Value& value) {
            view.*member = {std::get<Extent>(value).width, std::get<Extent>(value).height};
          }};
}

Field<View> toy(int ToyGpu::* member, const char* name, const char* help, double min, double max) {
  return {{name, "", help, ToyGpu{}.*member, min, max},
          [=](const View& view) {
            return view.toy.*member == ToyGpu{}.*member ? Given() : Given(view.toy.*member);
          },
          [=](View& view, const Value& value) { view.toy.*member = std::get<int>(value); }};
}

Field<Setup> named(std::string Setup::* member, ParamSpec spec,
                   void (*choose)(Setup&, const std::string&)) {
  return {std::move(spec),
          [=](const Setup& setup) {
            return (setup.*member).empty() || setup.has_kernel() ? Given() : Given(setup.*member);
          },
          [=](Setup& setup, const Value& value) { choose(setup, std::get<std::string>(value)); }};
}

Field<Setup> param(const ParamSpec& spec) {
  return {
      spec,
      [name = spec.name](const Setup& setup) {
        const auto found = setup.params.values.find(name);
        return found == setup.params.values.end() ? Given() : Given(found->second);
      },
      [name = spec.name](Setup& setup, const Value& value) { setup.params.values[name] = value; }};
}

/// "12,15".
std::vector<int> line_numbers_in(const std::string& text) {
  const ParamSpec spec{"step-breakpoints", "", "", 1, 1, 1e7};
  std::vector<int> lines;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find(',', at), text.size());
    lines.push_back(std::get<int>(parse_value(spec, text.substr(at, end - at))));
  }
  return lines;
}

void set_size(Setup& setup, const Value& value) {
  const auto size = std::get<Extent>(value);
  if (size.area() > ImageLimits{}.max_pixels) {
    throw OptionError("size", value_text(size) + " is too large; use at most " +
                                  std::to_string(ImageLimits{}.max_pixels) + " pixels");
  }
  setup.source.size = size;
}

std::vector<Field<Setup>> make_setup_fields() {
  Names mistakes{"none"};
  for (const Filter& filter : all_filters()) {
    for (const Variant& mistake : filter.mistakes) mistakes.push_back(mistake.name);
  }
  const Names patterns(pattern_names.begin(), pattern_names.end());
  std::vector<Field<Setup>> fields{
      named(&Setup::filter, choice("filter", "What to compute", names_of(all_filters())),
            choose_filter),
      named(&Setup::variant, choice("variant", "Which of the filter's kernels to run", {}),
            choose_variant),
      named(&Setup::mistake, choice("mistake", "A faulty kernel to run in the emulator", mistakes),
            choose_mistake),
      // Past 1024 on purpose: such a block gets the explanation of an illegal launch.
      {{"block", "", "Threads per block; a legal one has at most 1024", Dim3{}, 1, 4096},
       [](const Setup& setup) { return given(setup.block); },
       [](Setup& setup, const Value& value) { setup.block = std::get<Dim3>(value); }},
      enumerated(&Setup::engine, "engine", "Where to compute", {"auto", "gpu", "cpu", "emulator"}),
      enumerated(&Setup::route, "route", "How the GPU's pixels reach the window",
                 {"auto", "interop", "host-copy"}),
      {{"size", "", "The size of a generated picture", Extent{}, 1, 1.0 * ImageLimits{}.max_side},
       [](const Setup& setup) { return given(setup.source.size); },
       set_size},
      {{"stretch", "", "Spread a 16-bit image's own least to greatest value from black to white",
        false},
       [](const Setup& setup) { return setup.source.stretch ? Given(true) : Given(); },
       [](Setup& setup, const Value& value) { setup.source.stretch = std::get<bool>(value); }},
      {choice("pattern", "The generated picture", patterns),
       [=](const Setup& setup) {
         const auto& pattern = setup.source.pattern;
         return pattern ? Given(patterns[static_cast<int>(*pattern)]) : Given();
       },
       [=](Setup& setup, const Value& value) {
         setup.source.pattern = static_cast<Pattern>(index_in(patterns, value));
       }}};
  for (const Filter& filter : all_filters()) {
    for (const ParamSpec& spec : filter.params) {
      const auto same = [&](const Field<Setup>& field) { return field.spec.name == spec.name; };
      if (std::ranges::none_of(fields, same)) fields.push_back(param(spec));
    }
  }
  return fields;
}

}  // namespace

const std::vector<Field<Setup>>& setup_fields() {
  static const std::vector<Field<Setup>> fields = make_setup_fields();
  return fields;
}

const std::vector<Field<View>>& view_fields() {
  constexpr double far = 65536;
  static const std::vector<Field<View>> fields{
      plain(&View::zoom, "zoom", "Screen pixels per image pixel; 0 fits the picture", 0, 512),
      plain(&View::centre_x, "centre-x", "The column in the middle of the canvas", -far, far),
      plain(&View::centre_y, "centre-y", "The row in the middle of the canvas", -far, far),
      enumerated(&View::compare, "compare", "Show the input, or A, with the result",
                 {"off", "wipe", "difference"}),
      plain(&View::wipe, "wipe", "The wipe's place, from 0 at the left to 1 at the right", 0, 1),
      plain(&View::grid, "grid", "Outline blocks, warps and threads"),
      enumerated(&View::overlay, "overlay", "What colours the picture",
                 {"none", "divergence", "memory", "sms"}),
      plain(&View::pass, "pass", "The launch that overlays show; 0 is the last", 0, 16),
      plain(&View::branch, "branch", "The branch that divergence shows; 0 is the last", 0, 64),
      point(&View::pixel, "pixel", "The pixel to inspect", far),
      enumerated(&View::panel, "panel", "The panel in front",
                 {"none", "inspect", "source", "occupancy", "scheduler", "timeline", "sweep",
                  "race", "compare", "mistakes", "step", "limits", "output", "calls", "memory"}),
      enumerated(&View::timing, "timing", "How much the timing overlay shows",
                 {"full", "brief", "off"}),
      enumerated(&View::panel_size, "panel-size", "How much of the window the panel takes",
                 {"normal", "wide", "full"}),
      enumerated(&View::layout, "layout", "Which panels are open together",
                 {"explore", "debug", "tune", "program"}),
      plain(&View::array, "array", "Show the picture as it lies in memory"),
      enumerated(&View::page, "page", "What the Source panel shows", {"kernel", "host", "ptx"}),
      point(&View::lines, "lines", "The first and the last line to mark there", far),
      plain(&View::access, "access", "The load or store that the inspector draws", 1, 1000),
      plain(&View::access_round, "access-round", "Its round, in a loop", 1, 16),
      toy(&ToyGpu::sms, "toy-sms", "SMs", 1, 4),
      toy(&ToyGpu::threads_an_sm, "toy-sm-threads", "Threads per SM", 32, 2048),
      toy(&ToyGpu::shared_bytes_an_sm, "toy-sm-bytes", "Shared bytes per SM", 128, 8192),
      toy(&ToyGpu::blocks, "toy-blocks", "Blocks in the grid", 1, 32),
      toy(&ToyGpu::threads_a_block, "toy-threads", "Threads per block", 32, 1024),
      toy(&ToyGpu::shared_bytes_a_block, "toy-bytes", "Shared bytes per block", 0, 8192),
      plain(&View::toy_steps, "toy-steps", "The steps that the toy GPU has taken", 0, 64),
      point(&View::step_block, "step-block", "The block to step, unless a pixel is pinned",
            INT_MAX),
      plain(&View::step_block_z, "step-block-z", "Its z", 0, far),
      plain(&View::step_warp, "step-warp", "The warp that the stepper follows", 0, 31),
      plain(&View::step_line, "step-line", "The line that it has just run; 0 is the start", 0, 1e7),
      plain(&View::step_visit, "step-visit", "Which time it is on that line, counting from 1", 0,
            1e7),
      plain(&View::step_after, "step-after", "How many more lines it has run from there", 0, 1e7),
      plain(&View::step_together, "step-together", "Move all warps a line at a time"),
      plain(&View::step_optimised, "step-optimised", "Step the optimized build"),
      plain(&View::step_banks, "step-banks", "Lay shared memory out by its banks"),
      {choice("step-breakpoints", "The lines to stop at", {}),
       [](const View& view) {
         const std::vector<int>& lines = view.step_breakpoints;
         return lines.empty() ? Given() : Given(fmt::format("{}", fmt::join(lines, ",")));
       },
       [](View& view, const Value& value) {
         view.step_breakpoints = line_numbers_in(std::get<std::string>(value));
       }},
      plain(&View::step_clicks, "step-clicks",
            "The most lines that a clicker runs in a lesson's step", 0, 1000)};
  return fields;
}

void set_from_text(const Field<Setup>& field, Setup& setup, const std::string& text) {
  ParamSpec spec = field.spec;
  if (spec.name == "variant") {
    spec.choices = names_of(filter_of(setup).variants);
    if (std::ranges::count(spec.choices, lower_case(text)) == 0) {
      throw OptionError(spec.name, "the filter " + setup.filter + " has no variant \"" + text +
                                       "\"; use " + either(spec.choices));
    }
  }
  if (spec.name == "block" && !setup.has_kernel()) {
    const bool is_1d = std::ranges::any_of(filter_of(setup).variants, [](const Variant& variant) {
      const auto& own = variant.file->directives.all.block;
      return own && own->value.sides.size() == 1 && own->value.is_flat;
    });
    const bool is_count = text.find_first_not_of("0123456789") == std::string::npos;
    if (is_1d && is_count) return field.set(setup, parse_value(spec, text));
    spec.initial = Extent{};
    const auto [x, y] = std::get<Extent>(parse_value(spec, text));
    return field.set(setup, Dim3{x, y});
  }
  field.set(setup, parse_value(spec, text));
}

void set_from_text(const Field<View>& field, View& view, const std::string& text) {
  if (field.spec.name == "step-breakpoints") return field.set(view, text);
  // Files keep the older names of these two panels.
  const std::string panel = field.spec.name == "panel" ? lower_case(text) : "";
  field.set(view, parse_value(field.spec, panel == "variants" ? "race"
                                          : panel == "check"  ? "mistakes"
                                                              : text));
}

std::string checked_card(const std::string& text) {
  try {
    return is_card_path(text) ? text : find_card(text).name;
  } catch (const CardError& error) {
    throw OptionError("card", error.what());
  }
}

bool is_foreign_param(const Setup& setup, const std::string& key) {
  return !setup.has_kernel() && setup.params.values.contains(key) &&
         std::ranges::count(filter_of(setup).params, key, &ParamSpec::name) == 0;
}

const Filter& filter_of(const Setup& setup) {
  return *find_filter(setup.filter);
}

void choose_filter(Setup& setup, const std::string& name) {
  if (setup.filter == name) return;
  setup.filter = name;
  choose_variant(setup, "");
}

void choose_kernel(Setup& setup, const std::string& path) {
  if (setup.kernel.path == path) return;
  setup.kernel = {path};
  setup.program = {};
  setup.block.reset();
  setup.mistake.clear();
}

void set_override(Setup& setup, const std::string& line) {
  try {
    const auto [key, value] = read_override(line);
    setup.kernel.overrides[key] = value;
  } catch (const LineError& error) {
    throw OptionError("set", "\"" + line + "\": " + error.what());
  }
}

void choose_variant(Setup& setup, const std::string& name) {
  setup.variant = name;
  setup.mistake.clear();
}

void choose_mistake(Setup& setup, const std::string& name) {
  const auto [filter, mistake] = find_mistake(name);
  setup.mistake.clear();
  if (mistake == nullptr) return;
  setup.filter = filter->name;
  setup.variant = mistake->spoils;
  setup.mistake = name;
}

}  // namespace wg
