#pragma once

#include <array>
#include <optional>
#include <string>

#include "model/toy_scheduler.hpp"
#include "planning/directives.hpp"
#include "planning/params.hpp"

namespace wg {

// The names of these in flags and files are in fields.cpp, in the same order.
enum class EngineChoice { Auto, Gpu, Cpu, Emulator };
enum class Route { Auto, Interop, HostCopy };
enum class Pattern { Gradient, Showcase, Noise };
enum class Compare { Off, Wipe, Difference };
enum class Overlay { None, Divergence, Memory, Sms };
enum class Panel {
  None,
  Inspect,
  Source,
  Occupancy,
  Scheduler,
  Timeline,
  Sweep,
  Variants,
  Compare,
  Mistakes,
  Step,
  Limits,
  Output,
  Calls,
  Memory
};
enum class Timing { Full, Brief, Off };
enum class PanelSize { Normal, Wide, Full };
enum class WindowLayout { Explore, Debug, Tune, Program };
enum class SourcePage { Kernel, Host, Ptx };

inline constexpr std::array pattern_names{"gradient", "showcase", "noise"};

/// Where the picture comes from: a file, or else a pattern at a size.
struct PictureSource {
  std::string image;
  std::optional<Pattern> pattern;
  std::optional<Extent> size;
  bool stretch = false;  ///< see `LoadOptions`
  bool operator==(const PictureSource&) const = default;
};

/// A user's kernel file.
struct KernelChoice {
  std::string path;                 ///< empty for none
  std::optional<std::string> text;  ///< where set, it stands in for the file's
  Overrides overrides;
  bool operator==(const KernelChoice&) const = default;
};

enum class MemoryDrawing { Auto, Picture, HeatMap, Plot };

inline constexpr std::array memory_drawing_names{"auto", "picture", "heat-map", "plot"};

/// The user's corrections to how an allocation is shown.
struct MemoryFormat {
  std::string type;          ///< one of `element_types()`; empty for the kernel's
  std::optional<int> width;  ///< in elements; 0 for no rows
  MemoryDrawing drawing = MemoryDrawing::Auto;

  bool operator==(const MemoryFormat&) const = default;
};

/// How a user's file is run as a whole program. The file itself is the `KernelChoice`.
struct ProgramChoice {
  bool is_on = false;              ///< or else only one kernel of the file runs, on a picture
  std::vector<std::string> with;   ///< its other sources
  std::vector<std::string> flags;  ///< nvcc's
  std::string arguments;           ///< as a shell takes them
  std::string input;
  int timeout_s = 0;  ///< 0 for the usual
  int launch = 0;     ///< from 1; 0 for the first with a fault, or else the longest kernel's first
  std::string allocation;                       ///< that is shown; empty for the launch's result
  std::map<std::string, MemoryFormat> formats;  ///< by allocation

  bool operator==(const ProgramChoice&) const = default;
};

/// What is computed, and how. Anything left unset takes a default when the job is made.
struct Setup {
  std::string filter = "log";
  std::string variant;
  std::string mistake;
  KernelChoice kernel;  ///< runs in place of the filter
  std::optional<Dim3> block;
  Params params;  ///< the chosen ones, of any filter
  PictureSource source;
  EngineChoice engine = EngineChoice::Auto;
  Route route = Route::Auto;
  ProgramChoice program;

  bool has_kernel() const { return !kernel.path.empty(); }
  bool has_program() const { return has_kernel() && program.is_on; }
  bool operator==(const Setup&) const = default;
};

/// How the result is shown.
struct View {
  double zoom = 0;      ///< screen pixels per image pixel; 0 fits the picture
  double centre_x = 0;  ///< the image position in the middle of the canvas, unless it is fitted
  double centre_y = 0;
  Compare compare = Compare::Off;  ///< with A, or with the input where there is no A
  double wipe = 0.5;
  bool grid = false;
  Overlay overlay = Overlay::None;
  int pass = 0;    ///< the launch that overlays show, from 1; 0 is the last
  int branch = 0;  ///< likewise, the branch of the divergence overlay
  std::optional<Point> pixel;
  Panel panel = Panel::None;  ///< the one in front
  Timing timing = Timing::Full;
  PanelSize panel_size = PanelSize::Normal;
  WindowLayout layout = WindowLayout::Explore;
  bool array = false;  ///< the strip that shows the picture as it lies in memory
  SourcePage page = SourcePage::Kernel;
  std::optional<Point> lines;  ///< the first and the last to mark in the Source panel
  int access = 1;              ///< the one in the inspector's list that its diagram shows
  int access_round = 1;
  ToyGpu toy;
  int toy_steps = 0;  ///< that its scheduler has taken

  // The stepper. A pinned pixel picks its block; the place is a `steps::Bookmark`.
  std::optional<Point> step_block;
  int step_block_z = 0;
  int step_warp = 0;
  int step_line = 0;
  int step_visit = 0;
  int step_after = 0;
  bool step_together = false;
  bool step_optimised = false;
  bool step_banks = false;
  std::vector<int> step_breakpoints;  ///< lines of the main file
  int step_clicks = 20;               ///< how many of a clicker's presses it may take from a lesson

  bool operator==(const View&) const = default;
};

/// Everything that the user chose.
struct Scene {
  Setup setup;
  View view;
  std::optional<Setup> a;  ///< what `setup`, as B, is compared with
  std::string card;        ///< to estimate for: a name or a card file; empty for the user's choice
  bool operator==(const Scene&) const = default;
};

}  // namespace wg
