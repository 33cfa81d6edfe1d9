#include <fmt/core.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/program.hpp"
#include "core/text.hpp"

namespace wg {
namespace {

// The summary stays short, and `check` lists everything.
constexpr std::size_t most_shown_advice = 5;
constexpr std::size_t most_shown_kernels = 12;

std::string short_kernel_name(const std::string& name) {
  constexpr std::size_t longest = 48;
  return printable(
      name.size() <= longest ? name : name.substr(0, std::min(name.find('<'), longest)) + "...");
}

std::string kernels_text(ProgramRun run, const Card& card) {
  if (run.kernels.empty()) return "It launched no kernel.\n";
  const std::size_t count = run.kernels.size();
  if (count > most_shown_kernels) {
    std::ranges::stable_sort(run.kernels, std::greater(), &KernelSummary::time_ms);
    run.kernels.resize(most_shown_kernels);
  }
  std::vector<std::vector<std::string>> rows{{"kernel", "limit", "launches", "time in all"}};
  for (const KernelSummary& kernel : run.kernels) {
    rows.push_back({short_kernel_name(kernel.name), name_of(kernel.bound).key,
                    grouped(kernel.launches), duration_text(kernel.time_ms)});
  }
  std::string text = fmt::format("Times estimated for the {}; nothing ran on a GPU.\n", card.name) +
                     table_text(rows, 2);
  if (count > most_shown_kernels)
    text += fmt::format("{} quicker kernels are left out.\n", count - most_shown_kernels);
  if (run.copied_bytes > 0) {
    text += fmt::format("Copying {} bytes between the host and the device would take {}.\n",
                        grouped(run.copied_bytes), duration_text(run.copy_ms));
  }
  return text;
}

}  // namespace

int run_whole_program(const Arguments& arguments) {
  const ProgramRun run = build_and_run(arguments);
  const bool has_started = run.names != nullptr;
  std::string text = has_started ? "\n" : "";
  for (const Finding& fault : run.faults) text += printable(to_text(fault)) + "\n";
  for (const Finding& advice :
       std::span(run.advice).first(std::min(run.advice.size(), most_shown_advice))) {
    text += printable(to_text(advice)) + "\n";
  }
  text += fmt::format(
      "warpglass: {} {}: {}{}{}.\n", printable(program_name(arguments.program)),
      has_started ? "ran in the emulator" : "was not built",
      counts_text(run.faults.size(), run.advice.size()),
      run.advice.size() > most_shown_advice ? ", all of which `warpglass check` lists" : "",
      arguments.unchecked ? "; races and unset memory were not checked" : "");
  if (has_started) text += kernels_text(run, card_of(arguments));
  if (run.read_event_times)
    text += "The times that the program got from its events are such estimates too.\n";
  if (run.read_host_clock && !run.kernels.empty()) {
    text +=
        "The program read the host's clock. Those times are the emulator's, and say nothing about "
        "a GPU.\n";
  }
  std::cerr << text;
  return run.exit_code.value_or(1);
}

}  // namespace wg
