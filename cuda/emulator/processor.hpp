// Code that is compiled a second time, for processors with wider vectors.
#pragma once

/// Marks a function that may be called only where `uses_avx2()`.
#ifdef __x86_64__
#define WG_FOR_AVX2 [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]]
#else
#define WG_FOR_AVX2
#endif

namespace wg::emu {

/// The processor has AVX2 and FMA, and WARPGLASS_NO_AVX2 is not set.
bool uses_avx2();

}  // namespace wg::emu
