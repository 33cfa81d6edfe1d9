#include "course/pairing.hpp"

#include "core/spelling.hpp"

namespace wg {

namespace {

bool is_output(const Subject& subject) {
  return subject.last_storing >= 0;
}

/// A pointer that is not `const`, and that the kernel does not use yet, may be meant for anything.
bool is_undecided(const Subject& subject) {
  return !is_output(subject) && !subject.first_use.loads && !subject.parameter.points_to_const;
}

bool have_one_name(const Subject& a, const Subject& b) {
  return bare_letters(a.parameter.name) == bare_letters(b.parameter.name);
}

bool have_one_job(const Subject& a, const Subject& b) {
  if (a.parameter.is_pointer) return is_output(a) == is_output(b) || is_undecided(b);
  return a.role == b.role;
}

bool have_one_type(const Subject& a, const Subject& b) {
  return a.parameter.type.scalar == b.parameter.type.scalar &&
         a.parameter.type.channels == b.parameter.type.channels;
}

/// A `__constant__` or `__device__` variable is paired only by its name.
bool are_parameters(const Subject& a, const Subject& b) {
  return a.variable == nullptr && b.variable == nullptr;
}

bool are_alike(const Subject& a, const Subject& b) {
  return are_parameters(a, b) && have_one_job(a, b) &&
         (a.parameter.is_pointer ? !is_undecided(b) : a.role != Role::Other);
}

/// Whether `b` could take the value of `a`, when nothing better is left.
bool could_stand_for(const Subject& a, const Subject& b) {
  if (!are_parameters(a, b)) return false;
  if (a.parameter.is_pointer) return !(is_output(a) && b.parameter.points_to_const);
  const auto is_side = [](Role role) { return role == Role::Width || role == Role::Height; };
  const bool clash = a.role != b.role && a.role != Role::Other && b.role != Role::Other &&
                     (is_side(a.role) || is_side(b.role));
  return !clash && is_real(a.parameter.type.scalar) == is_real(b.parameter.type.scalar) &&
         a.parameter.type.channels == b.parameter.type.channels;
}

using Rule = bool (*)(const Subject& leader, const Subject& follower);

/// The surest first.
constexpr std::array<Rule, 9> rules{
    [](const Subject& a, const Subject& b) {
      return a.parameter.name == b.parameter.name && have_one_job(a, b);
    },
    [](const Subject& a, const Subject& b) { return have_one_name(a, b) && have_one_job(a, b); },
    [](const Subject& a, const Subject& b) {
      return are_alike(a, b) && have_one_type(a, b) && a.first_use.loads == b.first_use.loads;
    },
    [](const Subject& a, const Subject& b) { return are_alike(a, b) && have_one_type(a, b); },
    are_alike,
    have_one_name,
    [](const Subject& a, const Subject& b) {
      return could_stand_for(a, b) && is_output(a) && have_one_type(a, b);
    },
    [](const Subject& a, const Subject& b) { return could_stand_for(a, b) && have_one_type(a, b); },
    could_stand_for};

}  // namespace

Pairing pair_parameters(const std::vector<Subject>& leader, const std::vector<Subject>& follower) {
  Pairing pairing;
  std::set<const Subject*> taken;
  for (const Rule rule : rules) {
    for (const Subject& a : leader) {
      for (const Subject& b : follower) {
        if (pairing.contains(a.parameter.name) || taken.contains(&b) ||
            a.parameter.is_pointer != b.parameter.is_pointer || !rule(a, b)) {
          continue;
        }
        pairing[a.parameter.name] = b.parameter.name;
        taken.insert(&b);
      }
    }
  }
  return pairing;
}

}  // namespace wg
