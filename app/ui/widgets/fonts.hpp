#pragma once

#include <imgui.h>

#include <array>
#include <string>
#include <vector>

namespace wg {

/// `Mono` is for figures, `Code` for code within `Prose`, and `Source` for lines of a source file.
enum class Font { Body, Strong, Small, Mono, Large, Prose, Code, Source, Count };

/// The embedded fonts, with the system's filling in for letters that users' text brings.
class Fonts {
 public:
  Fonts();
  Fonts(const Fonts&) = delete;

  /// Source code has a scale of its own, so that it can grow more than the rest on a projector.
  void set_scales(float scale, float source_scale) {
    scale_ = scale;
    source_scale_ = source_scale;
  }
  ImFont* get(Font font) const { return fonts_.at(static_cast<std::size_t>(font)); }
  float size(Font font) const;

 private:
  float scale_ = 1;
  float source_scale_ = 1;
  std::vector<std::string> fallbacks_;  ///< the atlas reads these while it lives
  std::array<ImFont*, static_cast<std::size_t>(Font::Count)> fonts_{};
};

}  // namespace wg
