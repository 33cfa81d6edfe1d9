// Products of tiles, with the sums rounded as Hopper's tensor cores round them.
#include "emulator/ops/matrices.hpp"

#include <cmath>

#include "emulator/ops/lanewise.hpp"
#include "emulator/ops/small_float.hpp"

namespace wg::emu {
namespace {

constexpr int tile_rows = 16;
constexpr int tile_columns = 8;
constexpr int first_right = 4;
constexpr int first_sum = 6;
/// Every term of a sum is cut off this many bits below the largest term's exponent.
constexpr int kept_bits = 25;
/// Zeros take no part in finding that exponent.
constexpr int exponent_of_zero = -1000;

template <class T>
using TileRow = std::array<T, tile_columns>;
template <class T>
using TileSums = std::array<TileRow<T>, tile_rows>;

/// An element's value, with its exponent as it is stored.
template <class Real>
struct Factor {
  Real value;
  S32 exponent;
};

struct HalfFactors {
  using Real = float;  ///< holds every product exactly
  static constexpr int per_register = 2;
  static constexpr S32 least_top = -100;  ///< far below any product but zero

  [[gnu::always_inline]] static Factor<float> at(U32 word, int part) {
    const U32 bits = word >> 16 * part;
    const auto size = static_cast<S32>(bits & 0x7fff);
    const S32 exponent = std::max(size >> 10, 1) - 15;
    const S32 significand = size - ((exponent + 14) << 10);
    const float finite =
        static_cast<float>(significand) * std::bit_cast<float>((exponent - 10 + 127) << 23);
    const U32 magnitude = size < 0x7c00 ? std::bit_cast<U32>(finite) : 0x7f800000U | size << 13;
    return {std::bit_cast<float>(magnitude | (bits & 0x8000) << 16),
            size == 0 ? exponent_of_zero : exponent};
  }
};

[[gnu::always_inline]] inline S32 exponent_of_float(U32 bits) {
  return bits << 1 == 0 ? exponent_of_zero : std::max(static_cast<S32>(bits >> 23 & 255), 1) - 127;
}

/// bfloat16 and tf32, which are floats that lack their last bits.
template <int PerRegister, U32 KeptMask>
struct CutFloatFactors {
  using Real = double;
  static constexpr int per_register = PerRegister;
  static constexpr S32 least_top = -133;

  [[gnu::always_inline]] static Factor<double> at(U32 word, int part) {
    const U32 bits = word << 16 * (per_register - 1 - part) & KeptMask;
    return {std::bit_cast<float>(bits), exponent_of_float(bits)};
  }
};

/// Calls `visit(index, part, lane, outer, k)` for each element of `count` registers. `outer` is its
/// row in A or its column in B. Each four lanes hold one of those.
template <int PerRegister, bool IsLeft, class Visit>
[[gnu::always_inline]] inline void for_each_factor(Visit visit) {
  for (int i = 0; i < (IsLeft ? 4 : 2); ++i) {
    for (int part = 0; part < PerRegister; ++part) {
      for (int lane = 0; lane < warp_size; ++lane) {
        visit(IsLeft ? i : first_right + i, part, lane, lane / 4 + (IsLeft ? i % 2 * 8 : 0),
              ((IsLeft ? i / 2 : i) * 4 + lane % 4) * PerRegister + part);
      }
    }
  }
}

/// The place of a lane's element `index` of C or D.
template <class T>
T& sum_at(TileSums<T>& sums, int index, int lane) {
  return sums[lane / 4 + index / 2 * 8][lane % 4 * 2 + index % 2];
}

template <class Factors>
struct RealTiles {
  using Real = Factors::Real;
  static constexpr int depth = 8 * Factors::per_register;

  std::array<std::array<Real, depth>, tile_rows> a;
  std::array<std::array<S32, depth>, tile_rows> a_exponents;
  std::array<TileRow<Real>, depth> b;
  std::array<TileRow<S32>, depth> b_exponents;

  RealTiles(const Warp& warp, const Op& op) {
    // Unpacking a whole register at a time lets the compiler use vector instructions.
    std::array<std::array<Lanes<Real>, Factors::per_register>, first_sum> values;
    std::array<std::array<Lanes<S32>, Factors::per_register>, first_sum> exponents;
    for (int i = 0; i < first_sum; ++i) {
      const U32* words = warp.lanes<U32>(op.in[i]);
      for (int part = 0; part < Factors::per_register; ++part) {
        for (int lane = 0; lane < warp_size; ++lane) {
          const Factor<Real> factor = Factors::at(words[lane], part);
          values[i][part][lane] = factor.value;
          exponents[i][part][lane] = factor.exponent;
        }
      }
    }
    for_each_factor<Factors::per_register, true>([&](int i, int part, int lane, int row, int k) {
      a[row][k] = values[i][part][lane];
      a_exponents[row][k] = exponents[i][part][lane];
    });
    for_each_factor<Factors::per_register, false>([&](int i, int part, int lane, int n, int k) {
      b[k][n] = values[i][part][lane];
      b_exponents[k][n] = exponents[i][part][lane];
    });
  }

  /// One row of D before its last rounding. The terms are cut to a common last place, and then
  /// added exactly.
  TileRow<double> sums_of_row(int row, const TileRow<Factor<float>>& c) const {
    TileRow<S32> top;
    TileRow<Real> plain;
    for (int n = 0; n < tile_columns; ++n) {
      top[n] = c[n].exponent;
      plain[n] = c[n].value;
    }
    for (int k = 0; k < depth; ++k) {
#pragma GCC unroll 1
      for (int n = 0; n < tile_columns; ++n) {
        top[n] = std::max(top[n], a_exponents[row][k] + b_exponents[k][n]);
        plain[n] += a[row][k] * b[k][n];
      }
    }

    TileRow<Real> scale;
    for (int n = 0; n < tile_columns; ++n) {
      const int exponent = kept_bits - std::max(top[n], Factors::least_top);
      scale[n] = static_cast<Real>(Float16::power_of_two(exponent));
    }
    TileRow<U32> units{};
    for (int k = 0; k < depth; ++k) {
#pragma GCC unroll 1
      for (int n = 0; n < tile_columns; ++n) {
        const Real term = a[row][k] * b[k][n] * scale[n];
        units[n] += static_cast<S32>(std::abs(term) < Real{0x1p31} ? term : Real{0});
      }
    }

    TileRow<double> sums;
    for (int n = 0; n < tile_columns; ++n) {
      const double whole = static_cast<S32>(units[n]) + double{std::trunc(c[n].value * scale[n])};
      const bool is_finite = std::abs(plain[n]) <= std::numeric_limits<Real>::max();
      // Floats cannot scale a tiny C up far enough, but then every product of halves is zero.
      const bool is_tiny = std::is_same_v<Real, float> && top[n] < Factors::least_top;
      sums[n] = is_finite && !is_tiny ? whole / scale[n] : plain[n];
    }
    return sums;
  }
};

/// Rounds towards zero, but a sum that is too large becomes infinity. No sum is -0.
inline U32 cut_to_float(double sum) {
  constexpr U64 float_bits_of_double = ~U64{0} << 29;
  constexpr double least = std::numeric_limits<float>::denorm_min();
  const double cut = std::abs(sum) < std::numeric_limits<float>::min()
                         ? std::trunc(sum / least) * least
                         : std::bit_cast<double>(std::bit_cast<U64>(sum) & float_bits_of_double);
  return std::isnan(sum) ? float_nan_bits : std::bit_cast<U32>(static_cast<float>(cut + 0.0));
}

inline U32 round_to_half(double sum) {
  const U32 bits = Float16::rounded(sum);
  return bits == Float16::sign_bit ? 0 : bits;
}

template <class Factors, bool SumsHalves>
void multiply_real_tiles(Warp& warp, const Op& op) {
  const RealTiles<Factors> tiles(warp, op);
  TileSums<Factor<float>> c;
  for (int i = 0; i < 4; ++i) {
    const U32* words = warp.lanes<U32>(op.in[first_sum + (SumsHalves ? i / 2 : i)]);
    for (int lane = 0; lane < warp_size; ++lane) {
      const U32 word = words[lane];
      sum_at(c, i, lane) = SumsHalves
                               ? HalfFactors::at(word, i % 2)
                               : Factor<float>{std::bit_cast<float>(word), exponent_of_float(word)};
    }
  }
  TileSums<U32> d;
  for (int row = 0; row < tile_rows; ++row) {
    const TileRow<double> sums = tiles.sums_of_row(row, c[row]);
    for (int n = 0; n < tile_columns; ++n) {
      d[row][n] = SumsHalves ? round_to_half(sums[n]) : cut_to_float(sums[n]);
    }
  }
  for (int i = 0; i < op.out_count; ++i) {
    U32* out = warp.lanes<U32>(op.out[i]);
    for (int lane = 0; lane < warp_size; ++lane) {
      out[lane] = SumsHalves ? sum_at(d, 2 * i, lane) | sum_at(d, 2 * i + 1, lane) << 16
                             : sum_at(d, i, lane);
    }
  }
}

void multiply_byte_tiles(Warp& warp, const Op& op, bool is_left_signed, bool is_right_signed,
                         bool saturates) {
  constexpr int per_register = 4;
  constexpr int depth = 8 * per_register;
  const auto byte_at = [&](int i, int part, int lane, bool is_signed) {
    const auto byte = static_cast<S32>(warp.lanes<U32>(op.in[i])[lane] >> 8 * part & 255);
    return is_signed && byte > 127 ? byte - 256 : byte;
  };
  std::array<std::array<S32, depth>, tile_rows> a;
  std::array<TileRow<S32>, depth> b;
  for_each_factor<per_register, true>([&](int i, int part, int lane, int row, int k) {
    a[row][k] = byte_at(i, part, lane, is_left_signed);
  });
  for_each_factor<per_register, false>([&](int i, int part, int lane, int n, int k) {
    b[k][n] = byte_at(i, part, lane, is_right_signed);
  });
  TileSums<S32> sums{};
  for (int row = 0; row < tile_rows; ++row) {
    for (int k = 0; k < depth; ++k) {
      for (int n = 0; n < tile_columns; ++n) sums[row][n] += a[row][k] * b[k][n];
    }
  }
  using Limits = std::numeric_limits<S32>;
  for (int i = 0; i < 4; ++i) {
    for (int lane = 0; lane < warp_size; ++lane) {
      S32& sum = sum_at(sums, i, lane);
      const S64 whole = S64{sum} + warp.lanes<S32>(op.in[first_sum + i])[lane];
      sum = static_cast<S32>(saturates ? std::clamp<S64>(whole, Limits::min(), Limits::max())
                                       : whole);
    }
  }
  for (int i = 0; i < 4; ++i) {
    S32* out = warp.lanes<S32>(op.out[i]);
    for (int lane = 0; lane < warp_size; ++lane) out[lane] = sum_at(sums, i, lane);
  }
}

/// The bits of `Form` say whether A is signed, whether B is, and whether the sums saturate.
template <int Form>
void multiply_bytes(Warp& warp, const Op& op) {
  multiply_byte_tiles(warp, op, (Form & 1) != 0, (Form & 2) != 0, (Form & 4) != 0);
}

void multiply_double_tiles(Warp& warp, const Op& op) {
  const auto* a = warp.lanes<double>(op.in[0]);
  const auto* b = warp.lanes<double>(op.in[first_right]);
  std::array<Lanes<double>, 2> d;
  for (int i = 0; i < 2; ++i) {
    for (int lane = 0; lane < warp_size; ++lane) {
      const int row = lane / 4;
      const int column = lane % 4 * 2 + i;
      double sum = warp.lanes<double>(op.in[first_sum + i])[lane];
      for (int k = 0; k < 4; ++k) sum = std::fma(a[row * 4 + k], b[column * 4 + k], sum);
      d[i][lane] = sum;
    }
  }
  for (int i = 0; i < 2; ++i) std::ranges::copy(d[i], warp.lanes<double>(op.out[i]));
}

}  // namespace

Handler tile_product_handler(const TileProduct& product) {
  switch (product.left) {
    case TileElement::Half:
      return product.sums_halves ? fastest<multiply_real_tiles<HalfFactors, true>>()
                                 : fastest<multiply_real_tiles<HalfFactors, false>>();
    case TileElement::Brain:
      return fastest<multiply_real_tiles<CutFloatFactors<2, 0xffff0000>, false>>();
    case TileElement::Tf32:
      return fastest<multiply_real_tiles<CutFloatFactors<1, 0xffffe000>, false>>();
    case TileElement::Double:
      return fastest<multiply_double_tiles>();
    case TileElement::Signed8:
    case TileElement::Unsigned8:
      break;
  }
  constexpr std::array<Handler, 8> forms{multiply_bytes<0>, multiply_bytes<1>, multiply_bytes<2>,
                                         multiply_bytes<3>, multiply_bytes<4>, multiply_bytes<5>,
                                         multiply_bytes<6>, multiply_bytes<7>};
  return forms[(product.left == TileElement::Signed8 ? 1 : 0) +
               (product.right == TileElement::Signed8 ? 2 : 0) + (product.saturates ? 4 : 0)];
}

void transpose_tile(Warp& warp, const Op& op) {
  const U32* in = warp.lanes<U32>(op.in[0]);
  const auto element = [&](int row, int column) {
    return in[row * 4 + column / 2] >> column % 2 * 16 & 0xffff;
  };
  Lanes<U32> out;
  for (int lane = 0; lane < warp_size; ++lane) {
    out[lane] = element(lane % 4 * 2, lane / 4) | element(lane % 4 * 2 + 1, lane / 4) << 16;
  }
  std::ranges::copy(out, warp.lanes<U32>(op.out[0]));
}

void read_other_lane(Warp& warp, const Op& op) {
  Lanes<U64> out;
  for (int lane = 0; lane < warp_size; ++lane) {
    out[lane] = warp.lanes<U64>(op.in[0])[warp.lanes<U32>(op.in[1])[lane] % warp_size];
  }
  std::ranges::copy(out, warp.lanes<U64>(op.out[0]));
}

void meet_whole_warp(Warp& warp, const Op& op) {
  const LaneMask lanes = op.is_guarded ? warp.active & warp.mask_of(op.in[0]) : warp.active;
  if (lanes == 0 || (warp.block->wanted & Observer::WarpSyncs) == 0) return;
  warp.block->observer->on_warp_sync({.instruction = op.instruction,
                                      .warp = warp.index,
                                      .lanes = lanes,
                                      .named = all_lanes,
                                      .alive = all_lanes});
}

}  // namespace wg::emu
