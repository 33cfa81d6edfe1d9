// The steps of `cvt`. Each is in the table of the type that it reads.
#include "emulator/ops/lanewise.hpp"
#include "emulator/ops/small_float.hpp"

namespace wg::emu {
namespace {

/// Rounds towards zero, and stops at the ends of the range. NaN gives 0.
template <class To, class From>
To truncated(From a) {
  using Limits = std::numeric_limits<To>;
  constexpr auto least = static_cast<From>(Limits::min());
  constexpr auto past_most = 2 * static_cast<From>((Limits::max() >> 1) + 1);
  const From inside = ((a > least) & (a < past_most)) ? a : 0;
  const To low = a <= least ? Limits::min() : static_cast<To>(inside);
  return a >= past_most ? Limits::max() : low;
}

template <class T>
void add_from_real(OperationTable& table) {
  table.vector("to.s32", [](T a) { return truncated<S32>(a); }, 2);
  table.vector("to.u32", [](T a) { return truncated<U32>(a); }, 2);
  table.scalar("to.s64", [](T a) { return truncated<S64>(a); });
  table.scalar("to.u64", [](T a) { return truncated<U64>(a); });
  table.vector("rni", [](T a) { return std::rint(a); }, 2);
  table.vector("rzi", [](T a) { return std::trunc(a); }, 2);
  table.vector("rmi", [](T a) { return std::floor(a); }, 2);
  table.vector("rpi", [](T a) { return std::ceil(a); }, 2);
}

/// `std::abs` mends the zero of a conversion that subtracts, when rounding down.
template <class To, class From>
To to_real(From a) {
  return std::is_signed_v<From> ? static_cast<To>(a) : std::abs(static_cast<To>(a));
}

template <class T>
void add_from_integer(OperationTable& table) {
  if constexpr (sizeof(T) == 4) {
    table.vector("to.f32", [](T a) { return to_real<float>(a); });
    table.vector("to.f64", [](T a) { return to_real<double>(a); });
    table.vector("widen", [](T a) { return static_cast<U64>(S64{a}); });
    table.vector("extend8", [](T a) { return static_cast<T>(static_cast<U32>(a) << 24) >> 24; });
    table.vector("extend16", [](T a) { return static_cast<T>(static_cast<U32>(a) << 16) >> 16; });
  } else {
    table.scalar("to.f32", [](T a) { return to_real<float>(a); });
    table.scalar("to.f64", [](T a) { return to_real<double>(a); });
  }
}

template <class Format>
void add_small_float(OperationTables& tables, const char* from, const char* to) {
  tables.u32.scalar(from, [](U32 bits) { return Format::value(bits); });
  tables.f64.scalar(
      to,
      [](double a, U32 rounding) { return Format::rounded(a, static_cast<Rounding>(rounding)); },
      48);
}

}  // namespace

void add_conversions(OperationTables& tables) {
  add_from_real<float>(tables.f32);
  add_from_real<double>(tables.f64);
  add_from_integer<U32>(tables.u32);
  add_from_integer<S32>(tables.s32);
  add_from_integer<U64>(tables.u64);
  add_from_integer<S64>(tables.s64);
  tables.u64.vector("narrow", [](U64 a) { return static_cast<U32>(a); });
  tables.f32.vector("to.f64", [](float a) { return double{a}; });
  tables.f64.vector("to.f32", [](double a) { return static_cast<float>(a); });

  add_small_float<Float16>(tables, "from.f16", "to.f16");
  add_small_float<BrainFloat16>(tables, "from.bf16", "to.bf16");
  add_small_float<TensorFloat32>(tables, "from.tf32", "to.tf32");
  add_small_float<FloatE4M3>(tables, "from.e4m3", "to.e4m3");
  add_small_float<FloatE5M2>(tables, "from.e5m2", "to.e5m2");
  tables.f64.scalar("nan.f16", [](double a) { return Float16::cut_nan(a); });
  tables.f64.scalar("nan.bf16", [](double a) { return BrainFloat16::cut_nan(a); });
  tables.u32.scalar("ftz.f16", [](U32 a) { return Float16::flushed(a); });
  tables.u32.scalar("ftz.bf16", [](U32 a) { return BrainFloat16::flushed(a); });
}

}  // namespace wg::emu
