#include "trace/exact_sums.hpp"

#include <cmath>

#include "engine/emulator_engine.hpp"

namespace wg {
namespace {

/// With fewer terms than this, the usual comparison sees each of them.
constexpr int terms_of_a_long_sum = 256;

bool is_float_or_double(const Buffer& buffer) {
  return buffer.element.scalar == Scalar::F32 || buffer.element.scalar == Scalar::F64;
}

double largest_magnitude(std::span<const std::byte> bytes, Scalar scalar) {
  double largest = 0;
  for (std::size_t at = 0; at < bytes.size(); at += bytes_of(scalar))
    largest = std::max(largest, std::abs(read_scalar(scalar, &bytes[at])));
  return largest;
}

/// Whether the result is much shorter than `input`, or has much larger values, as a scan does.
bool may_be_summed(const Buffer& input, const Buffer& result, const Elements& values) {
  if (!input.contents || input.element.scalar != Scalar::F32 || input.count() < terms_of_a_long_sum)
    return false;
  if (input.count() >= terms_of_a_long_sum * result.count()) return true;
  const double largest_term = largest_magnitude(input.contents->bytes(), Scalar::F32);
  return largest_term > 0 &&
         largest_magnitude(values, result.element.scalar) >= terms_of_a_long_sum * largest_term;
}

float few_terms(std::size_t i) {
  return i < 2 ? static_cast<float>(i + 1) : 0.0F;
}

float many_terms(std::size_t i) {
  return i % 7 < 3 ? 2.0F : 1.0F;
}

/// The result with `value(i)` in each of `inputs`; empty unless it is all whole numbers below
/// `limit`, and the run has no fault.
Elements whole_result(Plan plan, const std::vector<int>& inputs, float (*value)(std::size_t),
                      double limit, const std::stop_token& stop) {
  const auto fill = [value](std::span<std::byte> bytes) {
    for (std::size_t i = 0; i < bytes.size() / sizeof(float); ++i)
      write_scalar(Scalar::F32, value(i), &bytes[i * sizeof(float)]);
  };
  for (const int input : inputs)
    plan.buffers[input].contents = std::make_shared<Contents>(plan.buffers[input].bytes(), fill);
  DeviceMemory memory(plan);
  const Rendered run = emulate(plan, plan.passes(), memory, {stop});
  if (run.cut_short || !run.faults.empty()) return {};
  const auto result = memory.buffer(plan.result).first(plan.result_buffer().bytes());
  const Scalar scalar = plan.result_buffer().element.scalar;
  for (std::size_t at = 0; at < result.size(); at += bytes_of(scalar)) {
    const double sum = read_scalar(scalar, &result[at]);
    if (sum != std::trunc(sum) || std::abs(sum) >= limit) return {};
  }
  return {result.begin(), result.end()};
}

}  // namespace

void add_exact_sums(const Plan& right, ExpectedResults& results, const std::stop_token& stop) {
  if (!is_float_or_double(right.result_buffer())) return;
  std::vector<int> inputs;
  for (int i = 0; i < std::ssize(right.buffers); ++i) {
    if (may_be_summed(right.buffers[i], right.result_buffer(), results.outputs.front().bytes))
      inputs.push_back(i);
  }
  // A first run, with few numbers that are not 0, shows whether whole inputs give whole terms.
  if (inputs.empty() || whole_result(right, inputs, few_terms, 0x1p12, stop).empty()) return;
  results.exact_sums = whole_result(right, inputs, many_terms, 0x1p24, stop);
  if (!results.exact_sums.empty()) results.summed_inputs = inputs;
}

void compare_exact_sums(const Plan& own, const Job& right, const ExpectedResults& results,
                        CheckReport& report, const std::stop_token& stop) {
  if (results.summed_inputs.empty() || !is_float_or_double(own.result_buffer())) return;
  std::vector<int> inputs;
  for (const int summed : results.summed_inputs) {
    const Contents& given = *right.plan.buffers[summed].contents;
    const std::size_t before = inputs.size();
    for (int i = 0; i < std::ssize(own.buffers); ++i) {
      const ContentsPtr& taken = own.buffers[i].contents;
      if (taken && std::ranges::equal(taken->bytes(), given.bytes())) inputs.push_back(i);
    }
    if (inputs.size() == before) return;  // it takes its terms in another form
  }
  const Elements got = whole_result(own, inputs, many_terms, 0x1p24, stop);
  if (got.empty()) return;
  compare_result(own, got, right.plan.result_buffer(), results.exact_sums, right.family(), report,
                 {.of_reals = false});
  if (report.faults.empty()) return;
  report.faults.back().message.insert(0, "on inputs of only 1 and 2, whose sums are exact, ");
}

}  // namespace wg
