#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "display/error.hpp"
#include "display/keystroke.hpp"
#include "image/image.hpp"

struct GLFWwindow;

namespace wg {

/// What the user did since the last look, apart from what Dear ImGui sees.
struct WindowEvents {
  std::vector<std::string> keys;   ///< "G", "?", "Ctrl+S", "PageDown"
  std::vector<Keystroke> strokes;  ///< the same keys and more, for an editor
  std::vector<std::string> dropped;
  bool repeating = false;  ///< a held key counts once, or it would skip slides and flick switches
  bool key_is_named = false;  ///< by its place, so the letter that it types is no shortcut
  bool exposed = false;       ///< the window needs its picture again
  bool any = false;           ///< the mouse and the window's own changes count too
};

/// A frame that stands in for the window's, and is never shown.
struct Offscreen {
  Extent size;  ///< in window units
  float density = 1;
  float ui_scale = 1;
};

/// The one window, with a current OpenGL 3.3 core context. Throws `DisplayError`.
class Window {
 public:
  enum class Visibility { Shown, Hidden };

  explicit Window(Visibility visibility);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  GLFWwindow* handle() const { return window_.get(); }
  /// Ends `wait`. Safe on any thread.
  static void wake();
  /// Returns at an event, or after the time; a negative one never runs out.
  WindowEvents wait(double seconds);

  /// Whether the user has tried to close it since the last call.
  bool take_close_request();
  /// Shows it again if it is minimised.
  void restore();
  bool minimised() const;
  Extent framebuffer_size() const;
  /// Window units for one unit of design: 2 on a doubled X11 desktop.
  float ui_scale() const;
  /// Framebuffer pixels a window unit: 2 on a doubled Wayland desktop.
  float density() const;

  void set_title(const std::string& title);
  void set_full_screen(bool full);
  /// Of the framebuffer that is bound for reading.
  Image capture() const;
  void present();

  /// Until `draw_onscreen`, the sizes and scales above are that frame's, as is what is captured.
  void draw_offscreen(const Offscreen& frame) { offscreen_ = frame; }
  void draw_onscreen() { offscreen_.reset(); }
  const std::optional<Offscreen>& offscreen() const { return offscreen_; }

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    ~Library();
  };
  struct Placement {
    Point corner;
    Extent size;
  };

  void listen();

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  WindowEvents events_;
  std::string title_;
  bool full_screen_ = false;
  Placement windowed_;
  std::optional<Offscreen> offscreen_;
};

}  // namespace wg
