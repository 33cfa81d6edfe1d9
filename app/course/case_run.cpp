#include "course/case_run.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "course/output_comparison.hpp"

namespace wg {

CaseRun::CaseRun(const ProgramStage& stage, const StagedProgram& program, const Case& each,
                 std::size_t index, std::stop_token stop)
    : stage_(stage),
      program_(program),
      case_(each),
      index_(index),
      stop_(std::move(stop)),
      meter_(each),
      run_(stage.run(program, index, meter_, stop_)) {}

Finding CaseRun::finding(FindingKind kind, std::string message) const {
  return {.kind = kind,
          .file = std::filesystem::path(program_.files.sources.front()).filename().string(),
          .message = std::move(message)};
}

std::string CaseRun::difference(const ProgramRun& run, const OutputKeeper& kept,
                                const CaseAnswer& answer) const {
  const std::string name = "`" + case_.output_file.name + "`";
  if (!case_.output_file.name.empty() && !kept.file)
    return "the program does not write the file " + name + ".";
  std::string text;
  if (answer.file) text = difference_of_output(*kept.file, *answer.file, case_, name);
  if (answer.output && text.empty())
    text = difference_of_output(run.output, *answer.output, case_, "the output");
  return text;
}

std::vector<Finding> CaseRun::faults(const CaseAnswer& answer) const {
  std::vector<Finding> faults = run_.faults;
  if (run_.exit_code != 0) {
    if (faults.empty())
      faults.push_back(finding(FindingKind::Exit, "the program did not run to its end."));
  } else if (std::string text = difference(run_, meter_, answer); !text.empty()) {
    faults.push_back(finding(FindingKind::WrongResult, std::move(text)));
  }
  return faults;
}

bool CaseRun::needs_what_kernels_write(const CaseAnswer& answer) const {
  if (meter_.writes_registered_memory)
    return true;  // the host has those bytes before they can be spoilt
  // The right result may be all zeros, so another filling is tried too.
  return std::ranges::any_of(std::array<unsigned char, 2>{0, 0x3f}, [&](unsigned char filling) {
    std::stop_source ending;
    const std::stop_callback pass_on(stop_, [&] { ending.request_stop(); });
    ResultSpoiler spoiler(case_, filling, meter_.kernel_count, ending);
    const ProgramRun spoilt = stage_.run(program_, index_, spoiler, ending.get_token());
    return spoilt.exit_code != 0 || !difference(spoilt, spoiler, answer).empty();
  });
}

KernelUse CaseRun::kernel_use(const CaseAnswer& answer, const KernelDemand& demand) const {
  const auto is_enough = [&](const TouchedBytes& touched) {
    return touched.read_bytes >= demand.read_bytes && touched.written_bytes >= demand.written_bytes;
  };
  if (meter_.kernel_count == 0) return KernelUse::None;
  if (!is_enough(meter_.all)) return KernelUse::TooLittle;
  const bool is_printed_by_kernels = case_.output_file.name.empty() && meter_.printed_bytes > 0 &&
                                     2 * meter_.printed_bytes >= std::ssize(run_.output);
  if (is_printed_by_kernels) return KernelUse::Proven;
  if (meter_.all.written_bytes == 0) return KernelUse::Unclear;
  if (!needs_what_kernels_write(answer)) return KernelUse::Ignored;
  const bool computes = meter_.computing.written_bytes > 0 && is_enough(meter_.computing);
  return computes || demand.may_copy ? KernelUse::Proven : KernelUse::Unclear;
}

Finding CaseRun::fault_of(KernelUse use) const {
  const std::string why =
      use == KernelUse::None ? "the program launches none"
      : use == KernelUse::TooLittle
          ? fmt::format(
                "its kernels read only {} bytes and write {}, which is too few for this data",
                grouped(meter_.all.read_bytes), grouped(meter_.all.written_bytes))
      : use == KernelUse::Ignored    ? "the output stays the same whatever its kernels write"
      : meter_.all.written_bytes > 0 ? "its kernels only copy what the host gives them"
                                     : "its kernels write nothing";
  return finding(FindingKind::Launch,
                 fmt::format("the output is right, but it must come from a kernel, and {}. Compute "
                             "the result on the GPU, and copy it back.",
                             why));
}

void CaseRun::add_budgets(const CaseAnswer& answer, CaseVerdict& verdict) const {
  for (const Budget& budget : case_.budgets) {
    const Spending& spending = verdict.spending.emplace_back(meter_.spending_of(budget, run_));
    if (!spending.is_over()) continue;
    verdict.faults.push_back(spending.place.line > 0
                                 ? finding_of(spending, meter_.kernels)
                                 : finding(FindingKind::Budget, spending.text() + "."));
  }
  if (!verdict.faults.empty() || !answer.demand) return;
  const ThreadWork of_answer{.accesses = answer.demand->accesses,
                             .requests = answer.demand->requests,
                             .most_accesses = answer.demand->most_accesses};
  if (const auto serial = fault_of_serial_work(meter_.kernels, meter_.work, of_answer))
    verdict.faults.push_back(*serial);
}

}  // namespace wg
