#include "compile/text/prelude.hpp"

#include <fmt/core.h>

#include "compile/text/token.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

constexpr std::string_view macros_of_wide_long = R"(
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define __WG_I64(n) n##L
#define __WG_U64(n) n##UL)";

constexpr std::string_view macros_of_narrow_long = R"(
#define LONG_MAX 2147483647L
#define ULONG_MAX 4294967295UL
#define __WG_I64(n) n##LL
#define __WG_U64(n) n##ULL)";

constexpr std::string_view limit_macros = R"(
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1)
#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX __WG_I64(9223372036854775807)
#define UINT64_MAX __WG_U64(18446744073709551615)
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define INT8_C(n) n
#define UINT8_C(n) n
#define INT16_C(n) n
#define UINT16_C(n) n
#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) __WG_I64(n)
#define UINT64_C(n) __WG_U64(n)
#define INTMAX_C(n) __WG_I64(n)
#define UINTMAX_C(n) __WG_U64(n)
#define SIZE_MAX UINT64_MAX
#define RAND_MAX INT_MAX
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define FLT_EPSILON 0x1p-23f
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52
#define INFINITY (+__wg_float<0x7f800000>::value)
#define HUGE_VALF INFINITY
#define HUGE_VAL double(INFINITY)
#define NAN (+__wg_float<0x7fc00000>::value)
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401
)";

constexpr std::string_view standard_types = R"(
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef int8_t int_least8_t, int_fast8_t;
typedef uint8_t uint_least8_t, uint_fast8_t;
typedef int16_t int_least16_t;
typedef uint16_t uint_least16_t;
typedef int32_t int_least32_t;
typedef uint32_t uint_least32_t;
typedef ptrdiff_t ssize_t;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
template <int Bits> struct __wg_float {
  static constexpr float value = __builtin_bit_cast(float, Bits);
};
namespace std {}
)";

/// These are `long` under nvcc on Linux, and `long long` on Windows. Each has an unsigned twin,
/// with a `u` before its name.
constexpr std::string_view long_types[] = {"int64_t",       "intptr_t",     "intmax_t",
                                           "int_least64_t", "int_fast16_t", "int_fast32_t",
                                           "int_fast64_t"};

/// The calls in `cuda::ptx` take pointers to libcu++'s own `uint64_t`, so a kernel that makes them
/// must share that type.
bool needs_types_of_libcudacxx(const std::set<std::string>& names) {
  return names.contains("cuda::ptx");
}

std::string long_typedefs(const std::set<std::string>& names) {
  if (needs_types_of_libcudacxx(names)) return "#include <cuda/std/cstdint>\n";
  std::string text;
  for (const std::string_view type : long_types) {
    text += fmt::format("typedef {1} {0};\ntypedef unsigned {1} u{0};\n", type,
                        long_bytes == 8 ? "long" : "long long");
  }
  return text;
}

constexpr std::string_view stamper = R"(
struct __wg_block_stamp { unsigned long long start_ns, end_ns; unsigned sm; };
extern "C" { __device__ __wg_block_stamp* STAMPS; }
struct __wg_stamper {
  static __device__ __forceinline__ unsigned long long now_ns() {
    unsigned long long time_ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time_ns) :: "memory");
    return time_ns;
  }
  // Found anew at each end, so that it holds no register in between.
  static __device__ __forceinline__ __wg_block_stamp& stamp() {
    unsigned x, y, z;
    asm volatile("mov.u32 %0, %%ctaid.x; mov.u32 %1, %%ctaid.y; mov.u32 %2, %%ctaid.z;"
                 : "=r"(x), "=r"(y), "=r"(z));
    return STAMPS[(1ULL * z * gridDim.y + y) * gridDim.x + x];
  }
  __device__ __forceinline__ __wg_stamper() {
    if ((threadIdx.x | threadIdx.y | threadIdx.z) != 0) return;
    __wg_block_stamp& own = stamp();
    own.start_ns = now_ns();
    asm volatile("mov.u32 %0, %%smid;" : "=r"(own.sm));
  }
  // The first of the lanes that leave together speaks for them.
  __device__ __forceinline__ ~__wg_stamper() {
    unsigned lower_lanes;
    asm volatile("mov.u32 %0, %%lanemask_lt;" : "=r"(lower_lanes));
    if ((__activemask() & lower_lanes) == 0) atomicMax(&stamp().end_ns, now_ns());
  }
};
#undef STAMPS
)";

/// What makes `std::NAME` known; empty for a name that device code cannot use.
std::string standard_name(const std::string& text, const std::set<std::string>& names) {
  const Token name{text};
  const auto from_libcudacxx = [&](std::string_view header) {
    return with_own_integer_types(fmt::format("#include <cuda/std/{}>\n", header), names) +
           fmt::format("namespace std {{ using ::cuda::std::{}; }}\n", text);
  };
  const auto function = [](std::string_view definition) {
    return fmt::format("namespace std {{ template <class T> __device__ constexpr {} }}\n",
                       definition);
  };
  if (name == "min") return function("T min(const T& a, const T& b) { return b < a ? b : a; }");
  if (name == "max") return function("T max(const T& a, const T& b) { return a < b ? b : a; }");
  if (name == "swap") return function("void swap(T& a, T& b) { T c = a; a = b; b = c; }");
  if (name == "clamp") {
    return function(
        "T clamp(const T& x, const T& a, const T& b) { return x < a ? a : b < x ? b : x; }");
  }
  if (name == "numeric_limits") return from_libcudacxx("limits");
  if (name == "array") return from_libcudacxx("array");
  if (name.is_any({"pair", "make_pair", "declval", "integer_sequence", "index_sequence",
                   "make_integer_sequence", "make_index_sequence"})) {
    return from_libcudacxx("utility");
  }
  for (const char* start : {"is_", "enable_if", "conditional", "remove_", "decay", "common_type",
                            "make_signed", "make_unsigned", "underlying_type", "integral_constant",
                            "bool_constant", "true_type", "false_type"}) {
    if (text.starts_with(start)) return from_libcudacxx("type_traits");
  }
  // Types and mathematics are those of the global namespace.
  const Token stem{text.ends_with('f') ? text.substr(0, text.size() - 1) : text};
  const std::initializer_list<std::string_view> globals = {
      "size_t",   "ptrdiff_t", "printf", "memcpy", "memset",    "abs",    "fabs",    "fmin",
      "fmax",     "fma",       "fmod",   "fdim",   "remainder", "modf",   "frexp",   "ldexp",
      "copysign", "floor",     "ceil",   "trunc",  "round",     "lround", "llround", "rint",
      "lrint",    "nearbyint", "sqrt",   "cbrt",   "hypot",     "pow",    "exp",     "exp2",
      "expm1",    "log",       "log2",   "log10",  "log1p",     "sin",    "cos",     "tan",
      "asin",     "acos",      "atan",   "atan2",  "sinh",      "cosh",   "tanh",    "asinh",
      "acosh",    "atanh",     "erf",    "erfc",   "lgamma",    "tgamma", "isnan",   "isinf",
      "isfinite", "signbit"};
  const bool is_integer =
      text.ends_with("_t") && (text.starts_with("int") || text.starts_with("uint"));
  if (!is_integer && !name.is_any(globals) && !stem.is_any(globals)) return "";
  return fmt::format("namespace std {{ using ::{}; }}\n", text);
}

/// As in <cmath>, arguments that are whole numbers, or of two types, become doubles.
std::string promoting_overload(const std::string& text) {
  const Token name{text};
  if (name.is_any({"sqrt", "cbrt", "exp",   "exp2", "log",   "log2", "log10",
                   "sin",  "cos",  "tan",   "asin", "acos",  "atan", "sinh",
                   "cosh", "tanh", "floor", "ceil", "round", "fabs"})) {
    return fmt::format(
        "template <class T, class = decltype(T() % 1)>\n"
        "__device__ double {0}(T x) {{ return {0}(double(x)); }}\n",
        text);
  }
  if (!name.is_any({"pow", "atan2", "fmod", "fmin", "fmax", "hypot"})) return "";
  return fmt::format(
      "template <class A, class B, class = decltype(double(A()) + double(B())),\n"
      "          int = sizeof(char[__is_class(A) || __is_class(B) ? -1 : 1])>\n"
      "__device__ double {0}(A a, B b) {{ return {0}(double(a), double(b)); }}\n",
      text);
}

}  // namespace

std::string compiler_macros(int version, int arch) {
  return fmt::format(
      "#define __CUDACC__ 1\n#define __CUDACC_RTC__ 1\n#define __NVCC__ 1\n"
      "#define __cplusplus 202002L\n#define __CUDA_ARCH__ {}0\n#define CUDART_VERSION {}\n"
      "#define __CUDACC_VER_MAJOR__ {}\n#define __CUDACC_VER_MINOR__ {}\n",
      arch, version, version / 1000, version % 1000 / 10);
}

std::string standard_macros(int version) {
  // A kernel file has no host code to share a variable with.
  constexpr const char* managed = "#undef __managed__\n#define __managed__ __device__\n";
  return fmt::format("{}{}{}#define CUDA_VERSION {}\n",
                     long_bytes == 8 ? macros_of_wide_long : macros_of_narrow_long, limit_macros,
                     managed, version);
}

std::string prelude_for(const std::set<std::string>& names) {
  std::string text = std::string(standard_types) + long_typedefs(names);
  for (const std::string& name : names) text += promoting_overload(name);
  for (const std::string& name : names) {
    if (name.starts_with("std::")) text += standard_name(name.substr(5), names);
  }
  if (names.contains("numeric_limits")) text += standard_name("numeric_limits", names);
  return text;
}

std::string with_own_integer_types(const std::string& includes,
                                   const std::set<std::string>& names) {
  if (includes.empty() || needs_types_of_libcudacxx(names)) return includes;
  std::string before;
  std::string after;
  for (const char* sign : {"", "u"}) {
    for (const std::string_view type : long_types) {
      const std::string name = sign + std::string(type);
      before += fmt::format("#define {0} __wg_cuda_{0}\n", name);
      after += fmt::format("#undef {}\n", name);
      if (names.contains(name) && includes.find("<cuda/") != std::string::npos) {
        after += fmt::format("namespace cuda::std {{ using ::{}; }}\n", name);
      }
    }
  }
  const std::string no_literals = "#undef INT64_C\n#undef UINT64_C\n";
  before += no_literals;
  after += no_literals + "#define INT64_C(n) __WG_I64(n)\n#define UINT64_C(n) __WG_U64(n)\n";
  return before + includes + after;
}

std::string stamp_prelude(int version) {
  constexpr const char* no_bounds = "#undef __launch_bounds__\n#define __launch_bounds__(...)\n";
  return fmt::format("#define STAMPS {}{}{}", stamps_symbol, stamper,
                     can_override_launch_bounds(version) ? "" : no_bounds);
}

}  // namespace wg
