#include "compile/toolchain/workshop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/source_file.hpp"

namespace wg::toolchain {
namespace {

/// For one run of clang. Thrust's sorting takes it about ten seconds.
constexpr int max_clang_cpu_seconds = 120;
/// A compiler that waits, for a pipe say, uses no CPU time.
constexpr std::chrono::minutes max_clang_wait{10};

}  // namespace

Workshop::Workshop(Settings settings, std::stop_token stop)
    : settings_(std::move(settings)), stop_(std::move(stop)) {}

fs::path Workshop::new_path(std::string_view ending) {
  return scratch_.path() / fmt::format("{}{}", paths_made_++, ending);
}

fs::path Workshop::new_file(std::string_view ending, std::string_view bytes) {
  fs::path path = new_path(ending);
  write_file(path, bytes);
  return path;
}

ProcessResult Workshop::run_clang(const Words& arguments, const Paths& also_readable) {
  Words command = tools().clang;
  append(command, {"-fno-color-diagnostics", "-fno-crash-diagnostics", "-Qunused-arguments"});
  append(command, arguments);
  return run_tool(std::move(command), also_readable);
}

ProcessResult Workshop::run_tool(Words command, const Paths& also_readable) {
  ProcessRequest request{.command = std::move(command),
                         .environment = {{"LC_ALL", "C"}, {"TMPDIR", scratch_.path().string()}}};
  if (settings_.reach.is_limited) {
    request.folder = scratch_.path();
    request.timeout = max_clang_wait;
    request.confinement = {.readable = tools().readable(),
                           .scratch = scratch_.path(),
                           .cpu_seconds = max_clang_cpu_seconds};
    append(request.confinement->readable, settings_.reach.folders);
    append(request.confinement->readable, options().library_folders);
    append(request.confinement->readable, also_readable);
  } else if (const char* folders = std::getenv("CPATH");
             folders != nullptr && !programs_are_for_windows) {
    // These would go before all of the toolchain's own.
    std::string& kept = request.environment["CPATH"];
    for (const std::string& folder : split(folders, ":")) {
      if (!is_of_a_toolkit(folder)) kept += (kept.empty() ? "" : ":") + folder;
    }
  }
  ProcessResult result = run_process(request, stop_);
  replace_all(result.errors, "\r\n", "\n");
  using End = ProcessResult::End;
  if (result.end == End::Stopped) throw BuildFailure{};
  if (result.end == End::Exited) return result;
  const bool was_slow = result.end == End::TimedOut || result.end == End::TooMuchCpu;
  fail(settings_.main_source, 0,
       fmt::format("The compiler {}. Look for a template, a macro or an `#include` that repeats "
                   "without end, or a huge array with initial values.",
                   result.how()),
       was_slow ? FindingKind::Timeout : FindingKind::Compile);
}

std::string Workshop::run_late_step(Words arguments, const fs::path& source) {
  const fs::path output = new_path(".out");
  append(arguments, {"-Wno-everything", "-fno-caret-diagnostics", "-o", output});
  const ProcessResult result = run_clang(arguments);
  const bool is_text = std::ranges::count(arguments, "-S") > 0;
  if (result.succeeded()) return is_text ? read_clangs_text(output) : read_file(output);
  const std::string_view cause = between(result.errors, "error: ", "\n");
  fail(source, 0,
       fmt::format("The compiler could not finish this file: {}",
                   cause.empty() ? result.how() : cause));
}

bool Workshop::is_own(const fs::path& real) const {
  const Tools& found = tools();
  Paths foreign = {found.clang_headers,
                   found.cuda_wrappers,
                   found.own_headers.parent_path(),
                   found.clang_root / "include",
                   scratch_.path(),
                   "/usr/include",
                   "/usr/local/include",
                   "/usr/lib",
                   "/dev",
                   "/proc",
                   "/etc"};
  append(foreign, found.cuda_headers);
  if (!found.own_libraries.empty()) foreign.push_back(found.clang_root);
  append(foreign, options().system_folders);
  return real == settings_.main_source || !is_within(real, foreign);
}

std::string Workshop::name_of(const fs::path& real) const {
  return real.lexically_proximate(settings_.base_folder).string();
}

void Workshop::fail(const fs::path& file, int line, std::string message, FindingKind kind) const {
  throw BuildFailure{
      {{.kind = kind, .file = name_of(file), .line = line, .message = std::move(message)}}};
}

void Workshop::add_warnings(const std::vector<Finding>& warnings) {
  const std::scoped_lock lock(mutex_);
  if (options().shows_warnings) merge_findings(warnings_, warnings);
}

std::vector<Finding> Workshop::warnings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Finding> sorted = warnings_;
  std::ranges::stable_sort(sorted, {},
                           [](const Finding& each) { return std::tie(each.file, each.line); });
  return sorted;
}

void Workshop::add_inputs(const Paths& inputs) {
  const std::scoped_lock lock(mutex_);
  for (const fs::path& input : inputs) {
    if (!is_within(input, {scratch_.path()})) inputs_.push_back(fs::absolute(input));
  }
}

Paths Workshop::inputs() const {
  const std::scoped_lock lock(mutex_);
  return inputs_;
}

std::string read_clangs_text(const fs::path& path) {
  std::string text = read_file(path);
  if (programs_are_for_windows) replace_all(text, "\r\n", "\n");
  return text;
}

void merge_findings(std::vector<Finding>& findings, const std::vector<Finding>& more) {
  for (const Finding& finding : more) {
    const auto is_same = [&](const Finding& other) {
      return other.file == finding.file && other.line == finding.line &&
             (other.message == finding.message ||
              (other.column == finding.column && other.column > 0));
    };
    if (std::ranges::none_of(findings, is_same)) findings.push_back(finding);
  }
}

}  // namespace wg::toolchain
