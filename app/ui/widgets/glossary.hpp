// The words of GPU programming that the window explains wherever the mouse rests on one.
#pragma once

#include <string_view>
#include <vector>

namespace wg {

/// A sentence or two for each such word in `text`, in the singular or the plural.
std::vector<std::string_view> explanations_in(std::string_view text);

}  // namespace wg
