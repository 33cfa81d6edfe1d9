// The stack, and the executable's debug information. Each walk ends once `visit` returns other than
// 0.
#pragma once

#include <cstdint>

namespace wg {

/// Hears an address within each call on the stack, from the innermost outwards.
using FrameVisitor = int (*)(void* data, std::uintptr_t address);
void visit_frames(FrameVisitor visit, void* data);

/// Hears the inlined calls at an address, from the innermost outwards. The texts may be null.
using CallVisitor = int (*)(void* data, std::uintptr_t address, const char* path, int line,
                            const char* function);
void visit_calls_at(std::uintptr_t address, CallVisitor visit, void* data);

}  // namespace wg
