// What a program is given, and what it prints and draws.
#include <cstring>

#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "ui/panels/program/program.hpp"
#include "ui/widgets/bitmap.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

/// A field that changes `value` as it is typed into. `lines` is 0 for a single one.
void draw_typed_field(const char* id, const char* label, const char* help, std::string& value,
                      int lines) {
  constexpr std::size_t room_to_paste = 64 << 10;
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(label, Font::Body, colours().dim);
  ImGui::SameLine(start + button_width("Run again") + ImGui::GetStyle().ItemSpacing.x);
  std::string typed = value;
  typed.resize(value.size() + room_to_paste);
  const UsingFont code(Font::Mono);
  const std::string name = std::string("##") + id;
  const ImVec2 size{
      std::max(ImGui::GetContentRegionAvail().x, 1.0F),
      ImGui::GetFrameHeight() + static_cast<float>(lines - 1) * ImGui::GetTextLineHeight()};
  ImGui::SetNextItemWidth(size.x);
  const bool changed =
      lines == 0 ? ImGui::InputText(name.c_str(), typed.data(), typed.size())
                 : ImGui::InputTextMultiline(name.c_str(), typed.data(), typed.size(), size);
  finish_control(id, help);
  if (changed) value = typed.substr(0, typed.find('\0'));
}

void draw_trust_question(Workbench& bench, const RanProgram& ran) {
  paragraph("This system cannot confine a program, so its code would run with all your rights.",
            Font::Body, colours().warning);
  if (button("trust-program", "I trust it, run it", "It can then read and change your files", true))
    bench.session.program().trust(bench.scene.setup.kernel.path);
  remark(ran.why_not_confined);
}

class OutputPanel final : public ProgramPanel {
 public:
  void draw(Workbench& bench) override {
    constexpr int most_input_lines = 3;
    const ProgramResults& program = bench.results().program;
    ProgramChoice& choice = bench.scene.setup.program;
    const bool is_slide = bench.mode.presenting || bench.mode.is_photographed;
    draw_run_status(bench);
    if (!is_slide || !choice.arguments.empty()) {
      draw_typed_field(
          "arguments", "Arguments",
          "As you would type them after the program's name. Files are looked for in its folder",
          choice.arguments, 0);
    }
    if (!is_slide || !choice.input.empty()) {
      const auto lines = static_cast<int>(std::ranges::count(choice.input, '\n')) + 1;
      draw_typed_field("input", "Input", "The program's standard input", choice.input,
                       std::min(lines, most_input_lines));
    }
    if (program.latest && program.latest->end == RanProgram::End::NeedsTrust)
      return draw_trust_question(bench, *program.latest);
    if (ran_ != program.ran) take_run(program.ran);
    if (!ran_) return;
    if (bench.hides(Topic::Faults)) return remark(hidden_note);

    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float height = std::max(room.y, px(40));
    const float share = ran_->pictures.empty() ? 1 : lines_.empty() ? 0 : 0.55F;
    const bool is_stale = program.running || program.ran != program.latest;
    if (share > 0)
      draw_lines({share * room.x, height}, is_stale, is_slide ? Font::Source : Font::Mono);
    if (share == 1) return;
    if (share > 0) ImGui::SameLine();
    ImGui::BeginChild("pictures", {0, height}, 0, ImGuiWindowFlags_NoScrollbar);
    draw_picture();
    ImGui::EndChild();
  }

 private:
  void take_run(const RanProgramPtr& ran) {
    ran_ = ran;
    lines_.clear();
    loaded_ = -1;
    if (!ran) return;
    if (!ran->run.output.empty()) lines_ = lines_of(ran->run.output);
    first_error_line_ = lines_.size();
    if (!ran->run.errors.empty())
      std::ranges::copy(lines_of(ran->run.errors), std::back_inserter(lines_));
    if (chosen_ >= std::ssize(ran->pictures)) chosen_ = 0;
    shows_end_ = true;
  }

  void draw_lines(ImVec2 size, bool is_stale, Font font) {
    constexpr std::size_t longest_line = 1000;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colours().canvas);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{px(6), px(4)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{0, px(1)});
    ImGui::BeginChild("printed", size, ImGuiChildFlags_AlwaysUseWindowPadding,
                      ImGuiWindowFlags_HorizontalScrollbar);
    if (lines_.empty()) remark("It printed nothing.");
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines_.size()));
    while (clipper.Step()) {
      for (std::size_t i = clipper.DisplayStart; std::cmp_less(i, clipper.DisplayEnd); ++i) {
        const ImU32 colour = i < first_error_line_ ? colours().text : colours().warning;
        text(lines_[i].empty() ? " " : lines_[i].substr(0, longest_line), font,
             is_stale ? faded(colour, 0.5F) : colour);
        if (i >= first_error_line_) tooltip("The program wrote this to standard error");
      }
    }
    // A program's verdict is usually its last line.
    if (std::exchange(shows_end_, false)) ImGui::SetScrollHereY(1);
    ImGui::EndChild();
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    finish_control("printed", {});
  }

  void load_picture(const Image& image) {
    constexpr int most_side = 1024;
    const auto [width, height] = image.size;
    const int step = divide_up(std::max(width, height), most_side);
    std::vector<Texel> texels;
    for (std::int64_t y = 0; y < height; y += step) {
      for (std::int64_t x = 0; x < width; x += step)
        std::memcpy(&texels.emplace_back(), &image.rgba[(y * width + x) * sizeof(Texel)],
                    sizeof(Texel));
    }
    picture_.set({divide_up(width, step), divide_up(height, step)}, std::move(texels));
  }

  void draw_picture() {
    const std::vector<WrittenPicture>& all = ran_->pictures;
    ImGui::Dummy({0, 0});
    for (int i = 0; all.size() > 1 && i < std::ssize(all); ++i) {
      if (next_button("written:" + all[i].name, all[i].name, "Show this file", i == chosen_))
        chosen_ = i;
    }
    const auto& [name, image, problem] = all[chosen_];
    if (!problem.empty()) return paragraph(problem, Font::Body, colours().warning);
    if (all.size() == 1) ImGui::SameLine(0, 0);
    remark((all.size() == 1 ? name + ", " : "") + to_text(image.size));
    if (std::exchange(loaded_, chosen_) != chosen_) load_picture(image);
    const Box room = reserve(std::max(ImGui::GetContentRegionAvail().y, 1.0F));
    picture_.draw(fitted_box(image.size, room));
    finish_control("written-picture",
                   "The program wrote this file. Q gives the panel the whole window");
  }

  RanProgramPtr ran_;
  std::vector<std::string_view> lines_;  ///< of its output, and then of its errors
  std::size_t first_error_line_ = 0;
  bool shows_end_ = false;
  int chosen_ = 0;  ///< this and the next: of its pictures
  int loaded_ = -1;
  Bitmap picture_;
};

}  // namespace

std::unique_ptr<SidePanel> make_output_panel() {
  return std::make_unique<OutputPanel>();
}

}  // namespace wg
