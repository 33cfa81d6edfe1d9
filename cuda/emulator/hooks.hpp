// The calls that a kernel compiled with emulator/dialect.hpp makes into the running block.
#pragma once

#include <cstddef>

#include "kernel/record.hpp"

namespace wg::emulated {

struct Dim3 {
  unsigned x = 0, y = 0, z = 0;
};

// NOLINTNEXTLINE(readability-identifier-naming): CUDA's names
inline thread_local constinit Dim3 threadIdx, blockIdx, blockDim, gridDim;

/// A buffer as the emulator checks it. `data` is null where only addresses are wanted.
struct Region {
  std::byte* data = nullptr;
  std::int64_t bytes = 0;
  const char* name = "";
  bool is_output = false;
};

/// Records and checks one access. Returns its address, or null where it must not happen.
std::byte* touch(const Region& region, std::int64_t offset, unsigned width, unsigned alignment,
                 Site site);

struct ScopeToken {
  int branch = 0;
  int barriers = 0;
};
ScopeToken enter_branch(Site site, bool taken);
void leave_branch(ScopeToken token);

void note_guard(Point pixel);
Region shared_region();
void wait_at_barrier();

}  // namespace wg::emulated
