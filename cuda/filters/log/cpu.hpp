#pragma once

#include "filters/cpu_vectors.hpp"
#include "planning/problem.hpp"

namespace wg {

void log_on_cpu(const Problem& problem, const CpuRun& run);

/// The `cpu` engine's LoG on a chosen instruction set, no wider than `best_vectors()`.
void log_with_vectors(Vectors vectors, const Problem& problem, const CpuRun& run);

}  // namespace wg
