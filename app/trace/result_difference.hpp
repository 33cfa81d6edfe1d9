// A wrong result beside the expected one, made small enough to draw.
#pragma once

#include <array>

#include "core/plan.hpp"

namespace wg {

struct ResultDifference {
  /// Of the elements that one cell stands for, it holds the one that differs most.
  struct Cell {
    std::int64_t element = 0;
    std::array<double, 3> yours{};
    std::array<double, 3> expected{};  ///< in the units of `yours`
    double difference = 0;  ///< the largest of any channel; infinite where only one is a number
  };

  std::string name;
  std::int64_t columns = 0;  ///< of the result; 0 where it has no rows
  int channels = 1;          ///< 1, or 3 for red, green and blue
  double white = 1;          ///< the value of a picture's brightest pixel
  Extent size;               ///< in cells
  std::vector<Cell> cells;
  double least = 0;  ///< this and the next two: of the finite values
  double greatest = 0;
  double largest_difference = 0;
};

using ResultDifferencePtr = std::shared_ptr<const ResultDifference>;

/// Null where the two have such different shapes that no elements belong together.
ResultDifferencePtr difference_between(const Buffer& form, std::span<const std::byte> yours,
                                       const Buffer& expected_form,
                                       std::span<const std::byte> expected);

}  // namespace wg
