#pragma once

#include "filters/cpu_vectors.hpp"
#include "planning/problem.hpp"

namespace wg {

void grayscale_on_cpu(const Problem& problem, const CpuRun& run);

/// The `cpu` engine's grayscale on a chosen instruction set, no wider than `best_vectors()`.
void grayscale_with_vectors(Vectors vectors, const Problem& problem, const CpuRun& run);

}  // namespace wg
