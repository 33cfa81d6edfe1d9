// What a kernel's parameters are taken for where no `//@` line says.
#pragma once

#include <set>

#include "core/plan.hpp"
#include "planning/directives.hpp"
#include "planning/roles.hpp"
#include "planning/tile_block.hpp"
#include "ptx/analysis.hpp"

namespace wg {

/// One kernel that is to be launched.
struct Launchable {
  const Signature* signature = nullptr;
  std::shared_ptr<const ptx::KernelTraits> traits;
  KernelLines lines;  ///< its own, or else those for all
  KernelUses uses;
  std::optional<TileBlock> tile;
  bool block_is_guessed = false;
};

/// A parameter or a variable, over all the launches that have one of its name.
struct Subject {
  Parameter parameter;  ///< `is_pointer` also for an array, and for a variable that is stored to
  const Variable* variable = nullptr;
  ptx::Use first_use;
  int last_storing = -1;  ///< the last launch that may store to it
  bool in_2d = false;     ///< the first kernel that has it reads `blockIdx.y`
  Role role = Role::Other;
  NumberUse number_use;  ///< in the first kernel that has it
};

std::vector<Subject> subjects_of(const Program& program, const std::vector<Launchable>& launches);

/// Gives each subject but the `supplied` ones an `arg` line, and each launch its `block` and
/// `blocks`. Returns the keys of the `arg` lines that it added.
std::set<std::string> guess_lines(const std::vector<Subject>& subjects,
                                  const std::set<std::string>& supplied, Directives& directives,
                                  std::vector<Launchable>& launches);

/// A range for a slider that starts at `start` and has none stated.
NumberRange range_around(Number start);

}  // namespace wg
