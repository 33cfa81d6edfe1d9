#pragma once

#include <span>
#include <string>
#include <string_view>

namespace wg {

/// In lower case, with no spaces, dashes or underscores: "rtx4090" for "RTX 4090".
std::string bare_letters(std::string_view name);

/// The name that `word` is most likely a slip for; empty where none is near.
std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names);

}  // namespace wg
