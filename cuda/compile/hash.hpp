#pragma once

#include <string>

namespace wg {

/// 32 hexadecimal digits.
std::string hash_of(std::string_view bytes);

}  // namespace wg
