#include "emulator/forms.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>

#include "emulator/rig.hpp"

namespace wg {
namespace {

using Word = std::uint64_t;

constexpr std::string_view kinds = "phrlnsfdxXbB";
constexpr int inputs_per_kind = 3;

int bits_of_kind(char kind) {
  return kind == 'l' || kind == 'd' ? 64 : kind == 'h' || kind == 'x' || kind == 'b' ? 16 : 32;
}

/// The same in every standard library.
Word scrambled(Word seed) {
  for (int round = 0; round < 3; ++round) seed = ((seed + 1) ^ seed >> 29) * 0x9e3779b97f4a7c15;
  return seed ^ seed >> 32;
}

Word integer_edge(int bits, int index) {
  const Word top = Word{1} << (bits - 1);
  const Word half = Word{1} << bits / 2;
  const std::array<Word, 16> sizes{0,
                                   1,
                                   2,
                                   3,
                                   7,
                                   127,
                                   128,
                                   255,
                                   256,
                                   half - 1,
                                   half,
                                   half / 2,
                                   top / 128 + 1,
                                   top / 3,
                                   top - 1,
                                   0x123456789abcdef5};
  return index < 16 ? sizes[index] : index == 16 ? top : 0 - sizes[index - 16];
}

template <class Real>
Real real_edge(int index) {
  using Limits = std::numeric_limits<Real>;
  const std::array<Real, 15> sizes{0,
                                   Limits::denorm_min(),
                                   Limits::min(),
                                   Real(1e-7),
                                   Real(0.1),
                                   0.5,
                                   1,
                                   1 + Limits::epsilon(),
                                   2.5,
                                   255.5,
                                   65520,
                                   0x1p31,
                                   0x1p63,
                                   Limits::max(),
                                   Limits::infinity()};
  return index < 16 ? sizes[index] : -sizes[index - 16];
}

Word half_edge(int fraction_bits, int index) {
  const Word unit = Word{1} << fraction_bits;
  const Word one = 0x4000 - unit;
  const Word infinity = 0x8000 - unit;
  const std::array<Word, 15> sizes{0,
                                   1,
                                   unit - 1,
                                   unit,
                                   one - 11 * unit,
                                   one - unit,
                                   one - 1,
                                   one,
                                   one + 1,
                                   one + unit / 2,
                                   one + unit * 5 / 4,
                                   one + 8 * unit + 3,
                                   one + 15 * unit,
                                   infinity - 1,
                                   infinity};
  return sizes[index % 16] | (index < 16 ? 0 : 0x8000);
}

/// Each input has a NaN of its own, so a result shows where its NaN came from. The last of the edge
/// values is a negative signalling one.
Word nan_edge(int bits, int fraction_bits, int which, int index) {
  const Word sign = Word{1} << (bits - 1);
  const Word quiet = Word{1} << (fraction_bits - 1);
  return (sign - 2 * quiet) | (index < 16 ? quiet : sign) | (quiet / 8 + 1) * (which + 1);
}

/// The first 1024 threads have every pair of edge values, and the others random ones.
Word input_value(char kind, int which, int thread) {
  const Word random =
      scrambled((Word{static_cast<unsigned char>(kind)} * 4 + which) << 32 | thread);
  const int index = which == 0   ? thread % 32
                    : which == 1 ? thread / 32 % 32
                                 : static_cast<int>(random % 32);
  const bool is_edge = thread < 1024;
  const double real = std::ldexp(static_cast<double>(static_cast<std::int64_t>(random)),
                                 static_cast<int>(random % 48) - 80);
  const auto half = [&](int fraction_bits, int at) {
    return at % 16 == 15 ? nan_edge(16, fraction_bits, which, at) : half_edge(fraction_bits, at);
  };
  if (is_edge && index % 16 == 15 && (kind == 'f' || kind == 'd')) {
    return nan_edge(bits_of_kind(kind), kind == 'f' ? 23 : 52, which, index);
  }
  switch (kind) {
    case 'p':
      return index % 2;
    case 's':
      return index;
    case 'n':
      return !is_edge ? random % 66
                      : std::array<Word, 16>{0,  1,  5,  8,  15, 16, 17, 24,
                                             31, 32, 33, 48, 63, 64, 65, 255}[index % 16];
    case 'f':
      return std::bit_cast<std::uint32_t>(is_edge ? real_edge<float>(index)
                                                  : static_cast<float>(real));
    case 'd':
      return std::bit_cast<Word>(is_edge ? real_edge<double>(index) : real);
    case 'x':
    case 'X':
      return is_edge ? half(10, index) | half(10, 31 - index) << 16 : random;
    case 'b':
    case 'B':
      return is_edge ? half(7, index) | half(7, 31 - index) << 16 : random & 0xc7ffc7ff;
    default:
      return is_edge ? integer_edge(bits_of_kind(kind), index) : random >> random % 4 * 7;
  }
}

void expand(const std::string& pattern, std::vector<std::string>& forms) {
  const std::size_t open = pattern.find('<');
  if (open == std::string::npos) return forms.push_back(pattern);
  const std::size_t close = pattern.find('>', open);
  std::istringstream choices(pattern.substr(open + 1, close - open - 1) + ",");
  for (std::string choice; std::getline(choices, choice, ',');) {
    expand(pattern.substr(0, open) + choice + pattern.substr(close + 1), forms);
  }
}

char result_kind(const std::string& form) {
  for (std::size_t at = form.find('$');; at = form.find('$', at + 1)) {
    if (form.at(at + 1) != 'a' && std::isdigit(form[at + 2]) == 0) return form[at + 1];
  }
}

/// Declares `$r` and `$r1` to `$r3` and their kin, which are names that PTX allows.
std::string loads_text() {
  std::string text = ".reg .b64 $a; .reg .b32 word;\n";
  int row = 0;
  for (const char kind : kinds) {
    const std::string type = kind == 'p' ? "pred" : fmt::format("b{}", bits_of_kind(kind));
    text += fmt::format(".reg .{1} ${0}, ${0}1, ${0}2, ${0}3;\n", kind, type);
    for (int which = 1; which <= inputs_per_kind; ++which, ++row) {
      text += fmt::format(
          fmt::runtime(kind == 'p' ? "ld.b32 word, [%1+{3}]; setp.ne.b32 ${1}{2}, word, 0;\n"
                                   : "ld.{0} ${1}{2}, [%1+{3}];\n"),
          type, kind, which, row * FormTable::threads * 8);
    }
  }
  return text;
}

std::string form_text(std::string form, std::size_t row) {
  if (const std::size_t special = form.find('%'); special != std::string::npos)
    form.insert(special, "%");
  const char kind = result_kind(form);
  const std::string store = kind == 'p' ? "selp.b32 word, 1, 0, $p; st.b32 [$a], word"
                                        : fmt::format("st.b{} [$a], ${}", bits_of_kind(kind), kind);
  return fmt::format("{{ add.u64 $a, %0, {}; {}; {}; }}\n", row * FormTable::threads * 8, form,
                     store);
}

}  // namespace

FormTable::FormTable() {
  std::ifstream file("emulator/forms.txt");
  int line = 0;
  for (std::string text; std::getline(file, text);) {
    ++line;
    if (text.starts_with('#')) continue;
    const std::size_t space = text.find(' ');
    FormFamily& family = families_.emplace_back();
    family.line = line;
    family.checksum = std::stoul(text.substr(0, space), nullptr, 16);
    expand(text.substr(space + 1), family.forms);
    forms_.insert(forms_.end(), family.forms.begin(), family.forms.end());
  }
}

Plan FormTable::plan() const {
  std::string code = loads_text();
  for (std::size_t row = 0; row < forms_.size(); ++row) code += form_text(forms_[row], row);
  const std::string text = fmt::format(R"cu(
    __global__ void forms(long long* out, const long long* in) {{
      const int thread = blockIdx.x * blockDim.x + threadIdx.x;
      asm volatile(R"({{ {} }})" : : "l"(out + thread), "l"(in + thread) : "memory");
    }})cu",
                                       code);

  std::vector<Word> inputs;
  for (const char kind : kinds) {
    for (int i = 0; i < inputs_per_kind * threads; ++i)
      inputs.push_back(input_value(kind, i / threads, i % threads));
  }
  return plan_for(compiled(text), {threads / 128}, {128}, forms_.size() * threads * sizeof(Word),
                  bytes_of_all(inputs));
}

std::vector<std::vector<Word>> FormTable::rows(std::span<const std::byte> result) const {
  std::vector<std::vector<Word>> rows;
  constexpr std::size_t row_bytes = threads * sizeof(Word);
  while (rows.size() < forms_.size()) {
    rows.push_back(elements_in<Word>(result.subspan(rows.size() * row_bytes, row_bytes)));
  }
  return rows;
}

std::string FormTable::inputs_text(const std::string& form, int thread) {
  std::string text;
  for (const char kind : kinds) {
    for (int which = 0; which < inputs_per_kind; ++which) {
      const std::string name = fmt::format("{}{}", kind, which + 1);
      const Word value = input_value(kind, which, thread) & ~Word{0} >> (64 - bits_of_kind(kind));
      if (form.find('$' + name) != std::string::npos) text += fmt::format(" {}={:#x}", name, value);
    }
  }
  return text;
}

}  // namespace wg
