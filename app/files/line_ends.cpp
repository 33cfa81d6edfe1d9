#include "files/line_ends.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

namespace wg {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

struct EndedLine {
  std::string_view text;
  std::string_view end;  ///< empty for the last line
};

std::vector<EndedLine> ended_lines(std::string_view bytes) {
  std::vector<EndedLine> lines;
  for (std::size_t end = 0; (end = bytes.find_first_of("\r\n")) != bytes.npos;) {
    const std::size_t length = bytes.substr(end).starts_with("\r\n") ? 2 : 1;
    lines.push_back({bytes.substr(0, end), bytes.substr(end, length)});
    bytes.remove_prefix(end + length);
  }
  lines.push_back({bytes, {}});
  return lines;
}

std::string_view mark_of(std::string_view bytes) {
  return bytes.starts_with(byte_order_mark) ? byte_order_mark : "";
}

std::string_view commonest_end(const std::vector<EndedLine>& lines) {
  constexpr std::array<std::string_view, 3> ends{"\n", "\r\n", "\r"};
  return std::ranges::max(ends, {}, [&](std::string_view end) {
    return std::ranges::count(lines, end, &EndedLine::end);
  });
}

}  // namespace

std::string editable_text(std::string_view bytes) {
  std::string text;
  for (const EndedLine& line : ended_lines(bytes.substr(mark_of(bytes).size())))
    text.append(line.text).append(line.end.empty() ? "" : "\n");
  return text;
}

std::string bytes_like(std::string_view original, std::string_view text) {
  std::string bytes(mark_of(original));
  const std::vector<EndedLine> old_lines = ended_lines(original.substr(bytes.size()));
  const std::vector<EndedLine> lines = ended_lines(text);
  const std::string_view usual = commonest_end(old_lines);

  // Lines that are alike pair up in order, but for the unchanged ones at the end of the file.
  const std::size_t tail =
      std::mismatch(lines.rbegin(), lines.rend(), old_lines.rbegin(), old_lines.rend(),
                    [](const EndedLine& a, const EndedLine& b) { return a.text == b.text; })
          .first -
      lines.rbegin();
  std::multimap<std::string_view, std::string_view> ends;
  for (std::size_t i = 0; i + tail < old_lines.size(); ++i)
    ends.emplace(old_lines[i].text, old_lines[i].end);

  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    std::string_view end;
    if (i + tail >= lines.size()) {
      end = old_lines[i + old_lines.size() - lines.size()].end;
    } else if (const auto old = ends.lower_bound(lines[i].text);
               old != ends.end() && old->first == lines[i].text) {
      end = ends.extract(old).mapped();
    }
    if (end.empty()) end = usual;
    bytes += lines[i].text;
    bytes += bytes.ends_with('\r') && end == "\n" ? "\r" : end;  // or the two would read as one
  }
  return bytes.append(lines.back().text);
}

}  // namespace wg
