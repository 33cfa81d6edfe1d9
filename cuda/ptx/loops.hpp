// A function's loops, and how to run only the start of long ones.
#pragma once

#include <span>

#include "ptx/flow.hpp"

namespace wg::ptx {

/// For each block that is jumped back to: which of the function's instructions are in its loop.
std::vector<std::vector<bool>> natural_loops(const Function& function);

/// A loop that ends once a comparison of two integers changes. All numbers are instructions' ids.
struct CutLoop {
  std::vector<int> instructions;
  int exit = 0;  ///< the jump that each trip comes to
  /// A store to shared memory, made on leaving early, of two integers: the difference of the
  /// compared values on this trip, and on the one before.
  int report = 0;
};

/// The trips that a loop had left, from the bytes of its report. None if it would never end.
std::optional<double> trips_left(std::span<const std::byte> report);

struct CutModule {
  Module module;
  std::vector<CutLoop> loops;
};

/// `module` with each such loop of `kernel` left after `trips` trips. Instructions keep their ids,
/// and those that are added take ids from the old `instruction_count` up.
CutModule with_loops_cut(const Module& module, const std::string& kernel, int trips);

}  // namespace wg::ptx
