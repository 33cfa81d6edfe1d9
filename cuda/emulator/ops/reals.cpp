// Arithmetic on floats and doubles.
#include <cmath>
#include <limits>

#include "emulator/ops/approximate.hpp"
#include "emulator/ops/lanewise.hpp"

namespace wg::emu {
namespace {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, U32, U64>;

/// `result`, but with the NaN that a card gives in place of this processor's. For floats that is
/// always the same one. For doubles it is the first of `inputs` that is a NaN, made quiet.
template <class T, class... Inputs>
T as_on_card(T result, Inputs... inputs) {
  if constexpr (sizeof(T) == 4) {
    return std::isnan(result) ? std::bit_cast<T>(float_nan_bits) : result;
  } else {
    T nan = std::bit_cast<T>(double_nan_bits);
    const std::array<T, sizeof...(inputs)> all{inputs...};
    for (std::size_t i = all.size(); i-- > 0;) nan = std::isnan(all[i]) ? all[i] : nan;
    return std::isnan(result) ? std::bit_cast<T>(std::bit_cast<U64>(nan) | double_quiet_bit)
                              : result;
  }
}

/// A number wins over NaN, and -0 is less than 0.
template <class T>
T lesser(T a, T b) {
  const auto either = std::bit_cast<T>(std::bit_cast<BitsOf<T>>(a) | std::bit_cast<BitsOf<T>>(b));
  const T unequal = ((a < b) | std::isnan(b)) ? a : b;
  return a == b ? either : unequal;
}

template <class T>
T greater(T a, T b) {
  return -lesser(-a, -b);
}

/// `a * b + c` for a product that is exact, with the last bit set where the sum is not. Rounding
/// that to a half gives what rounding the exact sum would.
double fma_rounded_to_odd(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double from_c = sum - product;
  const double error = (product - (sum - from_c)) + (c - from_c);
  const auto bits = std::bit_cast<U64>(sum);
  if (!std::isfinite(sum) || error == 0 || (bits & 1) != 0) return sum;
  return std::bit_cast<double>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

template <class T>
void add_arithmetic(OperationTable& table) {
  using Limits = std::numeric_limits<T>;
  const auto add = [&](const char* name, auto exact, [[maybe_unused]] auto with_any_nan,
                       int steps) {
    Operation& operation = table.vector(name, exact, steps);
    if constexpr (sizeof(T) == 4) operation.with_any_nan = vector_handler(with_any_nan);
  };
  add("add", [](T a, T b) { return as_on_card(a + b, b, a); }, [](T a, T b) { return a + b; }, 1);
  add("sub", [](T a, T b) { return as_on_card(a - b, b, a); }, [](T a, T b) { return a - b; }, 1);
  add("mul", [](T a, T b) { return as_on_card(a * b, b, a); }, [](T a, T b) { return a * b; }, 1);
  add(
      "fma", [](T a, T b, T c) { return as_on_card(std::fma(a, b, c), b, c, a); },
      [](T a, T b, T c) { return std::fma(a, b, c); }, 2);
  table.vector("div", [](T a, T b) { return as_on_card(a / b, a, b); }, 4);
  table.vector("rcp", [](T a) { return as_on_card(1 / a, a); }, 4);
  table.vector("sqrt", [](T a) { return as_on_card(std::sqrt(a), a); }, 8);
  table.vector(
      "rsqrt", [](T a) { return as_on_card(static_cast<T>(1 / std::sqrt(double{a})), a); }, 16);
  table.vector("neg", [](T a) { return as_on_card(-a, a); });
  table.vector("abs", [](T a) { return as_on_card(std::abs(a), a); });
  table.vector("copysign", [](T sign, T size) { return std::copysign(size, sign); });
  table.vector("min", [](T a, T b) { return as_on_card(lesser(a, b), b); }, 2);
  table.vector("max", [](T a, T b) { return as_on_card(greater(a, b), b); }, 2);
  table.scalar("min.NaN",
               [](T a, T b) { return std::isunordered(a, b) ? as_on_card(a + b) : lesser(a, b); });
  table.scalar("max.NaN",
               [](T a, T b) { return std::isunordered(a, b) ? as_on_card(a + b) : greater(a, b); });
  table.scalar("ex2", [](T a) { return as_on_card(static_cast<T>(approximate::exp2(a))); }, 48);
  table.scalar("tanh", [](T a) { return as_on_card(static_cast<T>(approximate::tanh(a))); }, 160);

  table.vector("ftz", [](T a) { return std::abs(a) < Limits::min() ? std::copysign(T{0}, a) : a; });
  table.vector("settle_nan", [](T a) { return as_on_card(a, a); });
  table.scalar("zero_below", [](T a, T probe, T least) {
    return std::abs(probe) < least ? std::copysign(T{0}, a) : a;
  });
  table.vector("sat", [](T a) -> T { return a > 1 ? 1 : a > 0 ? a : 0; });
  table.scalar("relu", [](T a) -> T { return a <= 0 ? 0 : a; });
  table.scalar("satfinite", [](T a, T most) { return std::clamp(a, -most, most); });
}

template <class T>
void add_tests(OperationTable& table) {
  table.vector("eq", [](T a, T b) { return a == b; });
  table.vector("ne", [](T a, T b) -> bool { return (a < b) | (a > b); });
  table.vector("lt", [](T a, T b) { return a < b; });
  table.vector("le", [](T a, T b) { return a <= b; });
  table.vector("nan", [](T a, T b) { return std::isunordered(a, b); });
  table.scalar("testp.finite", [](T a) { return std::isfinite(a); });
  table.scalar("testp.infinite", [](T a) { return std::isinf(a); });
  table.scalar("testp.number", [](T a) { return !std::isnan(a); });
  table.scalar("testp.notanumber", [](T a) { return std::isnan(a); });
  table.scalar("testp.normal", [](T a) { return std::isnormal(a) || a == 0; });
  table.scalar("testp.subnormal", [](T a) { return std::fpclassify(a) == FP_SUBNORMAL; });
}

}  // namespace

void add_real_operations(OperationTables& tables) {
  add_arithmetic<float>(tables.f32);
  add_arithmetic<double>(tables.f64);
  add_tests<float>(tables.f32);
  add_tests<double>(tables.f64);
  tables.f32.scalar(
      "sin", [](float a) { return as_on_card(static_cast<float>(approximate::sin(a))); }, 80);
  tables.f32.scalar(
      "cos", [](float a) { return as_on_card(static_cast<float>(approximate::cos(a))); }, 80);
  tables.f32.scalar(
      "lg2", [](float a) { return as_on_card(static_cast<float>(approximate::log2(a))); }, 48);
  // It multiplies by a reciprocal, which is flushed to zero for a huge divisor.
  tables.f32.vector(
      "div.approx",
      [](float a, float b) {
        return as_on_card(std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b);
      },
      4);
  tables.f64.scalar("fma.odd",
                    [](double a, double b, double c) { return fma_rounded_to_odd(a, b, c); });
}

}  // namespace wg::emu
