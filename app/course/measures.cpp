#include "course/measures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "planning/expression.hpp"

namespace wg {
namespace {

/// What a number with this unit is multiplied by; 0 for a unit that the measure does not have.
double factor_of(const Budget& budget, std::string_view unit) {
  if (budget.measure != Measure::EstimatedTime)
    return unit.empty() || unit == budget.text().unit ? 1 : 0;
  return unit == "s"                                    ? 1000
         : unit == "ms"                                 ? 1
         : unit == "us" || unit == "µs" || unit == "μs" ? 1e-3
                                                        : 0;
}

}  // namespace

std::string Budget::figure(double value) const {
  if (measure == Measure::EstimatedTime) return duration_text(value);
  const bool is_whole = value == std::trunc(value) && value < 1e15;
  return (is_whole ? grouped(static_cast<std::int64_t>(value)) : significant(value)) + text().unit;
}

std::string to_text(const Budget& budget) {
  return budget.text().words + (": at most " + budget.figure(budget.most));
}

Budget read_budget(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of(" \t<="), text.size());
  const std::string name = lower_case(std::string(text.substr(0, end)));
  const auto* measure = std::ranges::find(measure_texts, name, &MeasureText::name);
  if (measure == measure_texts.end()) {
    throw LineError("\"" + name.substr(0, 40) + "\" is no measure; use " +
                    either(names_of(measure_texts)));
  }
  text = trimmed(text.substr(end));
  for (const std::string_view sign : {"<=", "≤", "="}) {
    if (text.starts_with(sign)) text = trimmed(text.substr(sign.size()));
  }
  Budget budget{static_cast<Measure>(measure - measure_texts.begin())};
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), budget.most);
  const double factor = factor_of(budget, trimmed({rest, text.end()}));
  if (error != std::errc() || !std::isfinite(budget.most) || budget.most < 0 || factor == 0) {
    throw LineError(
        "write \"" + name + " <= NUMBER\", as in " +
        (budget.measure == Measure::EstimatedTime ? "40 us, 1.5 ms or 2 s" : "4, 1200 or 1.5"));
  }
  budget.most *= factor;
  return budget;
}

std::string line_of(const Budget& budget) {
  return fmt::format("{} <= {}{}", budget.text().name, shortest(budget.most), budget.text().unit);
}

}  // namespace wg
