#include "platform/process.hpp"

namespace wg {

/// No program is ever started on Windows, so there is no risk to ask the user about.
std::string why_not_confinable() {
  return "";
}

}  // namespace wg
