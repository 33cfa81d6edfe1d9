// Checked OpenGL calls, and move-only owners of OpenGL objects.
#pragma once

#include <glad/gl.h>

#include <string>
#include <utility>

#include "display/error.hpp"

/// Makes the call, checks it and gives its value.
#define WG_GL(call) ::wg::checked_gl([&] { return call; }, #call, __FILE_NAME__, __LINE__)

namespace wg {

/// Throws `DisplayError` where OpenGL has an error waiting.
void check_gl(const char* call, const char* file, int line);

template <class Call>
auto checked_gl(const Call& call, const char* text, const char* file, int line) {
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
    check_gl(text, file, line);
  } else {
    const auto value = call();
    check_gl(text, file, line);
    return value;
  }
}

/// It must end before the window does.
class GlObject {
 public:
  static GlObject buffer();
  static GlObject texture();
  static GlObject framebuffer();
  static GlObject vertex_array();
  /// shaders/screen.vert with the fragment shader of that name.
  static GlObject program(const std::string& fragment_file);

  GlObject(GlObject&& other) noexcept
      : name_(std::exchange(other.name_, 0)), release_(other.release_) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(release_, other.release_);
    return *this;
  }
  ~GlObject() {
    if (name_ != 0) release_(name_);
  }

  GLuint name() const { return name_; }

 private:
  GlObject(GLuint name, void (*release)(GLuint)) : name_(name), release_(release) {}
  static GlObject shader(GLenum kind, const std::string& file);

  GLuint name_;
  void (*release_)(GLuint);
};

}  // namespace wg
