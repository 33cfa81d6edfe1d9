#pragma once

#include "ptx/module.hpp"

namespace wg {

struct Allocation;

/// Memory with a name and bounds: an allocation, a variable, one `__shared__` array, the dynamic
/// shared memory, or one local array. A launch has its own copy of each region that it reaches.
struct Region {
  int id = 0;  ///< counts from 0 in each launch, in the order in which they are reached
  ptx::Space space = ptx::Space::Global;
  std::string name;  ///< as in the source; may be empty for an allocation
  std::int64_t bytes = 0;
  int buffer = -1;  ///< in `Plan::buffers`, where it is one
  /// Shared: where it starts in the block's shared memory, which decides its banks.
  std::uint32_t start = 0;
  bool is_reserved = false;  ///< shared memory that the driver clears, for cooperative groups
  Allocation* allocation = nullptr;  ///< null for shared, local and parameter memory
};

/// A value for each region of one launch. It grows as regions are asked for.
template <class T>
class ByRegion {
 public:
  /// The reference holds until another region is asked for.
  T& operator[](const Region& region) {
    if (region.id >= std::ssize(values_)) values_.resize(region.id + 1);
    return values_[region.id];
  }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }

 private:
  std::vector<T> values_;
};

}  // namespace wg
