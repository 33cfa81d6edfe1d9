#include "ui/widgets/fonts.hpp"

#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include "core/embedded_file.hpp"
#include "platform/folders.hpp"

namespace wg {

std::span<const EmbeddedFile> font_files();

namespace {

struct Face {
  const char* file;
  float size;
};

constexpr std::array<Face, static_cast<std::size_t>(Font::Count)> faces{
    {{"Inter-Regular.otf", 16},
     {"Inter-SemiBold.otf", 16},
     {"Inter-Regular.otf", 14},
     {"JetBrainsMono-Regular.ttf", 16},
     {"Inter-SemiBold.otf", 28},
     {"Inter-Regular.otf", 20},
     {"JetBrainsMono-Regular.ttf", 20},
     {"JetBrainsMono-Regular.ttf", 16}}};

ImFont* add_font(std::string_view bytes, bool merge) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merge;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                                    static_cast<int>(bytes.size()), 0, &config);
}

}  // namespace

Fonts::Fonts() {
  for (const std::filesystem::path& path : fallback_font_files()) {
    std::ostringstream bytes;
    if (bytes << std::ifstream(path, std::ios::binary).rdbuf()) fallbacks_.push_back(bytes.str());
  }
  // Letters are drawn on demand, so one font serves every size of a face.
  std::map<std::string_view, ImFont*> by_file;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    ImFont*& font = by_file[faces.at(i).file];
    if (font == nullptr) {
      font = add_font(embedded_text(font_files(), faces.at(i).file), false);
      for (const std::string& fallback : fallbacks_) add_font(fallback, true);
    }
    fonts_.at(i) = font;
  }
}

float Fonts::size(Font font) const {
  return std::round(faces.at(static_cast<std::size_t>(font)).size *
                    (font == Font::Source ? source_scale_ : scale_));
}

}  // namespace wg
