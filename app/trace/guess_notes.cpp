#include "trace/guess_notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "trace/thread_work.hpp"

namespace wg {

namespace {

/// "`radius` is 3", for each whole number that nothing in the kernel gave a value to.
std::vector<std::string> guessed_numbers(const Job& job) {
  std::vector<std::string> guesses;
  for (const Binding& binding : job.plan.bindings) {
    if (binding.is_guessed && binding.range && binding.number && binding.number->is_whole)
      guesses.push_back(fmt::format("`{}` is {}", binding.name, to_text(*binding.number)));
  }
  return guesses;
}

std::string listed_guesses(std::span<const std::string> guesses) {
  if (guesses.size() == 1) return guesses.front();
  return fmt::format("{} and {}", fmt::join(guesses.first(guesses.size() - 1), ", "),
                     guesses.back());
}

std::string size_guess(const Buffer& buffer) {
  const bool has_pixels = buffer.type_bytes != buffer.element.bytes();
  return fmt::format("`{}` has {} {}{}", buffer.name, grouped(buffer.count()),
                     has_pixels ? "pixel" : "element", buffer.count() == 1 ? "" : "s");
}

}  // namespace

void name_guesses(const Job& job, Finding& fault) {
  const bool is_of_extent = fault.kind == FindingKind::OutOfBounds ||
                            fault.kind == FindingKind::Unwritten ||
                            fault.kind == FindingKind::Uninitialised;
  const bool is_of_threads = fault.kind == FindingKind::Race ||
                             fault.kind == FindingKind::WarpMask ||
                             fault.kind == FindingKind::WrongResult;
  const bool is_of_numbers = is_of_extent || fault.kind == FindingKind::Endless ||
                             fault.kind == FindingKind::Assert ||
                             fault.kind == FindingKind::Misaligned;
  if (job.origin.kind != Origin::Kind::UsersFile) return;
  std::vector<std::string> guesses;
  const auto binding = std::ranges::find(job.plan.bindings, fault.buffer, &Binding::name);
  const bool is_of_buffer = binding != job.plan.bindings.end() && binding->buffer >= 0;
  if (is_of_extent && is_of_buffer && binding->is_guessed) {
    const Buffer& buffer = job.plan.buffers.at(binding->buffer);
    if (buffer.symbol.empty()) guesses.push_back(size_guess(buffer));
  }
  if (is_of_numbers) std::ranges::move(guessed_numbers(job), std::back_inserter(guesses));
  // A kernel that reads `blockDim` fits its indices to any block, but not its shared arrays.
  const LaunchText& launch = job.plan.texts.at(fault.pass);
  const bool is_of_shared = !is_of_buffer && !fault.buffer.empty() &&
                            (job.plan.signature(fault.pass).resources.static_shared_bytes > 0 ||
                             !launch.shared_bytes.empty());
  if (launch.block_is_guessed && ((is_of_extent && is_of_shared) ||
                                  ((is_of_extent || is_of_threads) && !launch.reads_block_size))) {
    guesses.push_back("the block is " + to_text(job.plan.launches.at(fault.pass).block));
  }
  if (guesses.empty()) return;
  fault.message.insert(
      0, fmt::format("this depends on a guess: {}. If the guess is wrong, correct it with a `//@` "
                     "line. If it is right, then ",
                     listed_guesses(guesses)));
}

std::optional<Finding> advice_on_idle_threads(const Job& job, const std::stop_token& stop) {
  const std::vector<std::string> guesses = guessed_numbers(job);
  if (guesses.empty() || !job.plan.has_result) return {};
  const ThreadWork work = measure_work(job.plan, stop);
  if (stop.stop_requested() || 20 * work.working_threads > work.threads) return {};
  const Place start = job.plan.signature(0).start;
  return Finding{
      .kind = FindingKind::Unchecked,
      .file = job.plan.program(0).files.at(start.file).name,
      .line = start.line,
      .column = 1,
      .message = fmt::format(
          "only {} of the {} threads did any work, so almost nothing was checked. That follows "
          "from a guess: {}. Give the real values with `//@ arg` lines.",
          grouped(work.working_threads), grouped(work.threads), listed_guesses(guesses))};
}

}  // namespace wg
