// The words for a result that is unwritten or wrong.
#include <fmt/format.h>

#include <fmt/ranges.h>
#include <cmath>

#include <sstream>

#include "core/text.hpp"
#include "observers/check/names.hpp"
#include "observers/check/wording.hpp"

namespace wg::check {
namespace {

/// The smallest rectangle round the elements that a fault has spared. A 1D result is one row.
struct Spared {
  std::int64_t left = INT64_MAX, top = INT64_MAX, right = 0, bottom = 0;
  std::int64_t count = 0;

  bool is_whole() const { return count > 0 && count == (right - left) * (bottom - top); }
};

Spared spared_by(Damage damage, const Buffer& result, const CheckReport& report) {
  Spared spared;
  for (std::int64_t y = 0; y * result.columns < result.count(); ++y) {
    for (std::int64_t x = 0; x < result.columns; ++x) {
      if (report.damage[y * result.columns + x] == damage) continue;
      spared = {std::min(spared.left, x), std::min(spared.top, y), std::max(spared.right, x + 1),
                y + 1, spared.count + 1};
    }
  }
  return spared;
}

/// ": the last 12 columns and 14 rows"; empty where they form no such pattern.
std::string pattern_text(const Spared& spared, const Buffer& result) {
  if (!spared.is_whole()) return "";
  std::vector<std::string> ends;
  const auto add_end = [&](const char* end, std::int64_t columns, std::int64_t rows) {
    std::vector<std::string> parts;
    if (columns > 0) parts.push_back(counted(columns, result.rows == 0 ? "element" : "column"));
    if (rows > 0) parts.push_back(counted(rows, "row"));
    if (!parts.empty()) ends.push_back(fmt::format("the {} {}", end, fmt::join(parts, " and ")));
  };
  add_end("first", spared.left, spared.top);
  add_end("last", result.columns - spared.right, result.rows - spared.bottom);
  return fmt::format(": {}", fmt::join(ends, ", and "));
}

bool is_corner(const Spared& spared, const Buffer& result, std::int64_t width,
               std::int64_t height) {
  return spared.is_whole() && spared.left == 0 && spared.top == 0 &&
         spared.right == std::min(width, result.columns) &&
         spared.bottom == std::min(height, std::max<std::int64_t>(result.rows, 1));
}

/// Whether the damage is a border: it is thinner than what it surrounds, along each axis.
bool spares_the_middle(const Spared& spared, const Buffer& result) {
  return spared.is_whole() && 2 * (spared.right - spared.left) > result.columns &&
         2 * (spared.bottom - spared.top) > result.rows;
}

bool has_axes_swapped(const Spared& spared, const Buffer& result, const Launch& launch) {
  const std::int64_t across = std::int64_t{launch.grid.x} * launch.block.x;
  const std::int64_t down = std::int64_t{launch.grid.y} * launch.block.y;
  return down > 1 && is_corner(spared, result, down, across) &&
         !is_corner(spared, result, across, down);
}

/// The store is sound there: the lines to mend are those that work out the indices.
void point_at_indices(Finding& finding, const Plan& plan) {
  const Signature& kernel = plan.signature(finding.pass);
  const SourceFile& file = plan.program(finding.pass).files.at(kernel.start.file);
  const auto first_reading = [&](std::string_view name) {
    std::istringstream lines(file.text);
    std::string code;
    for (int line = 1; line <= kernel.last_line && std::getline(lines, code); ++line) {
      if (line >= kernel.start.line && code.find(name) < code.find("//")) return line;
    }
    return 0;
  };
  const auto [first, second] =
      std::minmax({first_reading("blockIdx.x"), first_reading("blockIdx.y")});
  if (first == 0) return;
  finding.file = file.name;
  finding.line = first;
  finding.column = 0;
  finding.other_line = second;
}

std::string unwritten_cure(const Spared& spared, const Buffer& result, const Launch& launch) {
  const std::int64_t across = std::int64_t{launch.grid.x} * launch.block.x;
  const std::int64_t down = std::int64_t{launch.grid.y} * launch.block.y;
  if (is_corner(spared, result, across, down) || (down == 1 && spared.count == across)) {
    return fmt::format(
        "The grid is only {} blocks of {} threads: round it up, as (size + block - 1) / block, or "
        "give each thread a loop.",
        down == 1 ? grouped(launch.grid.x) : to_text(launch.grid),
        down == 1 ? grouped(launch.block.x) : to_text(launch.block));
  }
  if (has_axes_swapped(spared, result, launch)) {
    return "The grid is large enough, but covers the result turned on its side: x and y seem to "
           "be swapped.";
  }
  const auto first = fmt::format("`//@ arg {}: result", result.name);
  if (spared.count > 0 && spared.count <= launch.grid.count()) {
    return fmt::format("If the kernel is meant to store only {}, say so with {} [{}]`.",
                       counted(spared.count, "element"), first, spared.count);
  }
  return fmt::format(
      "Check the index and the guard round the store, and that every path stores. If the host "
      "clears `{0}` first, say so with {1} zeros`; if it is smaller, with {1} [count]`.",
      result.name, first);
}

Finding result_finding(FindingKind kind, const Plan& plan, const CheckReport& report,
                       std::int64_t count) {
  const int pass = report.store.line == 0 ? plan.passes() - 1 : report.store_pass;
  Finding finding = finding_at(kind, plan, pass, report.store);
  finding.buffer = plan.result_buffer().name;
  finding.count = count;
  return finding;
}

std::string share_text(std::int64_t count, const Buffer& result) {
  return fmt::format(
      "{} of the {} of `{}`", grouped(count),
      counted(result.count(), result.type_bytes == result.element.bytes() ? "element" : "pixel"),
      result.name);
}

}  // namespace

Finding describe_unwritten(const Plan& plan, const CheckReport& report,
                           std::span<const std::byte> written) {
  const Buffer& result = plan.result_buffer();
  const Spared spared = spared_by(Damage::Unwritten, result, report);
  Finding finding =
      result_finding(FindingKind::Unwritten, plan, report, result.count() - spared.count);
  const std::int64_t first =
      std::ranges::find(report.damage, Damage::Unwritten) - report.damage.begin();
  const auto bytes = written.subspan(first * result.element.bytes(), result.element.bytes());
  const std::int64_t gap = std::ranges::find(bytes, std::byte{0}) - bytes.begin();
  const bool is_partly = std::ranges::find(bytes, std::byte{1}) != bytes.end();
  finding.message = fmt::format(
      "no thread writes {}{}{}. The first is {}. {}", share_text(finding.count, result),
      is_partly ? " in full" : "", pattern_text(spared, result),
      view_of(result).element_at(first * result.element.bytes() + gap),
      is_partly ? fmt::format("It lacks channel {}, counting from 0: store every channel.",
                              gap / bytes_of(result.element.scalar))
                : unwritten_cure(spared, result, plan.launches.at(finding.pass)));
  if (!is_partly && has_axes_swapped(spared, result, plan.launches.at(finding.pass)))
    point_at_indices(finding, plan);
  finding.cuda_reports =
      "Nothing, at any time: the launch is legal, and the missed elements keep whatever the "
      "buffer held. compute-sanitizer --tool initcheck notices when they are copied to the host.";
  return finding;
}

Finding describe_difference(const Plan& plan, const CheckReport& report,
                            const Difference& difference, const std::string& expected_name) {
  const Buffer& result = plan.result_buffer();
  Finding finding = result_finding(FindingKind::WrongResult, plan, report, difference.count);
  const Spared spared = spared_by(Damage::Wrong, result, report);
  std::string cure = "Work that element out by hand, and compare each step.";
  if (difference.not_finite >= difference.count) {
    cure =
        "They are not finite: look for a division by 0, or the root or the logarithm of a negative "
        "number.";
  } else if (difference.all_zeros) {
    cure =
        "Every wrong one is 0: is there an integer division, such as 1 / 9, or a cast that cuts "
        "off a fraction?";
  } else if (difference.factor) {
    cure = fmt::format("Every wrong one is {:.4g} times what it should be: check the scale.",
                       *difference.factor);
  } else if (spares_the_middle(spared, result)) {
    cure = "Only the edges differ: check what the kernel takes for the data beyond them.";
  }
  finding.message = fmt::format(
      "{} differ from {}{}. The first is {}, which is {:.7g} and should be {:.7g}{}{}. {}",
      share_text(difference.count, result), expected_name, pattern_text(spared, result),
      view_of(result).element_at(difference.offset), difference.value, difference.expected,
      result.element.channels == 1
          ? ""
          : fmt::format(" in channel {}", difference.offset % result.element.bytes() /
                                              bytes_of(result.element.scalar)),
      difference.largest > 0 ? fmt::format("; the largest difference is {:.4g}", difference.largest)
                             : "",
      cure);
  finding.cuda_reports = "Nothing, at any time: CUDA does not know what the result should be.";
  return finding;
}

Finding describe_not_finite(const Plan& plan, const CheckReport& report, std::int64_t count,
                            std::int64_t offset, double value) {
  const ArrayView array = view_of(plan.result_buffer());
  Finding finding = finding_at(FindingKind::NotFinite, plan, report.store_pass, report.store);
  finding.buffer = array.name;
  finding.count = count;
  finding.message = fmt::format(
      "{} is {}{}. Look for a division by zero, an overflow, or the root or logarithm of a "
      "negative "
      "number.",
      array.element_at(offset), std::isnan(value) ? "NaN" : "infinite",
      count > 1 ? fmt::format(", and {} of the result are not finite", counted(count, "value"))
                : "");
  finding.cuda_reports = "Nothing, at any time: floating-point arithmetic raises no error.";
  return finding;
}

Finding describe_other_form(const Plan& plan, const CheckReport& report, const Buffer& expected,
                            const std::string& expected_name) {
  const Buffer& result = plan.result_buffer();
  Finding finding = result_finding(FindingKind::WrongResult, plan, report, 1);
  finding.message = fmt::format(
      "`{0}` has {1} of {2}, but {3} gives {4} of {5}. Say its size with `//@ arg {0}: result "
      "[rows][columns]`.",
      result.name, view_of(result).size_text(), result.element.name, expected_name,
      view_of(expected).size_text(), expected.element.name);
  finding.cuda_reports = "Nothing, at any time: CUDA does not know what the result should be.";
  return finding;
}

}  // namespace wg::check
