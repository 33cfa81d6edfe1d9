#pragma once

#include <array>

#include "filters/job.hpp"

namespace wg {

/// Memory with no contents: plans made with it have true shapes and offsets, and cost nothing.
class NoMemory final : public Memory {
 public:
  const void* input(Input /*form*/) override { return nullptr; }
  const float* table(std::span<const float> /*values*/) override { return nullptr; }
  void* plane(int /*index*/) override { return nullptr; }
  void* output() override { return nullptr; }
};

/// The emulator's memory. `input` is in the form that the variant names.
class HostMemory final : public Memory {
 public:
  HostMemory(Extent size, const void* input, Texel* output)
      : size_(size), input_(input), output_(output) {}

  const void* input(Input /*form*/) override { return input_; }
  const float* table(std::span<const float> values) override {
    table_.assign(values.begin(), values.end());
    return table_.data();
  }
  void* plane(int index) override {
    planes_.at(index).resize(size_.area());
    return planes_.at(index).data();
  }
  void* output() override { return output_; }

 private:
  Extent size_;
  const void* input_;
  Texel* output_;
  std::vector<float> table_;
  std::array<std::vector<Texel>, scratch_planes> planes_;
};

/// `rgba` in another input form. `Input::Luma` reads the `weights` parameter.
std::vector<Texel> convert_input(const std::uint8_t* rgba, Extent size, Input form,
                                 const Params& params);

}  // namespace wg
