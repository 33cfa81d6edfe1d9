#include "trace/number_comparison.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"

namespace wg {
namespace {

std::span<const double> without_sizes(const NumberFile& file, std::int64_t wanted) {
  const std::span<const double> all = file.values;
  const std::int64_t extra = std::ssize(all) - wanted;
  if (file.scalar || extra < 1 || extra > 3) return all;
  double product = 1;
  for (const double side : all.first(extra)) product *= side;
  return product == static_cast<double>(wanted) ? all.subspan(extra) : all;
}

/// The type to compare in. It decides how much rounding is allowed.
Scalar scalar_for(const NumberFile& file, std::span<const double> values, Scalar of_result) {
  const auto is_whole = [](double value) { return value == std::trunc(value); };
  const auto is_byte = [](double value) { return value >= 0 && value <= 255; };
  if (!is_real(of_result) && std::ranges::all_of(values, is_whole))
    return of_result == Scalar::U8 && std::ranges::all_of(values, is_byte) ? Scalar::U8
                                                                           : Scalar::I64;
  return file.scalar && is_real(*file.scalar) ? *file.scalar : Scalar::F32;
}

}  // namespace

ResultDifferencePtr compare_with_numbers(const Plan& plan, std::span<const std::byte> result,
                                         const NumberFile& file, CheckReport& report,
                                         const Rounding& rounding) {
  const Buffer& own = plan.result_buffer();
  const Scalar own_scalar = own.element.scalar;
  const std::int64_t count = own.count() * own.element.channels;
  const std::span<const double> values = without_sizes(file, count);
  if (std::ssize(values) != count) {
    const Place start = plan.signature(plan.passes() - 1).start;
    report.faults.push_back(
        {.kind = FindingKind::WrongResult,
         .file = plan.program(plan.passes() - 1).files.at(start.file).name,
         .line = start.line,
         .column = 1,
         .buffer = own.name,
         .message = fmt::format("`{}` has {} numbers, but `{}` has {}. Give the kernel the size "
                                "that the file is for, with --size or a `//@ size` line.",
                                own.name, grouped(count), file.name, grouped(std::ssize(values)))});
    return nullptr;
  }
  Buffer form = own;
  form.element.scalar = scalar_for(file, values, own_scalar);
  Elements wanted(form.bytes());
  for (std::int64_t i = 0; i < count; ++i) {
    const double got = read_scalar(own_scalar, &result[i * bytes_of(own_scalar)]);
    const bool prints_alike = std::abs(got - values[i]) <= file.last_digit;
    write_scalar(form.element.scalar, prints_alike ? got : values[i],
                 &wanted[i * bytes_of(form.element.scalar)]);
  }
  const std::size_t faults = report.faults.size();
  compare_result(plan, result, form, wanted, file.name, report, rounding);
  return report.faults.size() > faults ? difference_between(own, result, form, wanted) : nullptr;
}

}  // namespace wg
