// Threads, lines and elements as the source would name them.
#pragma once

#include "observers/check.hpp"

namespace wg::check {

/// A finding with no words yet. Where `place` is none, it is at the kernel's first line.
Finding finding_at(FindingKind kind, const Plan& plan, int pass, Place place);

/// "thread (3,15) of block (0,0)", or "thread 3 of block 0" in a 1D launch.
std::string thread_name(const Launch& launch, const Party& party);
/// "thread (3,15)".
std::string thread_name(const Launch& launch, int thread);

/// A region as the array that the source declares.
struct ArrayView {
  std::string name;
  std::int64_t element_bytes = 1;
  std::int64_t count = 0;
  std::int64_t row_bytes = 0;  ///< 0 where it has no rows
  std::int64_t column_bytes = 1;
  bool is_scalar = false;
  bool has_two_indices = false;  ///< it is declared as `tile[16][16]`
  bool is_dynamic_shared = false;
  std::string origin;  ///< as `Allocation::origin`

  /// "`d_in`", or "the buffer" where it has no name.
  std::string quoted() const;
  /// "`d_in` (allocated on line 12)".
  std::string with_origin() const;
  /// "`in[4712]` (row 62, column 0)", or "`tile[2][5]`" where the source has two indices.
  std::string element_at(std::int64_t offset) const;
  /// "4,712 elements (62 rows of 76)".
  std::string size_text() const;
};

ArrayView view_of(const Buffer& buffer);
/// `access_bytes` is taken for the element's size where the declaration does not tell.
ArrayView view_of(const PreparedLaunch& launch, const Region& region, unsigned access_bytes);

/// The words and marks of the statement that declares a `__shared__` array; none if not found.
std::vector<std::string_view> declaration_of(const PreparedLaunch& launch, const Region& region);

/// The value of a sum of products of numbers and macros, such as `TILE + 1`; 0 for anything else.
std::int64_t declared_side(std::span<const std::string_view> words, const Program& program);

/// 2 for `__shared__ float tile[16][16]`; 0 where its declaration is not found.
int declared_sides(const PreparedLaunch& launch, const Region& region);

/// "on line 12" or "at util.cu:12", from what `Allocation::origin` holds.
std::string at_line(const std::string& line);

/// "1 row", "1,200 rows".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace wg::check
