// Holds what a program printed or saved to what is expected.
#pragma once

#include "core/finding.hpp"
#include "course/cases.hpp"

namespace wg {

/// Sentences that say how `got` differs; empty where it does not. `what` is "the output", say.
/// Either may be text, a `.npy` file or other bytes. `rules` has the tolerance.
std::string difference_of_output(std::string_view got, std::string_view wanted, const Case& rules,
                                 const std::string& what);

// For `--expect FILE` with a program.
/// Throws `std::runtime_error`.
std::string read_expected_output(const std::string& path);
/// `program` is the name of its file.
std::optional<Finding> fault_of_output(std::string_view output, std::string_view expected,
                                       const std::string& program);

}  // namespace wg
