// Holds a kernel's result to the numbers of a data file.
#pragma once

#include "trace/comparison.hpp"

namespace wg {

/// Adds a `wrong-result` fault where they differ. Numbers as text may start with their count, or
/// with their numbers of rows and columns.
ResultDifferencePtr compare_with_numbers(const Plan& plan, std::span<const std::byte> result,
                                         const NumberFile& file, CheckReport& report,
                                         const Rounding& rounding);

}  // namespace wg
