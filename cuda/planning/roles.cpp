#include "planning/roles.hpp"

#include <algorithm>
#include <regex>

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

}  // namespace

bool name_has_any(const std::string& name, std::initializer_list<const char*> parts) {
  const std::string plain = bare_letters(name);
  return std::ranges::any_of(parts,
                             [&](const char* part) { return plain.find(part) != plain.npos; });
}

Role role_by_name(const Parameter& parameter) {
  if (!is_whole_number(parameter)) return Role::Other;
  // "numARows", "image_width" and "inW" are the picture's; "maskWidth" is not.
  static const std::string whose =
      "(?:[dni]|num|total|image|img|im|pic|input|in|src|output|out|dst|matrix|mat|array|arr|vec|"
      "vector|data|[abc])";
  static const auto pattern = [](const std::string& words) {
    return std::regex(whose + "{0,2}(?:" + words + ")(?:[abc]|in|out)?");
  };
  static const std::regex width = pattern("w|width|cols|columns|nx|dimx|xdim|sizex|xsize|ld[abc]");
  static const std::regex height = pattern("h|height|rows|ny|dimy|ydim|sizey|ysize");
  static const std::regex count =
      pattern("size|count|len|length|num|numel|elements|elems|items|pixels|points|dim|total");
  const std::string name = bare_letters(parameter.name.substr(0, 40));
  if (name.starts_with("bin")) return Role::Other;
  if (std::regex_match(name, width)) return Role::Width;
  if (std::regex_match(name, height)) return Role::Height;
  return name == "n" || std::regex_match(name, count) ? Role::Count : Role::Other;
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
