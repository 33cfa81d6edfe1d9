#include "trace/source_map.hpp"

namespace wg {

std::optional<SourceMap> map_sources(const Job& job, std::int64_t element) {
  constexpr int most_cells_a_side = 96;
  if (job.reference() == nullptr || job.reference()->sources == nullptr) return {};
  const LumaPlane plane = luma_plane(job);
  const Sources sources = job.reference()->sources(job.problem, plane, element);
  const auto [width, height] = plane.size;
  const int step = divide_up(std::max(width, height), most_cells_a_side);

  SourceMap map{.size = {divide_up(width, step), divide_up(height, step)},
                .formula = sources.formula};
  for (std::int64_t y = 0; y < height; y += step) {
    for (int x = 0; x < width; x += step) {
      map.cells.push_back({static_cast<std::uint8_t>(plane.level_at(y * width + x))});
    }
  }
  for (const auto& [corner, size] : sources.patches) {
    map.pixels += size.area();
    for (int y = corner.y / step; y <= (corner.y + size.height - 1) / step; ++y) {
      for (int x = corner.x / step; x <= (corner.x + size.width - 1) / step; ++x) {
        map.cells.at(y * map.size.width + x).is_source = true;
      }
    }
  }
  if (job.reference()->exact != nullptr)
    map.value = job.reference()->exact(plane, {&element, 1}).values[0];
  return map;
}

}  // namespace wg
