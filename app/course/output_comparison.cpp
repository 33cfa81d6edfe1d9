#include "course/output_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/npy.hpp"
#include "core/text.hpp"
#include "course/output_text.hpp"
#include "course/prose.hpp"
#include "files/recovery.hpp"

namespace wg {
namespace {

/// What sums in another order may change in a float, as for a kernel's result.
constexpr double usual_rounding = 1e-4;

bool is_binary(std::string_view bytes) {
  return bytes.find('\0') != std::string_view::npos || bytes.starts_with("P5\n") ||
         bytes.starts_with("P6\n");
}

/// Says whether two numbers count as the same.
class NumberJudge {
 public:
  NumberJudge(const std::vector<Piece>& wanted, const std::optional<Tolerance>& stated)
      : stated_(stated), last_digit_(last_digit_of(wanted)) {
    std::vector<double> sizes;
    for (const Piece& piece : wanted) {
      if (piece.value && !piece.is_whole && std::isnormal(*piece.value))
        sizes.push_back(std::abs(*piece.value));
    }
    if (sizes.empty()) return;
    const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
    std::ranges::nth_element(sizes, middle);
    usual_size_ = *middle;
  }

  bool agree(const Piece& got, const Piece& wanted) const {
    if (!got.value || !wanted.value) return got.text == wanted.text;
    const double right = *wanted.value;
    if (!std::isfinite(right))
      return *got.value == right || (std::isnan(right) && std::isnan(*got.value));
    const double gap = std::abs(*got.value - right);
    if (stated_)
      return gap <= (stated_->absolute + stated_->relative * std::abs(right)) * (1 + 1e-9);
    if (got.is_whole && wanted.is_whole) {
      // A double cannot tell such large numbers apart.
      const bool is_huge = std::abs(right) >= 0x1p53 && !got.text.empty() && !wanted.text.empty();
      return is_huge ? got.text == wanted.text : gap == 0;
    }
    // Where terms cancel, rounding is a share of the terms, for which the usual size stands.
    return gap <= last_digit_ + usual_rounding * std::max(std::abs(right), usual_size_);
  }

 private:
  std::optional<Tolerance> stated_;
  double last_digit_;
  double usual_size_ = 0;
};

std::string quoted_piece(const Piece& piece) {
  return "`" +
         (piece.text.empty() ? significant(*piece.value, 9)
                             : plain_text(piece.text.substr(0, 40))) +
         "`";
}

std::string difference_of_pieces(const std::vector<Piece>& got, const std::vector<Piece>& wanted,
                                 const Case& rules, const std::string& what) {
  const NumberJudge judge(wanted, rules.tolerance);
  const auto place = [&](std::size_t i) {
    return got[i].line > 0 ? fmt::format("line {} of {}", got[i].line, what)
                           : fmt::format("element {} of {}", i, what);
  };
  const std::size_t common = std::min(got.size(), wanted.size());
  std::size_t first = common;
  std::int64_t count = 0;
  for (std::size_t i = 0; i < common; ++i) {
    if (!judge.agree(got[i], wanted[i]) && count++ == 0) first = i;
  }
  if (count > 0) {
    const bool has_more = count > 1 && got.size() == wanted.size();
    return fmt::format("{} has {} where {} is expected.{}", place(first), quoted_piece(got[first]),
                       quoted_piece(wanted[first]),
                       has_more ? fmt::format(" {} values differ in all.", grouped(count)) : "");
  }
  if (got.size() > common) {
    return fmt::format("{} goes on with {}, where it should end. Leave out what is not asked for.",
                       place(common), quoted_piece(got[common]));
  }
  if (wanted.size() == common) return "";
  return fmt::format("{} {}, where {} is expected{}.", what, got.empty() ? "is empty" : "ends",
                     quoted_piece(wanted[common]), got.empty() ? "" : " next");
}

std::vector<Piece> numbers_in(std::string_view bytes, const Case& rules, std::size_t most) {
  if (is_npy(bytes)) {
    const NpyLayout layout = read_npy_layout(bytes, bytes.size());
    return pieces_of_array(bytes.substr(layout.data_start), layout.scalar,
                           std::min<std::size_t>(layout.count(), most));
  }
  // There is room for some words and signs around each number.
  std::vector<Piece> pieces =
      pieces_of_text(bytes, rules.ignored, most > SIZE_MAX / 16 ? most : 16 * most + 1000);
  std::erase_if(pieces, [](const Piece& piece) { return !piece.value; });
  return pieces;
}

std::string difference_of_bytes(std::string_view got, std::string_view wanted, const Case& rules,
                                const std::string& what) {
  if (got.size() != wanted.size()) {
    return fmt::format("{} has {} bytes where {} are expected.", what, grouped(std::ssize(got)),
                       grouped(std::ssize(wanted)));
  }
  const Tolerance tolerance = rules.tolerance.value_or(Tolerance{});
  const auto [own, right] =
      std::ranges::mismatch(got, wanted, [&](unsigned char a, unsigned char b) {
        return std::abs(a - b) <= tolerance.absolute + tolerance.relative * b;
      });
  if (own == got.end()) return "";
  return fmt::format("byte {} of {} is {} where {} is expected.", grouped(own - got.begin()), what,
                     *own & 255, *right & 255);
}

}  // namespace

std::string difference_of_output(std::string_view got, std::string_view wanted, const Case& rules,
                                 const std::string& what) {
  if (!is_npy(wanted) && is_binary(wanted)) return difference_of_bytes(got, wanted, rules, what);
  if (!is_npy(wanted) && !is_npy(got)) {
    const std::vector<Piece> right = pieces_of_text(wanted, rules.ignored);
    return difference_of_pieces(pieces_of_text(got, rules.ignored, right.size() + 1), right, rules,
                                what);
  }
  const std::vector<Piece> right = numbers_in(wanted, rules, SIZE_MAX);
  if (!is_npy(got) && is_binary(got)) {
    const Scalar scalar = read_npy_layout(wanted, wanted.size()).scalar;
    return difference_of_pieces(pieces_of_array(got, scalar, right.size() + 1), right, rules, what);
  }
  try {
    return difference_of_pieces(numbers_in(got, rules, right.size() + 1), right, rules, what);
  } catch (const std::runtime_error& error) {
    return fmt::format("{} cannot be read: {}.", what, error.what());
  }
}

std::string read_expected_output(const std::string& path) {
  try {
    std::optional<std::string> bytes = file_bytes(path, std::size_t{256} << 20);
    if (!bytes) throw std::runtime_error("it cannot be read, or is larger than 256 MiB");
    if (is_npy(*bytes)) read_npy_layout(*bytes, bytes->size());
    return std::move(*bytes);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

std::optional<Finding> fault_of_output(std::string_view output, std::string_view expected,
                                       const std::string& program) {
  std::string text = difference_of_output(output, expected, {}, "the output");
  if (text.empty()) return {};
  return Finding{.kind = FindingKind::WrongResult, .file = program, .message = std::move(text)};
}

}  // namespace wg
