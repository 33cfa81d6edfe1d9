// The functions of CUDA's math library that nvcc also gives to host code.
// Each is a template, so that a function of the same name in the program is preferred.
#pragma once

#define __WARPGLASS_HOST  \
  template <class = void> \
  __host__ inline

#define __WARPGLASS_ORDER(least, most, Result, A, B) \
  __WARPGLASS_HOST Result least(A a, B b) {          \
    return (Result)a < (Result)b ? a : b;            \
  }                                                  \
  __WARPGLASS_HOST Result most(A a, B b) {           \
    return (Result)a > (Result)b ? a : b;            \
  }
#define __WARPGLASS_INTEGERS(T)                                   \
  __WARPGLASS_ORDER(min, max, T, T, T)                            \
  __WARPGLASS_ORDER(min, max, unsigned T, unsigned T, unsigned T) \
  __WARPGLASS_ORDER(min, max, unsigned T, T, unsigned T)          \
  __WARPGLASS_ORDER(min, max, unsigned T, unsigned T, T)
__WARPGLASS_INTEGERS(int)
__WARPGLASS_INTEGERS(long)
__WARPGLASS_INTEGERS(long long)
__WARPGLASS_ORDER(umin, umax, unsigned, unsigned, unsigned)
__WARPGLASS_ORDER(llmin, llmax, long long, long long, long long)
__WARPGLASS_ORDER(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

#define __WARPGLASS_REALS(Result, A, B)   \
  __WARPGLASS_HOST Result min(A a, B b) { \
    return (Result)__builtin_fmin(a, b);  \
  }                                       \
  __WARPGLASS_HOST Result max(A a, B b) { \
    return (Result)__builtin_fmax(a, b);  \
  }
__WARPGLASS_REALS(float, float, float)
__WARPGLASS_REALS(double, double, double)
__WARPGLASS_REALS(double, float, double)
__WARPGLASS_REALS(double, double, float)

#define __WARPGLASS_FUNCTION(name, formula) \
  __WARPGLASS_HOST double name(double x) {  \
    return (double)(formula);               \
  }                                         \
  __WARPGLASS_HOST float name##f(float x) { \
    return (float)name((double)x);          \
  }
__WARPGLASS_FUNCTION(rsqrt, 1 / __builtin_sqrt(x))
__WARPGLASS_FUNCTION(rcbrt, 1 / __builtin_cbrt(x))
__WARPGLASS_FUNCTION(normcdf, __builtin_erfc(-x* __builtin_sqrt(0.5)) / 2)
__WARPGLASS_FUNCTION(erfcx, __builtin_expl((long double)x* x) * __builtin_erfcl(x))
#if __GLIBC__ * 100 + __GLIBC_MINOR__ < 241  // from that version on, glibc has these itself
__WARPGLASS_FUNCTION(sinpi,
                     x == __builtin_rint(x) ? 0 * x : __builtin_sinl(__builtin_fmod(x, 2) * __builtin_acosl(-1)))
__WARPGLASS_FUNCTION(cospi, sinpi(__builtin_fmod(x, 2) + 0.5))
#endif

#undef __WARPGLASS_FUNCTION
#undef __WARPGLASS_REALS
#undef __WARPGLASS_INTEGERS
#undef __WARPGLASS_ORDER
#undef __WARPGLASS_HOST
