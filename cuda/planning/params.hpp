#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "core/geometry.hpp"

namespace wg {

/// A switch, a whole number, a real number, one of several names, a size, or a block.
using Value = std::variant<bool, int, double, std::string, Extent, Dim3>;

/// Values by parameter name.
struct Params {
  std::map<std::string, Value> values;

  template <class T>
  const T& get(const std::string& name) const {
    return std::get<T>(values.at(name));
  }
  bool operator==(const Params&) const = default;
};

/// One parameter. The panel, the flags and the scene files are all made from these.
struct ParamSpec {
  std::string name;
  std::string label;
  std::string help;
  Value initial;  ///< its alternative is the parameter's type
  double min = 0;
  double max = 0;
  bool odd = false;
  std::vector<std::string> choices;
  /// Where set, the value until the user chooses one. It may read earlier parameters.
  std::function<Value(const Params&)> follows;
  /// Where set, whether the parameter has any effect; the panel hides it otherwise.
  std::function<bool(const Params&)> matters;
};

/// A value for each of `specs`: the chosen one, or else its default.
Params resolve(const std::vector<ParamSpec>& specs, const Params& chosen);

}  // namespace wg
