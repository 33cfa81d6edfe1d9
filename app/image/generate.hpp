#pragma once

#include "image/image.hpp"

namespace wg {

/// (255 x / width, 255 y / height, x xor y).
Image gradient_image(Extent size);

/// Random colours, the same at every call.
Image noise_image(Extent size);

/// A landscape with edges at several scales: the picture that the window opens on.
Image showcase_image(Extent size = {1920, 1080});

}  // namespace wg
