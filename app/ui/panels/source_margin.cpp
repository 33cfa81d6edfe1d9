#include "ui/panels/source_margin.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "course/lecture.hpp"
#include "ptx/analysis.hpp"
#include "ui/editor/line_shift.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {

void CounterMargin::update(const Results& results, int pass, const std::string& path,
                           const std::string& file, std::string_view text) {
  if (results.totals || path.empty() || !results.trace_failure.empty()) totals_ = results.totals;
  if (totals_ && totals_->job->setup.kernel.path != path) totals_ = nullptr;
  is_stale_ = !path.empty() && (!results.totals || !results.is_current);
  lines_.clear();
  scope_ = !results.trace_failure.empty() ? "The emulator cannot count this kernel."
           : results.job_error            ? ""
                                          : "Counting…";
  if (!totals_) return;
  const Job& job = *totals_->job;
  pass = job.pass_index(pass);
  const Counts& counts = totals_->passes.at(pass);
  scope_ = results.job_error ? "From the last text that ran."
                             : (totals_->scale(pass) > 1 ? "Sampled from " : "Counted over all ") +
                                   grouped(counts.blocks) + " blocks.";
  const std::vector<SourceFile>& files = job.plan.program(pass).files;
  const auto counted = std::ranges::find(files, file, &SourceFile::name);
  if (counted == files.end()) return;
  const LineShift shift(counted->text, text);
  const auto line_of = [&](Place place) {
    return place.file == counted - files.begin() ? shift(place.line) : 0;
  };
  for (const auto& [site, at_site] : counts.sites) {
    LineCounts& line = lines_[line_of(site.place)];
    (is_global(site.action)   ? line.global
     : is_shared(site.action) ? line.shared
                              : line.branch) += at_site;
  }
  const auto traits = ptx::traits_of(job.plan.programs.at(job.plan.launches[pass].program),
                                     job.plan.signature(pass));
  for (const Place place : traits->selects) lines_.insert({line_of(place), {.is_select = true}});
}

void CounterMargin::hide() {
  lines_.clear();
  scope_ = hidden_note;
}

void CounterMargin::draw_heading() const {
  remark(
      "For each warp's request in the optimised build: active lanes, 32-byte sectors and bank "
      "conflicts.\n" +
      scope_);
  const Box header = reserve(px(12));
  draw_text({header.left + px(32), header.top}, "lanes", Font::Small, colours().dim, {1, 0});
  draw_text({header.left + px(78), header.top}, "sectors", Font::Small, colours().dim, {1, 0});
  draw_text({header.left + px(84), header.top}, "conflicts", Font::Small, colours().dim);
}

std::string CounterMargin::draw(int line, const Box& row) const {
  if (!has(line)) return {};
  const LineCounts& counts = lines_.at(line);
  const auto put = [&](float right, const std::string& words, ImU32 colour) {
    draw_text({row.left + px(right), row.top}, words, Font::Mono,
              is_stale_ ? faded(colour, 0.45F) : colour, {1, 0});
  };
  if (counts.is_select) {
    put(74, "no branch", colours().dim);
    return "The compiler made this a select: every lane works out both sides, and none diverges";
  }
  const bool global = counts.global.requests > 0;
  const SiteCounts& access = global ? counts.global : counts.shared;
  if (access.requests == 0) {
    put(32, fixed(counts.branch.per_request(counts.branch.lanes_taking), 1), colours().text);
    return {};
  }
  const bool wasteful = static_cast<double>(access.cost) > 1.5 * static_cast<double>(access.least);
  put(32, fixed(access.per_request(access.lanes), 1), colours().text);
  put(global ? 74 : 116, fixed(access.per_request(access.cost - (global ? 0 : access.least)), 1),
      wasteful ? colours().fault : colours().text);
  return fmt::format("{} requests counted, at {:.2f} {} each; the fewest possible is {:.2f}",
                     grouped(access.requests), access.per_request(access.cost),
                     global ? "sectors" : "wavefronts", access.per_request(access.least));
}

std::vector<LineMark> marks_of(const Results& results, const std::string& path,
                               const std::string& file, std::string_view text) {
  std::vector<LineMark> marks;
  const auto add = [&](const std::string& in, const LineShift& shift, LineMark mark) {
    if (in != file && mark.line > 0)
      mark.message = fmt::format("{}:{}: {}", in, mark.line, mark.message);
    mark.line = in == file ? shift(mark.line) : 0;
    marks.push_back(std::move(mark));
  };
  const auto add_diagnostics = [&](const std::vector<Diagnostic>& all, const LineShift& shift) {
    for (const auto& [severity, in, line, column, message] : all)
      add(in, shift, {line, column, severity == Diagnostic::Severity::Error, message});
  };
  if (results.job_error) add_diagnostics(results.job_error->diagnostics, {text, text});
  const Job* job = results.wanted.get();
  if (results.job_error || job == nullptr || job->setup.kernel.path != path) return marks;

  const Program& program = *job->plan.programs.front();
  const auto checked = std::ranges::find(program.files, file, &SourceFile::name);
  const LineShift shift(checked != program.files.end() ? checked->text : text, text);
  const auto add_findings = [&](const std::vector<Finding>& all, bool is_fault) {
    for (const Finding& each : all) {
      add(each.file, shift,
          {each.line, each.column, is_fault, kind_name(each.kind) + ": " + each.message});
      if (each.file == file) marks.back().other_line = shift(each.other_line);
    }
  };
  if (results.check) add_findings(results.check->faults, true);
  if (results.check) {
    add_findings(results.check->advice, false);  // which has the warnings too
  } else {
    add_diagnostics(job->warnings(), shift);
  }
  return marks;
}

}  // namespace wg
