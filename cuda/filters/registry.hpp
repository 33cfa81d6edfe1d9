#pragma once

#include "filters/filter.hpp"

namespace wg {

/// Every filter of filters.def.
const std::vector<Filter>& all_filters();

/// Null where there is none of that name.
const Filter* find_filter(const std::string& name);

/// Without a CUDA toolkit only `Build::Emulated` has any.
const std::vector<Variant>& variants_of(const Filter& filter, Build build = Build::Emulated);

const Variant* find_variant(const Filter& filter, const std::string& name,
                            Build build = Build::Emulated);

/// The filter that has a mistake of that name, and the mistake; nulls where none has.
std::pair<const Filter*, const Mistake*> find_mistake(const std::string& name);

}  // namespace wg
