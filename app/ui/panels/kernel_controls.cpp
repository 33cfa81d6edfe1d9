// What a user's kernel was taken for, and the means to correct it.
#include <algorithm>

#include "core/text.hpp"
#include "ptx/analysis.hpp"
#include "scene/fields.hpp"
#include "scene/values.hpp"
#include "ui/panels/panels.hpp"
#include "ui/state/kernel_files.hpp"

namespace wg {
namespace {

/// The user's latest word, which the job may not have caught up with.
const std::string& value_of(const Setup& setup, const std::string& key,
                            const std::string& otherwise) {
  const auto own = setup.kernel.overrides.find(key);
  return own != setup.kernel.overrides.end() ? own->second : otherwise;
}

void draw_buffer_choices(BufferValue buffer, std::string& value) {
  const auto choice = [&](const char* name, bool lit, const char* help, const auto& change) {
    if (!next_button(std::string("line:") + name, name, help, lit)) return;
    change();
    value = to_text(buffer);
  };
  ImGui::Dummy({0, 0});
  choice("result", buffer.is_result, "Show and save this buffer", [&] { buffer.is_result = true; });
  for (const Form form : {Form::Gray, Form::Rgb, Form::Rgba}) {
    choice(form_names.at(static_cast<std::size_t>(form)), buffer.form == form,
           "What one pixel holds", [&] { buffer.form = buffer.form == form ? Form::None : form; });
  }
  ImGui::Dummy({0, 0});
  for (const Data data : {Data::Picture, Data::Mirrored, Data::Transposed, Data::Random,
                          Data::Zeros, Data::Ones, Data::Ramp, Data::Scratch}) {
    choice(data_names.at(static_cast<std::size_t>(data)), buffer.data == data,
           "What the buffer holds before the launch", [&] {
             buffer = {buffer.is_result,    data, {}, {}, buffer.form, buffer.extent,
                       buffer.texture_modes};
           });
  }
}

void draw_number_choices(std::string& value) {
  ImGui::Dummy({0, 0});
  for (const char* each : {"width", "height", "width * height", "3 in 0..31"}) {
    if (next_button(std::string("line:") + each, each, "Use this", value == each)) value = each;
  }
}

std::string title_of(const Binding& line) {
  return (line.type.empty() ? line.key.starts_with("define ") ? "#define " : "" : line.type + " ") +
         line.name;
}

/// One column for all the names, so that none is cut short and the values line up.
float name_column(const Workbench& bench) {
  float width = px(80);
  for (const Binding& line : bench.results().wanted->plan.bindings) {
    const float needed = text_size(line.name, Font::Body).x + px(6);
    if (needed <= 0.45F * ImGui::GetContentRegionAvail().x) width = std::max(width, needed);
  }
  return width;
}

/// A line's value as a button, which opens its card.
void draw_line_button(const Workbench& bench, const Binding& line) {
  const std::string& now = value_of(bench.scene.setup, line.key, line.value);
  const std::string id = "line:" + line.key;
  const std::string help = title_of(line) + ": " + now +
                           (line.is_guessed ? ". This is a guess" : "") + ". Click to change it";
  if (value_button({.id = id, .label = line.name, .help = help, .label_width = name_column(bench)},
                   now, line.is_guessed))
    ImGui::OpenPopup(id.c_str());
}

/// Beside the control before, while it is open.
void draw_line_card(Workbench& bench, const Binding& line, const std::string& help) {
  Setup& setup = bench.scene.setup;
  const std::string now = value_of(setup, line.key, line.value);
  const std::string id = "line:" + line.key;
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x + px(8), ImGui::GetItemRectMin().y - px(8)},
                          ImGuiCond_Appearing);
  ImGui::SetNextWindowSize({px(430), 0});
  if (!ImGui::BeginPopup(id.c_str())) return;
  text(title_of(line), Font::Mono);
  remark(help);
  std::string value = now;
  if (line.key.starts_with("arg ")) {
    const ArgValue parsed = read_arg(now);
    const auto* buffer = std::get_if<BufferValue>(&parsed);
    line.buffer >= 0 ? draw_buffer_choices(buffer != nullptr ? *buffer : BufferValue{}, value)
                     : draw_number_choices(value);
  }
  const bool entered = text_field(
      {"line-text", "Value", "Type it as in a //@ line, after the colon, and press Enter"}, value);
  try {
    if (value != now) set_override(setup, line.key + ": " + value);
    if (entered) ImGui::CloseCurrentPopup();
  } catch (const OptionError& error) {
    bench.notices.complain(std::string(error.what()).substr(std::string_view("set: ").size()));
  }
  if (setup.kernel.overrides.contains(line.key) &&
      button("line-reset", "As in the file", "Go back to the file's line, or to the guess")) {
    setup.kernel.overrides.erase(line.key);
  }
  ImGui::EndPopup();
}

/// False where the line is no slider.
bool draw_slider(Workbench& bench, const Binding& line) {
  Setup& setup = bench.scene.setup;
  if (!line.range) return false;
  const ArgValue said = read_arg(value_of(setup, line.key, line.value));
  const auto* number = std::get_if<NumberValue>(&said);
  if (number == nullptr || !number->expression.literal()) return false;
  const auto [least, most] = number->range.value_or(*line.range);
  double value = number->expression.literal()->value;
  const float spare = button_width("…") + ImGui::GetStyle().ItemSpacing.x;
  const Row row{"line:" + line.key, line.name, title_of(line), spare, false, name_column(bench)};
  const auto as_int = [](double each) { return static_cast<int>(std::clamp(each, -1e9, 1e9)); };
  int whole = as_int(value);
  if (line.number->is_whole ? slider(row, whole, as_int(least.value), as_int(most.value))
                            : slider(row, value, least.value, most.value)) {
    const double chosen =
        std::clamp(line.number->is_whole ? whole : value, least.value, most.value);
    setup.kernel.overrides[line.key] = to_text(
        NumberValue{Expression(to_text(Number{chosen, line.number->is_whole})), {{least, most}}});
  }
  ImGui::SameLine();
  if (button("edit:" + line.key, "…", "Change its range, or what it stands for")) {
    ImGui::OpenPopup(row.id.c_str());
  }
  return true;
}

void draw_kernel_choice(Setup& setup, const Job& job) {
  const Program& program = *job.plan.programs.front();
  std::vector<std::string> names = names_of(program.kernels);
  for (const std::string& name : program.kernel_names) {
    const auto is_it = [&](const std::string& each) {
      return each.substr(0, each.find('<')) == name;
    };
    if (std::ranges::none_of(names, is_it)) names.push_back(name);
  }
  const std::string in_order = "as the file says";
  const bool is_picked = setup.kernel.overrides.contains("kernel");
  if (is_picked || job.plan.passes() > 1) names.insert(names.begin(), in_order);
  const auto current =
      job.plan.passes() > 1 ? 0 : std::ranges::find(names, job.name()) - names.begin();
  const auto chosen = combo({"kernel", "Kernel", "Which of the file's kernels runs"}, names,
                            static_cast<int>(current));
  if (!chosen) return;
  setup.kernel.overrides["kernel"] = names[*chosen];
  if (names[*chosen] == in_order) setup.kernel.overrides.erase("kernel");
  setup.block.reset();
}

}  // namespace

void draw_kernel_controls(Workbench& bench, const Job* job) {
  Setup& setup = bench.scene.setup;
  const std::string name = std::filesystem::path(setup.kernel.path).filename().string();
  text(fitted(name, Font::Strong, ImGui::GetContentRegionAvail().x), Font::Strong,
       colours().accent);
  tooltip(setup.kernel.path);
  if (job != nullptr) {
    draw_kernel_choice(setup, *job);
    for (const Binding& line : job->plan.bindings) {
      const bool is_slider = draw_slider(bench, line);
      const std::string help =
          line.buffer >= 0
              ? "Write its size as [count] or [rows][columns]. Without one, it is [height][width]."
              : "A number, a slider such as 3 in 0..31, or an expression.";
      if (!is_slider) draw_line_button(bench, line);
      draw_line_card(bench, line, help);
    }
    if (job->plan.passes() == 1) {
      const LaunchText& launch = job->plan.texts.front();
      const Binding blocks{.key = "blocks", .name = "gridDim", .value = launch.blocks};
      const Binding shared{.key = "shared-bytes",
                           .name = "Shared",
                           .value = launch.shared_bytes.empty() ? "0" : launch.shared_bytes};
      draw_line_button(bench, blocks);
      draw_line_card(bench, blocks, "The blocks along x, y and z. up(a, b) divides and rounds up.");
      if (!launch.shared_bytes.empty() ||
          ptx::traits_of(job->plan.programs.front(), job->plan.signature(0))->uses_dynamic_shared) {
        draw_line_button(bench, shared);
        draw_line_card(bench, shared, "The bytes of dynamic shared memory for each block.");
      }
    }
    if (std::ranges::any_of(job->plan.bindings, &Binding::is_guessed))
      remark("Gray values were guessed. Click one to change it.");
    if (bench.editing.current() != nullptr &&
        button("write-lines", "Write as //@ lines",
               "Put these choices into the text, as comment lines. Undo takes them out")) {
      write_choices(bench, *job);
    }
  }
  if (setup.kernel.overrides.empty() && !setup.block) return;
  if (job != nullptr) flow(button_width("Reset"));
  if (button("reset-lines", "Reset", "Go back to the file's lines and the guesses")) {
    setup.kernel.overrides.clear();
    setup.block.reset();
  }
}

}  // namespace wg
