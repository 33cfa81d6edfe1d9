// The kernel's source with its counters: an editor for a user's kernel, and a page for a built-in.
#include <algorithm>

#include "compile/source_file.hpp"
#include "engine/host_program.hpp"
#include "scene/program_choice.hpp"
#include "ui/editor/code_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/source_margin.hpp"
#include "ui/state/files.hpp"
#include "ui/state/kernel_files.hpp"
#include "ui/state/programs.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/prose.hpp"

namespace wg {
namespace {

/// The text with its own includes written into it, so that it stands alone in another program.
std::string with_includes(const Program& program, const SourceFile& file, int depth = 0) {
  std::string text;
  for (const std::string_view line : lines_of(file.text)) {
    const auto is_named = [&](const SourceFile& each) {
      return line == "#include \"" + each.name + "\"";
    };
    const auto included = std::ranges::find_if(program.files, is_named);
    if (included != program.files.end() && depth < 8) {
      text += with_includes(program, *included, depth + 1);
    } else if (depth == 0 || line != "#pragma once") {
      text.append(line).append("\n");
    }
  }
  return text;
}

bool is_marked(const View& view, int line) {
  return view.lines && line >= view.lines->x && line <= view.lines->y;
}

class SourcePanel final : public SidePanel {
 public:
  float width() const override { return code_panel_width; }
  bool needs_a_job() const override { return false; }
  void ask(RequestedResults& requested) const override { requested.wants_counts = true; }
  void start_scene() override {
    file_ = 0;
    scrolled_to_.reset();
  }
  void go_to_line(Workbench& bench, Place place) override {
    start_scene();
    path_ = bench.scene.setup.kernel.path;
    file_ = place.file;
    bench.scene.view.page = SourcePage::Kernel;
    bench.scene.view.lines = {place.line, place.line};
  }

  void start_search() override { is_searching_ = true; }

  bool take_keys(Workbench& bench, std::span<const Keystroke> strokes) override {
    OpenKernel* kernel = file_ == 0 && bench.scene.view.page == SourcePage::Kernel
                             ? bench.editing.current()
                             : nullptr;
    CodeEditor& editor = kernel != nullptr ? kernel->editor : reader_;
    if (std::exchange(is_searching_, false)) editor.start_search();
    // A clicker belongs to the lesson, even after a click in the text.
    const auto is_clicker = [](const Keystroke& each) { return each.key.starts_with("Page"); };
    if (bench.lecture && bench.mode.presenting && std::ranges::any_of(strokes, is_clicker))
      editor.set_focus(false);
    if (!editor.wants_keys()) return false;
    for (const Keystroke& stroke : strokes) {
      if (editor.press(stroke) || kernel == nullptr || !stroke.ctrl || stroke.key != "S") continue;
      stroke.shift ? start_dialog(bench, FileDialog::Aim::SaveKernel) : save_kernel(bench);
    }
    return true;
  }

  void draw(Workbench& bench) override {
    if (path_ != bench.scene.setup.kernel.path) file_ = 0;
    path_ = bench.scene.setup.kernel.path;
    const Job* job = bench.results().job();
    if (job != nullptr && job->setup.kernel.path != path_) job = nullptr;
    // A filter's own later pass has a program of its own.
    const Program* program =
        job == nullptr ? nullptr : &job->plan.program(job->setup.has_kernel() ? 0 : bench.pass());
    const bool is_whole = bench.scene.setup.has_program();
    if (is_whole) program = listing_of(bench, program);
    if (program == nullptr || file_ >= std::ssize(program->files)) file_ = 0;
    draw_pages(bench, program);
    if (job != nullptr && !is_whole) draw_pass_choice(bench);
    draw_commands(bench, job, program);
    draw_program_switch(bench);
    draw_unsaved_kernels(bench);
    if (path_ != bench.scene.setup.kernel.path) return;

    OpenKernel* kernel = bench.editing.current();
    const SourcePage page = bench.scene.view.page;
    if (page == SourcePage::Kernel && file_ == 0 && kernel != nullptr &&
        bench.scene.setup.kernel.text) {
      draw_file(bench, kernel->editor, kernel->name(), *bench.scene.setup.kernel.text);
    } else if (program == nullptr) {
      if (kernel != nullptr) remark("This page appears once the kernel has compiled.");
    } else if (page == SourcePage::Host && bench.hides(Topic::Launch)) {
      remark(hidden_note);
    } else if (page == SourcePage::Host) {
      // A page cannot be searched, so the reader stands in for it during a search.
      reader_.wants_keys()
          ? reader_for(host_program(*job)).draw("reader", ImGui::GetContentRegionAvail().y)
          : draw_page(bench, "host", host_program(*job), false);
    } else if (page == SourcePage::Ptx) {
      reader_for(program->ptx).draw("reader", ImGui::GetContentRegionAvail().y);
    } else if (const SourceFile& file = program->files[file_];
               job == nullptr || job->origin.variant == nullptr || reader_.wants_keys()) {
      draw_file(bench, reader_for(file.text), file.name, file.text);
    } else {
      draw_built_in(bench, *job, file);
    }
  }

 private:
  /// A program's page of PTX is that of its launch, and its other pages are all of its own files.
  static const Program* listing_of(Workbench& bench, const Program* of_launch) {
    SourcePage& page = bench.scene.view.page;
    if (page == SourcePage::Host || of_launch == nullptr) page = SourcePage::Kernel;
    const RanProgramPtr& ran = bench.results().program.latest;
    if (page == SourcePage::Ptx || !ran) return of_launch;
    return ran->listing.files.empty() ? nullptr : &ran->listing;
  }

  void draw_program_switch(Workbench& bench) {
    const Setup& setup = bench.scene.setup;
    if (!setup.kernel.text || bench.lecture || bench.exercises.attempt) return;
    if (setup.has_program()) {
      if (next_button("try-on-picture", "Try on a picture",
                      "Run only the kernel, on a picture, with sliders"))
        try_kernel_on_picture(bench);
      return;
    }
    if (judged_text_ != *setup.kernel.text)
      is_program_text_ = why_no_program(judged_text_ = *setup.kernel.text).empty();
    if (is_program_text_ && next_button("run-as-program", "Run the program",
                                        "Build the whole file, and run its main()"))
      run_as_program(bench);
  }

  void draw_pages(Workbench& bench, const Program* program) {
    View& view = bench.scene.view;
    const auto page = [&](SourcePage which, int file, const std::string& id,
                          const std::string& label, const std::string& help) {
      const bool is_open = view.page == which && file_ == file;
      if (!next_button(id, fitted(label, Font::Body, px(260)), help, is_open)) return;
      view.page = is_open && file == 0 ? SourcePage::Kernel : which;
      view.lines.reset();
      file_ = file;
    };
    panel_title("");
    const OpenKernel* kernel = bench.editing.current();
    if (kernel != nullptr) {
      const WorkingCopy& copy = kernel->copy;
      page(SourcePage::Kernel, 0, "file:" + kernel->name(),
           kernel->name() + (copy.is_dirty() ? " •" : ""),
           copy.is_draft() ? "Not yet saved to a file"
                           : copy.path() + (copy.is_dirty() ? ", with unsaved changes" : ""));
    }
    // The other pages keep their places while a file compiles, so that Save does not move.
    if (program == nullptr && kernel == nullptr) return;
    for (int i = kernel != nullptr ? 1 : 0; program != nullptr && i < std::ssize(program->files);
         ++i)
      page(SourcePage::Kernel, i, "file:" + program->files[i].name, program->files[i].name,
           "Show this file");
    const bool is_whole = bench.scene.setup.has_program();
    if (is_whole && bench.results().job() == nullptr) return;
    page(SourcePage::Ptx, 0, "ptx", "PTX",
         "The GPU assembly code that the compiler made of this kernel");
    if (is_whole) return;
    page(SourcePage::Host, 0, "host-code", "Host code",
         "The CPU code that would allocate, copy and launch");
  }

  void draw_commands(Workbench& bench, const Job* job, const Program* program) const {
    const OpenKernel* kernel = bench.editing.current();
    if ((kernel != nullptr || program != nullptr) &&
        next_button("copy-source", "Copy",
                    "Copy the kernel and its includes, to paste into a program")) {
      const SourcePage page = program != nullptr ? bench.scene.view.page : SourcePage::Kernel;
      const std::string text = page == SourcePage::Host  ? host_program(*job)
                               : page == SourcePage::Ptx ? program->ptx
                               : kernel == nullptr
                                   ? with_includes(*program, program->files.front())
                                   : with_includes(program != nullptr ? *program : Program{},
                                                   {"", kernel->source_text()});
      ImGui::SetClipboardText(text.c_str());
    }
    if (kernel != nullptr) {
      if (next_button("save-kernel", "Save", "Save the kernel  (Ctrl+S in the editor)"))
        save_kernel(bench);
      if (next_button("save-kernel-as", "Save as",
                      "Save it under another name  (Ctrl+Shift+S in the editor)"))
        start_dialog(bench, FileDialog::Aim::SaveKernel);
    }
    if (path_.empty() && next_button("edit-kernel", "Edit", "Edit a copy of this kernel  (Ctrl+E)"))
      edit_kernel(bench);
    shortcut_button(bench, "find");
  }

  CodeEditor& reader_for(const std::string& text) {
    if (reader_.model().text() == text) return reader_;
    const bool is_searched = reader_.wants_keys() && reader_.model().selection().empty();
    reader_ = CodeEditor(text, true);
    if (is_searched) reader_.start_search();
    return reader_;
  }

  void draw_file(const Workbench& bench, CodeEditor& editor, const std::string& name,
                 std::string_view text) {
    counters_.update(bench.results(), bench.scene.view.pass, path_, name, text);
    if (bench.hides(Topic::Counts)) counters_.hide();
    // Most of a program is host code, which has no counters and needs the room.
    const bool has_counters =
        !bench.scene.setup.has_program() || bench.scene.view.layout == WindowLayout::Tune ||
        (!bench.lecture && ImGui::GetWindowWidth() >= width_for_code(edited_columns + 20));
    if (has_counters) counters_.draw_heading();
    const std::vector<LineMark> marks = bench.hides(Topic::Faults) && !bench.results().job_error
                                            ? std::vector<LineMark>()
                                            : marks_of(bench.results(), path_, name, text);
    const std::optional<Point> lines = bench.scene.view.lines;
    if (std::exchange(scrolled_to_, lines) != lines && lines) editor.go_to(lines->x, 1);
    const float room = ImGui::GetContentRegionAvail().y;
    const bool has_list = !marks.empty() && !bench.shows(Panel::Mistakes);
    const float list_height = !has_list ? 0 : std::min(list_height_, 0.28F * room);
    editor.draw(&editor == &reader_ ? "reader" : "editor",
                room - list_height - (!has_list ? 0 : ImGui::GetStyle().ItemSpacing.y), marks,
                {has_counters ? CounterMargin::width() : px(10), [&](int line, const Box& box) {
                   if (is_marked(bench.scene.view, line) &&
                       std::ranges::find(marks, line, &LineMark::line) == marks.end())
                     fill({box.left, box.top, box.left + ImGui::GetWindowWidth(), box.bottom},
                          faded(colours().accent, 0.2F));
                   return has_counters ? counters_.draw(line, box) : "";
                 }});
    if (has_list) draw_messages_of(marks, editor, list_height);
  }

  void draw_messages_of(const std::vector<LineMark>& marks, CodeEditor& editor, float height) {
    constexpr std::size_t most_listed = 30;
    ImGui::BeginChild("marks", {0, std::max(height, 1.0F)}, false, ImGuiWindowFlags_NoNav);
    for (std::size_t i = 0; i < std::min(marks.size(), most_listed); ++i) {
      const LineMark& mark = marks[i];
      prose((mark.line > 0 ? "Line " + std::to_string(mark.line) + ": " : "") +
                mark.message.substr(0, 600),
            Font::Body, mark.is_fault ? colours().fault : colours().warning);
      finish_control("mark:" + std::to_string(i + 1),
                     mark.line > 0 ? "Click to go to this line" : "");
      if (!ImGui::IsItemClicked() || mark.line == 0) continue;
      editor.go_to(mark.line, mark.column);
      editor.set_focus(true);
    }
    list_height_ = ImGui::GetCursorPosY();
    ImGui::EndChild();
  }

  void draw_built_in(const Workbench& bench, const Job& job, const SourceFile& file) {
    counters_.update(bench.results(), bench.scene.view.pass, path_, file.name, file.text);
    if (bench.hides(Topic::Counts)) counters_.hide();
    counters_.draw_heading();
    const bool has_launch = !bench.hides(Topic::Launch);
    draw_page(bench, file.name, file.text, true,
              has_launch ? job.plan.texts.at(bench.pass()).host_code : "");
  }

  /// Without its `//@` lines, as a page to teach from.
  void draw_page(const Workbench& bench, const std::string& name, std::string_view text,
                 bool has_counters, std::string_view launch = {}) {
    const View& view = bench.scene.view;
    const float margin = has_counters ? CounterMargin::width() : 0;
    begin_code(name.c_str());
    int number = 0;
    for (const std::string_view code : lines_of(text)) {
      ++number;
      if (is_directive(code)) continue;
      const bool is_counted = has_counters && counters_.has(number);
      const Box row = code_line(code, number, margin,
                                is_marked(view, number) ? faded(colours().accent, 0.22F)
                                : is_counted            ? faded(colours().raised, 0.7F)
                                                        : 0);
      if (is_counted) tooltip(counters_.draw(number, row));
      if (view.lines != scrolled_to_ && view.lines && number == (view.lines->x + view.lines->y) / 2)
        ImGui::SetScrollHereY(0.5F);
    }
    if (ImGui::IsWindowHovered()) scrolled_to_ = view.lines;
    if (!launch.empty()) {
      heading("The launch, as host code");
      for (const std::string_view code : lines_of(launch)) code_line(code, 0, margin);
    }
    ImGui::EndChild();
  }

  std::string path_;  ///< of the user's kernel on show
  int file_ = 0;      ///< in `Program::files`
  /// The marked lines, once the user has taken over the scrolling.
  std::optional<Point> scrolled_to_;
  std::string judged_text_;  ///< this and the next: whether the file could run as a program
  bool is_program_text_ = false;
  CodeEditor reader_{"", true};
  CounterMargin counters_;
  bool is_searching_ = false;  ///< asked for, and not yet begun
  float list_height_ = 0;      ///< what the messages needed in the frame before
};

}  // namespace

std::unique_ptr<SidePanel> make_source_panel() {
  return std::make_unique<SourcePanel>();
}

}  // namespace wg
