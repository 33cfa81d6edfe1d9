#pragma once

#include "observers/check.hpp"
#include "planning/planner.hpp"

namespace wg::test {

/// `path` is below data/kernels.
KernelFile load_kernel(const std::string& path, const Overrides& overrides = {});

/// On a picture of noise. The size is the file's own, if it has one.
KernelPlan plan_on_noise(const KernelFile& file, Extent size = {76, 62}, const Params& params = {});

/// Both builds, as the `check` command does.
CheckReport check_builds(const Plan& plan);

/// A line for each.
std::string listed(const std::vector<Finding>& findings);

/// One kernel of a file in data/kernels/check, and the findings that its comments ask for.
struct MarkedKernel {
  std::string name;
  Overrides overrides;
  std::vector<std::string> faults;  ///< this and the next: "race 12"
  std::vector<std::string> advice;
};

std::vector<MarkedKernel> marked_kernels(const std::string& file);
KernelPlan plan_marked(const std::string& file, const std::string& kernel);

}  // namespace wg::test
