#include "trace/comparison.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/cpu_engine.hpp"
#include "engine/emulator_engine.hpp"
#include "ptx/analysis.hpp"
#include "trace/exact_sums.hpp"
#include "trace/number_comparison.hpp"
#include "trace/thread_work.hpp"

namespace wg {

namespace {

constexpr std::byte unwritten_filling{0xa5};

KernelError cannot_give_result(const Job& expected, int line, const std::string& why) {
  return {expected.family(), line, "it cannot give the expected result: " + why};
}

DeviceMemory run_expected(const Job& expected, const std::stop_token& stop) {
  if (!expected.plan.refusal.empty()) throw cannot_give_result(expected, 0, expected.plan.refusal);
  DeviceMemory memory(expected.plan);
  const Rendered run = emulate(expected.plan, expected.plan.passes(), memory, {stop});
  if (!run.faults.empty())
    throw cannot_give_result(expected, run.faults.front().line, run.faults.front().message);
  return memory;
}

std::span<const std::byte> elements_of(const Plan& plan, const DeviceMemory& memory, int buffer) {
  return memory.buffer(buffer).first(plan.buffers.at(buffer).bytes());
}

/// Whether it divides, or computes with real numbers. If not, its bytes have one right value.
bool may_round(const Plan& plan) {
  const auto rounds = [](const ptx::Instruction& each) {
    const std::string& opcode = each.opcode;
    return opcode == "div" || opcode == "shr" || opcode == "bfe" || each.has("hi") ||
           each.has("rzi") || each.has("rni") || each.has("rmi") || each.has("rpi");
  };
  return std::ranges::any_of(plan.programs, [&](const ProgramPtr& program) {
    return std::ranges::any_of(ptx::module_of(program)->functions, [&](const ptx::Function& each) {
      return std::ranges::any_of(each.instructions, rounds);
    });
  });
}

/// What all the launches do with a buffer.
ptx::Use use_of_buffer(const Plan& plan, int buffer) {
  ptx::Use all;
  for (int pass = 0; pass < plan.passes(); ++pass) {
    const Launch& launch = plan.launches[pass];
    const auto traits = ptx::traits_of(plan.programs.at(launch.program), plan.signature(pass));
    const auto add = [&](const ptx::Use& use) {
      all = {all.loads || use.loads, all.stores || use.stores, all.atomics || use.atomics};
    };
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
      if (launch.arguments[i].buffer == buffer) add(traits->parameters.at(i));
    }
    const auto variable = traits->variables.find(plan.buffers[buffer].symbol);
    if (variable != traits->variables.end()) add(variable->second);
  }
  return all;
}

/// Beside the result: a buffer that is written and never read, or that is changed in place as the
/// result is. Partial sums, and an input that a reduction uses up, are no outputs.
bool is_other_output(const Plan& plan, int buffer) {
  if (buffer == plan.result || !plan.buffers[buffer].is_written) return false;
  if (!use_of_buffer(plan, buffer).loads) return true;
  const Buffer& result = plan.result_buffer();
  return plan.buffers[buffer].contents && plan.buffers[buffer].count() == result.count() &&
         result.contents && use_of_buffer(plan, plan.result).loads;
}

/// Only the checker marks what is written. So the plan runs again with another filling in that
/// buffer, and a byte that keeps both fillings is one that nothing writes.
Elements marks_of_written(const Plan& plan, int buffer, std::span<const std::byte> bytes,
                          const std::stop_token& stop) {
  if (plan.buffers[buffer].contents || std::ranges::count(bytes, std::byte{0}) == 0) return {};
  DeviceMemory memory(plan);
  std::ranges::fill(memory.buffer(buffer), unwritten_filling);
  emulate(plan, plan.passes(), memory, {stop});
  const std::span<const std::byte> again = elements_of(plan, memory, buffer);
  Elements marks(bytes.size());
  for (std::size_t i = 0; i < marks.size(); ++i)
    marks[i] =
        bytes[i] == std::byte{0} && again[i] == unwritten_filling ? std::byte{0} : std::byte{1};
  return std::ranges::count(marks, std::byte{0}) == 0 ? Elements{} : marks;
}

ExpectedOutput other_output(const Plan& plan, const DeviceMemory& memory, int buffer,
                            const std::stop_token& stop) {
  const std::span<const std::byte> bytes = elements_of(plan, memory, buffer);
  return {buffer, Elements(bytes.begin(), bytes.end()), marks_of_written(plan, buffer, bytes, stop),
          use_of_buffer(plan, buffer).atomics};
}

Elements as_floats(const Elements& doubles) {
  Elements floats(doubles.size() / 2);
  for (std::size_t at = 0; at < floats.size(); at += sizeof(float))
    write_scalar(Scalar::F32, read_scalar(Scalar::F64, &doubles[2 * at]), &floats[at]);
  return floats;
}

class Comparison {
 public:
  Comparison(const Job& job, const Expectation& expected, const ExpectedResults& results,
             const std::stop_token& stop)
      : own_(job.plan),
        right_(expected.job->plan),
        expected_(expected),
        results_(results),
        stop_(stop),
        rounding_{.of_bytes = results.may_round} {}

  /// Adds a fault where one buffer differs. `plan.result` is that buffer.
  void compare(const Plan& plan, std::span<const std::byte> got, const Buffer& form,
               std::span<const std::byte> wanted, CheckReport& report) {
    const auto attempt = [&] {
      CheckReport tried = report;
      compare_result(plan, got, form, wanted, expected_.job->family(), tried, rounding_);
      return tried;
    };
    CheckReport tried = attempt();
    // Measuring the sums takes two more runs, so it is done only where they could be the cause.
    if (tried.faults.size() > report.faults.size() && is_real(form.element.scalar) &&
        rounding_.longest_sum == 0) {
      rounding_.longest_sum = longest_sum();
      tried = attempt();
    }
    if (tried.faults.size() > report.faults.size() && !difference_)
      difference_ = difference_between(plan.result_buffer(), got, form, wanted);
    report = std::move(tried);
  }

  const ResultDifferencePtr& difference() const { return difference_; }

  void compare_other_output(const DeviceMemory& own, const ExpectedOutput& right,
                            CheckReport& report) {
    const Buffer& form = right_.buffers[right.buffer];
    const auto name = expected_.names.find(form.name);
    Plan plan = own_;
    const auto paired = name == expected_.names.end()
                            ? plan.buffers.end()
                            : std::ranges::find(plan.buffers, name->second, &Buffer::name);
    if (paired == plan.buffers.end() || !paired->is_written) {
      if (paired == plan.buffers.end() && right.is_counter) return;
      report.faults.push_back(
          missing_output(paired == plan.buffers.end() ? form.name : paired->name));
      return;
    }
    plan.result = static_cast<int>(paired - plan.buffers.begin());
    const std::span<const std::byte> got = elements_of(plan, own, plan.result);
    Elements wanted = right.bytes;
    // What the answer leaves unwritten may hold anything.
    const Elements& marks = right.marks;
    for (std::size_t i = 0; i < std::min({marks.size(), wanted.size(), got.size()}); ++i) {
      if (marks[i] == std::byte{0}) wanted[i] = got[i];
    }
    CheckReport other{.store = own_.signature(own_.passes() - 1).start,
                      .store_pass = own_.passes() - 1};
    compare(plan, got, form, wanted, other);
    std::ranges::move(other.faults, std::back_inserter(report.faults));
  }

 private:
  std::int64_t longest_sum() const {
    std::int64_t most_terms = 1;
    for (const Buffer& buffer : right_.buffers) most_terms = std::max(most_terms, buffer.count());
    const std::int64_t of_right =
        results_.longest_sum ? *results_.longest_sum : longest_sum_of(right_, stop_);
    return std::clamp<std::int64_t>(std::max(longest_sum_of(own_, stop_), of_right), 1, most_terms);
  }

  Finding missing_output(const std::string& name) const {
    const Place start = own_.signature(0).start;
    return {.kind = FindingKind::Unwritten,
            .file = own_.program(0).files.at(start.file).name,
            .line = start.line,
            .column = 1,
            .buffer = name,
            .message = fmt::format("no thread writes `{}`, which is an output of {}. Store it too.",
                                   name, expected_.job->family())};
  }

  const Plan& own_;
  const Plan& right_;
  const Expectation& expected_;
  const ExpectedResults& results_;
  std::stop_token stop_;
  Rounding rounding_;
  ResultDifferencePtr difference_;
};

/// Of a filter, or of a kernel whose parameters are not paired with the checked one's.
ExpectedResults only_result_of(const Job& job, const std::stop_token& stop) {
  ExpectedResults results{{{job.plan.result, result_of_sound(job, stop)}}};
  results.may_round = job.reference() != nullptr || may_round(job.plan);
  if (job.has_cpu_loop()) results.longest_sum = 0;
  if (job.reference() != nullptr) add_exact_sums(job.plan, results, stop);
  return results;
}

}  // namespace

std::int64_t longest_sum_of(const Plan& plan, const std::stop_token& stop) {
  const ThreadWork work = measure_work(plan, stop);
  return work.most_loads + work.most_atomics;
}

Elements result_of_sound(const Job& job, const std::stop_token& stop) {
  if (job.has_cpu_loop()) return *CpuEngine().compute(job, {stop}).elements;
  const DeviceMemory memory = run_expected(job, stop);
  const std::span<const std::byte> result = elements_of(job.plan, memory, job.plan.result);
  return {result.begin(), result.end()};
}

ExpectedResults results_of_answer(const Job& answer, const std::stop_token& stop) {
  const Plan& plan = answer.plan;
  const DeviceMemory memory = run_expected(answer, stop);
  const std::span<const std::byte> result = elements_of(plan, memory, plan.result);
  ExpectedResults results{{{plan.result, Elements(result.begin(), result.end())}}, may_round(plan)};
  for (int buffer = 0; buffer < std::ssize(plan.buffers); ++buffer) {
    if (is_other_output(plan, buffer))
      results.outputs.push_back(other_output(plan, memory, buffer, stop));
  }
  add_exact_sums(plan, results, stop);
  return results;
}

ResultDifferencePtr compare_outputs(const Job& job, const DeviceMemory& memory,
                                    const Expectation& expected, CheckReport& report,
                                    const std::stop_token& stop) {
  const std::span<const std::byte> got = elements_of(job.plan, memory, job.plan.result);
  if (expected.numbers) {
    return compare_with_numbers(job.plan, got, *expected.numbers, report,
                                {may_round(job.plan), true, longest_sum_of(job.plan, stop)});
  }
  const Job& right = *expected.job;
  const auto results = expected.results
                           ? expected.results
                           : std::make_shared<const ExpectedResults>(
                                 expected.names.empty() ? only_result_of(right, stop)
                                                        : results_of_answer(right, stop));
  if (stop.stop_requested()) return nullptr;
  Comparison comparison(job, expected, *results, stop);
  Buffer form = right.plan.result_buffer();
  Elements floats;
  // A filter's terms are floats, so its sum may be rounded as one, though a double holds it.
  if (right.reference() != nullptr && form.element.scalar == Scalar::F64) {
    form.element.scalar = Scalar::F32;
    floats = as_floats(results->outputs.front().bytes);
  }
  comparison.compare(job.plan, got, form, floats.empty() ? results->outputs.front().bytes : floats,
                     report);
  for (const ExpectedOutput& output : std::span(results->outputs).subspan(1))
    comparison.compare_other_output(memory, output, report);
  if (report.faults.empty()) compare_exact_sums(job.plan, right, *results, report, stop);
  return comparison.difference();
}

}  // namespace wg
