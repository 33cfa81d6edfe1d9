#include "display/imgui_backend.hpp"

#include <imgui.h>

#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include "display/gl.hpp"

namespace wg {

ImGuiBackend::ImGuiBackend(const Window& window) {
  IMGUI_CHECKVERSION();
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().LogFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw DisplayError("Dear ImGui did not start.");
}

ImGuiBackend::~ImGuiBackend() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void ImGuiBackend::begin_frame([[maybe_unused]] bool fonts_changed) {
#if IMGUI_VERSION_NUM < 19200  // later versions keep their font texture up to date themselves
  if (fonts_changed && started_) {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    WG_GL(ImGui_ImplOpenGL3_CreateFontsTexture());
  }
#endif
  started_ = true;
  WG_GL(ImGui_ImplOpenGL3_NewFrame());
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void ImGuiBackend::finish_frame() {
  ImGui::Render();
  WG_GL(ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()));
  WG_GL(glFinish());
}

}  // namespace wg
