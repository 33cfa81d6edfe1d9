#include "course/program_stage.hpp"

#include <fmt/core.h>

#include "compile/toolchain/files.hpp"
#include "course/submissions.hpp"
#include "course/supplied_files.hpp"
#include "model/cards.hpp"
#include "platform/process.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds default_case_timeout{60};
/// Without a timeout of the user's, a program is stopped after this long with no CUDA call.
constexpr std::chrono::seconds default_stall_timeout{15};

bool must_confine(const ProgramRules& rules) {
  const std::string why_not = why_not_confinable();
  if (why_not.empty() || rules.is_trusted) return why_not.empty();
  throw std::runtime_error(fmt::format(
      "this system cannot confine a program, so it would run with all your rights, and could read "
      "the answer. The reason is: {}\nIf you accept that, run `warpglass check` with --trust.",
      why_not));
}

void put_file(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  toolchain::write_file(path, bytes);
}

}  // namespace

ProgramStage::ProgramStage(ExercisePtr exercise, const ProgramRules& rules)
    : exercise_(std::move(exercise)),
      timeout_(rules.timeout),
      is_confined_(must_confine(rules)),
      supplied_(handed_out_headers(*exercise_)),
      folder_(rules.shared_folder) {
  if (!folder_.empty()) return;
  folder_ = scratch_.emplace().path();
  copy_files();
}

void ProgramStage::copy_files() const {
  fs::create_directory(course_folder());
  for (const auto& [name, text] : supplied_) {
    if (fs::path(name).has_root_path() || *fs::path(name).begin() == "..") {
      throw KernelError(exercise_->file_name(), 0,
                        fmt::format("`{}` must lie in the exercise's folder or below it", name));
    }
    put_file(course_folder() / name, text);
  }
  std::size_t index = 0;
  for (const Case& each : exercise_->cases) {
    const fs::path folder = case_folder(index++);
    fs::create_directories((folder / each.output_file.name).parent_path());
    for (const auto& [name, path] : data_files_of(*exercise_, each))
      put_file(folder / name, bytes_for_case(*exercise_, each, path));
    put_file(folder.string() + ".input", each.input_path.empty()
                                             ? each.input_text
                                             : bytes_for_case(*exercise_, each, each.input_path));
  }
}

fs::path ProgramStage::case_folder(std::size_t index) const {
  return folder_ / fmt::format("case-{}", index);
}

BuildRequest ProgramStage::build_request() const {
  BuildRequest request{.flags = exercise_->flags,
                       .arch = known_cards().front().arch(),
                       .confined = is_confined_,
                       .reads_nearby = false,
                       .prelude_folder = folder_ / "preludes"};
  request.flags.push_back("-I" + course_folder().string());
  return request;
}

std::vector<fs::path> ProgramStage::supplied_objects(const std::stop_token& stop) const {
  std::vector<fs::path> objects;
  for (const SourceFile& file : supplied_) {
    if (std::ranges::count(exercise_->sources, file.name) == 0 || !is_program_source(file.name) ||
        includes_students_file(file, *exercise_)) {
      continue;
    }
    BuildRequest request = build_request();
    request.sources = {course_folder() / file.name};
    request.output = objects.emplace_back(course_folder() / (file.name + ".o"));
    if (fs::exists(request.output)) continue;
    const BuiltProgram built = build_program(request, stop);
    if (built.faults.empty()) continue;
    const Finding& fault = built.faults.front();
    throw KernelError(fault.file, fault.line, fault.message);
  }
  return objects;
}

StagedProgram ProgramStage::build(ProgramFiles files, const std::stop_token& stop) const {
  StagedProgram program{{}, std::move(files)};
  BuildRequest request = build_request();
  request.top_folder = program.folder.path() / "source";
  request.output = program.folder.path() / "program";
  for (const auto& [name, text] : program.files.files) put_file(request.top_folder / name, text);
  for (const std::string& name : program.files.sources)
    request.sources.push_back(request.top_folder / name);
  std::ranges::copy(supplied_objects(stop), std::back_inserter(request.sources));
  if (!stop.stop_requested()) program.built = build_program(request, stop);
  return program;
}

ProgramRun ProgramStage::run(const StagedProgram& program, std::size_t index, RunWatcher& watcher,
                             const std::stop_token& stop) const {
  RunRequest request{.executable = program.built.executable,
                     .arguments = exercise_->cases[index].arguments,
                     .card = known_cards().front()};
  request.input = toolchain::read_file(case_folder(index).string() + ".input");
  request.reads_named_files = false;
  request.watcher = &watcher;
  request.timeout = timeout_.value_or(default_case_timeout);
  if (!timeout_) request.host_timeout = default_stall_timeout;
  for (const std::string& name : program.files.sources) {
    const SourceFile& file = *std::ranges::find(program.files.files, name, &SourceFile::name);
    request.sources.push_back({fs::path(name).filename().string(), file.text});
  }
  std::optional<ScratchFolder> copy;
  if (is_confined_) {
    request.confined_to = case_folder(index);
  } else {
    request.folder = copy.emplace().path();
    fs::copy(case_folder(index), request.folder, fs::copy_options::recursive);
  }
  return run_program(request, stop);
}

}  // namespace wg
