// With no optimizer, clang keeps every local variable on the stack. nvcc's -G keeps most in
// registers, which is much faster to emulate and is what the checks expect.
#pragma once

#include "compile/toolchain/files.hpp"

namespace wg::toolchain {

/// Gives a PTX register to each number or pointer of the function whose address is never taken.
/// LLVM cannot see into those, so a variable that is never set stays a register that is never set.
/// `tag` tells the function's registers from those of others that are inlined beside it.
void keep_locals_in_registers(Words& ir_body, const std::string& tag);

/// Adds the declarations of those registers to each function that uses them.
std::string with_local_registers_declared(std::string_view ptx);

}  // namespace wg::toolchain
