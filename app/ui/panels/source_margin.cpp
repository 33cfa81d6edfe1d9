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
  scope_ = results.job_error ? "Counted for the last text that compiled."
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
    if (is_shared(site.action) && at_site.least > 0) {
      line.conflict_ways = std::max(line.conflict_ways, static_cast<double>(at_site.cost) /
                                                            static_cast<double>(at_site.least));
    }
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
  const Box header = reserve(px(12));
  tooltip(
      "Each figure is the average for one warp's request on that line, in the optimized build: how "
      "many lanes are active, how many sectors it touches, and how many times slower bank "
      "conflicts make it");
  const auto put = [&](float right, const char* name) {
    draw_text({header.left + px(right), header.top}, name, Font::Small, colours().dim, {1, 0});
  };
  put(lanes_right, "lanes");
  put(sectors_right, "sectors");
  put(conflicts_right + 16, "conflicts");
  draw_text(header.at(1, 0), fitted(scope_, Font::Small, header.width() - px(150)), Font::Small,
            colours().dim, {1, 0});
}

std::string CounterMargin::words(int line) const {
  if (!has(line)) return {};
  const auto& [global, shared, branch, conflict_ways, is_select] = lines_.at(line);
  if (is_select) return "no branch";
  std::vector<std::string> parts;
  if (global.requests > 0) parts.push_back(fixed(global.per_request(global.cost), 1) + " sectors");
  if (shared.requests > 0)
    parts.push_back(conflict_ways >= 1.05 ? significant(conflict_ways, 2) + "x conflicts"
                                          : "no conflicts");
  if (parts.empty()) return fixed(branch.per_request(branch.lanes_taking), 1) + " lanes";
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string CounterMargin::draw(int line, const Box& row) const {
  if (!has(line)) return {};
  const auto& [global, shared, branch, conflict_ways, is_select] = lines_.at(line);
  const auto put = [&](float right, const std::string& words, ImU32 colour) {
    const float middle = row.top + theme().fonts.size(Font::Source) / 2;
    draw_text({row.left + px(right), middle}, words, Font::Mono,
              is_stale_ ? faded(colour, 0.45F) : colour, {1, 0.5F});
  };
  if (is_select) {
    put(sectors_right, "no branch", colours().dim);
    return "The compiler removed this branch. Every lane computes both sides and keeps one, so the "
           "warp does not diverge";
  }
  const SiteCounts& access = global.requests > 0 ? global : shared;
  put(lanes_right,
      fixed(access.requests > 0 ? access.per_request(access.lanes)
                                : branch.per_request(branch.lanes_taking),
            1),
      colours().text);
  const auto colour_for = [](double ratio) {
    return ratio > 1.5 ? colours().warning : colours().text;
  };
  std::string help;
  if (global.requests > 0) {
    const double sectors = global.per_request(global.cost);
    const double fewest = global.per_request(global.least);
    put(sectors_right, fixed(sectors, 1), colour_for(sectors / std::max(fewest, 1.0)));
    help = fmt::format(
        "A request to global memory here touches {:.1f} sectors. The same bytes would fit in "
        "{:.1f}. ",
        sectors, fewest);
  }
  if (shared.requests == 0) return help;
  const bool has_conflicts = conflict_ways >= 1.05;
  const std::string ways = fixed(conflict_ways, conflict_ways < 9.95 ? 1 : 0);
  put(conflicts_right, has_conflicts ? ways + "x" : "none",
      has_conflicts ? colour_for(conflict_ways) : colours().dim);
  return help + (has_conflicts ? fmt::format("Bank conflicts make an access to shared memory here "
                                             "{} times slower: it takes that many wavefronts for "
                                             "each one that it needs.",
                                             ways)
                               : "Shared memory is used here with no bank conflicts.");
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
  const auto add_findings = [&](const std::vector<Finding>& all, bool is_fault,
                                const LineShift& shift) {
    for (const Finding& each : all) {
      add(each.file, shift,
          {each.line, each.column, is_fault, kind_name(each.kind) + ": " + each.message});
      if (each.file == file) marks.back().other_line = shift(each.other_line);
    }
  };
  if (const RanProgramPtr& ran = results.program.latest) {
    const auto built = std::ranges::find(ran->listing.files, file, &SourceFile::name);
    const LineShift shift(built != ran->listing.files.end() ? built->text : text, text);
    add_findings(ran->run.faults, true, shift);
    add_findings(ran->run.advice, false, shift);
    return marks;
  }
  if (results.job_error) add_diagnostics(results.job_error->diagnostics, {text, text});
  const Job* job = results.wanted.get();
  if (results.job_error || job == nullptr || job->setup.kernel.path != path) return marks;

  const Program& program = *job->plan.programs.front();
  const auto checked = std::ranges::find(program.files, file, &SourceFile::name);
  const LineShift shift(checked != program.files.end() ? checked->text : text, text);
  if (results.check) add_findings(results.check->faults, true, shift);
  if (results.check) {
    add_findings(results.check->advice, false, shift);  // which has the warnings too
  } else {
    add_diagnostics(job->warnings(), shift);
  }
  return marks;
}

}  // namespace wg
