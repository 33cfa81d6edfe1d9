// Which of a kernel's numbers are the sides of its data.
#pragma once

#include "planning/number_uses.hpp"

namespace wg {

enum class Role { Other, Width, Height, Count };

/// Whether one of `parts` is in the name, in any case and with any underscores.
bool name_has_any(const std::string& name, std::initializer_list<const char*> parts);

Role role_by_name(const Parameter& parameter);

/// One for each parameter: by its name, and where the names leave a role open, by its use.
std::vector<Role> roles_of(const Signature& kernel, const KernelUses& uses);

}  // namespace wg
