#pragma once

#include <stop_token>

#include "planning/params.hpp"

namespace wg {

/// What the last kernel stores.
enum class Output { Pixels, Floats };

/// What a filter is to compute, whatever the kernel and the engine.
struct Problem {
  Params params;
  Extent size;
  Output output = Output::Pixels;
  int sm_count = 132;  ///< for kernels that size their grid by the card
};

/// The forms in which a filter's own loop can read the picture.
enum class Input {
  None,
  Rgba,  ///< 4 bytes per pixel
  Luma,  ///< the float Y / 255, by the `weights` parameter
  Gray,  ///< Y, rounded to a byte
};

/// One run of a filter's own loop. The loop polls `stop` at least every few milliseconds.
struct CpuRun {
  const void* input = nullptr;  ///< in the form `Filter::cpu_input`
  Texel* output = nullptr;
  int threads = 1;
  std::stop_token stop;

  /// `output`, for a filter whose result is not colours. It has the kernels' type and extent.
  template <class Element>
  Element* result() const {
    return reinterpret_cast<Element*>(output);
  }
};

}  // namespace wg
