// Copies and memsets of up to three dimensions.
#pragma once

#include "runtime/device/device.hpp"

namespace wg::runtime {

struct CopyShape {
  std::uint64_t row_bytes = 0;
  std::uint64_t rows = 1;
  std::uint64_t slices = 1;

  bool is_empty() const { return row_bytes == 0 || rows == 0 || slices == 0; }
};

/// The source or the destination.
struct CopyEnd {
  Address address = 0;
  std::uint64_t row_pitch = 0;  ///< in bytes, and unused where there is only one row
  std::uint64_t slice_pitch = 0;
};

/// `stream` is none for a call that is not `Async`. `kind` is a `cudaMemcpyKind`.
/// Both refuse the call where CUDA does, and have the host wait where CUDA does.
void copy_memory(Device& device, CopyEnd to, CopyEnd from, CopyShape shape, int kind,
                 std::optional<Address> stream);
void set_memory(Device& device, CopyEnd to, int value, CopyShape shape,
                std::optional<Address> stream);

}  // namespace wg::runtime
