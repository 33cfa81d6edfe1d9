// An exercise file holds both an answer and a skeleton, which `#ifdef SKELETON` tells apart.
#pragma once

#include "core/program.hpp"

namespace wg {

enum class LineOwner {
  Both,
  Answer,
  Skeleton,
  Neither  ///< the `#if`, `#else` or `#endif` that tells them apart
};

/// Whether the file has a `//@ goal:` line, which makes it an exercise.
bool sets_a_goal(const SourceFile& file);

/// One for each line. Throws `KernelError` where a test of `SKELETON` cannot be followed.
std::vector<LineOwner> line_owners(const SourceFile& file);

/// The text with every line blank that is not the answer's, so that lines keep their numbers.
std::string answer_text(const SourceFile& file);

/// Throws `KernelError` where the file seems to hide lines from students and does not, as with a
/// misspelt `SKELETON`.
void refuse_leaks(const SourceFile& file);

}  // namespace wg
