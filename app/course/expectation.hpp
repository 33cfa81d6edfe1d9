// What a kernel's result must equal: a built-in filter's, or another file's on the same data.
#pragma once

#include "trace/checking.hpp"

namespace wg {

/// `setup`'s kernel on the picture, the buffers and the numbers of `leader`, matched by name or
/// else by place. Throws `KernelError`; null if asked to stop.
JobPtr job_on_data_of(const Job& leader, const Setup& setup, const std::stop_token& stop = {});

/// The filter `name` on the picture of `job`, with its parameters. Null where there is no such
/// filter.
JobPtr filter_job_for(const Job& job, const std::string& name);

/// What the kernel's own `expect` line names; null where it has none, or if asked to stop. Throws
/// `KernelError`.
JobPtr own_expectation(const Job& job, const std::stop_token& stop);

/// `check_job` against `own_expectation`.
void check_with_own_expectation(const JobPtr& job, const std::function<void(Checked)>& publish,
                                const RunControl& control = {});

}  // namespace wg
