// What a kernel's result must equal: a filter's, another kernel's on the same data, or a data file.
#pragma once

#include "planning/expected_name.hpp"
#include "trace/comparison.hpp"

namespace wg {

/// The filter `name` on the picture of `job`, with `params` and the kernel's own numbers of the
/// same names. Null where there is no such filter.
JobPtr filter_job_for(const Job& job, const std::string& name, const Params& params);

/// What the kernel's own `expect` line names; nothing where it has none, or if asked to stop.
/// Throws `KernelError`.
Expectation own_expectation(const Job& job, const std::stop_token& stop);

}  // namespace wg
