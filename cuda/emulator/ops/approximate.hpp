// The functions that a card approximates. C libraries differ in their last bits, so these use only
// operations that every system rounds alike. They are far more precise than a float.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace wg::emu::approximate {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The sum of `terms[n] * x^n`.
template <std::size_t Count>
double polynomial(const std::array<double, Count>& terms, double x) {
  double sum = 0;
  for (std::size_t n = Count; n-- > 0;) sum = sum * x + terms[n];
  return sum;
}

/// 1/first!, 1/(first + step)!, and so on.
template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(int first, int step) {
  std::array<double, Count> terms{};
  for (std::size_t n = 0; n < Count; ++n) {
    double factorial = 1;
    for (int k = 2; k <= first + step * static_cast<int>(n); ++k) factorial *= k;
    terms[n] = 1 / factorial;
  }
  return terms;
}

/// e^x - 1, for x up to 0.35 in size.
inline double small_expm1(double x) {
  static constexpr auto terms = inverse_factorials<11>(1, 1);
  return x * polynomial(terms, x);
}

inline double exp2(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -1100.0, 1100.0);
  const int whole = static_cast<int>(x + (x < 0 ? -0.5 : 0.5));
  return std::ldexp(1 + small_expm1((x - whole) * std::numbers::ln2), whole);
}

inline double tanh(double x) {
  const double twice = std::min(2 * std::abs(x), 100.0);
  const double grown = twice < 0.35 ? small_expm1(twice) : exp2(twice * std::numbers::log2e) - 1;
  return std::copysign(grown / (grown + 2), x);
}

inline double log2(double x) {
  if (x == 0) return -std::numeric_limits<double>::infinity();
  if (x < 0 || !std::isfinite(x)) return x < 0 ? not_a_number : x;
  int exponent = 0;
  double fraction = std::frexp(x, &exponent);
  if (fraction < std::numbers::sqrt2 / 2) {
    fraction *= 2;
    --exponent;
  }
  // ln(fraction) is twice the inverse hyperbolic tangent of this.
  const double ratio = (fraction - 1) / (fraction + 1);
  static constexpr std::array terms{1.0,      1.0 / 3,  1.0 / 5,  1.0 / 7, 1.0 / 9,
                                    1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17};
  return exponent + 2 * std::numbers::log2e * ratio * polynomial(terms, ratio * ratio);
}

/// sin(x + quarters * pi / 2). Past a million it loses digits, as a card does from a few hundred.
inline double turned_sine(double x, int quarters) {
  if (!std::isfinite(x)) return not_a_number;
  if (std::abs(x) > 0x1p20) x = std::fmod(x, 2 * std::numbers::pi);
  // A quarter turn in two parts. The first has so few bits that its multiples are exact.
  constexpr double most = 0x1.921fb544p0;
  constexpr double rest = 0x1.0b4611a626331p-34;
  const int turns = static_cast<int>(x * 2 * std::numbers::inv_pi + (x < 0 ? -0.5 : 0.5));
  const double angle = (x - turns * most) - turns * rest;
  static constexpr auto of_sine = inverse_factorials<7>(1, 2);
  static constexpr auto of_cosine = inverse_factorials<8>(0, 2);
  const int quadrant = turns + quarters;
  const double size = (quadrant & 1) != 0 ? polynomial(of_cosine, -angle * angle)
                                          : angle * polynomial(of_sine, -angle * angle);
  return (quadrant & 2) != 0 ? -size : size;
}

inline double sin(double x) {
  return turned_sine(x, 0);
}

inline double cos(double x) {
  return turned_sine(x, 1);
}

}  // namespace wg::emu::approximate
