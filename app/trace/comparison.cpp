#include "trace/comparison.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/cpu_engine.hpp"
#include "engine/emulator_engine.hpp"
#include "ptx/analysis.hpp"
#include "trace/thread_work.hpp"

namespace wg {

namespace {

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

/// A sum of the many numbers that `buffer` holds may be in `result`.
bool may_be_summed(const Buffer& buffer, const Buffer& result) {
  return buffer.contents && buffer.element.scalar == Scalar::F32 &&
         result.element.scalar == Scalar::F32 && buffer.count() >= 256 * result.count();
}

class Comparison {
 public:
  Comparison(const Job& job, const Expectation& expected, const std::stop_token& stop)
      : own_(job.plan), right_(expected.job->plan), expected_(expected), stop_(stop) {
    rounding_.of_bytes = expected.job->reference() != nullptr || may_round(right_);
  }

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
    report = std::move(tried);
  }

  void compare_other_output(const DeviceMemory& own, const DeviceMemory& right, int buffer,
                            CheckReport& report) {
    const Buffer& form = right_.buffers[buffer];
    const auto name = expected_.names.find(form.name);
    Plan plan = own_;
    const auto paired = name == expected_.names.end()
                            ? plan.buffers.end()
                            : std::ranges::find(plan.buffers, name->second, &Buffer::name);
    if (paired == plan.buffers.end() || !paired->is_written) {
      // A counter of its own may be only one way to get the result.
      if (paired == plan.buffers.end() && use_of_buffer(right_, buffer).atomics) return;
      report.faults.push_back(
          missing_output(paired == plan.buffers.end() ? form.name : paired->name));
      return;
    }
    plan.result = static_cast<int>(paired - plan.buffers.begin());
    const std::span<const std::byte> got = elements_of(plan, own, plan.result);
    const std::span<const std::byte> given = elements_of(right_, right, buffer);
    std::vector<std::byte> wanted(given.begin(), given.end());
    // What the answer leaves unwritten may hold anything.
    const std::span<const std::byte> marks = right.buffer_allocation(buffer).written_marks();
    for (std::size_t i = 0; i < std::min({marks.size(), wanted.size(), got.size()}); ++i) {
      if (marks[i] == std::byte{0}) wanted[i] = got[i];
    }
    CheckReport other{.store = own_.signature(own_.passes() - 1).start,
                      .store_pass = own_.passes() - 1};
    compare(plan, got, form, wanted, other);
    std::ranges::move(other.faults, std::back_inserter(report.faults));
  }

  /// The rounding of a long sum can hide an element that is left out. So both kernels are also run
  /// on small whole numbers, whose sums are exact in any order.
  void compare_exact_sums(CheckReport& report) const {
    const auto is_summed = [&](const Buffer& each) {
      return may_be_summed(each, right_.result_buffer());
    };
    if (std::ranges::none_of(right_.buffers, is_summed)) return;
    // A first run, with few numbers that are not 0, shows whether whole inputs give whole terms.
    const auto few = [](std::size_t i) { return i < 2 ? static_cast<float>(i + 1) : 0.0F; };
    if (!whole_result(right_, few, 0x1p12)) return;
    const auto many = [](std::size_t i) { return i % 7 < 3 ? 2.0F : 1.0F; };
    const std::optional<Elements> wanted = whole_result(right_, many, 0x1p24);
    const std::optional<Elements> got = wanted ? whole_result(own_, many, 0x1p24) : std::nullopt;
    if (!got) return;
    compare_result(own_, *got, right_.result_buffer(), *wanted, expected_.job->family(), report,
                   {.of_reals = false});
    if (report.faults.empty()) return;
    report.faults.back().message.insert(0, "on inputs of only 1 and 2, whose sums are exact, ");
  }

 private:
  std::int64_t longest_sum() const {
    const auto of = [&](const Plan& plan) {
      const ThreadWork work = measure_work(plan, stop_);
      return work.most_loads + work.most_atomics;
    };
    std::int64_t most_terms = 1;
    for (const Buffer& buffer : right_.buffers) most_terms = std::max(most_terms, buffer.count());
    const std::int64_t longest = std::max(of(own_), expected_.job->has_cpu_loop() ? 0 : of(right_));
    return std::clamp<std::int64_t>(longest, 1, most_terms);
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

  /// The result with `value(i)` in each summed input; empty unless it is all whole numbers below
  /// `limit`, and the run has no fault.
  std::optional<Elements> whole_result(Plan plan, float (*value)(std::size_t), double limit) const {
    const auto fill = [value](std::span<std::byte> bytes) {
      for (std::size_t i = 0; i < bytes.size() / sizeof(float); ++i)
        write_scalar(Scalar::F32, value(i), &bytes[i * sizeof(float)]);
    };
    for (Buffer& buffer : plan.buffers) {
      const auto is_same_input = [&](const Buffer& each) {
        return each.contents == buffer.contents && may_be_summed(each, right_.result_buffer());
      };
      if (std::ranges::any_of(right_.buffers, is_same_input))
        buffer.contents = std::make_shared<Contents>(buffer.bytes(), fill);
    }
    DeviceMemory memory(plan);
    const Rendered run = emulate(plan, plan.passes(), memory, {stop_});
    if (run.cut_short || !run.faults.empty()) return {};
    const std::span<const std::byte> result = elements_of(plan, memory, plan.result);
    const Scalar scalar = plan.result_buffer().element.scalar;
    for (std::size_t at = 0; at < result.size(); at += bytes_of(scalar)) {
      const double sum = read_scalar(scalar, &result[at]);
      if (sum != std::trunc(sum) || std::abs(sum) >= limit) return {};
    }
    return Elements(result.begin(), result.end());
  }

  const Plan& own_;
  const Plan& right_;
  const Expectation& expected_;
  std::stop_token stop_;
  Rounding rounding_;
};

}  // namespace

void require_result(const Job& expected, const std::stop_token& stop) {
  run_expected(expected, stop);
}

void compare_outputs(const Job& job, const DeviceMemory& memory, const Expectation& expected,
                     CheckReport& report, const std::stop_token& stop) {
  const Plan& right = expected.job->plan;
  const std::span<const std::byte> got = elements_of(job.plan, memory, job.plan.result);
  Comparison comparison(job, expected, stop);
  if (expected.job->has_cpu_loop()) {
    const Rendered result = CpuEngine().compute(*expected.job, {stop});
    if (stop.stop_requested()) return;
    return comparison.compare(job.plan, got, right.result_buffer(), *result.elements, report);
  }
  const DeviceMemory wanted = run_expected(*expected.job, stop);
  if (stop.stop_requested()) return;
  comparison.compare(job.plan, got, right.result_buffer(), elements_of(right, wanted, right.result),
                     report);
  if (expected.names.empty()) return;
  for (int buffer = 0; buffer < std::ssize(right.buffers); ++buffer) {
    if (is_other_output(right, buffer))
      comparison.compare_other_output(memory, wanted, buffer, report);
  }
  if (report.faults.empty()) comparison.compare_exact_sums(report);
}

}  // namespace wg
