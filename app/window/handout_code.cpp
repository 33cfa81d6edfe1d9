#include "window/handout_code.hpp"

#include "compile/source_file.hpp"
#include "engine/host_program.hpp"
#include "ui/panels/source_margin.hpp"

namespace wg {
namespace {

/// Without the `//@` lines of a built-in kernel, which say nothing to a student.
HandoutListing listing_of(const SourceFile& file, const View& view, bool has_directives = true) {
  HandoutListing listing{file.name};
  int number = 0;
  for (const std::string_view code : lines_of(file.text)) {
    ++number;
    if (!has_directives && (is_directive(code) || (code.empty() && listing.lines.empty())))
      continue;
    const bool is_marked = view.lines && number >= view.lines->x && number <= view.lines->y;
    listing.lines.push_back({number, std::string(code), is_marked});
  }
  return listing;
}

void add_margin(const Workbench& bench, const SourceFile& file, HandoutListing& listing) {
  const std::string& path = bench.scene.setup.kernel.path;
  if (!bench.hides(Topic::Counts) && !bench.scene.setup.has_program()) {
    CounterMargin counters;
    counters.update(bench.results(), bench.scene.view.pass, path, file.name, file.text);
    for (HandoutLine& line : listing.lines) line.note = counters.words(line.number);
  }
  if (bench.hides(Topic::Faults)) return;
  for (const LineMark& mark : marks_of(bench.results(), path, file.name, file.text)) {
    listing.findings.push_back((mark.line > 0 ? "Line " + std::to_string(mark.line) + ": " : "") +
                               mark.message);
  }
}

}  // namespace

bool is_code_in_front(const Workbench& bench) {
  return bench.scene.view.panel == Panel::Source;
}

std::vector<HandoutListing> listings_of(const Workbench& bench) {
  const View& view = bench.scene.view;
  const Setup& setup = bench.scene.setup;
  const Job* job = bench.results().job();
  // These panels quote the code, but only in their pictures.
  if (!bench.shows(Panel::Source) && view.panel != Panel::Step && view.panel != Panel::Compare)
    return {};
  if (job != nullptr && view.page == SourcePage::Ptx)
    return {listing_of({"PTX", job->plan.program(bench.pass()).ptx}, view)};
  if (job != nullptr && view.page == SourcePage::Host) {
    if (bench.hides(Topic::Launch)) return {};
    return {listing_of({"Host code", host_program(*job)}, view)};
  }
  if (job == nullptr && !setup.kernel.text) return {};
  const SourceFile file =
      setup.kernel.text ? SourceFile{std::filesystem::path(setup.kernel.path).filename().string(),
                                     *setup.kernel.text}
                        : job->plan.program(bench.pass()).files.front();
  std::vector listings{listing_of(file, view, setup.has_kernel())};
  if (!is_code_in_front(bench)) return listings;
  add_margin(bench, file, listings.front());
  if (!setup.has_kernel() && !bench.hides(Topic::Launch))
    listings.push_back(
        listing_of({"The launch, as host code", job->plan.texts.at(bench.pass()).host_code}, {}));
  return listings;
}

}  // namespace wg
