#include "runtime/program_run.hpp"

#include <future>

#include "compile/toolchain/toolchain.hpp"
#include "platform/folders.hpp"
#include "runtime/device/ending.hpp"
#include "runtime/run_watcher.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

/// An argument that names a file outside the program's folder lets the program read that file. The
/// program starts elsewhere, so such an argument becomes a whole path.
void allow_named_files(const fs::path& folder, const fs::path& named_from,
                       ProcessRequest& process) {
  for (std::string& word : std::span(process.command).subspan(1)) {
    const std::size_t start = word.starts_with('-') ? word.find('=') + 1 : 0;
    const fs::path named = word.substr(start);
    std::error_code error;
    if (!fs::is_regular_file(named_from / named, error)) continue;
    const fs::path whole = fs::canonical(named_from / named, error);
    process.confinement->readable.push_back(whole);
    const bool is_shown = named.is_relative() && *named.lexically_normal().begin() != ".." &&
                          whole == (folder / named).lexically_normal();
    if (!is_shown) word = word.substr(0, start) + whole.string();
  }
}

void confine(const RunRequest& request, ScratchFolder& scratch, ProcessRequest& process) {
  const fs::path folder = fs::canonical(*request.confined_to);
  scratch.show_files_of(folder);
  process.folder = scratch.path();
  process.command[0] = fs::absolute(request.executable).string();
  process.confinement = {.readable = {folder, runtime_folder()}, .scratch = scratch.path()};
  // The timeout counts on the wall, and a program may keep all cores busy until then.
  process.confinement->cpu_seconds = 86'400;
  if (request.reads_named_files) allow_named_files(folder, request.folder, process);
}

ProcessRequest process_request_of(const RunRequest& request) {
  ProcessRequest process{
      .command = {(request.executable.has_parent_path() ? request.executable
                                                        : "." / request.executable)
                      .string()},
      .folder = request.folder,
      .library_folders = {runtime_folder(), own_executable().parent_path()},
      .captures = !request.is_in_foreground,
      .input = request.input,
      .timeout = request.timeout};
  std::ranges::copy(request.arguments, std::back_inserter(process.command));
  std::string& options = process.environment[runtime::link_variable] = {runtime::option_linked};
  if (request.timeout) options += runtime::option_busy;
  if (request.reads_our_input) options += runtime::option_input;
  return process;
}

}  // namespace

ProgramRun run_program(const RunRequest& request, const std::stop_token& stop) {
  ProcessRequest process = process_request_of(request);
  std::optional<ScratchFolder> scratch;
  if (request.confined_to) confine(request, scratch.emplace(), process);

  auto [our_end, programs_end] = Link::make_ends();
  const auto [our_notices, programs_notices] = make_packet_ends();
  Link link(std::move(our_end));
  ProgramRun run;
  std::stop_source ending;
  runtime::Device device(request, link, run, ending);
  runtime::Server server(device, link, our_notices.get());
  // In the order of runtime/protocol.hpp.
  process.descriptors = {programs_end.get(), programs_notices.get(),
                         device.allocations.memory().host_visible_file()};
  if (request.reads_our_input) process.descriptors.push_back(standard_input_descriptor());

  const auto end_both = [&] {
    ending.request_stop();
    link.close();
  };
  const std::stop_callback pass_on(stop, [&] { ending.request_stop(); });
  std::future<ProcessResult> running = std::async(std::launch::async, [&] {
    const std::shared_ptr<void> at_end(nullptr, [&](void*) { end_both(); });
    return run_process(process, ending.get_token());
  });
  {
    // The link closes only when the process has ended, so this stops a program that has stalled.
    const std::shared_ptr<void> at_end(nullptr, [&](void*) { ending.request_stop(); });
    server.serve();
  }
  ProcessResult result = running.get();
  server.take_notices();
  runtime::report_ending(device, server, result);
  if (result.end == ProcessResult::End::Exited || result.end == ProcessResult::End::Signalled) {
    run.exit_code = result.exit_status();
  }
  if (request.watcher != nullptr)
    request.watcher->at_end(process.folder, device.streams.end_of_all().time_ms);
  device.history.finish();
  if (scratch && request.on_end) request.on_end(scratch->path());
  run.output = std::move(result.output);
  run.errors = std::move(result.errors);
  return run;
}

}  // namespace wg
