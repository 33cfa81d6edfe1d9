#include "ui/widgets/text_box.hpp"

namespace wg {
namespace {

int grow_to_fit(ImGuiInputTextCallbackData* data) {
  auto& value = *static_cast<std::string*>(data->UserData);
  value.resize(data->BufTextLen);
  data->Buf = value.data();
  return 0;
}

}  // namespace

bool text_box(const Row& row, std::string& value, float more_height) {
  ImGui::AlignTextToFramePadding();
  text(row.label, Font::Body, colours().dim);
  ImGui::SameLine(px(90));
  // A pasted tab is kept, and the key still goes to the next field.
  const ImGuiInputTextFlags flags =
      ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_CtrlEnterForNewLine |
      (more_height >= ImGui::GetTextLineHeight() ? ImGuiInputTextFlags_WordWrap : 0) |
      (ImGui::GetIO().KeyCtrl ? ImGuiInputTextFlags_AllowTabInput : 0);
  std::string typed = value;
  ImGui::InputTextMultiline(("##" + row.id).c_str(), typed.data(), typed.capacity() + 1,
                            {-1, ImGui::GetFrameHeight() + more_height}, flags, grow_to_fit,
                            &typed);
  finish_control(row.id, row.help);
  // Esc would bring back the text from before the typing.
  if (typed == value || ImGui::IsKeyPressed(ImGuiKey_Escape)) return false;
  value = std::move(typed);
  return true;
}

}  // namespace wg
