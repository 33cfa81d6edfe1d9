// Finer bounds, which only the build as written shows.
#pragma once

#include "ptx/module.hpp"

namespace wg::ptx {

/// The compiler puts all of a function's local arrays in one "depot". This makes each a variable.
void split_local_depot(Function& function);

/// The address of that byte of the depot, whether or not it has been split. None where the function
/// has no such depot.
std::optional<Operand> address_in_depot(const Function& function, const std::string& depot,
                                        std::int64_t offset);

/// Gives the address of each access such as `tile[y][x]` three more parts: the register that holds
/// the start of its row, the row's length in bytes, and how many sides the array must have for that
/// to be its row (0 for any number).
void note_rows(Function& function);

}  // namespace wg::ptx
