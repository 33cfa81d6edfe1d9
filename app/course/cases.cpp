#include "course/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "planning/expression.hpp"

namespace wg {
namespace {

double read_amount(std::string_view text, const char* form) {
  double amount = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), amount);
  if (error != std::errc() || rest != text.end() || !(amount >= 0 && amount < 1e9))
    throw LineError(form);
  return amount;
}

bool read_yes_or_no(std::string_view text) {
  const std::string word = lower_case(std::string(trimmed(before_comment(text))));
  if (word == "yes" || word == "true") return true;
  if (word == "no" || word == "false") return false;
  throw LineError("write yes or no");
}

Tolerance read_tolerance(std::string_view text) {
  constexpr const char* form = "write a difference such as 0.01, a share such as 0.1%, or both";
  Tolerance tolerance;
  const std::vector<std::string> words = words_of_line(text);
  if (words.empty() || words.size() > 2) throw LineError(form);
  for (std::string_view word : words) {
    if (word.ends_with(',')) word.remove_suffix(1);
    if (word.ends_with('%')) {
      tolerance.relative = read_amount(word.substr(0, word.size() - 1), form) / 100;
    } else {
      tolerance.absolute = read_amount(word, form);
    }
  }
  return tolerance;
}

std::string read_path(std::string_view text) {
  const std::vector<std::string> words = words_of_line(text);
  if (words.size() != 1) throw LineError("name one file, in double quotes if its name has spaces");
  return path_below(words[0]);
}

/// "NAME = PATH", or just a name, for which the path is empty.
NamedFile read_named_file(std::string_view text) {
  const std::size_t sign = before_comment(text).find('=');
  if (sign == std::string_view::npos) return {read_path(text)};
  return {read_path(text.substr(0, sign)), read_path(text.substr(sign + 1))};
}

KernelDemand read_demand(std::string_view text) {
  KernelDemand demand;
  std::istringstream numbers{std::string(text)};
  if (numbers >> demand.read_bytes >> demand.written_bytes >> demand.may_copy >>
      demand.most_accesses >> demand.accesses >> demand.requests) {
    return demand;
  }
  throw LineError("this line has been changed. Take it from the lecturer's copy again");
}

}  // namespace

bool CaseLines::take(const std::string& key, std::string_view value, Case& into) {
  if (take_repeatable(key, value, into)) return true;
  if (!take_single(key, value, into)) return false;
  if (!seen_.insert(key).second) throw LineError("an earlier line has said this already");
  return true;
}

bool CaseLines::take_repeatable(const std::string& key, std::string_view value, Case& into) {
  if (key == "input-text") {
    if (seen_.insert(key).second) into.input_text.clear();
    into.input_path.clear();
    into.input_text.append(value).push_back('\n');
  } else if (key == "output-text") {
    if (seen_.insert(key).second || !into.output_text) into.output_text.emplace();
    into.output_path.clear();
    into.output_text->append(value).push_back('\n');
  } else if (key == "data") {
    NamedFile file = read_named_file(value);
    if (file.path.empty()) file.path = file.name;
    std::erase_if(into.data, [&](const NamedFile& other) { return other.name == file.name; });
    into.data.push_back(std::move(file));
  } else if (key == "ignore") {
    if (value.empty()) throw LineError("write how the lines to ignore start");
    into.ignored.emplace_back(value);
  } else if (key == "budget") {
    const Budget budget = read_budget(before_comment(value));
    if (!seen_.insert(budget.text().name).second)
      throw LineError(budget.text().name + std::string(" has a budget already"));
    std::erase_if(into.budgets,
                  [&](const Budget& other) { return other.measure == budget.measure; });
    into.budgets.push_back(budget);
  } else {
    return false;
  }
  return true;
}

bool CaseLines::take_single(const std::string& key, std::string_view value, Case& into) {
  if (key == "args") {
    into.arguments = words_of_line(value);
  } else if (key == "input") {
    into.input_path = read_path(value);
    into.input_text.clear();
  } else if (key == "output") {
    into.output_path = read_path(value);
    into.output_text.reset();
  } else if (key == "output-file") {
    into.output_file = read_named_file(value);
  } else if (key == "tolerance") {
    into.tolerance = read_tolerance(value);
  } else if (key == "points") {
    into.points = read_amount(trimmed(before_comment(value)), "write a number, such as 2 or 0.5");
  } else if (key == "hidden") {
    into.is_hidden = read_yes_or_no(value);
  } else if (key == "needs-kernel") {
    into.needs_kernel = read_yes_or_no(value);
  } else if (key == "kernel-work") {
    into.demand = read_demand(value);
  } else {
    return false;
  }
  return true;
}

std::string lines_of_case(const Case& each) {
  std::string text;
  const auto add = [&](const char* key, std::string_view value) {
    text += fmt::format("//@ {}: {}\n", key, value);
  };
  const auto add_file = [&](const char* key, const NamedFile& file) {
    add(key, file.path == file.name ? line_of({file.name}) : line_of({file.name, "=", file.path}));
  };
  add("case", each.name);
  if (!each.arguments.empty()) add("args", line_of(each.arguments));
  if (!each.input_path.empty()) add("input", line_of({each.input_path}));
  for (const std::string_view line : lines_of(each.input_text)) add("input-text", line);
  for (const NamedFile& file : each.data) add_file("data", file);
  if (!each.output_path.empty()) add("output", line_of({each.output_path}));
  if (!each.output_file.name.empty()) add_file("output-file", each.output_file);
  if (const auto& tolerance = each.tolerance)
    add("tolerance", fmt::format("{}, {}%", tolerance->absolute, 100 * tolerance->relative));
  for (const std::string& start : each.ignored) add("ignore", start);
  for (const Budget& budget : each.budgets) add("budget", line_of(budget));
  add("points", shortest(each.points));
  if (!each.needs_kernel) add("needs-kernel", "no");
  if (const auto& demand = each.demand) {
    add("kernel-work",
        fmt::format("{} {} {:d} {} {} {}", demand->read_bytes, demand->written_bytes,
                    demand->may_copy, demand->most_accesses, demand->accesses, demand->requests));
  }
  return text;
}

std::vector<std::string> words_of_line(std::string_view text) {
  std::vector<std::string> words;
  while (!(text = trimmed(text)).empty() && !text.starts_with("//")) {
    std::string& word = words.emplace_back();
    bool is_quoted = false;
    for (; !text.empty() && (is_quoted || (text[0] != ' ' && text[0] != '\t'));
         text.remove_prefix(1)) {
      if (text[0] == '"') {
        is_quoted = !is_quoted;
        continue;
      }
      if (text.starts_with("\\\"") || text.starts_with("\\\\")) text.remove_prefix(1);
      word += text[0];
    }
    if (is_quoted) throw LineError("a double quote is never closed");
  }
  return words;
}

std::string line_of(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && !word.starts_with("//") &&
                          word.find_first_of(" \t\"\\") == std::string::npos;
    if (!text.empty()) text += ' ';
    if (!is_plain) text += '"';
    for (const char letter : word) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
    }
    if (!is_plain) text += '"';
  }
  return text;
}

std::string path_below(const std::string& path) {
  const std::filesystem::path tidy = std::filesystem::path(path).lexically_normal();
  if (tidy.empty() || tidy.has_root_path() || *tidy.begin() == "..")
    throw LineError(fmt::format("`{}` must lie in the exercise's folder or below it", path));
  return tidy.string();
}

std::string_view before_comment(std::string_view text) {
  return text.substr(0, std::min(text.find("//"), text.find("/*")));
}

}  // namespace wg
