#include "planning/params.hpp"

namespace wg {

Params resolve(const std::vector<ParamSpec>& specs, const Params& chosen) {
  Params result;
  for (const ParamSpec& spec : specs) {
    const auto found = chosen.values.find(spec.name);
    const Value value = found != chosen.values.end() ? found->second
                        : spec.follows               ? spec.follows(result)
                                                     : spec.initial;
    result.values.emplace(spec.name, value);
  }
  return result;
}

}  // namespace wg
