#pragma once

#include "ui/widgets/widgets.hpp"

namespace wg {

/// A labelled field for text of any length, one line high and `more_height` beyond that. Ctrl+Enter
/// starts a new line. Returns whether the text has changed.
bool text_box(const Row& row, std::string& value, float more_height);

}  // namespace wg
