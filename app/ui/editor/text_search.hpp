// Finding text in the editor.
#pragma once

#include <string_view>

#include "ui/editor/text_model.hpp"

namespace wg {

/// Where each match starts. Case counts only where `wanted` has a capital letter.
std::vector<std::size_t> find_all(std::string_view text, std::string_view wanted);

/// The first of `matches` from `offset` on, or the last before it. It wraps round the text's ends.
std::optional<std::size_t> next_match(const std::vector<std::size_t>& matches, std::size_t offset,
                                      bool forwards);

}  // namespace wg
