#include "display/window.hpp"

#include "display/gl.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>

namespace wg {
namespace {

std::string last_error() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason given";
}

bool types_ascii(int key) {
  const char* name = glfwGetKeyName(key, 0);
  return name == nullptr || std::strlen(name) == 1;
}

bool is_letter_key(int key) {
  return key >= GLFW_KEY_A && key <= GLFW_KEY_Z;
}

/// The shortcut that the US layout has on this key, where this layout cannot type it with one key:
/// letters under Russian, Greek or Hebrew, and digits under AZERTY. Otherwise 0.
char shortcut_by_place(int key, int mods) {
  if (is_letter_key(key)) return types_ascii(GLFW_KEY_A) ? 0 : static_cast<char>(key);
  const char* name = (mods & GLFW_MOD_SHIFT) == 0 ? glfwGetKeyName(key, 0) : nullptr;
  if (name == nullptr) return 0;
  if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) {
    return std::isdigit(static_cast<unsigned char>(*name)) != 0 ? 0 : static_cast<char>(key);
  }
  return key == GLFW_KEY_MINUS && *name == ')' ? '-' : 0;  // AZERTY's own minus is on its 6
}

/// Keys that type a letter come through the character callback, which knows the layout.
std::string key_name(int key, int scancode, int mods) {
  const std::map<int, const char*> names{
      {GLFW_KEY_PAGE_UP, "PageUp"}, {GLFW_KEY_PAGE_DOWN, "PageDown"},
      {GLFW_KEY_LEFT, "Left"},      {GLFW_KEY_RIGHT, "Right"},
      {GLFW_KEY_UP, "Up"},          {GLFW_KEY_DOWN, "Down"},
      {GLFW_KEY_ESCAPE, "Esc"},     {GLFW_KEY_ENTER, "Enter"},
      {GLFW_KEY_KP_ENTER, "Enter"}, {GLFW_KEY_SPACE, "Space"},
      {GLFW_KEY_F1, "F1"},          {GLFW_KEY_F2, "F2"},
      {GLFW_KEY_F3, "F3"},          {GLFW_KEY_F4, "F4"},
      {GLFW_KEY_F5, "F5"},          {GLFW_KEY_F6, "F6"},
      {GLFW_KEY_F9, "F9"},          {GLFW_KEY_F12, "F12"},
      {GLFW_KEY_HOME, "Home"},      {GLFW_KEY_END, "End"},
      {GLFW_KEY_TAB, "Tab"},        {GLFW_KEY_BACKSPACE, "Backspace"},
      {GLFW_KEY_DELETE, "Delete"},  {GLFW_KEY_INSERT, "Insert"}};
  if (const auto found = names.find(key); found != names.end()) return found->second;
  const char* letter = (mods & GLFW_MOD_CONTROL) != 0 ? glfwGetKeyName(key, scancode) : nullptr;
  if (letter == nullptr) return {};
  const bool is_own = std::strlen(letter) == 1 && (!is_letter_key(key) || types_ascii(GLFW_KEY_A));
  const char latin = is_own ? *letter : static_cast<char>(key);
  if (latin == '=' || latin == '+') return "Ctrl++";
  return ((mods & GLFW_MOD_SHIFT) != 0 && std::isalpha(static_cast<unsigned char>(latin)) != 0
              ? "Ctrl+Shift+"
              : "Ctrl+") +
         std::string(1, static_cast<char>(std::toupper(static_cast<unsigned char>(latin))));
}

GLFWmonitor* monitor_under(Point point) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (int i = 0; i < count; ++i) {
    Point corner;
    glfwGetMonitorPos(monitors[i], &corner.x, &corner.y);
    const GLFWvidmode* mode = glfwGetVideoMode(monitors[i]);
    if (Extent{mode->width, mode->height}.contains({point.x - corner.x, point.y - corner.y})) {
      return monitors[i];
    }
  }
  return glfwGetPrimaryMonitor();
}

Extent opening_size() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return {1280, 720};
  Extent area;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &area.width, &area.height);
  return {std::max(std::min(area.width, 1280), area.width * 5 / 6),
          std::max(std::min(area.height, 720), area.height * 5 / 6)};
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_TRUE) return;
  throw DisplayError("There is no display to open a window on (" + last_error() +
                     "). The commands need none: try warpglass render -o out.png");
}

Window::Library::~Library() {
  glfwTerminate();
}

Window::Window(Visibility visibility) : window_(nullptr, glfwDestroyWindow) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // the lecturer's notes are on the other screen
  glfwWindowHint(GLFW_VISIBLE, visibility == Visibility::Shown ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "warpglass");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "warpglass");
  const Extent size = opening_size();
  window_.reset(glfwCreateWindow(size.width, size.height, "warpglass", nullptr, nullptr));
  if (!window_) {
    throw DisplayError("This display has no OpenGL 3.3 (" + last_error() +
                       "). Install Mesa or the GPU's driver, or use warpglass render.");
  }
  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) throw DisplayError("OpenGL's functions did not load.");
  glfwSwapInterval(1);
  listen();
}

void Window::listen() {
  glfwSetWindowUserPointer(handle(), &events_);
  static constexpr auto note = [](GLFWwindow* window) -> WindowEvents& {
    auto& events = *static_cast<WindowEvents*>(glfwGetWindowUserPointer(window));
    events.any = true;
    return events;
  };
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int mods) {
    WindowEvents& events = note(window);
    events.repeating = action == GLFW_REPEAT;
    const bool types =
        action == GLFW_PRESS && (mods & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) == 0;
    const char by_place = types && key != GLFW_KEY_UNKNOWN ? shortcut_by_place(key, mods) : '\0';
    events.key_is_named = by_place != 0;
    if (by_place != 0) events.keys.emplace_back(1, by_place);
    const std::string name = action != GLFW_RELEASE ? key_name(key, scancode, mods) : "";
    if (name.empty()) return;
    if (!events.repeating) events.keys.push_back(name);
    events.strokes.push_back({name.substr(name.rfind('+') + 1), "", (mods & GLFW_MOD_CONTROL) != 0,
                              (mods & GLFW_MOD_SHIFT) != 0});
  });
  glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned letter) {
    const char32_t code = letter;
    note(window).strokes.push_back(
        {.letter = boost::nowide::utf::convert_string<char>(&code, &code + 1)});
    if (letter <= ' ' || letter > '~' || note(window).repeating || note(window).key_is_named)
      return;
    note(window).keys.emplace_back(1, static_cast<char>(std::toupper(static_cast<int>(letter))));
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    note(window).dropped.assign(paths, paths + count);
  });
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double, double) { note(window); });
  glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int, int, int) { note(window); });
  glfwSetScrollCallback(handle(), [](GLFWwindow* window, double, double) { note(window); });
  glfwSetFramebufferSizeCallback(handle(), [](GLFWwindow* window, int, int) { note(window); });
  glfwSetWindowRefreshCallback(handle(), [](GLFWwindow* window) { note(window).exposed = true; });
}

void Window::wake() {
  glfwPostEmptyEvent();
}

WindowEvents Window::wait(double seconds) {
  if (seconds < 0) {
    glfwWaitEvents();
  } else if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(events_, {});
}

bool Window::take_close_request() {
  const bool is_asked = glfwWindowShouldClose(handle()) == GLFW_TRUE;
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  return is_asked;
}

void Window::restore() {
  if (minimised()) glfwRestoreWindow(handle());
}

bool Window::minimised() const {
  return framebuffer_size().area() == 0 ||
         glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE ||
         glfwGetWindowAttrib(handle(), GLFW_VISIBLE) == GLFW_FALSE;
}

Extent Window::framebuffer_size() const {
  if (offscreen_) {
    const auto pixels = [density = offscreen_->density](int units) {
      return static_cast<int>(static_cast<float>(units) * density);
    };
    return {pixels(offscreen_->size.width), pixels(offscreen_->size.height)};
  }
  Extent size;
  glfwGetFramebufferSize(handle(), &size.width, &size.height);
  return size;
}

float Window::ui_scale() const {
  if (offscreen_) return offscreen_->ui_scale;
  float content_scale = 1;
  glfwGetWindowContentScale(handle(), &content_scale, nullptr);
  return content_scale / density();
}

float Window::density() const {
  if (offscreen_) return offscreen_->density;
  int width = 0;
  glfwGetWindowSize(handle(), &width, nullptr);
  // The two sizes are asked for apart, so during a resize their ratio can be anything.
  const float ratio =
      static_cast<float>(framebuffer_size().width) / static_cast<float>(std::max(width, 1));
  return std::clamp(std::round(ratio * 4) / 4, 1.0F, 4.0F);
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

void Window::set_full_screen(bool full) {
  if (std::exchange(full_screen_, full) == full) return;
  auto& [corner, size] = windowed_;
  if (!full) {
    glfwSetWindowMonitor(handle(), nullptr, corner.x, corner.y, size.width, size.height, 0);
    return;
  }
  glfwGetWindowPos(handle(), &corner.x, &corner.y);
  glfwGetWindowSize(handle(), &size.width, &size.height);
  GLFWmonitor* monitor = monitor_under({corner.x + size.width / 2, corner.y + size.height / 2});
  if (monitor == nullptr) return;
  const GLFWvidmode* mode = glfwGetVideoMode(monitor);
  glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

Image Window::capture() const {
  const Extent size = framebuffer_size();
  Image image{size, std::vector<std::uint8_t>(size.area() * sizeof(Texel))};
  WG_GL(glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data()));
  const auto row = [&](std::int64_t y) { return image.rgba.data() + y * size.width * 4; };
  for (int y = 0; y < size.height / 2; ++y) {
    std::swap_ranges(row(y), row(y + 1), row(size.height - 1 - y));
  }
  for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) image.rgba[alpha] = 255;
  return image;
}

void Window::present() {
  glfwSwapBuffers(handle());
}

}  // namespace wg
