#include "compile/type_probe.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace wg {

// A type's row is {scalar, channels}, with `Scalar`'s numbers. A parameter's starts with
// {is_pointer, points_to_const}, and a variable's ends with its sides.
static_assert(static_cast<int>(Scalar::U8) == 2 && static_cast<int>(Scalar::U64) == 8 &&
              static_cast<int>(Scalar::F16) == 9 && static_cast<int>(Scalar::F64) == 12);

const std::string_view probe_templates = R"(
struct __half; struct __half2; struct __nv_bfloat16; struct __nv_bfloat162;
namespace __wg {
template <long long... N> struct Row {};
template <long long... A, long long... B> __device__ Row<A..., B...> operator+(Row<A...>, Row<B...>);
template <class A, class B> struct Same { enum { yes = 0 }; };
template <class A> struct Same<A, A> { enum { yes = 1 }; };
template <class T> struct Bare { using Type = T; using Sides = Row<>; enum { is_const = 0 }; };
template <class T> struct Bare<const T> : Bare<T> { enum { is_const = 1 }; };
template <class T> struct Bare<volatile T> : Bare<T> {};
template <class T> struct Bare<const volatile T> : Bare<const T> {};
template <class T> struct Bare<T* __restrict__> : Bare<T*> {};
template <class T> struct Element : Bare<T> {};
template <class T, size_t N> struct Element<T[N]> : Element<T> {
  using Sides = decltype(Row<N>() + typename Element<T>::Sides());
};

template <class T, class... Listed> __device__ constexpr int index_of() {
  int index = 0;
  return (... || (++index, Same<T, Listed>::yes != 0)) ? index - 1 : -1;
}
template <class T> __device__ constexpr int scalar_of() {
  if constexpr (__is_enum(T)) return scalar_of<__underlying_type(T)>();
  if (Same<T, char>::yes) return char(-1) < 0 ? 1 : 2;
  if (Same<T, long>::yes) return sizeof(long) == 8 ? 7 : 5;
  if (Same<T, unsigned long>::yes) return sizeof(long) == 8 ? 8 : 6;
  if (requires(T t) { static_cast<const volatile void*>(t); *t; }) return 8;
  return index_of<T, bool, signed char, unsigned char, short, unsigned short, int, unsigned,
                  long long, unsigned long long, __half, __nv_bfloat16, float, double>();
}

// Turns into a number of one kind and into nothing else, so N of them initialise only N of those.
template <int S> struct Only {
  template <class T> requires(scalar_of<T>() == S) __device__ operator T() const;
};
template <class T, int S, int N, class... Members> __device__ constexpr bool is_made_of() {
  if constexpr (N > 0) return is_made_of<T, S, N - 1, Members..., Only<S>>();
  else return requires { T{Members()...}; };
}
template <class T, int S> __device__ constexpr auto struct_row() {
  constexpr int bytes = "\1\1\1\2\2\4\4\10\10\2\2\4\10"[S];
  if constexpr (is_made_of<T, S, (sizeof(T) / bytes > 16 ? 0 : sizeof(T) / bytes)>() &&
                sizeof(T) % bytes == 0 && sizeof(T) / bytes <= 16) return Row<S, sizeof(T) / bytes>();
  else if constexpr (S > 0) return struct_row<T, S - 1>();
  else return Row<2, sizeof(T)>();
}
template <class T> __device__ constexpr auto type_row() {
  if constexpr (Same<T, __half2>::yes) return Row<9, 2>();
  else if constexpr (Same<T, __nv_bfloat162>::yes) return Row<10, 2>();
  else if constexpr (scalar_of<T>() >= 0) return Row<scalar_of<T>(), 1>();
  else if constexpr (!requires { sizeof(T); } || Same<T, void>::yes) return Row<2, 1>();
  else return struct_row<T, 12>();
}
template <class T> using TypeRow = decltype(type_row<typename Element<T>::Type>());

template <class T> struct Parameter { using Type = decltype(Row<0, 0>() + TypeRow<T>()); };
template <class T> struct Parameter<T*> {
  using Type = decltype(Row<1, Element<T>::is_const>() + TypeRow<T>());
};
template <class T> struct Parameter<T&> : Parameter<T*> {};
template <class... P> __device__ auto kernel_row(void (*)(P...))
    -> decltype((Row<>() + ... + typename Parameter<typename Bare<P>::Type>::Type()));
template <class T> __device__ auto variable_row(T*)
    -> decltype(TypeRow<T>() + typename Element<T>::Sides());
}
template <class> __device__ char __wg_probe;
)";

namespace {

/// Each number is mangled as `Lx12E`.
std::vector<std::int64_t> numbers_in(const std::string& symbol) {
  std::vector<std::int64_t> numbers;
  for (std::size_t at = 0; (at = symbol.find("Lx", at)) != std::string::npos; at += 2) {
    numbers.push_back(std::strtoll(symbol.c_str() + at + 2, nullptr, 10));
  }
  return numbers;
}

ElementType type_of_row(std::int64_t scalar, std::int64_t channels) {
  constexpr std::pair<const char*, const char*> names[] = {{"bool", "bool"},
                                                           {"char", "char"},
                                                           {"unsigned char", "uchar"},
                                                           {"short", "short"},
                                                           {"unsigned short", "ushort"},
                                                           {"int", "int"},
                                                           {"unsigned", "uint"},
                                                           {"long long", "longlong"},
                                                           {"unsigned long long", "ulonglong"},
                                                           {"half", "half"},
                                                           {"nv_bfloat16", "nv_bfloat16"},
                                                           {"float", "float"},
                                                           {"double", "double"}};
  const auto [alone, in_vector] = names[scalar];
  return {channels == 1 ? alone : fmt::format("{}{}", in_vector, channels),
          static_cast<Scalar>(scalar), static_cast<int>(channels)};
}

}  // namespace

std::string kernel_probe(const std::string& address) {
  return fmt::format("&__wg_probe<decltype(__wg::kernel_row({}))>", address);
}

std::string variable_probe(const std::string& address) {
  return fmt::format("&__wg_probe<decltype(__wg::variable_row({}))>", address);
}

std::vector<Parameter> probed_parameters(const std::string& symbol) {
  const std::vector<std::int64_t> row = numbers_in(symbol);
  std::vector<Parameter> parameters;
  for (std::size_t at = 0; at + 4 <= row.size(); at += 4) {
    parameters.push_back({.type = type_of_row(row[at + 2], row[at + 3]),
                          .is_pointer = row[at] != 0,
                          .points_to_const = row[at + 1] != 0});
  }
  return parameters;
}

Variable probed_variable(const std::string& symbol) {
  const std::vector<std::int64_t> row = numbers_in(symbol);
  return {.type = type_of_row(row.at(0), row.at(1)), .sides = {row.begin() + 2, row.end()}};
}

bool declares_probe(std::string_view line) {
  return line.find(".global ") != std::string_view::npos &&
         line.find(" _Z10__wg_probe") != std::string_view::npos;
}

}  // namespace wg
