#pragma once

#include <set>

#include "planning/directives.hpp"
#include "planning/problem.hpp"

namespace wg {

/// What the names in `//@` lines stand for, in one launch. Errors are `KernelError`s.
class Scope {
 public:
  /// `chosen_block` goes before the one of `launch`. `macros` are the text's own, once known.
  Scope(const Directives& directives, const Problem& problem, const LaunchLines& launch,
        std::optional<Dim3> chosen_block, std::map<std::string, Number> macros = {});

  /// `line` and `key` say where the expression stands.
  Number value(const Expression& expression, int line, const std::string& key);
  std::int64_t whole(const Expression& expression, int line, const std::string& key,
                     std::int64_t least, std::int64_t most);
  Dim3 sides(const std::vector<Expression>& sides, int line, const std::string& key, int least,
             int most);

  /// As the user sees it, and as it is launched. They differ where it is `flat`.
  Dim3 shown_block();
  Dim3 block();
  /// The names that have been asked for.
  bool was_used(const std::string& name) const { return known_.contains(name); }

 private:
  Number named(const std::string& name);
  Number look_up(const std::string& name);

  const Directives& directives_;
  const Problem& problem_;
  std::optional<Stated<BlockValue>> block_line_;
  std::optional<Dim3> block_;
  std::map<std::string, Number> macros_;
  std::map<std::string, Number> known_;
  std::set<std::string> in_hand_;
};

}  // namespace wg
