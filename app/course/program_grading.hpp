// Holds a program to an exercise's cases.
#pragma once

#include "course/program_stage.hpp"

namespace wg {

/// What a program must give in one case.
struct CaseAnswer {
  std::optional<std::string> output;
  std::optional<std::string> file;
  std::optional<KernelDemand> demand;  ///< none where the case asks for no kernel
};

class ProgramGrading {
 public:
  /// Runs the answer, if there is one. Throws as `Grader` does.
  ProgramGrading(ExercisePtr exercise, const ProgramRules& rules, const std::stop_token& stop);

  Grade grade(const KernelChoice& submission, const SubmissionForm& form,
              const RunControl& control) const;
  Grade ungraded() const;
  /// One for each case.
  const std::vector<CaseAnswer>& answers() const { return answers_; }
  std::string shared_folder() const { return stage_.folder().string(); }

 private:
  void run_answer(const std::stop_token& stop);
  void run_cases(const StagedProgram& program, Grade& grade, const RunControl& control) const;

  ExercisePtr exercise_;
  ProgramStage stage_;
  std::vector<CaseAnswer> answers_;
};

}  // namespace wg
