#pragma once

#include "core/text.hpp"

namespace wg {

/// How many blocks of all launches together were checked in each build.
struct Coverage {
  std::int64_t unoptimized_blocks = 0;
  std::int64_t blocks = 0;
};

inline std::string to_text(const Coverage& coverage) {
  return "The optimized build was checked on all " + grouped(coverage.blocks) +
         " blocks, and the unoptimized one on " + grouped(coverage.unoptimized_blocks) +
         " of them.";
}

}  // namespace wg
