// The types of parameters and variables, from clang's debug information.
#pragma once

#include "compile/toolchain/ir.hpp"
#include "core/program.hpp"

namespace wg::toolchain {

/// `function` is a `DISubprogram`.
std::vector<Parameter> parameters_of(const IrNode& function);

/// With its name, its type and its sides. `variable` is a `DIGlobalVariable`.
Variable variable_of(const IrNode& variable);

/// The name of a function or a variable, after those of its namespaces.
std::string qualified_name(const IrNode& node);

}  // namespace wg::toolchain
