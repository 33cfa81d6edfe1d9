// The input picture and its size, within the controls.
#include "core/text.hpp"
#include "scene/fields.hpp"
#include "scene/values.hpp"
#include "ui/panels/panels.hpp"

namespace wg {
namespace {

/// A generated picture takes over from a file, and keeps its pattern when its size changes.
void choose_picture_size(Workbench& bench, const PictureRequest& shown, const std::string& size) {
  Setup setup = bench.scene.setup;
  try {
    const auto name = [](const Field<Setup>& field) { return field.spec.name; };
    set_from_text(*std::ranges::find(setup_fields(), "size", name), setup, size);
  } catch (const OptionError& error) {
    return bench.notices.inform(error.what());
  }
  setup.source.image.clear();
  if (!shown.is_blank()) setup.source.pattern = shown.pattern.value_or(Pattern::Showcase);
  bench.scene.setup = setup;
  bench.scene.view.zoom = 0;
  bench.scene.view.pixel.reset();
}

void draw_size_menu(Workbench& bench, const Picture& picture) {
  const std::vector<std::pair<std::string, const char*>> presets{
      {"16x8", "every thread"}, {"76x62", "no multiple of a block"},
      {"256x256", ""},          {"640x360", ""},
      {"1024x1024", ""},        {"1920x1080", "Full HD"},
      {"3840x2160", "4K"},      {"7680x4320", "8K"}};
  std::string size = to_text(picture.size());
  if (value_button({"size", "Size", "The width and height of a generated picture"}, size, false))
    ImGui::OpenPopup("sizes");
  ImGui::SetNextWindowSize({px(280), 0});
  if (!ImGui::BeginPopup("sizes")) return;
  if (!picture.request().image.empty()) remark("A generated picture will replace the file.");
  bool is_chosen = false;
  for (const auto& [preset, aside] : presets) {
    if (!list_item("size:" + preset, preset, aside, preset == size)) continue;
    size = preset;
    is_chosen = true;
  }
  if (text_field({"size-typed", "Other", "Type WIDTHxHEIGHT, and press Enter"}, size) ||
      is_chosen) {
    choose_picture_size(bench, picture.request(), size);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void draw_pattern_choice(Workbench& bench, const Picture& picture) {
  std::vector<std::string> names(pattern_names.begin(), pattern_names.end());
  const std::optional<Pattern> shown = picture.request().pattern;
  if (!bench.files.playlist.empty() || !shown) names.emplace_back("your file");
  const auto chosen =
      combo({"pattern", "Picture", "A generated picture, or the file that you opened"}, names,
            shown ? static_cast<int>(*shown) : pattern_names.size());
  PictureSource& source = bench.scene.setup.source;
  if (chosen && *chosen < std::ssize(pattern_names)) {
    source = {.pattern = static_cast<Pattern>(*chosen), .size = picture.size()};
  } else if (chosen && shown) {
    source.image = bench.files.opening = bench.files.playlist.at(bench.files.playlist_index);
  }
}

}  // namespace

void draw_picture_controls(Workbench& bench) {
  const JobPtr job = bench.results().wanted;
  if (!job) return;
  if (!job->picture->request().is_blank()) draw_pattern_choice(bench, *job->picture);
  draw_size_menu(bench, *job->picture);
}

}  // namespace wg
