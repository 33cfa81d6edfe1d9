#pragma once

#include "drawing/painter.hpp"
#include "gpu/cuda_stream.hpp"

namespace wg {

/// Paints elements and pixels that are in device memory, with the kernels in drawing.cu.
class DevicePainter final : public Painter {
 public:
  explicit DevicePainter(Stream& stream);

 private:
  colours::Summary survey(const colours::Elements& elements, Texel* pixels) override;
  void paint_heat(const colours::Elements& elements, const colours::HeatScale& scale,
                  Texel* pixels) override;
  int blocks_for(const colours::Elements& elements) const;

  Stream& stream_;
  Module module_;
  int most_blocks_;
  GpuAllocation summaries_;  ///< pinned: one for each block
  GpuAllocation heat_table_;
};

}  // namespace wg
