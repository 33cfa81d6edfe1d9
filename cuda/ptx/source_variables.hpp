// The variables of a kernel's source, and where its unoptimized build keeps each.
#pragma once

#include "ptx/module.hpp"

namespace wg::ptx {

/// A stretch of a function's instructions, by `Instruction::id`.
struct IdRange {
  int first = 0;
  int end = 0;

  bool holds(int id) const { return id >= first && id < end; }
};

/// One number or pointer. A struct or an array has one of these for each member or element.
struct SourceVariable {
  /// From the start of `range` on, the value is in that register.
  struct InRegister {
    IdRange range;
    std::string name;
  };

  std::string name;  ///< "row", "pixel.x" or "sums[2]"
  Place declared;
  IdRange scope;
  Scalar scalar = Scalar::I32;
  int pointee_bytes = 0;  ///< above 0 for a pointer
  bool is_parameter = false;

  // It has at most one of these three. With none, the compiler has kept no value for it.
  std::vector<InRegister> registers;
  std::string local_array;  ///< the `Storage` that it is in, at `offset`
  std::optional<std::uint64_t> constant;

  std::int64_t offset = 0;
};

/// Those of the program's own files, outer scopes first. Empty where the PTX has no debug
/// information. Throws `ParseError`.
std::vector<SourceVariable> source_variables(const Program& program);

}  // namespace wg::ptx
