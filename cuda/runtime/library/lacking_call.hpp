// WG_LACKING(name) defines a function that the emulator lacks, so that a program which calls it
// still links, and the call is reported with its line. A real definition takes its place.
#pragma once

namespace wg::runtime {
/// Returns cudaErrorNotSupported.
int refuse_call(const char* name);
}  // namespace wg::runtime

#define WG_LACKING(name)                    \
  extern "C" int name() {                   \
    return wg::runtime::refuse_call(#name); \
  }
