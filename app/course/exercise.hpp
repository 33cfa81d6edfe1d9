// Exercise files: a kernel that gives the right answer, with a skeleton, a goal, hints, sizes and
// budgets. docs/exercises.md describes the format.
#pragma once

#include <memory>

#include "scene/scene.hpp"

namespace wg {

enum class Measure {
  GlobalLoadsPerThread,
  GlobalLoads,
  GlobalStores,
  GlobalAtomics,
  SharedAccesses,
  SectorsPerRequest,
  BankConflicts,
  DivergentWarps
};

struct MeasureText {
  const char* name;  ///< in a `budget` line
  const char* words;
  const char* unit = "";
};

/// In the order of `Measure`.
inline constexpr std::array<MeasureText, 8> measure_texts{
    {{"global-loads-per-thread", "Global loads per thread"},
     {"global-loads", "Global loads"},
     {"global-stores", "Global stores"},
     {"global-atomics", "Global atomics"},
     {"shared-accesses", "Shared memory accesses"},
     {"sectors-per-request", "Sectors per request"},
     {"bank-conflicts", "Bank conflicts"},
     {"divergent-warps", "Divergent warps", "%"}}};

struct Budget {
  Measure measure = Measure::GlobalLoads;
  double most = 0;

  const MeasureText& text() const { return measure_texts.at(static_cast<std::size_t>(measure)); }
};

/// "Bank conflicts: at most 0".
std::string to_text(const Budget& budget);

/// What an exercise with a goal runs on at its first size, in the window and in `check` alike.
constexpr Pattern exercise_pattern = Pattern::Showcase;

/// Any kernel file is one, with no more than its answer.
struct Exercise {
  std::string name;  ///< a built-in one's, or else the file's without its ending
  bool is_built_in = false;
  std::string title;
  std::vector<std::string> goal;  ///< paragraphs
  std::vector<std::string> hints;
  std::optional<Extent> first_size;  ///< of its `size` line
  std::vector<Extent> sizes;         ///< to check at, after that of the `size` line
  std::vector<Budget> budgets;
  KernelChoice answer;   ///< with its text, whose lines are where the file has them
  std::string skeleton;  ///< empty where the file marks none

  /// Whether it sets a task, and is not just a kernel to compare with.
  bool sets_a_task() const { return !goal.empty() || !budgets.empty(); }
};

using ExercisePtr = std::shared_ptr<const Exercise>;

// These three throw `KernelError`, which names the line.
Exercise parse_exercise(const std::string& path, const std::string& text);
/// A `.cu` file, or else the built-in exercise of that name or number; null where there is none.
ExercisePtr find_exercise(const std::string& name);
/// Refuses one that cannot be handed to a student, as it has no skeleton or no goal.
void require_skeleton(const Exercise& exercise);

/// Whether the kernel file at `path` has a `goal` line. False where it cannot be read.
bool is_exercise_file(const std::string& path);

/// In teaching order.
const std::vector<ExercisePtr>& built_in_exercises();

/// The headers that the skeleton includes from the exercise's folder, and those that they include.
std::vector<SourceFile> handed_out_headers(const Exercise& exercise);

}  // namespace wg
