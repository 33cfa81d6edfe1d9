// A program's output or a data file, as words and numbers.
#pragma once

#include "trace/comparison.hpp"

namespace wg {

/// A number, a word or a sign. Spaces only separate them.
struct Piece {
  std::string_view text;  ///< empty for a number of a binary file
  int line = 0;
  std::optional<double> value;
  bool is_whole = false;  ///< by its type, or as it is written
  int decimals = 0;       ///< how many are written; 0 with an exponent
};

/// At most the first `most`, without the lines that start with one of `ignored`.
std::vector<Piece> pieces_of_text(std::string_view text,
                                  const std::vector<std::string>& ignored = {},
                                  std::size_t most = SIZE_MAX);
std::vector<Piece> pieces_of_array(std::string_view bytes, Scalar scalar, std::size_t most);

bool is_npy(std::string_view bytes);

/// One unit of the last place, where all real numbers are written with the same 2 or more decimals.
/// Otherwise 0.
double last_digit_of(const std::vector<Piece>& pieces);

/// A `.npy` file, or numbers as text. Throws `KernelError`.
std::shared_ptr<const NumberFile> read_number_file(const std::string& path);

}  // namespace wg
