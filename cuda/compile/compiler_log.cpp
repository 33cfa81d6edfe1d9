#include "compile/compiler_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compile/source_file.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

using Severity = Diagnostic::Severity;
constexpr std::size_t nowhere = std::string_view::npos;

std::string_view without_indent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

int number_before(std::string_view text, std::string_view words) {
  const std::size_t end = text.find(words);
  return end == nowhere ? 0 : leading_number(text.substr(text.rfind(' ', end - 1) + 1));
}

/// ptxas quotes symbols: '_Z4blurPf'.
std::string demangled(std::string message) {
  const std::size_t begin = message.find("'_Z") + 1;
  if (begin == 0) return message;
  const std::string symbol = message.substr(begin, message.find('\'', begin) - begin);
  return message.replace(begin, symbol.size(), demangled_symbol(symbol));
}

class LogReader {
 public:
  explicit LogReader(const std::vector<std::string>& labels) : labels_(labels) {}

  std::vector<LogEntry> read(std::string_view log) {
    const std::vector<std::string_view> lines = lines_of(log);
    bool in_entry = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string_view line = lines[i];
      if (!line.starts_with(' ')) {
        in_entry = read_heading(line);
      } else if (in_entry && i + 1 < lines.size() && without_indent(lines[i + 1]) == "^") {
        // The quoted line is indented by two.
        LogEntry& entry = entries_.back();
        entry.quoted_line = without_indent(line);
        if (is_own_) entry.place.column = static_cast<int>(lines[i + 1].size()) - 2;
        ++i;
      } else if (in_entry) {
        read_detail(without_indent(line));
      }
    }
    return std::move(entries_);
  }

 private:
  Place place_of(std::string_view label, int line) const {
    const auto found = std::ranges::find(labels_, label);
    return found == labels_.end() ? Place{}
                                  : Place{static_cast<int>(found - labels_.begin()), line};
  }

  /// "blur.cu(7): warning #177-D: ...", "ptxas fatal   : ..." or "nvrtc: error: ...".
  bool read_heading(std::string_view line) {
    constexpr std::pair<std::string_view, Severity> words[] = {{"error", Severity::Error},
                                                               {"Error", Severity::Error},
                                                               {"fatal", Severity::Error},
                                                               {"warning", Severity::Warning},
                                                               {"note", Severity::Note}};
    const std::size_t close = line.find("): ");
    const std::size_t open = line.rfind('(', close);
    const bool has_place = close != nowhere && open != nowhere &&
                           line.find_first_not_of("0123456789", open + 1) == close;
    std::size_t start = has_place ? close + 3 : 0;
    if (line.starts_with("nvrtc: ") || line.starts_with("At end of source: "))
      start = line.find(':') + 1;
    const std::size_t colon = line.find(": ", start);
    if (colon == nowhere) return false;
    const std::string_view kind = line.substr(start, colon - start);
    for (const auto& [word, severity] : words) {
      if (kind.find(word) == nowhere) continue;
      label_ = has_place ? line.substr(0, open) : "";
      LogEntry entry{severity, demangled(std::string(line.substr(colon + 2)))};
      if (has_place) entry.place = place_of(label_, leading_number(line.substr(open + 1)));
      entry.is_about_name = label_ == "__nv_name_map";
      is_own_ = entry.place.line > 0;
      entries_.push_back(std::move(entry));
      return true;
    }
    return false;
  }

  /// More of the message, or a step of "detected during instantiation of ... at line 2 of FILE".
  void read_detail(std::string_view text) {
    LogEntry& entry = entries_.back();
    entry.is_in_instance |= text.starts_with("detected during");
    if (entry.quoted_line.empty()) {
      if (!text.empty()) entry.message += fmt::format("; {}", text);
      return;
    }
    const std::size_t at = text.rfind(" at line ");
    if (at == nowhere || entry.place.line > 0) return;
    const std::size_t of = text.find(" of ", at);
    entry.place =
        place_of(of == nowhere ? label_ : text.substr(of + 4), leading_number(text.substr(at + 9)));
  }

  const std::vector<std::string>& labels_;
  std::vector<LogEntry> entries_;
  std::string_view label_;  ///< of the latest entry's heading
  bool is_own_ = false;     ///< whether that is one of the program's files
};

}  // namespace

std::vector<LogEntry> read_log(std::string_view log, const std::vector<std::string>& file_labels) {
  return LogReader(file_labels).read(log);
}

KernelResources resources_in_log(std::string_view log, const std::string& symbol) {
  const std::size_t start = log.find("Function properties for " + symbol + "\n");
  const std::size_t used = log.find(": Used ", start);
  if (used == nowhere) return {};
  const std::string_view lines = log.substr(start, log.find('\n', used) - start);
  return {.registers = number_before(lines, " registers"),
          .static_shared_bytes = number_before(lines, " bytes smem"),
          .local_bytes = std::max(number_before(lines, " bytes stack frame"),
                                  number_before(lines, " bytes cumulative stack size"))};
}

int most_shared_bytes_in_log(std::string_view log) {
  int most = 0;
  for (const std::string_view line : lines_of(log))
    most = std::max(most, number_before(line, " bytes smem"));
  return most;
}

}  // namespace wg
