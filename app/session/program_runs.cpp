#include "session/program_runs.hpp"

#include <fmt/format.h>

#include "compile/source_file.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "core/stored_pointers.hpp"
#include "core/text.hpp"
#include "course/output_comparison.hpp"
#include "planning/expected_name.hpp"
#include "platform/process.hpp"
#include "runtime/recompile.hpp"
#include "scene/program_choice.hpp"
#include "session/memory_views.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

// The window can stop a run at any time, so it is more patient than `check` is.
constexpr std::chrono::seconds window_timeout{600};
constexpr std::chrono::seconds window_host_timeout{60};

/// The picture files in `folder` that have been written since `start`, by name.
std::vector<WrittenPicture> pictures_written(const fs::path& folder, fs::file_time_type start,
                                             const std::stop_token& stop) {
  constexpr std::array endings{".png", ".jpg", ".jpeg", ".ppm", ".pgm", ".pbm",  ".pnm", ".pam",
                               ".pfm", ".bmp", ".tga",  ".tif", ".gif", ".tiff", ".webp"};
  constexpr std::size_t most_pictures = 8;
  constexpr int most_files = 10'000;
  std::set<fs::path> paths;
  std::error_code error;
  fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied,
                                        error);
  for (int seen = 0; !error && file != fs::end(file) && seen < most_files;
       file.increment(error), ++seen) {
    // A link that the program made could lead to any file of the user's.
    std::error_code ignored;
    if (fs::is_regular_file(file->symlink_status(ignored)) &&
        file->last_write_time(ignored) >= start &&
        std::ranges::count(endings, lower_case(file->path().extension().string())) > 0) {
      paths.insert(file->path());
    }
  }
  std::vector<WrittenPicture> pictures;
  for (const fs::path& path : paths) {
    if (pictures.size() == most_pictures) break;
    WrittenPicture& picture =
        pictures.emplace_back(WrittenPicture{path.lexically_relative(folder).generic_string()});
    try {
      picture.image =
          load_image(path.string(), {.limits = {.max_pixels = 40'000'000}, .stop = stop});
    } catch (const std::runtime_error& failure) {
      picture.problem = failure.what();
      if (picture.problem.starts_with(path.string()))
        picture.problem.replace(0, path.string().size(), picture.name);
    }
  }
  return pictures;
}

RunRequest request_for(const ProgramOrder& order, bool confined) {
  const ProgramChoice& program = order.program;
  const fs::path folder = fs::absolute(order.file.path).parent_path();
  RunRequest request{.executable = fs::absolute(order.file.path),
                     .arguments = shell_words(program.arguments),
                     .folder = folder,
                     .card = *order.card,
                     .input = program.input,
                     .how_to_give_input = "Type some into the Input field of the Output panel.",
                     .timeout = std::chrono::seconds(program.timeout_s),
                     .keeps_history = true};
  if (confined) request.confined_to = folder;
  if (!program.input.empty() && !program.input.ends_with('\n')) *request.input += '\n';
  if (program.timeout_s != 0) return request;
  request.timeout = window_timeout;
  request.host_timeout = window_host_timeout;
  return request;
}

ProgramRun run_followed(RunRequest request, RunHandle& handle) {
  handle.progress.change([](ProgramProgress& progress) { progress.is_building = false; });
  WorkProgress launch;
  request.on_progress = [&](const std::string& kernel, double share) {
    launch.note(share);
    handle.progress.change([&](ProgramProgress& progress) {
      if (share == 0 && progress.kernel.empty()) ++progress.launches;
      progress.kernel = share < 1 ? kernel : "";
      progress.forecast = launch.forecast();
    });
  };
  return run_program(request, handle.stop.get_token());
}

/// Returns whether there is an executable now.
bool build_ordered(RanProgram& ran, const std::stop_token& stop) {
  const ProgramOrder& order = ran.order;
  BuildRequest request{.sources = {order.file.path},
                       .flags = order.program.flags,
                       .arch = order.card->arch(),
                       .confined = ran.request.confined_to.has_value(),
                       .main_text = order.file.text};
  std::ranges::copy(order.program.with, std::back_inserter(request.sources));
  const BuiltProgram built = build_program(request, stop);
  ran.run = {.faults = built.faults, .advice = built.warnings};
  ran.request.executable = built.executable;
  for (const fs::path& path : request.sources) {
    try {
      const bool has_text = order.file.text && path == order.file.path;
      ran.request.sources.push_back(has_text
                                        ? SourceFile{path.filename().string(), *order.file.text}
                                        : read_source_file(path));
    } catch (const KernelError&) {
      continue;  // its text would only give messages the names of variables
    }
  }
  ran.listing.files = ran.request.sources;
  return !built.executable.empty();
}

/// Holds the output to the file of `--expect`.
void compare_output(RanProgram& ran) {
  const KernelChoice& file = ran.order.file;
  const auto expect = file.overrides.find("expect");
  if (expect == file.overrides.end() || !names_a_data_file(expect->second) ||
      ran.run.exit_code != 0)
    return;
  const fs::path path = file.path;
  const std::string expected = read_expected_output((path.parent_path() / expect->second).string());
  if (const auto fault = fault_of_output(ran.run.output, expected, path.filename().string()))
    ran.run.faults.push_back(*fault);
}

void run_built(RanProgram& ran, RunHandle& handle) {
  RunRequest request = ran.request;
  // The system stamps files by a clock that may lag behind this one by a few milliseconds.
  const auto start = fs::file_time_type::clock::now() - std::chrono::milliseconds(20);
  request.on_end = [&](const fs::path& folder) {
    ran.pictures = pictures_written(folder, start, handle.stop.get_token());
  };
  const std::vector<Finding> warnings = std::move(ran.run.advice);
  ran.run = run_followed(request, handle);
  if (!request.confined_to) request.on_end(request.folder);
  ran.run.advice.insert(ran.run.advice.begin(), warnings.begin(), warnings.end());
  ran.labels = labels_of(ran.run.history.blocks);
  ran.totals = totals_of(ran.run.history.events);
  for (const auto& [number, launch] : ran.run.history.launches) {
    for (const SourceFile& file : launch->plan.program(0).files) {
      if (std::ranges::count(ran.listing.files, file.name, &SourceFile::name) > 0) continue;
      ran.listing.files.push_back(file);
      const fs::path path = request.folder / file.name;
      ran.files.emplace(path.string(), file_stamp(path));
    }
  }
}

/// Such a launch could crash a card's context, so it stays in the emulator.
bool has_harmful_fault(const RanProgram& ran, std::int64_t number) {
  const TimelineEvent* event = ran.event_of(number);
  if (event == nullptr || event->fault < 0) return false;
  const FindingKind kind = ran.run.faults.at(event->fault).kind;
  return kind != FindingKind::Race && kind != FindingKind::Uninitialised;
}

/// Only where the buffer is whole rows of whole elements, and not too large for the canvas.
void give_form(Buffer& buffer, const Buffer& form) {
  const bool loses_pointers = may_hold_pointers(buffer.element) && !may_hold_pointers(form.element);
  if (buffer.bytes() % form.element.bytes() != 0 || loses_pointers) return;
  const std::int64_t count = buffer.bytes() / form.element.bytes();
  const bool has_rows = form.rows > 0 && form.count() == count &&
                        std::max(form.rows, form.columns) <= ImageLimits{}.max_side;
  buffer.element = form.element;
  buffer.rows = has_rows ? form.rows : 0;
  buffer.columns = has_rows ? form.columns : count;
}

}  // namespace

const TimelineEvent* RanProgram::event_of(std::int64_t launch) const {
  const auto found = std::ranges::find(run.history.events, launch, &TimelineEvent::launch);
  return launch == 0 || found == run.history.events.end() ? nullptr : &*found;
}

std::int64_t RanProgram::launch_for(int chosen) const {
  if (chosen > 0) return std::min<std::int64_t>(chosen, run.launch_count);
  for (const TimelineEvent& event : run.history.events) {
    if (event.launch > 0 && event.fault >= 0) return event.launch;
  }
  std::int64_t best = 0;
  double longest_ms = -1;
  for (const auto& [number, launch] : run.history.launches) {
    const auto kernel =
        std::ranges::find(run.kernels, launch->plan.launches[0].kernel, &KernelSummary::name);
    // A library's kernel has no source to show.
    const double time_ms = launch->plan.signature(0).start.line > 0 ? kernel->time_ms : 0;
    if (time_ms > longest_ms) best = number;
    longest_ms = std::max(longest_ms, time_ms);
  }
  return best > 0 || end == End::Stopped ? best : std::min<std::int64_t>(run.launch_count, 1);
}

RanProgram run_ordered_program(const ProgramOrder& order, RunHandle& handle) {
  using End = RanProgram::End;
  RanProgram ran{.order = order, .end = End::NeedsTrust, .why_not_confined = why_not_confinable()};
  if (!ran.why_not_confined.empty() && !order.is_trusted) return ran;
  ran.end = End::NotBuilt;
  try {
    ran.request = request_for(order, ran.why_not_confined.empty());
    if (!order.file.text) ran.files[order.file.path] = file_stamp(order.file.path);
    for (const std::string& path : order.program.with) ran.files[path] = file_stamp(path);
    const bool is_built = !order.file.text && is_emulated_executable(order.file.path);
    if (is_built || build_ordered(ran, handle.stop.get_token())) {
      run_built(ran, handle);
      compare_output(ran);
      ran.end = End::Ran;
    }
  } catch (const std::runtime_error& error) {
    ran.run = {.faults = {{.file = fs::path(order.file.path).filename().string(),
                           .message = error.what()}}};
  }
  if (handle.stop.stop_requested()) ran.end = End::Stopped;
  return ran;
}

int ChosenLaunch::block_of(const Buffer& buffer) const {
  // An address may be used again, but only one allocation has it at a time.
  for (const auto& [block, snapshot] : kept->before) {
    if (blocks[block].address == buffer.address) return block;
  }
  return -1;
}

ChosenLaunch fetch_launch(const RanProgramPtr& ran, std::int64_t number, RunHandle& handle) {
  const ProgramHistory& history = ran->run.history;
  ChosenLaunch launch{.ran = ran, .number = number, .blocks = history.blocks};
  if (const auto kept = history.launches.find(number); kept != history.launches.end()) {
    launch.kept = kept->second;
  } else {
    RunRequest request = ran->request;
    request.launch_to_keep = number;
    const ProgramRun again = run_followed(request, handle);
    const auto found = again.history.launches.find(number);
    if (found == again.history.launches.end()) {
      launch.problem =
          handle.stop.stop_requested()
              ? fmt::format("The program was stopped before launch {} had ended.", number)
              : fmt::format(
                    "The program was run again to get the data of launch {}, "
                    "but this time it did not finish that launch.",
                    number);
      return launch;
    }
    // The second run numbers its blocks in its own way, so they are matched by their labels.
    KeptLaunch matched{number, found->second->plan};
    const std::vector<std::string> labels = labels_of(again.history.blocks);
    std::map<std::string_view, int> own;
    for (const std::string& label : ran->labels) own.emplace(label, own.size());
    for (const auto& [theirs, snapshot] : found->second->before) {
      const auto same = own.find(labels[theirs]);
      const auto after = found->second->after.find(theirs);
      if (same == own.end() || after == found->second->after.end()) continue;
      const MemoryBlock& seen = again.history.blocks[theirs];
      MemoryBlock& block = launch.blocks[same->second];
      block.address = seen.address;
      block.bytes = seen.bytes;
      if (block.type.name.empty() || (block.width == 0 && seen.width != 0)) {
        block.type = seen.type;
        block.width = seen.width;
      }
      matched.before[same->second] = snapshot;
      matched.after[same->second] = after->second;
    }
    launch.kept = std::make_shared<KeptLaunch>(std::move(matched));
  }
  launch.plan = launch.kept->plan;
  launch.why_not_on_gpu =
      recompile_with_nvrtc(launch.plan, ran->order.program.flags, handle.stop.get_token());
  return launch;
}

void make_launch_job(ChosenLaunch& launch, const Setup& setup, const JobOptions& options) {
  const std::vector<std::string>& labels = launch.ran->labels;
  const auto named = std::ranges::find(labels, setup.program.allocation);
  launch.shown_block = named == labels.end() ? -1 : static_cast<int>(named - labels.begin());
  Plan plan = launch.plan;
  for (int i = 0; i < std::ssize(plan.buffers); ++i) {
    const int block = launch.block_of(plan.buffers[i]);
    if (block < 0) continue;
    const auto format = setup.program.formats.find(labels[block]);
    give_form(plan.buffers[i],
              form_of(launch.blocks[block],
                      format == setup.program.formats.end() ? MemoryFormat{} : format->second));
    if (block == launch.shown_block && plan.buffers[i].is_written) plan.result = i;
  }
  if (launch.shown_block < 0 && plan.result >= 0)
    launch.shown_block = launch.block_of(plan.result_buffer());
  if (launch.shown_block < 0 && !launch.kept->before.empty())
    launch.shown_block = launch.kept->before.begin()->first;

  Setup own{.kernel = {setup.kernel.path},
            .engine = setup.engine,
            .route = setup.route,
            .program = setup.program};
  if (!launch.why_not_on_gpu.empty() || has_harmful_fault(*launch.ran, launch.number))
    own.engine = EngineChoice::Emulator;
  launch.job = job_of_launch(std::move(plan), own, options);
}

}  // namespace wg
