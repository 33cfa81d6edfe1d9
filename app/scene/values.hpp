// Parameter values to and from text, the same in every locale.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "core/text.hpp"
#include "planning/params.hpp"

namespace wg {

/// A value that its key does not allow. `what()` is "KEY: CAUSE".
class OptionError : public std::runtime_error {
 public:
  OptionError(const std::string& key, const std::string& cause)
      : std::runtime_error(key + ": " + cause) {}
};

/// Reads "1,5" as 1.5 and "16X16" as 16x16. Throws `OptionError`, which names what is allowed.
Value parse_value(const ParamSpec& spec, const std::string& text);

std::string value_text(const Value& value);

/// "0.3 to 8", "on or off", and so on.
std::string allowed_text(const ParamSpec& spec);

/// The place of a choice among its names.
int index_in(const std::vector<std::string>& names, const Value& value);

}  // namespace wg
