#pragma once

#include "planning/picture_data.hpp"
#include "planning/scope.hpp"

namespace wg {

/// A pointer parameter, or a variable of the program, and what an `arg` line says of it.
struct BufferRequest {
  std::string name;
  ElementType type;
  const Variable* variable = nullptr;
  Stated<BufferValue> line;
};

struct BufferSources {
  const PictureData& picture;
  const Problem& problem;
  const Directives& directives;
  std::filesystem::path folder;  ///< of .npy files
};

/// Its contents are made when first used. Throws `KernelError`.
Buffer make_buffer(const BufferRequest& request, const BufferSources& sources, Scope& scope);

/// A table of a filter's, as a 1D buffer.
Buffer table_buffer(const BufferRequest& request, const std::string& bytes);

}  // namespace wg
