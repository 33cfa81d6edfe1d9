// Traps in source text as people save it, from slides, web pages and notebooks.
#pragma once

#include <algorithm>

#include "core/program.hpp"

namespace wg {

/// Turns a notebook's first line, such as `%%writefile add.cu`, into a comment of the same length.
void comment_out_cell_magic(std::string& text);

/// A warning for each `//` comment that ends in a backslash, and so swallows a line of code.
std::vector<Diagnostic> swallowed_lines(const SourceFile& file);

/// An error for each line whose code has a curly quote, a dash, an invisible space or the like.
/// Each names the character and what to type in its place.
std::vector<Diagnostic> odd_characters(const SourceFile& file);

/// Puts `odd` before a compiler's `errors`. Where the compiler stumbled on one of those lines, its
/// own errors are dropped, since they follow from that. `Error` has a `file` and a `line`.
template <class Error>
void blame_odd_characters(std::vector<Error>& errors, const std::vector<Error>& odd) {
  for (const Error& each : odd) {
    const auto is_there = [&](const Error& error) {
      return error.file == each.file && error.line == each.line;
    };
    if (std::ranges::any_of(errors, is_there)) errors.clear();
  }
  errors.insert(errors.begin(), odd.begin(), odd.end());
}

}  // namespace wg
