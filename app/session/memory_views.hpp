// How a program's allocations are named, typed and drawn.
#pragma once

#include "drawing/drawing.hpp"
#include "runtime/program_run.hpp"
#include "scene/scene.hpp"

namespace wg {

/// A name for each block that no other has: "d_out", "d_out (2)" or "line 12". Scenes use these.
std::vector<std::string> labels_of(const std::vector<MemoryBlock>& blocks);

/// The block as a buffer with no contents: as the kernels use it, but for the user's corrections.
/// Its last row may be short.
Buffer form_of(const MemoryBlock& block, const MemoryFormat& format);

/// What `format` asks for, or else what suits the form.
MemoryDrawing drawing_of(const Buffer& form, const MemoryFormat& format);

/// An allocation at one moment, made small enough to draw in every frame.
struct MemoryImage {
  // For a picture or a heat map. Each texel shows the top left element of a square of `step`.
  Extent size;
  std::int64_t step = 1;
  std::vector<Texel> texels;
  // For a plot: the least and the greatest written value of each run of `step` elements; or NaN.
  std::vector<double> lows, highs;

  std::int64_t unwritten = 0;  ///< elements
};

/// An allocation before and after a launch, on one scale.
struct MemoryImages {
  std::array<MemoryImage, 2> moments;
  double least = 0;
  double greatest = 0;
  std::int64_t changed = 0;  ///< elements
};

/// A form with no rows is folded into a square, unless it is plotted.
MemoryImages draw_memory(const Buffer& form, MemoryDrawing drawing, const Snapshot& before,
                         const Snapshot& after);
/// The elements in each row of such a drawing.
std::int64_t drawn_columns(const Buffer& form);

bool is_written(const Buffer& form, const Snapshot& snapshot, std::int64_t element);
/// "0.5", "(255, 0, 0)" or "not written".
std::string element_text(const Buffer& form, const Snapshot& snapshot, std::int64_t element);

}  // namespace wg
