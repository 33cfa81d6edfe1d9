#include "planning/roles.hpp"

#include <algorithm>

#include "core/spelling.hpp"

namespace wg {

namespace {

bool is_whole_number(const Parameter& parameter) {
  const ElementType& type = parameter.type;
  return !parameter.is_pointer && !is_real(type.scalar) && type.scalar != Scalar::Bool &&
         type.channels == 1;
}

/// How strongly a number is used as a width; 0 for not at all.
int width_evidence(const NumberUse& use) {
  // A number that bounds both x and y, and is no row's length, is a border or a radius.
  if (use.bounds_x && use.multiplies_y) return 5;
  if (use.splits_index) return use.area_partner >= 0 ? 4 : 3;
  if (use.bounds_x && !use.bounds_y) return 3;
  if (use.multiplies_y && !use.multiplies_x && !use.counts_loop) return 2;
  return use.area_partner >= 0 ? 1 : 0;
}

int height_evidence(const NumberUse& use) {
  if (use.bounds_y && !use.bounds_x) return 3;
  if (use.bounds_y && use.multiplies_x) return 2;  // as in a transpose
  return use.area_partner >= 0 ? 1 : 0;
}

/// Whether `name` is one of `words`, with at most two words before it that say whose it is, and
/// perhaps one after it. So "numARows", "image_width" and "inW" count, and "maskWidth" does not.
bool is_spelt_with(std::string_view name, std::initializer_list<std::string_view> words,
                   int owners_left = 2) {
  static constexpr auto owners = std::to_array<std::string_view>(
      {"a",      "b",   "c",     "d",     "n",   "i",      "num",    "total", "image",
       "img",    "im",  "pic",   "input", "in",  "src",    "output", "out",   "dst",
       "matrix", "mat", "array", "arr",   "vec", "vector", "data"});
  for (const std::string_view word : words) {
    for (const std::string_view ending : {"", "a", "b", "c", "in", "out"}) {
      if (name.starts_with(word) && name.substr(word.size()) == ending) return true;
    }
  }
  return owners_left > 0 && std::ranges::any_of(owners, [&](std::string_view owner) {
           return name.starts_with(owner) &&
                  is_spelt_with(name.substr(owner.size()), words, owners_left - 1);
         });
}

}  // namespace

bool name_has_any(const std::string& name, std::initializer_list<const char*> parts) {
  const std::string plain = bare_letters(name);
  return std::ranges::any_of(parts,
                             [&](const char* part) { return plain.find(part) != plain.npos; });
}

Role role_by_name(const Parameter& parameter) {
  if (!is_whole_number(parameter)) return Role::Other;
  const std::string name = bare_letters(parameter.name.substr(0, 40));
  if (name.starts_with("bin")) return Role::Other;
  if (is_spelt_with(name, {"w", "width", "cols", "columns", "nx", "dimx", "xdim", "sizex", "xsize",
                           "lda", "ldb", "ldc"}))
    return Role::Width;
  if (is_spelt_with(name, {"h", "height", "rows", "ny", "dimy", "ydim", "sizey", "ysize"}))
    return Role::Height;
  const bool counts =
      is_spelt_with(name, {"size", "count", "len", "length", "num", "numel", "elements", "elems",
                           "items", "pixels", "points", "dim", "total"});
  return name == "n" || counts ? Role::Count : Role::Other;
}

std::vector<Role> roles_of(const Signature& kernel, const KernelUses& uses) {
  const std::vector<Parameter>& parameters = kernel.parameters;
  std::vector<Role> roles;
  roles.reserve(parameters.size());
  for (const Parameter& parameter : parameters) roles.push_back(role_by_name(parameter));
  const auto has = [&](Role role) { return std::ranges::count(roles, role) > 0; };
  const auto give = [&](Role role, int (*evidence)(const NumberUse&)) {
    std::size_t best = 0;
    int most = 0;
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const NumberUse& use = uses.numbers[i];
      // The `N` of a matrix is named like a count, but is a side.
      const bool is_open =
          roles[i] == Role::Other || (roles[i] == Role::Count && !use.bounds_index &&
                                      (use.bounds_x || use.bounds_y || use.area_partner >= 0));
      if (is_open && is_whole_number(parameters[i]) && evidence(use) > most &&
          !name_has_any(parameters[i].name, {"channel", "bin"})) {
        best = i;
        most = evidence(use);
      }
    }
    if (most > 0) roles[best] = role;
  };
  if (!has(Role::Width)) give(Role::Width, width_evidence);
  if (!has(Role::Height)) give(Role::Height, height_evidence);
  // Where each thread takes a row, the number that bounds the index is not that of the elements.
  const bool takes_rows =
      !uses.is_2d && std::ranges::any_of(uses.numbers, &NumberUse::multiplies_x);
  if (!has(Role::Count) && !takes_rows)
    give(Role::Count, [](const NumberUse& use) { return use.bounds_index ? 1 : 0; });
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (roles[i] == Role::Other && uses.numbers[i].multiplies_y && !uses.numbers[i].multiplies_x &&
        name_has_any(parameters[i].name, {"pitch", "stride"})) {
      roles[i] = Role::Width;
    }
  }
  return roles;
}

}  // namespace wg
