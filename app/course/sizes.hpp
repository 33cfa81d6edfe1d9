// A round size hides a missing bounds guard, so a kernel is checked at an awkward one too.
#pragma once

#include "course/expectation.hpp"
#include "trace/checking.hpp"

namespace wg {

/// `job` on noise, at a size that no usual block divides. Null where the user or the file chose the
/// size, where the kernel is not told it, or if asked to stop.
JobPtr job_at_awkward_size(const Job& job, const std::stop_token& stop);

/// Starts each message with the size.
void say_size(Extent size, std::vector<Finding>& faults);

/// The faults at the awkward size alone. Most show there, long before a large picture is checked.
/// Empty where `job` is small already, or has no such size.
std::optional<Checked> quick_check(const JobPtr& job, const std::stop_token& stop);

using ExpectationOf = std::function<Expectation(const Job&, const std::stop_token&)>;

/// As `check_job`, and then at the awkward size if that found no fault.
void check_kernel(const JobPtr& job, const std::function<void(Checked)>& publish,
                  const RunControl& control = {}, const ExpectationOf& expected = own_expectation);

}  // namespace wg
