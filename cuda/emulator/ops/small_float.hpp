// The real types narrower than a float, to and from doubles.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "emulator/ops/operations.hpp"

namespace wg::emu {

template <int ExponentBits, int FractionBits, bool HasInfinity = true>
struct SmallFloat {
  static constexpr std::uint32_t sign_bit = 1U << (ExponentBits + FractionBits);
  static constexpr std::uint32_t unit = 1U << FractionBits;
  static constexpr std::uint32_t nan = sign_bit - 1;
  static constexpr std::uint32_t past_finite = HasInfinity ? sign_bit - unit : nan;
  static constexpr int least_exponent = 2 - (1 << (ExponentBits - 1));

  static double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
  }

  static std::uint32_t flushed(std::uint32_t bits) {
    return (bits & nan) < unit ? bits & sign_bit : bits;
  }

  /// Bits above its own do not matter.
  static double value(std::uint32_t bits) {
    using Limits = std::numeric_limits<double>;
    const std::uint32_t size = bits & nan;
    const int steps = std::max(static_cast<int>(size >> FractionBits) - 1, 0);
    double result = (size - steps * unit) * power_of_two(least_exponent + steps - FractionBits);
    if (size >= past_finite) {
      const std::uint64_t payload = std::uint64_t{size % unit} << (52 - FractionBits);
      const auto infinity = std::bit_cast<std::uint64_t>(Limits::infinity());
      result =
          std::bit_cast<double>(payload == 0 ? infinity : infinity | double_quiet_bit | payload);
    }
    return (bits & sign_bit) != 0 ? -result : result;
  }

  /// The first bits of a double's NaN, made quiet.
  static std::uint32_t cut_nan(double real) {
    const std::uint64_t bits = std::bit_cast<std::uint64_t>(real) | double_quiet_bit;
    const auto payload = static_cast<std::uint32_t>(bits >> (52 - FractionBits)) % unit;
    return (std::signbit(real) ? sign_bit : 0) | past_finite | payload;
  }

  static std::uint32_t rounded(double real, Rounding rounding = Rounding::Nearest) {
    if (std::isnan(real)) return nan;
    const std::uint32_t sign = std::signbit(real) ? sign_bit : 0;
    if (std::isinf(real)) return sign | past_finite;

    const double size = std::abs(real);
    const int exponent =
        std::max(static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023, least_exponent);
    const double scaled = size * power_of_two(FractionBits - exponent);
    const auto whole = static_cast<std::uint32_t>(scaled);
    const double rest = scaled - whole;

    const bool to_nearest = rounding == Rounding::Nearest || rounding == Rounding::NearestAway;
    const bool outwards = rounding == (sign != 0 ? Rounding::Down : Rounding::Up);
    const bool tie_goes_up = rounding == Rounding::NearestAway || (whole & 1) != 0;
    const bool up = to_nearest ? rest > 0.5 || (rest == 0.5 && tie_goes_up) : outwards && rest > 0;
    const std::uint32_t bits = (exponent - least_exponent) * unit + whole + (up ? 1 : 0);
    return sign | std::min(bits, to_nearest || outwards ? past_finite : past_finite - 1);
  }
};

using Float16 = SmallFloat<5, 10>;
using BrainFloat16 = SmallFloat<8, 7>;
using TensorFloat32 = SmallFloat<8, 10>;
using FloatE4M3 = SmallFloat<4, 3, false>;
using FloatE5M2 = SmallFloat<5, 2>;

}  // namespace wg::emu
