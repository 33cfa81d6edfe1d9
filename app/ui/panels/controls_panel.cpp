// The controls: filter, variant, parameters, block, picture and the advanced settings.
#include <algorithm>

#include "core/text.hpp"
#include "filters/registry.hpp"
#include "model/limits.hpp"
#include "planning/luma.hpp"
#include "scene/fields.hpp"
#include "scene/values.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/program/program.hpp"
#include "ui/widgets/plots.hpp"

namespace wg {
namespace {

/// Buttons of equal width that fill the line. Returns the one pressed.
std::optional<std::size_t> button_row(const std::vector<Row>& buttons, std::size_t lit) {
  const float spacing = px(3);
  float spare = ImGui::GetContentRegionAvail().x - spacing * static_cast<float>(buttons.size() - 1);
  for (const Row& each : buttons) spare -= text_size(each.label, Font::Body).x;
  std::optional<std::size_t> pressed;
  for (std::size_t i = 0; i < buttons.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, spacing);
    const float width =
        text_size(buttons[i].label, Font::Body).x + spare / static_cast<float>(buttons.size());
    if (button(buttons[i].id, buttons[i].label, buttons[i].help, i == lit, std::max(width, 1.0F)))
      pressed = i;
  }
  return pressed;
}

void draw_filters(Workbench& bench) {
  const bool has_kernel = bench.scene.setup.has_kernel();
  const std::vector<std::string> favourites{"grayscale", "log", "circles"};
  const std::string current = has_kernel ? "your kernel" : bench.scene.setup.filter;
  std::vector<Row> row;
  for (const std::string& name : favourites) {
    const Shortcut& each = bench.shortcut("filter:" + name);
    row.push_back({each.id, each.label, each.help + "  (" + each.keys.front() + ")"});
  }
  if (const auto pressed =
          button_row(row, std::ranges::find(favourites, current) - favourites.begin()))
    bench.shortcut(row[*pressed].id).run(bench);
  std::vector<std::string> names = names_of(all_filters());
  if (has_kernel) names.push_back(current);
  const auto chosen =
      combo({"filters", "Filter", "All the built-in filters"}, names, index_in(names, current));
  if (chosen && *chosen < std::ssize(all_filters()))
    bench.shortcut("filter:" + names[*chosen]).run(bench);
}

void draw_variants(Setup& setup) {
  const Filter& filter = filter_of(setup);
  const std::vector<Variant>& variants = filter.variants;
  const Variant& variant = variant_of(setup, Purpose::Window);
  const auto index = static_cast<int>(
      find_variant(filter, variant.spoils.empty() ? variant.name : variant.spoils) -
      variants.data());
  const char* help = "The kernels that compute this filter, from the slowest to the fastest  (V)";
  const std::vector<std::string> names = names_of(variants);
  if (!filter.variant_switch.empty()) {
    bool on = index == 1;
    if (checkbox({"variant", filter.variant_switch, help}, on))
      choose_variant(setup, names.at(on ? 1 : 0));
  } else if (const auto chosen = combo({"variant", "Variant", help}, names, index)) {
    choose_variant(setup, names[*chosen]);
  }
  variant.spoils.empty() ? remark(variant.idea)
                         : paragraph("Mistake: " + variant.idea, Font::Small, colours().warning);
}

/// True where the user changed `value`.
bool edit(const ParamSpec& spec, const Row& row, Value& value) {
  const auto min = static_cast<int>(spec.min);
  const auto max = static_cast<int>(spec.max);
  if (auto* on = std::get_if<bool>(&value)) return checkbox(row, *on);
  if (auto* real = std::get_if<double>(&value)) return slider(row, *real, spec.min, spec.max);
  if (auto* whole = std::get_if<int>(&value)) {
    const bool changed = slider(row, *whole, min, max);
    *whole |= spec.odd ? 1 : 0;
    return changed;
  }
  if (auto* size = std::get_if<Extent>(&value)) {
    const bool across = slider({row.id + "-x", row.label + " x", row.help}, size->width, min, max);
    return slider({row.id + "-y", row.label + " y", row.help}, size->height, min, max) || across;
  }
  const auto chosen = combo(row, spec.choices, index_in(spec.choices, value));
  if (chosen) value = spec.choices[*chosen];
  return chosen.has_value();
}

bool is_advanced(const ParamSpec& spec) {
  return spec.name == luma_param().name;
}

void draw_params(Setup& setup, const Filter& filter, bool advanced) {
  const Params params = resolve(filter.params, setup.params);
  for (const ParamSpec& spec : filter.params) {
    if (is_advanced(spec) != advanced || (spec.matters && !spec.matters(params))) continue;
    Value value = params.values.at(spec.name);
    const float spare = spec.follows ? button_width("auto") + ImGui::GetStyle().ItemSpacing.x : 0;
    if (edit(spec, {spec.name, spec.label, spec.help, spare}, value))
      setup.params.values[spec.name] = value;
    if (!spec.follows) continue;
    ImGui::SameLine();
    const bool follows = !setup.params.values.contains(spec.name);
    if (button(spec.name + "-auto", "auto", spec.help, follows) &&
        setup.params.values.erase(spec.name) == 0) {
      setup.params.values[spec.name] = value;
    }
  }
  if (advanced || filter.profile == nullptr) return;
  const std::vector<float> weights = filter.profile(params);
  sparkline("weights-plot", std::vector<double>(weights.begin(), weights.end()), weights.size(),
            px(34));
  tooltip("The weights along the window's middle row");
}

void draw_block(Setup& setup, const Job& job) {
  if (job.plan.block_is_fixed && !(job.setup.has_kernel() && setup.block))
    return remark(job.why_block_is_fixed());
  Dim3 block = setup.block.value_or(job.plan.block);
  const int dimensions = job.plan.block_dimensions;
  bool changed =
      slider({"block-x", "Block x", "blockDim.x: threads across"}, block.x, 1, max_threads_a_block);
  if (dimensions > 1)
    changed |=
        slider({"block-y", "Block y", "blockDim.y: threads down"}, block.y, 1, max_threads_a_block);
  if (dimensions > 2)
    changed |=
        slider({"block-z", "Block z", "blockDim.z: threads deep"}, block.z, 1, max_block_depth);
  if (changed) setup.block = block;
  const std::array<std::vector<Dim3>, 3> by_dimensions{
      {{{32}, {64}, {128}, {256}, {512}, {1024}},
       {{16, 16}, {32, 8}, {256, 1}, {1, 256}, {4, 3}},
       {{8, 8, 4}, {32, 4, 2}, {4, 4, 4}, {16, 16}}}};
  const std::vector<Dim3>& presets = by_dimensions.at(dimensions - 1);
  std::vector<Row> row;
  row.reserve(presets.size());
  for (const Dim3 preset : presets) {
    const std::string name = dimensions == 1 ? std::to_string(preset.x) : to_text(preset);
    row.push_back({"block:" + name, name, "Use blocks of " + name});
  }
  if (const auto pressed = button_row(row, std::ranges::find(presets, block) - presets.begin())) {
    setup.block = presets[*pressed];
  }
}

void draw_launch_facts(const Workbench& bench, const Job& job) {
  const Results& results = bench.results();
  const Launch& launch = job.plan.launches.back();
  const std::int64_t threads = launch.block.count();
  const std::int64_t warps = divide_up(threads, warp_size);
  const bool is_hidden = bench.hides(Topic::Launch);
  fact("Grid", is_hidden ? hidden_figure : to_text(launch.grid) + " blocks",
       "gridDim: the number of blocks, rounded up to cover the picture");
  fact("Per block",
       is_hidden ? hidden_figure
                 : grouped(threads) + " threads, " + std::to_string(warps) +
                       (warps == 1 ? " warp" : " warps"),
       is_hidden ? ""
                 : "The block's last warp has " + std::to_string(warps * warp_size - threads) +
                       " unused lanes");
  const bool is_known = results.idle && results.idle->job.get() == &job;
  const bool will_be = job.plan.refusal.empty() && results.trace_failure.empty();
  fact(job.layout.elements < job.problem.size.area() && job.layout.drawing == Drawing::Plot
           ? "Threads with no output"
           : "Idle threads",
       is_hidden  ? hidden_figure
       : is_known ? results.idle->text()
       : will_be  ? "…"
                  : "unknown",
       "The threads that write no output. The emulator counts them");
}

void draw_engine(Workbench& bench) {
  for (const Field<Setup>& field : setup_fields()) {
    const ParamSpec& spec = field.spec;
    const bool is_engine = spec.name == "engine";
    if (!is_engine && spec.name != "route") continue;
    Value value = field.get(bench.scene.setup).value_or(spec.choices.front());
    const std::string& why = is_engine ? bench.results().why_no_gpu : bench.display.why_no_interop;
    if (edit(spec,
             {spec.name, is_engine ? "Engine" : "Route",
              spec.help + (why.empty() ? "" : ". " + why)},
             value)) {
      field.set(bench.scene.setup, value);
    }
  }
}

}  // namespace

void draw_controls(Workbench& bench) {
  if (bench.scene.setup.has_program()) {
    draw_program_controls(bench);
    if (const JobPtr job = bench.results().wanted) draw_launch_facts(bench, *job);
    return fold("advanced", "Advanced", "The engine, and the route to the screen",
                [&] { draw_engine(bench); });
  }
  draw_filters(bench);
  Setup& setup = bench.scene.setup;
  const Results& results = bench.results();
  // Until a new file has a job, the one before is of no use here.
  const Job* job = results.wanted.get();
  if (job != nullptr && job->setup.kernel.path != setup.kernel.path) job = nullptr;
  if (!setup.has_kernel()) draw_variants(setup);
  ImGui::Separator();
  if (setup.has_kernel()) draw_kernel_controls(bench, job);
  const Filter* filter = !setup.has_kernel() ? &filter_of(setup)
                         : job != nullptr    ? job->origin.filter
                                             : nullptr;
  if (filter != nullptr) draw_params(setup, *filter, false);
  if (job != nullptr && (job->picture->remark().offers_stretch || setup.source.stretch)) {
    checkbox(
        {"stretch", "Stretch", "Show the image's least value as black and its greatest as white"},
        setup.source.stretch);
  }
  ImGui::Separator();
  if (job != nullptr) {
    draw_block(setup, *job);
    draw_launch_facts(bench, *job);
    ImGui::Separator();
  }
  draw_picture_controls(bench);
  fold("advanced", "Advanced", "The engine, the route to the screen, and the luminance weights",
       [&] {
         draw_engine(bench);
         if (filter != nullptr) draw_params(setup, *filter, true);
       });
}

}  // namespace wg
