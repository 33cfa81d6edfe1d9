// What the files of the stepper share.
#pragma once

#include <fmt/format.h>

#include "drawing/palette.hpp"
#include "observers/steps/variables.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {

/// The scene holds the place. This is what has been worked out from it.
struct Stepper {
  std::shared_ptr<const Stepping> stepping;
  std::optional<steps::Cursor> cursor;  ///< set while a recording is on show
  steps::Bookmark bookmark;             ///< that the cursor was last put at
  steps::Moment moment;
  std::vector<steps::VariableView> variables;  ///< of the followed warp
  std::optional<int> thread;                   ///< that a jump has led to, until the next move
  // Where to go once the recording that has it has come.
  std::optional<Finding> sought_fault;
  std::optional<std::int64_t> sought_writer;  ///< of this element of the result
  int first_lane_line = 0;                    ///< of those under the lanes, where not all fit
  int most_lane_lines = 0;  ///< that any step needs, so that the layout stays still

  bool playing = false;
  bool wants_toggle = false;  ///< of `playing`, by the Advance key
  int lines_per_second = 4;
  double lines_due = 0;
  bool has_moved = false;  ///< since the source was last scrolled
  bool is_full = false;    ///< as this frame is laid out, whatever is clicked in it
  float controls_height = 0;
  float fault_height = 0;

  const steps::Recording& recording() const { return cursor->recording(); }
  const steps::WarpView& followed() const { return moment.warps.at(cursor->warp()); }
};

Stepper& stepper_of(const Workbench& bench);
/// Takes the cursor's place into the scene.
void keep_stepper_place(Workbench& bench);
void move_stepper(Workbench& bench, steps::Stride stride, bool forwards);
void toggle_stepper_play(Workbench& bench);
/// To the thread of this block that stored that byte of one of `Recording::arrays`.
void go_to_writer_in_block(Workbench& bench, int array, std::int64_t offset);

// Each of these fills the pane that it is in, and all but the first need a cursor.
void draw_step_controls(Workbench& bench);
void draw_step_source(Workbench& bench);
void draw_step_memory(Workbench& bench);
void draw_step_lanes(Workbench& bench);

/// What the last move did.
std::string step_headline(const Stepper& stepper);
/// The lines of figures that a touch takes under the lanes.
int lane_lines_of(const steps::Touch& touch);
/// With room for that many lines of figures.
float step_lanes_height(float width, int lines);

inline bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}
/// Whether that line of source has the name, or the name before its first `.` or `[`.
bool names_variable(std::string_view code, const steps::VariableView& variable);
/// What fits a lane's cell: the value or, for a pointer, the index that it points to.
std::string cell_text(const steps::Recording& recording, const steps::VariableView& variable,
                      int lane);
/// Each lane's value of the variable `name`, or of its members. Empty where there is none.
std::string variable_help(const Stepper& stepper, std::string_view name);
/// Whether the canvas shows the array's cells.
bool is_on_canvas(const Job& job, const steps::Array& array);
/// With as many digits as fit in `letters`: ".512", "-3e5".
std::string short_number(double value, std::size_t letters);

constexpr ImU32 load_colour = palette::green;
constexpr ImU32 store_colour = palette::yellow;
constexpr ImU32 fault_colour = palette::vermilion;
constexpr ImU32 running_colour = palette::sky;
constexpr ImU32 waiting_colour = palette::orange;
constexpr ImU32 done_colour = palette::gray;

constexpr ImU32 colour_of(AccessKind kind) {
  return kind == AccessKind::Load ? load_colour : store_colour;
}

/// Calls `visit(row, first_column, count)` for each part of `runs` that lies in one row.
template <class Visit>
void for_each_row(std::span<const steps::CellRun> runs, std::int64_t columns, Visit visit) {
  for (const auto [first, count] : runs) {
    for (std::int64_t cell = first; cell < first + count;) {
      const std::int64_t length = std::min(first + count - cell, columns - cell % columns);
      visit(cell / columns, cell % columns, length);
      cell += length;
    }
  }
}

}  // namespace wg
