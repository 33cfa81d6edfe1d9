#pragma once

#include <span>
#include <stop_token>

#include "filters/params.hpp"
#include "kernel/launch.hpp"

namespace wg {

/// The forms in which a filter can read the picture.
enum class Input {
  None,
  Rgba,  ///< 4 bytes a pixel
  Rgb,   ///< 3 bytes a pixel
  Luma,  ///< the float Y / 255, by the `weights` parameter
};

constexpr int bytes_a_pixel(Input form) {
  return form == Input::None ? 0 : form == Input::Rgb ? 3 : 4;
}

/// What the last kernel stores.
enum class Output { Pixels, Floats };

/// One run of a filter, whatever the engine.
struct Job {
  Params params;
  Extent size;
  Extent block{16, 16};
  Output output = Output::Pixels;
  int sm_count = 132;  ///< for kernels that size their grid by the card
};

constexpr int scratch_planes = 3;

/// An engine's memory for one job. Every address is aligned to at least 16 bytes.
class Memory {
 public:
  virtual ~Memory() = default;
  virtual const void* input(Input form) = 0;
  virtual const float* table(std::span<const float> values) = 0;
  virtual void* plane(int index) = 0;  ///< scratch, 4 bytes a pixel
  virtual void* output() = 0;
};

/// What a variant builds its plan from: the job, and its buffers as kernel arguments.
struct Planning : Job {
  Memory* memory = nullptr;

  template <class T>
  Buffer<const T> input(Input form) const {
    return {static_cast<const T*>(memory->input(form)), count<T>(bytes_a_pixel(form)), "input"};
  }
  Buffer<const float> table(std::span<const float> values) const {
    return {memory->table(values), values.size(), "weights"};
  }
  template <class T>
  Buffer<T> plane(int index, const char* name) const {
    return {static_cast<T*>(memory->plane(index)), count<T>(4), name};
  }
  template <class T>
  Buffer<T> out() const {
    return {static_cast<T*>(memory->output()), count<T>(4), "output"};
  }

 private:
  template <class T>
  std::size_t count(int pixel_bytes) const {
    return static_cast<std::size_t>(size.area()) * pixel_bytes / sizeof(T);
  }
};

/// One run of a filter's own loop. The loop polls `stop` at least every few milliseconds.
struct CpuRun {
  const void* input = nullptr;  ///< in the form `Filter::cpu_input`
  Texel* output = nullptr;
  int threads = 1;
  std::stop_token stop;
};

}  // namespace wg
