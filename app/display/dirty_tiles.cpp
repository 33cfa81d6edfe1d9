#include "display/dirty_tiles.hpp"

#include <imgui.h>

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace wg {
namespace {

constexpr int tile_side = 32;

/// The order matters, as it does to the picture.
std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
  return (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15U;
}

std::uint64_t mixed(std::uint64_t hash, ImVec2 pair) {
  return mixed(hash, std::uint64_t{std::bit_cast<std::uint32_t>(pair.x)} << 32 |
                         std::bit_cast<std::uint32_t>(pair.y));
}

void hash_triangles(const ImDrawList& list, const ImDrawCmd& command, ImVec2 scale, Extent window,
                    std::vector<std::uint64_t>& tiles) {
  const ImVec4 clip = command.ClipRect;
  const ImTextureData* texture = command.TexRef._TexData;
  const std::uint64_t seed = mixed(
      mixed(texture != nullptr ? texture->UniqueID + 1 : 0, {clip.x, clip.y}), {clip.z, clip.w});
  const int columns = divide_up(window.width, tile_side);
  const auto tile = [](float place, int pixels) {
    return static_cast<int>(std::clamp(place, 0.0F, static_cast<float>(pixels - 1))) / tile_side;
  };
  const ImDrawIdx* indices = list.IdxBuffer.Data + command.IdxOffset;
  for (unsigned first = 0; first + 2 < command.ElemCount; first += 3) {
    std::uint64_t hash = seed;
    ImVec2 least{clip.z, clip.w};
    ImVec2 most{clip.x, clip.y};
    for (const ImDrawIdx index : std::span(indices + first, 3)) {
      const ImDrawVert& corner = list.VtxBuffer.Data[command.VtxOffset + index];
      hash = mixed(mixed(mixed(hash, corner.pos), corner.uv), corner.col);
      least = {std::min(least.x, corner.pos.x), std::min(least.y, corner.pos.y)};
      most = {std::max(most.x, corner.pos.x), std::max(most.y, corner.pos.y)};
    }
    const int left = tile(std::max(clip.x, least.x) * scale.x - 1, window.width);
    const int right = tile(std::min(clip.z, most.x) * scale.x + 1, window.width);
    const int bottom = tile(std::min(clip.w, most.y) * scale.y + 1, window.height);
    for (int y = tile(std::max(clip.y, least.y) * scale.y - 1, window.height); y <= bottom; ++y) {
      for (int x = left; x <= right; ++x)
        tiles[y * columns + x] = mixed(tiles[y * columns + x], hash);
    }
  }
}

}  // namespace

void WindowArea::include(const WindowArea& other) {
  if (other.empty()) return;
  *this = empty() ? other
                  : WindowArea{std::min(left, other.left), std::min(top, other.top),
                               std::max(right, other.right), std::max(bottom, other.bottom)};
}

WindowArea DirtyTiles::find(const ImDrawData& frame, Extent window) {
  if (window.area() == 0) return {};
  const int columns = divide_up(window.width, tile_side);
  std::vector<std::uint64_t> tiles(Extent{columns, divide_up(window.height, tile_side)}.area());
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    const ImDrawList& list = *frame.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer)
      hash_triangles(list, command, frame.FramebufferScale, window, tiles);
  }
  tiles_.swap(tiles);
  if (std::exchange(window_, window) != window) return {0, 0, window.width, window.height};
  WindowArea dirty;
  for (int i = 0; i < std::ssize(tiles); ++i) {
    if (tiles[i] == tiles_[i]) continue;
    const Point corner{i % columns * tile_side, i / columns * tile_side};
    dirty.include({corner.x, corner.y, std::min(corner.x + tile_side, window.width),
                   std::min(corner.y + tile_side, window.height)});
  }
  return dirty;
}

}  // namespace wg
