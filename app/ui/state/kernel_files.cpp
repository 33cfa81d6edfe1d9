#include "ui/state/kernel_files.hpp"

#include <algorithm>

#include "scene/kernel_text.hpp"
#include "ui/state/exercises.hpp"
#include "ui/state/files.hpp"

namespace wg {
namespace {

void show_editor(Workbench& bench) {
  bench.show_panel(Panel::Source).start_scene();
  if (OpenKernel* kernel = bench.editing.current()) kernel->editor.set_focus(true);
}

void copy_built_in(Workbench& bench) {
  Setup& setup = bench.scene.setup;
  const KernelFile& file = *variant_of(setup, Purpose::Window).file;
  const std::filesystem::path path = file.built_in;
  const StandaloneText copy = standalone_text(file.built_in);
  const std::optional<Dim3> block = setup.block;
  bench.editing.start_draft(
      setup, path.parent_path().filename().string() + "_" + path.stem().string(), copy.text);
  setup.block = block;
  bench.editing.current()->editor.go_to(copy.first_own_line, 0, 0);
}

Overrides choices_of(const Setup& setup, const Job& job) {
  Overrides lines = setup.kernel.overrides;
  for (const Binding& binding : job.plan.bindings) {
    if (binding.is_guessed && binding.key.starts_with("arg "))
      lines.emplace(binding.key, binding.value);
  }
  const LaunchText& launch = job.plan.texts.front();
  const bool is_one_launch = std::ranges::count(job.plan.launches, 0, &Launch::program) == 1;
  if (is_one_launch || setup.block) lines["block"] = launch.block;
  if (is_one_launch) lines.emplace("blocks", launch.blocks);
  return lines;
}

std::vector<std::string> includes_of(const Workbench& bench) {
  const Job* job = bench.results().wanted.get();
  std::vector<std::string> paths;
  if (const RanProgramPtr& ran = bench.results().program.ran) {
    for (const auto& [path, stamp] : ran->files) paths.push_back(path);
  }
  if (job == nullptr || job->origin.kind != Origin::Kind::UsersFile) return paths;
  const std::vector<SourceFile>& files = job->plan.programs.front()->files;
  for (std::size_t i = 1; i < files.size(); ++i)
    paths.push_back((job->origin.file->folder / files[i].name).string());
  return paths;
}

}  // namespace

void edit_kernel(Workbench& bench) {
  if (!bench.scene.setup.has_kernel()) copy_built_in(bench);
  show_editor(bench);
}

void new_kernel(Workbench& bench) {
  start_kernel(bench, "untitled", new_kernel_text());
}

void start_kernel(Workbench& bench, const std::string& stem, const std::string& text) {
  remember_scene(bench);
  bench.editing.start_draft(bench.scene.setup, stem, text);
  bench.scene.view.pass = bench.scene.view.branch = 0;
  show_editor(bench);
}

void save_kernel(Workbench& bench) {
  if (bench.editing.current()->copy.is_draft())
    return start_dialog(bench, FileDialog::Aim::SaveKernel);
  try {
    bench.editing.with_copy(bench.scene.setup, [&](WorkingCopy& copy) {
      bench.notices.inform(copy.save() ? "Saved " + copy.path()
                                       : "Not saved: first choose between the two versions.");
    });
  } catch (const std::runtime_error& error) {
    bench.notices.complain(error.what());
  }
}

void save_kernel_as(Workbench& bench, const std::string& path) {
  if (bench.editing.current() == nullptr) throw std::runtime_error("No kernel is being edited.");
  if (save_exercise_copy(bench, path)) return;
  bench.editing.with_copy(bench.scene.setup, [&](WorkingCopy& copy) { copy.save_as(path); });
  bench.notices.inform("Saved " + path);
}

void write_choices(Workbench& bench, const Job& job) {
  Setup& setup = bench.scene.setup;
  try {
    bench.editing.with_copy(setup, [&](WorkingCopy& copy) {
      copy.edit(with_directives({job.family(), copy.text()}, choices_of(setup, job)));
    });
  } catch (const KernelError& error) {
    return bench.notices.complain(error.what());
  }
  setup.kernel.overrides.clear();
  setup.block.reset();
  CodeEditor& editor = bench.editing.current()->editor;
  editor.go_to(editor.model().line_at(editor.model().text().rfind("//@")) + 1, 0, 0.8F);
  show_editor(bench);
}

void ask_to_quit(Workbench& bench) {
  bench.editing.retry_recovery();
  bench.sheets.asks_before_quitting = bench.editing.kernel_at_risk() != nullptr;
  bench.requests.quit = !bench.sheets.asks_before_quitting;
  bench.sheets.dialog.reset();
}

void save_kernel_at_risk(Workbench& bench) {
  const OpenKernel* at_risk = bench.editing.kernel_at_risk();
  const std::list<OpenKernel>& kept = bench.editing.set_aside();
  const auto place = std::ranges::find(kept, at_risk, [](const OpenKernel& each) { return &each; });
  if (place != kept.end()) {
    bench.editing.restore(bench.scene.setup, static_cast<int>(std::distance(kept.begin(), place)));
  }
  start_dialog(bench, FileDialog::Aim::SaveKernel);
}

void update_editing(Workbench& bench) {
  if (bench.editing.update(bench.scene.setup, includes_of(bench))) bench.session.reload_kernel();
  for (const std::string& news : bench.editing.take_news()) bench.notices.inform(news);
  update_exercise(bench);
}

}  // namespace wg
