// The types and shapes of a kernel's arrays.
#pragma once

#include "observers/steps/recording.hpp"

namespace wg::steps {

/// Adds those of the regions that the launch has reached since the last call, by `Region::id`.
/// Where the source does not tell the type, `element_bytes` is 0.
void add_arrays(const PreparedLaunch& launch, std::vector<Array>& arrays);

/// For an array of no known type, at its first access.
void take_type_from(const Access& access, Array& array);

/// Adds what only the run shows: the cells and values that it reaches, and
/// the width of a flat shared array.
void measure_arrays(Recording& recording);

}  // namespace wg::steps
