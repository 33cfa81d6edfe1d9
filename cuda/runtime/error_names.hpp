#pragma once

namespace wg::runtime {

/// "cudaErrorInvalidValue" for 1. The build makes the table from CUDA's headers.
constexpr const char* error_name(int error) {
  switch (error) {
#include "error_names.inc"
    default:
      return "unrecognized error code";
  }
}

}  // namespace wg::runtime
