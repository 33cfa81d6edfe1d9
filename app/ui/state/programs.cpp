#include "ui/state/programs.hpp"

#include <fmt/format.h>

#include "compile/source_file.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "scene/fields.hpp"
#include "scene/program_choice.hpp"

namespace wg {
namespace {

bool is_program_file(const std::string& path) {
  try {
    return is_source_path(path) ? why_no_program(read_source_file(path).text).empty()
                                : is_emulated_executable(path);
  } catch (const KernelError&) {
    return false;  // it is opened as a kernel file, which shows the error
  }
}

void start_afresh(Workbench& bench, WindowLayout layout) {
  const Timing timing = bench.scene.view.timing;
  bench.scene.view = {.timing = timing};
  bench.choose_layout(layout);
  bench.sought.reset();
}

}  // namespace

void open_program_among(Workbench& bench, std::vector<std::string>& paths) {
  const auto main = std::ranges::find_if(paths, is_program_file);
  if (main == paths.end() || (paths.size() > 1 && !std::ranges::all_of(paths, is_source_path)))
    return;
  Setup& setup = bench.scene.setup;
  choose_kernel(setup, *main);
  paths.erase(main);
  // Several programs are not one program.
  std::erase_if(paths, is_program_file);
  setup.program.with = std::exchange(paths, {});
  bench.lecture.reset();
  bench.session.reload_kernel();
  run_as_program(bench);
}

void run_as_program(Workbench& bench) {
  bench.scene.setup.program.is_on = true;
  start_afresh(bench, WindowLayout::Program);
}

void try_kernel_on_picture(Workbench& bench) {
  Setup& setup = bench.scene.setup;
  const auto& launch = bench.results().program.launch;
  if (launch && launch->kept && launch->plan.signature(0).start.line > 0)
    setup.kernel.overrides["kernel"] = launch->plan.launches[0].kernel;
  setup.program.is_on = false;
  start_afresh(bench, WindowLayout::Explore);
}

void stop_or_run_program(Workbench& bench) {
  ProgramSlot& program = bench.session.program();
  if (!bench.scene.setup.has_program()) return bench.notices.inform("Open a program first.");
  bench.results().program.is_busy() ? program.stop() : program.run_again();
}

void keep_view_to_program(Workbench& bench) {
  View& view = bench.scene.view;
  if (bench.scene.setup.has_program()) return bench.scene.a.reset();
  if (view.layout == WindowLayout::Program) bench.choose_layout(WindowLayout::Explore);
  if (view.panel == Panel::Output || view.panel == Panel::Calls || view.panel == Panel::Memory)
    bench.close_panel(view.panel);
}

void choose_launch(Workbench& bench, std::int64_t number) {
  const auto& before = bench.results().program.launch;
  bench.scene.setup.program.launch =
      static_cast<int>(std::min<std::int64_t>(number, 1'000'000'000));
  if (before && before->number == number) return;
  View& view = bench.scene.view;
  view.pixel.reset();
  view.step_block.reset();
  view.zoom = 0;
  view.branch = view.step_line = view.step_visit = view.step_after = 0;
}

void show_program_line(Workbench& bench, const std::string& file, int line) {
  const RanProgramPtr& ran = bench.results().program.latest;
  if (!ran || line == 0) return;
  const auto is_it = [&](const SourceFile& each) {
    return std::filesystem::path(each.name).filename() == std::filesystem::path(file).filename();
  };
  const std::vector<SourceFile>& files = ran->listing.files;
  const auto found = std::ranges::find_if(files, is_it);
  if (found == files.end())
    return bench.notices.inform(fmt::format("That is line {} of {}.", line, file));
  SidePanel& source = bench.shows(Panel::Source) ? *bench.panels.at(Panel::Source)
                                                 : bench.show_panel(Panel::Source);
  source.go_to_line(bench, {static_cast<int>(found - files.begin()), line});
}

}  // namespace wg
