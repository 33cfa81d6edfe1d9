// Plans for tests, from kernel text and from the built-in kernels.
#pragma once

#include "compile/source_file.hpp"
#include "filters/registry.hpp"
#include "planning/planner.hpp"

namespace wg {

/// The program's gradient: (255x/W, 255y/H, x xor y).
inline std::vector<std::uint8_t> gradient_rgba(Extent size) {
  std::vector<std::uint8_t> rgba;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (const int byte : {255 * x / size.width, 255 * y / size.height, x ^ y, 255}) {
        rgba.push_back(static_cast<std::uint8_t>(byte));
      }
    }
  }
  return rgba;
}

inline PictureData picture_data_of(Extent size, std::vector<std::uint8_t> rgba) {
  const auto held = std::make_shared<std::vector<std::uint8_t>>(std::move(rgba));
  return {size, {held, held->data()}};
}

/// On the gradient, at the file's own size unless one is given, or else at 76x62.
inline KernelPlan plan_of(const KernelFile& file, std::optional<Extent> size = {},
                          std::optional<Dim3> block = {}, const Params& params = {}) {
  const Extent extent = size.value_or(file.directives.size.value_or(Extent{76, 62}));
  const Filter* filter = filter_of(file);
  const Problem problem{filter != nullptr ? resolve(filter->params, params) : Params{}, extent};
  return *plan_kernel(file, {problem, picture_data_of(extent, gradient_rgba(extent)), block});
}

inline KernelFile file_of_text(const std::string& text, const Overrides& overrides = {}) {
  return kernel_file({"test.cu", text}, ".", overrides);
}

inline KernelFile file_at(const std::filesystem::path& path, const Overrides& overrides = {}) {
  return kernel_file(read_source_file(path), path.parent_path(), overrides);
}

inline const KernelFile& file_of_variant(const std::string& filter, const std::string& variant) {
  return *find_variant(*find_filter(filter), variant)->file;
}

}  // namespace wg
