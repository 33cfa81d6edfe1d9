#include "ui/widgets/bitmap.hpp"

#include <cstring>

namespace wg {

void Bitmap::set(Extent size, std::vector<Texel> pixels) {
  release();
  size_ = size;
  pixels_ = std::move(pixels);
}

void Bitmap::release() {
  if (place_ != ImFontAtlasRectId_Invalid) ImGui::GetIO().Fonts->RemoveCustomRect(place_);
  place_ = ImFontAtlasRectId_Invalid;
}

void Bitmap::draw(const Box& box) {
  constexpr int most_side = 768;
  if (pixels_.empty()) return;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  // The atlas is sampled smoothly, so each pixel is stored as a square of about its size on screen.
  const float wanted = std::ceil(box.width() * ImGui::GetIO().DisplayFramebufferScale.x /
                                 static_cast<float>(size_.width));
  const int times = std::max(
      std::min(static_cast<int>(wanted), most_side / std::max(size_.width, size_.height)), 1);
  if (std::exchange(magnification_, times) != times) release();
  ImFontAtlasRect place;
  if (!atlas.GetCustomRect(place_, &place)) {
    place_ = atlas.AddCustomRect(times * size_.width, times * size_.height, &place);
    if (place_ == ImFontAtlasRectId_Invalid) return;
    for (int y = 0; y < place.h; ++y) {
      for (int x = 0; x < place.w; ++x) {
        std::memcpy(atlas.TexData->GetPixelsAt(place.x + x, place.y + y),
                    &pixels_[y / times * size_.width + x / times], sizeof(Texel));
      }
    }
  }
  ImGui::GetWindowDrawList()->AddImage(atlas.TexRef, box.min(), box.max(), place.uv0, place.uv1);
}

Box fitted_box(Extent size, const Box& room) {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const float zoom = std::min(room.width() / width, room.height() / height);
  return {room.left, room.top, room.left + std::max(std::round(zoom * width), 1.0F),
          room.top + std::max(std::round(zoom * height), 1.0F)};
}

}  // namespace wg
