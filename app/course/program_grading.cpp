#include "course/program_grading.hpp"

#include <fmt/core.h>

#include "compile/toolchain/files.hpp"
#include "core/archive.hpp"
#include "core/npy.hpp"
#include "course/case_run.hpp"
#include "course/output_text.hpp"
#include "course/supplied_files.hpp"

namespace wg {

template <class Archive>
void serialize(Archive& archive, KernelDemand& demand) {
  archive(demand.read_bytes, demand.written_bytes, demand.may_copy, demand.most_accesses,
          demand.accesses, demand.requests);
}

template <class Archive>
void serialize(Archive& archive, CaseAnswer& answer) {
  archive(answer.output, answer.file, answer.demand);
}

namespace {

/// A submission may keep in one byte what the answer keeps in a double.
constexpr int widest_type_ratio = 8;
constexpr std::size_t most_kept_output_bytes = 4096;

/// How many values it holds, or fewer.
std::int64_t values_in(const std::string& bytes) {
  if (is_npy(bytes)) return read_npy_layout(bytes, bytes.size()).count();
  return std::ranges::count_if(pieces_of_text(bytes),
                               [](const Piece& piece) { return piece.value.has_value(); });
}

/// What the exercise's lines and files say. The answer's run fills in the rest.
CaseAnswer stated_answer(const Exercise& exercise, const Case& each) {
  CaseAnswer answer{.output = each.output_text};
  if (!each.output_path.empty()) answer.output = bytes_for_case(exercise, each, each.output_path);
  if (!each.output_file.path.empty())
    answer.file = bytes_for_case(exercise, each, each.output_file.path);
  const auto refuse = [&](const std::string& why) {
    return KernelError(exercise.file_name(), each.line,
                       fmt::format("the case `{}` {}", each.name, why));
  };
  if (!exercise.has_answer && ((each.compares_output() && !answer.output) ||
                               (!each.output_file.name.empty() && !answer.file))) {
    throw refuse(
        "has no expected result, and there is no answer to give one. Add `//@ output: FILE`.");
  }
  try {
    const std::int64_t values =
        values_in(answer.output.value_or("")) + values_in(answer.file.value_or(""));
    // Indices and labels may stand beside the values.
    if (each.needs_kernel)
      answer.demand = each.demand.value_or(KernelDemand{.written_bytes = values / 4});
  } catch (const std::runtime_error& error) {
    throw refuse(fmt::format("expects a file that cannot be read: {}", error.what()));
  }
  return answer;
}

/// None where the answer's own output does not come from a kernel, as for an empty input.
std::optional<KernelDemand> demand_of(const CaseRun& run, const CaseAnswer& answer) {
  const ProgramMeter& meter = run.meter();
  KernelDemand demand{.may_copy = true};
  if (run.kernel_use(answer, demand) != KernelUse::Proven) return {};
  demand = {.may_copy = meter.computing.written_bytes == 0,
            .most_accesses = meter.work.most_accesses,
            .accesses = meter.work.accesses,
            .requests = meter.work.requests};
  // What it writes may be only scratch, unless it makes its data from next to nothing.
  if (widest_type_ratio * meter.largest.read_bytes >= meter.largest.written_bytes) {
    demand.read_bytes = meter.largest.read_bytes / widest_type_ratio;
  } else {
    demand.written_bytes = meter.largest.written_bytes / widest_type_ratio;
  }
  return demand;
}

void add_advice(const std::vector<Finding>& more, Grade& grade) {
  for (const Finding& advice : more) {
    const auto is_same = [&](const Finding& other) {
      return other.kind == advice.kind && other.file == advice.file && other.line == advice.line;
    };
    if (std::ranges::none_of(grade.advice, is_same)) grade.advice.push_back(advice);
  }
}

void add_spending(const Spending& spending, Grade& grade) {
  const auto known = std::ranges::find(grade.spending, spending.budget.measure,
                                       [](const Spending& each) { return each.budget.measure; });
  if (known == grade.spending.end()) return grade.spending.push_back(spending);
  const auto nearness = [](const Spending& each) {
    return std::pair(each.is_over(),
                     each.budget.most > 0 ? each.spent / each.budget.most : each.spent);
  };
  if (nearness(spending) > nearness(*known)) *known = spending;
}

/// An open case stands for all where one fails.
void sum_up_cases(Grade& grade) {
  for (const bool is_hidden : {false, true}) {
    for (CaseVerdict& each : grade.cases) {
      if (each.is_hidden != is_hidden) continue;
      each.passed = each.faults.empty();
      for (const Spending& spending : each.spending) add_spending(spending, grade);
      if (!grade.faults.empty()) continue;
      grade.faults = each.faults;
      for (Finding& fault : grade.faults)
        fault.message.insert(0, "In the case `" + each.name + "`: ");
    }
  }
}

}  // namespace

ProgramGrading::ProgramGrading(ExercisePtr exercise, const ProgramRules& rules,
                               const std::stop_token& stop)
    : exercise_(std::move(exercise)), stage_(exercise_, rules) {
  const std::filesystem::path known = stage_.folder() / "answers";
  if (!rules.shared_folder.empty()) {
    from_archive(toolchain::read_file(known), answers_);
    return;
  }
  for (const Case& each : exercise_->cases) answers_.push_back(stated_answer(*exercise_, each));
  stage_.supplied_objects(stop);  // a fault in those is the course's
  if (exercise_->has_answer) run_answer(stop);
  toolchain::write_file(known, to_archive(answers_));
}

void ProgramGrading::run_answer(const std::stop_token& stop) {
  const StagedProgram program = stage_.build(files_of_answer(*exercise_, stage_.supplied()), stop);
  const auto refuse = [&](const Finding& fault, const std::string& what) {
    return KernelError(fault.file, fault.line,
                       fmt::format("the answer {}: {}", what, fault.message));
  };
  if (!program.built.faults.empty()) throw refuse(program.built.faults.front(), "cannot be built");
  for (std::size_t i = 0; i < answers_.size() && !stop.stop_requested(); ++i) {
    const Case& each = exercise_->cases[i];
    CaseAnswer& answer = answers_[i];
    const CaseRun run(stage_, program, each, i, stop);
    if (stop.stop_requested()) return;
    if (const std::vector<Finding> faults = run.faults(answer); !faults.empty())
      throw refuse(faults.front(), "fails the case `" + each.name + "`");
    if (each.compares_output() && !answer.output) answer.output = run.run().output;
    if (!answer.file) answer.file = run.meter().file;
    if (each.needs_kernel) answer.demand = demand_of(run, answer);
  }
}

Grade ProgramGrading::ungraded() const {
  Grade grade{.expected = exercise_->is_built_in ? exercise_->name : exercise_->file_name(),
              .most_points = 0};
  for (const Case& each : exercise_->cases) {
    grade.cases.push_back({each.name, each.is_hidden, each.points});
    grade.most_points += each.points;
  }
  return grade;
}

Grade ProgramGrading::grade(const KernelChoice& submission, const SubmissionForm& form,
                            const RunControl& control) const {
  Grade grade = ungraded();
  try {
    const StagedProgram program = stage_.build(
        files_of_program(*exercise_, stage_.supplied(), submission, form), control.stop);
    grade.faults = program.built.faults;
    grade.advice = program.built.warnings;
    if (!program.built.executable.empty()) run_cases(program, grade, control);
  } catch (const KernelError& error) {
    grade.faults = findings_of(error);
  }
  return grade;
}

void ProgramGrading::run_cases(const StagedProgram& program, Grade& grade,
                               const RunControl& control) const {
  std::map<std::size_t, Finding> unclear;
  bool has_proven_kernels = false;
  for (std::size_t i = 0; i < answers_.size() && !control.stop.stop_requested(); ++i) {
    if (control.progress)
      control.progress(static_cast<double>(i) / static_cast<double>(answers_.size()));
    const CaseAnswer& answer = answers_[i];
    CaseVerdict& verdict = grade.cases[i];
    const CaseRun run(stage_, program, exercise_->cases[i], i, control.stop);
    verdict.faults = run.faults(answer);
    verdict.output = run.run().output.substr(0, most_kept_output_bytes);
    if (!verdict.is_hidden) add_advice(run.run().advice, grade);
    if (verdict.faults.empty() && answer.demand) {
      const KernelUse use = run.kernel_use(answer, *answer.demand);
      has_proven_kernels |= use == KernelUse::Proven && !answer.demand->may_copy;
      if (use == KernelUse::Unclear) {
        unclear.emplace(i, run.fault_of(use));
      } else if (use != KernelUse::Proven) {
        verdict.faults.push_back(run.fault_of(use));
      }
    }
    if (verdict.faults.empty()) run.add_budgets(answer, verdict);
  }
  // Kernels that do the work in one case are believed where the data leave them nothing to do.
  if (has_proven_kernels) unclear.clear();
  for (const auto& [i, fault] : unclear) grade.cases[i].faults = {fault};
  sum_up_cases(grade);
}

}  // namespace wg
