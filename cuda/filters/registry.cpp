#include "filters/registry.hpp"

#include <algorithm>
#include <array>

namespace wg {

#define WG_FILTER(name)                   \
  Filter name##_filter();                 \
  namespace emulated {                    \
  std::vector<Variant> name##_variants(); \
  }                                       \
  namespace on_gpu {                      \
  std::vector<Variant> name##_variants(); \
  }                                       \
  namespace stamped {                     \
  std::vector<Variant> name##_variants(); \
  }
#include "filters/filters.def"
#undef WG_FILTER

namespace {

template <class Row>
const Row* named(const std::vector<Row>& rows, const std::string& name) {
  const auto found = std::ranges::find(rows, name, &Row::name);
  return found == rows.end() ? nullptr : &*found;
}

}  // namespace

const std::vector<Filter>& all_filters() {
  static const std::vector<Filter> filters{
#define WG_FILTER(name) name##_filter(),
#include "filters/filters.def"
#undef WG_FILTER
  };
  return filters;
}

const std::vector<Variant>& variants_of(const Filter& filter, Build build) {
  static const std::map<std::string, std::array<std::vector<Variant>, 3>> tables{
#ifdef WG_HAS_CUDA
#define WG_FILTER(name) \
  {#name, {emulated::name##_variants(), on_gpu::name##_variants(), stamped::name##_variants()}},
#else
#define WG_FILTER(name) {#name, {emulated::name##_variants()}},
#endif
#include "filters/filters.def"
#undef WG_FILTER
  };
  return tables.at(filter.name).at(static_cast<std::size_t>(build));
}

const Filter* find_filter(const std::string& name) {
  return named(all_filters(), name);
}

const Variant* find_variant(const Filter& filter, const std::string& name, Build build) {
  return named(variants_of(filter, build), name);
}

std::pair<const Filter*, const Mistake*> find_mistake(const std::string& name) {
  for (const Filter& filter : all_filters()) {
    if (const Mistake* mistake = named(filter.mistakes, name)) return {&filter, mistake};
  }
  return {};
}

}  // namespace wg
