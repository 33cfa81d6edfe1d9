#include "trace/result_difference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace wg {
namespace {

/// A gray value counts as red, green and blue alike.
double channel_at(const ElementType& type, std::span<const std::byte> bytes, std::int64_t element,
                  int channel) {
  const std::int64_t number = element * type.channels + std::min(channel, type.channels - 1);
  return read_scalar(type.scalar, &bytes[number * bytes_of(type.scalar)]);
}

double gap_between(double one, double other) {
  if (one == other || (std::isnan(one) && std::isnan(other))) return 0;
  const double gap = std::abs(one - other);
  return std::isnan(gap) ? std::numeric_limits<double>::infinity() : gap;
}

void measure_cells(ResultDifference& found) {
  found.least = std::numeric_limits<double>::max();
  found.greatest = std::numeric_limits<double>::lowest();
  for (const ResultDifference::Cell& cell : found.cells) {
    if (std::isfinite(cell.difference))
      found.largest_difference = std::max(found.largest_difference, cell.difference);
    for (const double value : {cell.yours[0], cell.expected[0]}) {
      if (!std::isfinite(value)) continue;
      found.least = std::min(found.least, value);
      found.greatest = std::max(found.greatest, value);
    }
  }
  if (found.least > found.greatest) found.least = found.greatest = 0;
}

}  // namespace

ResultDifferencePtr difference_between(const Buffer& form, std::span<const std::byte> yours,
                                       const Buffer& expected_form,
                                       std::span<const std::byte> expected) {
  constexpr std::int64_t most_cells_across = 384;
  ElementType own = form.element;
  ElementType right = expected_form.element;
  const bool same_numbers = own.scalar == right.scalar && form.bytes() == expected_form.bytes();
  if (form.count() == 0 || (!same_numbers && form.count() != expected_form.count())) return nullptr;
  if (same_numbers) right.channels = own.channels;
  const bool has_colour = form.rows > 0 && std::max(own.channels, right.channels) >= 3;
  // Where the elements are no pixels, each of their numbers is shown by itself.
  const int apart = same_numbers && !has_colour ? own.channels : 1;
  if (apart > 1) own.channels = right.channels = 1;
  const double scale = own.scalar == Scalar::U8 && is_real(right.scalar)   ? 255
                       : right.scalar == Scalar::U8 && is_real(own.scalar) ? 1.0 / 255
                                                                           : 1;
  const std::int64_t columns = form.columns * apart;
  const std::int64_t rows = std::max<std::int64_t>(form.rows, 1);
  const std::int64_t step = divide_up(std::max(columns, rows), most_cells_across);
  ResultDifference found{.name = form.name,
                         .columns = form.rows > 0 ? columns : 0,
                         .channels = has_colour ? 3 : 1,
                         .white = is_real(own.scalar) ? 1.0 : 255.0,
                         .size = {static_cast<int>(divide_up(columns, step)),
                                  static_cast<int>(divide_up(rows, step))}};
  found.cells.resize(found.size.area(), {.difference = -1});
  for (std::int64_t row = 0, element = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column, ++element) {
      ResultDifference::Cell here{element};
      for (int channel = 0; channel < found.channels; ++channel) {
        here.yours[channel] = channel_at(own, yours, element, channel);
        here.expected[channel] = scale * channel_at(right, expected, element, channel);
        here.difference =
            std::max(here.difference, gap_between(here.yours[channel], here.expected[channel]));
      }
      ResultDifference::Cell& cell = found.cells[row / step * found.size.width + column / step];
      if (here.difference > cell.difference) cell = here;
    }
  }
  measure_cells(found);
  return std::make_shared<ResultDifference>(std::move(found));
}

}  // namespace wg
