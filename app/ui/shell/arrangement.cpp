#include "ui/shell/arrangement.hpp"

#include <imgui_internal.h>

#include <algorithm>

namespace wg {
namespace {

std::string shape_of(const DockArea& area) {
  std::string shape = area.is_column ? "column(" : "row(";
  for (const std::string& tab : area.tabs) shape += tab + " ";
  for (const DockArea& part : area.parts) shape += shape_of(part);
  return shape + ")";
}

/// What part `index` takes of the room that the parts before it leave.
float share_of_rest(const DockArea& area, std::size_t index) {
  float rest = 0;
  for (std::size_t i = index; i < area.parts.size(); ++i) rest += area.parts[i].size;
  return std::clamp(area.parts[index].size / std::max(rest, 1e-3F), 0.05F, 0.95F);
}

}  // namespace

bool Arrangement::place(const DockArea& layout, ImGuiDockNodeFlags flags) {
  const ImGuiID root = ImHashStr(name_.c_str());
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 size{std::max(room.x, 8.0F), std::max(room.y, 8.0F)};
  const std::string shape = shape_of(layout);
  const bool is_new = std::exchange(shape_, shape) != shape;
  if (is_new) {
    splits_.clear();
    homes_.clear();
    ImGui::DockBuilderAddNode(root, ImGuiDockNodeFlags_DockSpace);
    ImGui::DockBuilderSetNodePos(root, ImGui::GetCursorScreenPos());
    ImGui::DockBuilderSetNodeSize(root, size);
    build(layout, root);
    ImGui::DockBuilderFinish(root);
  }
  std::size_t next_split = 0;
  resize(layout, next_split);
  ImGui::DockSpace(root, size, flags);
  return is_new;
}

void Arrangement::build(const DockArea& area, ImGuiID node) {
  for (const std::string& tab : area.tabs) homes_[tab] = node;
  if (area.parts.empty()) {
    // With no central node, every border keeps its share when the window is resized.
    ImGuiDockNode& leaf = *ImGui::DockBuilderGetNode(node);
    return leaf.SetLocalFlags(leaf.LocalFlags & ~ImGuiDockNodeFlags_CentralNode);
  }
  for (std::size_t i = 0; i + 1 < area.parts.size(); ++i) {
    Split split;
    ImGui::DockBuilderSplitNode(node, area.is_column ? ImGuiDir_Up : ImGuiDir_Left,
                                share_of_rest(area, i), &split.first, &split.second);
    splits_.push_back(split);
    build(area.parts[i], split.first);
    node = split.second;
  }
  build(area.parts.back(), node);
}

void Arrangement::resize(const DockArea& area, std::size_t& next_split) {
  const int axis = area.is_column ? ImGuiAxis_Y : ImGuiAxis_X;
  for (std::size_t i = 0; i < area.parts.size(); ++i) {
    Split* split = i + 1 < area.parts.size() ? &splits_.at(next_split++) : nullptr;
    resize(area.parts[i], next_split);
    const float wanted = share_of_rest(area, i);
    if (split == nullptr || split->wanted_share == wanted) continue;
    // A border is gone where the user has dragged away all that was on one side of it.
    ImGuiDockNode* first = ImGui::DockBuilderGetNode(split->first);
    ImGuiDockNode* second = ImGui::DockBuilderGetNode(split->second);
    if (first == nullptr || second == nullptr || first->ParentNode != second->ParentNode) continue;
    const float before = std::exchange(split->wanted_share, wanted);
    const float whole = first->SizeRef[axis] + second->SizeRef[axis];
    const float now = first->SizeRef[axis] / whole;
    if (before > 0 && std::abs(now - before) > 1e-3F) split->dragged_to[before] = now;
    const auto dragged = split->dragged_to.find(wanted);
    const float share = dragged != split->dragged_to.end() ? dragged->second : wanted;
    first->SizeRef[axis] = share * whole;
    second->SizeRef[axis] = (1 - share) * whole;
  }
}

ImGuiID Arrangement::listed_home(const std::string& id) const {
  return homes_.at(homes_.contains(id) ? id : other_panels);
}

ImGuiID Arrangement::home_of(const std::string& id) {
  const ImGuiID home = listed_home(id);
  const ImGuiDockNode* node = ImGui::DockBuilderGetNode(home);
  if (node != nullptr && node->IsLeafNode()) return home;
  // The user's dragging has removed that place, so a new one is made beside the picture.
  const ImGuiWindow* picture = ImGui::FindWindowByName(window_name(picture_id).c_str());
  if (picture == nullptr || picture->DockNode == nullptr) return 0;
  if (id == picture_id) return picture->DockNode->ID;
  const ImGuiID fresh = ImGui::DockBuilderSplitNode(
      picture->DockNode->ID, id == controls_id ? ImGuiDir_Left : ImGuiDir_Right, 0.5F, nullptr,
      nullptr);
  for (auto& [tab, place] : homes_) place = place == home ? fresh : place;
  return fresh;
}

bool Arrangement::is_moved(const std::string& id) const {
  const ImGuiWindow* window = ImGui::FindWindowByName(window_name(id).c_str());
  return window != nullptr && window->WasActive && window->DockId != listed_home(id);
}

}  // namespace wg
