#pragma once

#include <stdexcept>

namespace wg {

/// A failure to read or write a file, as one sentence for the user.
class ImageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace wg
