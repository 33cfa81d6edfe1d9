// Holds what a kernel wrote to what it should have written.
#pragma once

#include "engine/engine.hpp"
#include "trace/result_difference.hpp"

namespace wg {

struct ExpectedOutput {
  int buffer = 0;  ///< in the expected job's plan
  Elements bytes;
  Elements marks;           ///< for each byte, whether it is written; empty where all are
  bool is_counter = false;  ///< atomics write it, so it may be only one way to get the result
};

/// What the right kernel gives. It is plain data, so it serves for many kernels, and can be saved.
struct ExpectedResults {
  std::vector<ExpectedOutput> outputs;  ///< the result first
  bool may_round = true;                ///< or else its bytes have one right value
  /// The most numbers that one thread adds in a row. If unset, it is measured when it is needed.
  std::optional<std::int64_t> longest_sum;
  std::vector<int> summed_inputs;  ///< the buffers that long sums take their terms from
  Elements exact_sums;             ///< the result with only 1 and 2 in those
};

/// The numbers of a data file.
struct NumberFile {
  std::string name;
  std::vector<double> values;
  std::optional<Scalar> scalar;  ///< none for text
  double last_digit = 0;         ///< what rounding to its number of decimals may have changed
};

/// What a kernel should give: the result of a job, or else the numbers of a file.
struct Expectation {
  JobPtr job;
  /// For each of that job's parameters, the checked kernel's name for it. Empty for a filter.
  std::map<std::string, std::string> names;
  std::shared_ptr<const ExpectedResults> results;  ///< of `job`, if they are known already
  std::shared_ptr<const NumberFile> numbers;

  /// Empty where nothing is expected.
  std::string name() const { return job ? job->family() : numbers ? numbers->name : ""; }
};

// These three throw `KernelError` where the expected kernel has a fault of its own.
ExpectedResults results_of_answer(const Job& answer, const std::stop_token& stop);
/// From its filter's CPU loop if it has one, and otherwise from the emulator.
Elements result_of_sound(const Job& job, const std::stop_token& stop);
/// Adds a fault for each output that is wrong, and returns how the first of those differs. `memory`
/// is as `job` left it.
ResultDifferencePtr compare_outputs(const Job& job, const DeviceMemory& memory,
                                    const Expectation& expected, CheckReport& report,
                                    const std::stop_token& stop);

/// As `ExpectedResults::longest_sum`.
std::int64_t longest_sum_of(const Plan& plan, const std::stop_token& stop);

}  // namespace wg
