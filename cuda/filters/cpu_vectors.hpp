// Compiles a loop once for each x86-64 vector width and chooses among them at run time, so that
// one binary runs on any processor.
#pragma once

#include <type_traits>

namespace wg {

/// An instruction set, by the floats in one of its registers.
enum class Vectors { Baseline = 4, Avx2 = 8, Avx512 = 16 };

/// The widest set that this processor runs. It runs the narrower ones too.
inline Vectors best_vectors() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
    return wide ? Vectors::Avx512 : Vectors::Avx2;
  }
#endif
  return Vectors::Baseline;
}

namespace detail {

// `flatten` inlines all that the loop calls, which is what compiles it for the wrapper's target.
#ifdef __x86_64__
template <class Loop>
[[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512bw")]] void with_avx512(const Loop& loop) {
  loop(std::integral_constant<int, 16>{});
}
template <class Loop>
[[gnu::flatten, gnu::target("avx2,fma")]] void with_avx2(const Loop& loop) {
  loop(std::integral_constant<int, 8>{});
}
#endif
template <class Loop>
[[gnu::flatten]] void with_baseline(const Loop& loop) {
  loop(std::integral_constant<int, 4>{});
}

}  // namespace detail

/// Calls `loop(lanes)`, compiled for `vectors`; `lanes` is a compile-time constant. Call it inside
/// an OpenMP region, never around one: a region's body is a function of its own, with no target.
template <class Loop>
void with_vectors([[maybe_unused]] Vectors vectors, const Loop& loop) {
#ifdef __x86_64__
  if (vectors == Vectors::Avx512) return detail::with_avx512(loop);
  if (vectors == Vectors::Avx2) return detail::with_avx2(loop);
#endif
  detail::with_baseline(loop);
}

}  // namespace wg
