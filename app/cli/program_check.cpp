// `check` on a whole program.
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/program.hpp"
#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "course/output_comparison.hpp"
#include "course/reports.hpp"

namespace wg {
namespace {

std::optional<Coverage> partial_coverage(const ProgramRun& run) {
  if (run.coverage.unoptimized_blocks == run.coverage.blocks) return {};
  return run.coverage;
}

nlohmann::ordered_json program_json(const ProgramRun& run, const Card& card) {
  using Json = nlohmann::ordered_json;
  Json calls = Json::array();
  for (const CallRecord& call : run.calls) {
    calls.push_back({{"name", call.site->call},
                     {"file", call.site->file},
                     {"line", call.site->line},
                     {"stream", call.stream},
                     {"result", call.result}});
    if (call.kernel != nullptr) calls.back()["kernel"] = *call.kernel;
  }
  Json kernels = Json::array();
  for (const KernelSummary& kernel : run.kernels) {
    kernels.push_back({{"name", kernel.name},
                       {"launches", kernel.launches},
                       {"estimated_ms", kernel.time_ms},
                       {"bound", name_of(kernel.bound).key},
                       {"reason", kernel.reason}});
  }
  Json json =
      grade_json({.faults = run.faults, .advice = run.advice, .coverage = partial_coverage(run)});
  json["checked_as"] = "program";
  json["exit_code"] = run.exit_code ? Json(*run.exit_code) : Json();
  json["output"] = run.output;
  json["error_output"] = run.errors;
  json["card"] = card.name;
  json["kernels"] = std::move(kernels);
  json["call_count"] = run.call_count;
  json["calls"] = std::move(calls);
  return json;
}

/// A program that fails often says why.
void show_last_lines(const std::string& text, const char* where) {
  constexpr std::size_t most_lines = 5;
  constexpr std::size_t longest_line = 200;
  const std::string_view end =
      std::string_view(text).substr(text.size() - std::min(text.size(), most_lines * longest_line));
  std::vector<std::string_view> lines = lines_of(end);
  std::erase(lines, "");
  if (lines.empty()) return;
  std::cerr << "The last that it wrote to " << where << ":\n";
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), most_lines))) {
    std::cerr << "  " << printable(std::string(line.substr(0, longest_line))) << '\n';
  }
}

}  // namespace

bool run_program_check(const Arguments& arguments) {
  warn("checking " + printable(program_name(arguments.program)) +
       " as a whole program, by running its main()");
  const std::optional<std::string> expected =
      arguments.expect.empty() ? std::nullopt
                               : std::optional(read_expected_output(arguments.expect));
  ProgramRun run = build_and_run(arguments);
  if (expected && run.exit_code == 0) {
    if (const auto fault = fault_of_output(run.output, *expected, program_name(arguments.program)))
      run.faults.push_back(*fault);
  }
  if (arguments.json) {
    std::cout << json_text(program_json(run, card_of(arguments))) << '\n';
    return !run.faults.empty();
  }
  for (const Finding& fault : run.faults) std::cout << printable(to_text(fault)) << '\n';
  for (const Finding& advice : run.advice) std::cout << printable(to_text(advice)) << '\n';
  if (run.exit_code.value_or(0) != 0) {
    show_last_lines(run.output, "standard output");
    show_last_lines(run.errors, "standard error");
  }
  if (const auto coverage = partial_coverage(run)) std::cerr << to_text(*coverage) << '\n';
  std::cerr << counts_text(run.faults.size(), run.advice.size());
  if (run.names)
    std::cerr << " in " << grouped(run.launch_count)
              << (run.launch_count == 1 ? " launch" : " launches");
  std::cerr << '\n';
  return !run.faults.empty();
}

}  // namespace wg
