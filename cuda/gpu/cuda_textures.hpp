// A plan's buffers as texture and surface objects on the card.
#pragma once

#include "core/plan.hpp"
#include "gpu/cuda_stream.hpp"

namespace wg {

/// A buffer has no gaps between its rows, so a 2D texture or a surface needs a copy in an array.
class TextureObjects {
 public:
  /// The object's value, which is good for as long as this lives. `memory` holds `buffer`.
  std::uint64_t make(const Context& context, const Buffer& buffer, void* memory,
                     const TextureArgument& argument);

  /// Before the launches: from the buffers to the arrays.
  void fill_arrays(Stream& stream) const;
  /// After the launches: from the arrays that are surfaces back to their buffers.
  void read_surfaces(Stream& stream) const;

 private:
  struct Array {
    Owned<CUarray> array;
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
    bool is_surface = false;
  };

  Array& array_for(const Context& context, const Buffer& buffer, void* memory);

  std::map<void*, Array> arrays_;      ///< by their buffer's memory
  std::vector<Owned<void*>> objects_;  ///< these end before the arrays
};

}  // namespace wg
