#include "ui/widgets/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>

namespace wg {
namespace {

constexpr ImGuiWindowFlags fixed_flags =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
    ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoFocusOnAppearing |
    ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoDocking;

/// Draws the name, and returns the id for a control that shows none. A long name pushes the control
/// to the right, and a very long one takes a line of its own.
std::string begin_row(const Row& row) {
  const float start = ImGui::GetCursorPosX();
  const float room = ImGui::GetContentRegionAvail().x;
  const float usual =
      row.label_width > 0 ? row.label_width : std::clamp(0.3F * room, px(80), px(130));
  const float needed = text_size(row.label, Font::Body).x + px(6);
  const bool shares_line = needed <= std::max(usual, room - row.spare - px(90));
  if (shares_line) ImGui::AlignTextToFramePadding();
  shares_line ? text(row.label, Font::Body, colours().dim)
              : paragraph(row.label, Font::Body, colours().dim);
  tooltip(row.help);
  if (shares_line) ImGui::SameLine(start + std::max(usual, needed));
  ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - row.spare, 1.0F));
  return "##" + row.id;
}

bool draw_button(const std::string& id, std::string_view label, std::string_view help, float width,
                 ImU32 fill) {
  const bool lit = fill == colours().accent;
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

/// The track and its knob run along the bottom of the frame, which leaves the number clear.
void draw_slider_frame(const ImRect& frame, float knob, const char* figure, Font font) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  list.AddRectFilled(frame.Min, frame.Max, is_lit ? colours().hovered : colours().raised, px(4));
  const float y = frame.Max.y - px(3);
  list.AddRectFilled({frame.Min.x + px(3), y - px(1)}, {frame.Max.x - px(3), y + px(1)},
                     faded(colours().dim, 0.45F));
  list.AddRectFilled({frame.Min.x + px(3), y - px(1)}, {knob, y + px(1)}, colours().accent);
  list.AddCircleFilled({knob, y}, px(4), colours().accent);
  draw_text({frame.GetCenter().x, frame.Min.y + px(1)}, figure, font, colours().text, {0.5F, 0});
}

template <class T>
bool bar_slider(const std::string& id, std::string_view help, ImGuiDataType type, T& value, T min,
                T max, const char* format, bool is_logarithmic, Font font) {
  const std::string label = "##" + id;
  const ImGuiID item = ImGui::GetID(label.c_str());
  const ImGuiSliderFlags flags =
      ImGuiSliderFlags_AlwaysClamp | (is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
  const bool is_typed = ImGui::TempInputIsActive(item);
  // While a number is typed into it, 1,5 means 1.5.
  if (is_typed)
    std::ranges::replace(ImGui::GetIO().InputQueueCharacters, ImWchar{','}, ImWchar{'.'});
  const T before = value;
  // Dear ImGui's own drawing, whose knob covers the number, is seen only while one is typed.
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, is_typed ? 1.0F : 1e-4F);
  ImGui::SliderScalar(label.c_str(), type, &value, &min, &max, format, flags);
  ImGui::PopStyleVar();
  if (value != before) value = value >= min ? std::min(value, max) : min;  // a typed NaN too
  if (!is_typed && ImGui::IsItemVisible()) {
    const ImRect frame{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    ImRect knob;
    ImGui::SliderBehavior(frame, ~item, type, &value, &min, &max, format, flags, &knob);
    std::array<char, 64> figure{};
    ImGui::DataTypeFormatString(figure.data(), figure.size(), type, &value, format);
    draw_slider_frame(frame, knob.GetCenter().x, figure.data(), font);
  }
  finish_control(id, std::string(help) + ". Ctrl+click to type a number");
  return value != before;
}

template <class T>
bool any_slider(const Row& row, ImGuiDataType type, T& value, T min, T max, const char* format) {
  begin_row(row);
  const bool wide = !row.linear && max > 100 * std::max<double>(min, 0.001) &&
                    (type != ImGuiDataType_S32 || max > 100);
  return bar_slider(row.id, row.help, type, value, min, max, format, wide, Font::Mono);
}

}  // namespace

Pane::Pane(const char* id, const Box& box, ImGuiWindowFlags flags)
    : id_(id), is_child_(ImGui::GetCurrentContext()->CurrentWindowStack.Size > 1) {
  const ImVec2 size{std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)};
  if (is_child_) {
    ImGui::SetCursorScreenPos(box.min());
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colours().panel);
    ImGui::PushClipRect(box.min(), box.max(), false);
    ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding,
                      ImGuiWindowFlags_NoNav | flags);
    ImGui::PopStyleColor();
    return;
  }
  ImGui::SetNextWindowPos(box.min());
  ImGui::SetNextWindowSize(size);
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
  is_child_ ? ImGui::EndChild() : ImGui::End();
  if (is_child_) ImGui::PopClipRect();
}

float Pane::used_height() {
  return ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y +
         ImGui::GetCurrentWindowRead()->WindowPadding.y;
}

void panel_title(std::string_view title) {
  const ImGuiDockNode* node = ImGui::GetWindowDockNode();
  if (title.empty() || (node != nullptr && !node->IsNoTabBar())) {
    // An empty item, after which buttons flow. A line of text takes its place.
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{0, 0});
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() - std::floor(px(6)));
    ImGui::Dummy({0, 0});
    return ImGui::PopStyleVar();
  }
  ImGui::AlignTextToFramePadding();
  text(title, Font::Strong);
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
  return draw_button(id, label, help, width, lit ? colours().accent : colours().raised);
}

bool flat_button(const std::string& id, std::string_view label, std::string_view help,
                 bool is_held) {
  return draw_button(id, label, help, 0, is_held ? colours().raised : 0);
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

void fold(const std::string& id, std::string_view label, std::string_view help,
          const std::function<void()>& contents) {
  ImGui::PushStyleColor(ImGuiCol_Text, colours().dim);
  const bool is_open = ImGui::TreeNodeEx(
      ("##" + id).c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
  ImGui::PopStyleColor();
  const bool has_opened = ImGui::IsItemToggledOpen();
  const ImVec2 corner = ImGui::GetItemRectMin();
  draw_text({corner.x + px(28), corner.y}, label, Font::Body, colours().dim);
  finish_control(id, help);
  if (!is_open) return;
  contents();
  if (has_opened) ImGui::SetScrollHereY(1);
}

bool slider(const Row& row, int& value, int min, int max) {
  return any_slider(row, ImGuiDataType_S32, value, min, max, "%d");
}

bool slider(const Row& row, double& value, double min, double max) {
  return any_slider(row, ImGuiDataType_Double, value, min, max, max <= 1 ? "%.3f" : "%.2f");
}

bool inline_slider(const std::string& id, const char* format, std::string_view help, int& value,
                   int min, int max, bool is_logarithmic) {
  flow(px(88));
  ImGui::SetNextItemWidth(px(88));
  return bar_slider(id, help, ImGuiDataType_S32, value, min, max, format, is_logarithmic,
                    Font::Body);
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
