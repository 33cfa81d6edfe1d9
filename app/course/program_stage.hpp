// Builds and runs programs for one exercise, where they can reach only what is theirs.
#pragma once

#include "compile/toolchain/toolchain.hpp"
#include "course/grading.hpp"
#include "course/program_files.hpp"
#include "platform/scratch_folder.hpp"
#include "runtime/program_run.hpp"

namespace wg {

/// It lasts as long as its folder does.
struct StagedProgram {
  ScratchFolder folder;
  ProgramFiles files;
  BuiltProgram built;
};

class ProgramStage {
 public:
  /// Copies the course's files. Throws `KernelError` where one is missing, and `std::runtime_error`
  /// where programs cannot be confined.
  ProgramStage(ExercisePtr exercise, const ProgramRules& rules);

  /// Holds the copies, and what is compiled once for all programs.
  const std::filesystem::path& folder() const { return folder_; }
  const std::vector<SourceFile>& supplied() const { return supplied_; }
  /// The supplied sources, each compiled once for all programs. This and the next throw
  /// `KernelError` for a fault in one.
  std::vector<std::filesystem::path> supplied_objects(const std::stop_token& stop) const;
  StagedProgram build(ProgramFiles files, const std::stop_token& stop) const;
  /// In the case with this index.
  ProgramRun run(const StagedProgram& program, std::size_t index, RunWatcher& watcher,
                 const std::stop_token& stop) const;

 private:
  void copy_files() const;
  BuildRequest build_request() const;
  std::filesystem::path course_folder() const { return folder_ / "course"; }
  std::filesystem::path case_folder(std::size_t index) const;

  ExercisePtr exercise_;
  std::optional<std::chrono::seconds> timeout_;
  bool is_confined_;
  std::vector<SourceFile> supplied_;
  std::optional<ScratchFolder> scratch_;  ///< none where the folder is another grader's
  std::filesystem::path folder_;
};

}  // namespace wg
