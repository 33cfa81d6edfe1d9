// The parser's parts: variables, and the body of a function.
#pragma once

#include "ptx/line_table.hpp"

namespace wg::ptx {

/// The space that a directive such as `.shared` names.
std::optional<Space> space_named(std::string_view directive);

/// What comes between a declaration's space and its names: `.align 4 .v2 .f32`.
struct DeclaredType {
  int bits = 0;  ///< of one scalar: 1 for a predicate, 0 for an opaque type
  int count = 1;
  int align = 0;
  bool is_real = false;
  bool is_managed = false;
};

DeclaredType read_type(Lexer& lexer);

/// One name, with its sides and its initial value.
Storage read_storage(Lexer& lexer, Space space, const DeclaredType& type);

/// Any `+ 4` or `- 4` that comes next.
std::int64_t read_displacement(Lexer& lexer);

/// From `{` to its `}`. Instructions are numbered from `next_id`, which moves on.
void read_body(Lexer& lexer, LineTable& lines, Function& function, int& next_id);

}  // namespace wg::ptx
