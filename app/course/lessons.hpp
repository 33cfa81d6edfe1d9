#pragma once

#include "scene/document.hpp"

namespace wg {

/// The built-in lessons, in teaching order.
const std::vector<Document>& built_in_lessons();

}  // namespace wg
