#pragma once

#include <stdexcept>

namespace wg {

/// A failure of the window system or of OpenGL.
class DisplayError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace wg
