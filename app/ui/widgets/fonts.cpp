#include "ui/widgets/fonts.hpp"

#include <imgui_internal.h>

#include <cmath>
#include <fstream>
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
     {"JetBrainsMono-Regular.ttf", 20}}};

constexpr ImWchar last_usual_letter = 0xff;

ImFont* add_font(std::string_view bytes, float size, const ImWchar* ranges, bool merge) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merge;
  config.OversampleH = size > 30 ? 1 : 2;  // keeps the atlas of a 4K screen within a texture
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
      const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()), size, &config, ranges);
}

}  // namespace

float Fonts::size(Font font) const {
  return std::round(faces.at(static_cast<std::size_t>(font)).size * scale_);
}

void Fonts::need(std::string_view text) {
  constexpr std::size_t most_extra_letters = 1500;
  for (const char* at = text.data(); at < text.data() + text.size();) {
    unsigned letter = static_cast<unsigned char>(*at);
    at +=
        letter < 0x80 ? 1 : std::max(1, ImTextCharFromUtf8(&letter, at, text.data() + text.size()));
    if (letter <= last_usual_letter || extra_letters_.contains(letter)) continue;
    // Past the limit, start again from the letters that are still on screen.
    if (extra_letters_.size() >= most_extra_letters && !stale_) extra_letters_.clear();
    extra_letters_.insert(letter);
    stale_ = true;
  }
}

void Fonts::read_fallbacks() {
  for (const std::filesystem::path& path : fallback_font_files()) {
    std::ostringstream bytes;
    if (bytes << std::ifstream(path, std::ios::binary).rdbuf()) fallbacks_.push_back(bytes.str());
  }
}

bool Fonts::prepare(float scale, float density) {
  if (!stale_ && scale == scale_ && density == density_) return false;
  if (fonts_.front() == nullptr) {
    need("…•→←≈σΣ−–’“”≤≥≠");
    read_fallbacks();
  }
  scale_ = scale;
  density_ = density;
  stale_ = false;
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 19200
  io.FontGlobalScale = 1 / density;
#else
  // From 1.92 letters are drawn on demand, at any size and density.
  if (fonts_.front() != nullptr) return false;
  density = 1;
#endif
  io.Fonts->Clear();
  ranges_ = {' ', last_usual_letter};
  for (const ImWchar letter : extra_letters_) ranges_.insert(ranges_.end(), {letter, letter});
  ranges_.push_back(0);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const float pixels = size(static_cast<Font>(i)) * density;
    fonts_.at(i) =
        add_font(embedded_text(font_files(), faces.at(i).file), pixels, ranges_.data(), false);
    for (const std::string& fallback : fallbacks_) add_font(fallback, pixels, ranges_.data(), true);
  }
  return true;
}

}  // namespace wg
