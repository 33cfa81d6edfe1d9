// What the Source panel shows beside a file's lines: counters, errors and faults.
#pragma once

#include "session/results.hpp"
#include "ui/editor/code_editor.hpp"

namespace wg {

/// The counters of one file of one launch, by line.
class CounterMargin {
 public:
  static float width() { return px(116); }

  /// Those of the job on show. While a user's kernel is counted again, its last ones stay, dimmed.
  /// `text` is the file as it is now, whose lines may have moved since.
  void update(const Results& results, int pass, const std::string& path, const std::string& file,
              std::string_view text);
  /// Until the next update, for a lesson's open question.
  void hide();
  /// The columns' names, and where the figures came from.
  void draw_heading() const;
  bool has(int line) const { return lines_.contains(line); }
  /// Its figures as text: "4.0 sectors". Empty for a line that has none.
  std::string words(int line) const;
  /// Returns its tooltip.
  std::string draw(int line, const Box& row) const;

 private:
  struct LineCounts {
    SiteCounts global, shared, branch;
    double conflict_ways = 1;  ///< of its worst access to shared memory
    bool is_select = false;
  };

  // The right edge of each column, before scaling.
  static constexpr float lanes_right = 30;
  static constexpr float sectors_right = 76;
  static constexpr float conflicts_right = 114;

  std::shared_ptr<const LaunchTotals> totals_;
  bool is_stale_ = false;
  std::string scope_;
  std::map<int, LineCounts> lines_;
};

/// The compiler's errors, or else the check's faults and advice and the compiler's warnings, for
/// the file `file` of the kernel at `path`. Those of no line there have line 0.
std::vector<LineMark> marks_of(const Results& results, const std::string& path,
                               const std::string& file, std::string_view text);

}  // namespace wg
