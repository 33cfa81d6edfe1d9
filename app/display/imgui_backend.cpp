#include "display/imgui_backend.hpp"

#include <imgui.h>

#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <cmath>

#include "display/gl.hpp"

namespace wg {

ImGuiBackend::ImGuiBackend(const Window& window) : window_(window) {
  IMGUI_CHECKVERSION();
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = io.LogFilename = nullptr;
  io.ConfigFlags |= ImGuiConfigFlags_DockingEnable;
  io.ConfigWindowsMoveFromTitleBarOnly = true;
  // Ctrl+Tab would offer Dear ImGui's own list of windows.
  ImGuiContext& context = *ImGui::GetCurrentContext();
  context.ConfigNavWindowingKeyNext = context.ConfigNavWindowingKeyPrev = 0;
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw DisplayError("Dear ImGui did not start.");
}

ImGuiBackend::~ImGuiBackend() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

void ImGuiBackend::begin_frame() {
  WG_GL(ImGui_ImplOpenGL3_NewFrame());
  ImGui_ImplGlfw_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  io.ConfigFlags &= ~ImGuiConfigFlags_NoMouse;
  if (const std::optional<Offscreen>& frame = window_.offscreen()) {
    io.ConfigFlags |= ImGuiConfigFlags_NoMouse;
    io.DisplaySize = {static_cast<float>(frame->size.width),
                      static_cast<float>(frame->size.height)};
    io.DisplayFramebufferScale = {frame->density, frame->density};
  }
  ImGui::NewFrame();
}

bool ImGuiBackend::has_queued_input() {
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

const ImDrawData& ImGuiBackend::end_frame() {
  ImGui::Render();
  return *ImGui::GetDrawData();
}

void ImGuiBackend::draw(const WindowArea& part) {
  // In framebuffer pixels, so that the clipping lands exactly on the edges of `part`.
  ImDrawData& frame = *ImGui::GetDrawData();
  const ImVec2 scale = frame.FramebufferScale;
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    ImDrawList& list = *frame.CmdLists[i];
    for (ImDrawCmd& command : list.CmdBuffer) {
      ImVec4& clip = command.ClipRect;
      clip = {std::max(std::floor(clip.x * scale.x), static_cast<float>(part.left)),
              std::max(std::floor(clip.y * scale.y), static_cast<float>(part.top)),
              std::min(std::floor(clip.z * scale.x), static_cast<float>(part.right)),
              std::min(std::floor(clip.w * scale.y), static_cast<float>(part.bottom))};
    }
    if (scale.x == 1 && scale.y == 1) continue;
    for (ImDrawVert& corner : list.VtxBuffer)
      corner.pos = {corner.pos.x * scale.x, corner.pos.y * scale.y};
  }
  frame.DisplaySize = {std::round(frame.DisplaySize.x * scale.x),
                       std::round(frame.DisplaySize.y * scale.y)};
  frame.FramebufferScale = {1, 1};
  WG_GL(ImGui_ImplOpenGL3_RenderDrawData(&frame));
}

}  // namespace wg
