// Which build of a program a card runs.
#pragma once

#include <list>

#include "compile/compile.hpp"
#include "gpu/runner.hpp"

namespace wg {

/// Compiles programs again for one card where they need it, and remembers the latest. Each call may
/// throw `LaunchError`.
class CardBuilds {
 public:
  CardBuilds(int arch, int driver_version) : arch_(arch), driver_version_(driver_version) {}

  /// The program with machine code for the card; or as it is, where the compiler does not know the
  /// card and the driver can compile the PTX.
  ProgramPtr loadable(const ProgramPtr& program, const std::stop_token& stop = {});
  Plan loadable(Plan plan, const std::stop_token& stop = {});
  /// `plan`, which is loadable, with one launch moved to a build that stamps its blocks.
  Plan stamped(Plan plan, int pass, int registers, const std::stop_token& stop = {});

 private:
  ProgramPtr compile_for_card(const ProgramPtr& program, const std::stop_token& stop) const;
  ProgramPtr remembered(const std::string& key, const std::function<ProgramPtr()>& make);

  int arch_;
  int driver_version_;
  std::list<std::pair<std::string, ProgramPtr>> builds_;  ///< the latest first
};

}  // namespace wg
