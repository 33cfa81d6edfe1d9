#include "ui/widgets/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>

namespace wg {
namespace {

constexpr ImGuiWindowFlags fixed_flags =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
    ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav;

/// Draws the name, and returns the id for a control that shows none.
std::string begin_row(const Row& row) {
  const float start = ImGui::GetCursorPosX();
  const float column = row.label_width > 0
                           ? row.label_width
                           : std::clamp(0.3F * ImGui::GetContentRegionAvail().x, px(76), px(130));
  ImGui::AlignTextToFramePadding();
  text(fitted(row.label, Font::Body, column - px(2)), Font::Body, colours().dim);
  tooltip(row.help);
  ImGui::SameLine(start + column);
  ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - row.spare, 1.0F));
  return "##" + row.id;
}

template <class T>
bool any_slider(const Row& row, ImGuiDataType type, T& value, T min, T max, const char* format) {
  const std::string id = begin_row(row);
  const bool wide = !row.linear && max > 100 * std::max<double>(min, 0.001) &&
                    (type != ImGuiDataType_S32 || max > 100);
  const T before = value;
  {
    const UsingFont figures(Font::Mono);
    // While a number is typed into it, 1,5 means 1.5.
    bool& was_active = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(id.c_str()));
    if (was_active)
      std::ranges::replace(ImGui::GetIO().InputQueueCharacters, ImWchar{','}, ImWchar{'.'});
    ImGui::SliderScalar(id.c_str(), type, &value, &min, &max, format,
                        ImGuiSliderFlags_AlwaysClamp | (wide ? ImGuiSliderFlags_Logarithmic : 0));
    was_active = ImGui::IsItemActive();
  }
  finish_control(row.id, row.help + ". Ctrl+click to type");
  if (value != before) value = value >= min ? std::min(value, max) : min;  // a typed NaN too
  return value != before;
}

}  // namespace

Pane::Pane(const char* id, const Box& box, ImGuiWindowFlags flags) : id_(id) {
  ImGui::SetNextWindowPos(box.min());
  ImGui::SetNextWindowSize({std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)});
  ImGui::Begin(id, nullptr, fixed_flags | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
}

Pane::Pane(const char* id, ImVec2 at, ImVec2 anchor, float width, float most_height) : id_(id) {
  width = std::max(width, 1.0F);
  ImGui::SetNextWindowPos(at, ImGuiCond_Always, anchor);
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(most_height, 1.0F)});
  ImGui::SetNextWindowBgAlpha(0.94F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin(id, nullptr, fixed_flags | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar(2);
}

Pane::~Pane() {
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  theme().controls[id_] = {corner.x, corner.y, size.x, size.y};
  if (ImGui::GetScrollMaxY() > 1) theme().scrolling.emplace_back(id_);
  ImGui::End();
}

float Pane::used_height() {
  const ImGuiStyle& style = ImGui::GetStyle();
  return ImGui::GetCursorPosY() - style.ItemSpacing.y + style.WindowPadding.y;
}

void finish_control(const std::string& id, std::string_view help) {
  const ImVec2 corner = ImGui::GetItemRectMin();
  const ImVec2 size = ImGui::GetItemRectSize();
  if (ImGui::IsItemVisible()) theme().controls[id] = {corner.x, corner.y, size.x, size.y};
  tooltip(help);
}

void flow(float width) {
  ImGui::SameLine();
  if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

float button_width(std::string_view label) {
  return text_size(label, Font::Body).x + 2 * ImGui::GetStyle().FramePadding.x;
}

bool button(const std::string& id, std::string_view label, std::string_view help, bool lit,
            float width) {
  const ImU32 fill = lit ? colours().accent : colours().raised;
  ImGui::PushStyleColor(ImGuiCol_Button, fill);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit ? faded(fill, 0.85F) : colours().hovered);
  const bool pressed = ImGui::Button(
      ("##" + id).c_str(), {width > 0 ? width : button_width(label), ImGui::GetFrameHeight()});
  ImGui::PopStyleColor(2);
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  draw_text(Box{min.x, min.y, max.x, max.y}.middle(), label, Font::Body,
            ImGui::GetColorU32(lit ? colours().on_accent : colours().text), {0.5F, 0.5F});
  finish_control(id, help);
  return pressed;
}

bool next_button(const std::string& id, std::string_view label, std::string_view help, bool lit) {
  flow(button_width(label));
  return button(id, label, help, lit);
}

bool list_item(const std::string& id, std::string_view label, std::string_view aside,
               bool selected) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float height = ImGui::GetTextLineHeight() + px(3);
  const bool chosen = ImGui::Selectable(("##" + id).c_str(), selected, 0, {0, height});
  finish_control(id, {});
  if (!ImGui::IsItemVisible()) return chosen;
  const float middle = corner.y + height / 2;
  draw_text({corner.x, middle},
            fitted(std::string(label), Font::Body, width - text_size(aside, Font::Small).x),
            Font::Body, ImGui::GetColorU32(selected ? colours().accent : colours().text),
            {0, 0.5F});
  draw_text({corner.x + width, middle}, aside, Font::Small, colours().dim, {1, 0.5F});
  return chosen;
}

bool slider(const Row& row, int& value, int min, int max) {
  return any_slider(row, ImGuiDataType_S32, value, min, max, "%d");
}

bool slider(const Row& row, double& value, double min, double max) {
  return any_slider(row, ImGuiDataType_Double, value, min, max, max <= 1 ? "%.3f" : "%.2f");
}

bool checkbox(const Row& row, bool& value) {
  const bool changed = ImGui::Checkbox(begin_row(row).c_str(), &value);
  finish_control(row.id, row.help);
  return changed;
}

bool value_button(const Row& row, const std::string& value, bool is_guessed) {
  const std::string id = begin_row(row);
  const float width = ImGui::CalcItemWidth();
  ImGui::PushStyleColor(ImGuiCol_Button, colours().raised);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colours().hovered);
  const bool pressed = ImGui::Button(id.c_str(), {width, ImGui::GetFrameHeight()});
  ImGui::PopStyleColor(2);
  const float padding = ImGui::GetStyle().FramePadding.x;
  const ImVec2 corner = ImGui::GetItemRectMin();
  draw_text({corner.x + padding, corner.y + ImGui::GetFrameHeight() / 2},
            fitted(value.substr(0, 200), Font::Body, width - 2 * padding), Font::Body,
            is_guessed ? colours().dim : colours().text, {0, 0.5F});
  finish_control(row.id, row.help);
  return pressed;
}

bool text_field(const Row& row, std::string& value) {
  constexpr std::size_t room = 1024;
  const std::string id = begin_row(row);
  std::string typed = value;
  typed.resize(value.size() + room);
  const UsingFont code(Font::Mono);
  const ImGuiID field = ImGui::GetID(id.c_str());
  bool is_untouched = ImGui::GetStateStorage()->GetBool(field);
  if (ImGui::IsWindowAppearing()) {
    ImGui::SetKeyboardFocusHere();
    is_untouched = true;
  } else if (is_untouched && ImGui::IsMouseClicked(0)) {
    // The first click selects all of the text, as it does in a field that had no focus.
    if (ImGui::GetActiveID() == field) ImGui::ClearActiveID();
    is_untouched = false;
  }
  const bool entered =
      ImGui::InputText(id.c_str(), typed.data(), typed.size(),
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::GetStateStorage()->SetBool(field, is_untouched && !ImGui::IsItemEdited());
  finish_control(row.id, row.help);
  if (entered) value = typed.substr(0, typed.find('\0'));
  return entered;
}

std::optional<int> combo(const Row& row, const std::vector<std::string>& names, int current) {
  const std::string id = begin_row(row);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
  std::optional<int> chosen;
  if (!ImGui::BeginCombo(id.c_str(), names.at(current).c_str(), ImGuiComboFlags_HeightLarge)) {
    finish_control(row.id, row.help);
    return chosen;
  }
  theme().controls[row.id] = {corner.x, corner.y, size.x, size.y};
  for (int i = 0; i < std::ssize(names); ++i) {
    if (list_item(row.id + ":" + names[i], names[i], "", i == current)) chosen = i;
  }
  ImGui::EndCombo();
  return chosen;
}

void progress_bar(double share) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
  const float middle = corner.y + ImGui::GetFrameHeight() / 2;
  const Box track{corner.x, middle - px(3), corner.x + width, middle + px(3)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(track.min(), track.max(), colours().raised, px(3));
  list.AddRectFilled(track.min(), track.at(std::clamp(share, 0.0, 1.0), 1), colours().accent,
                     px(3));
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
}

}  // namespace wg
