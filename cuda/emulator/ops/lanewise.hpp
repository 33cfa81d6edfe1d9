// Makes an `Operation` of a lambda that works on one lane's values.
#pragma once

#include <utility>

#include "emulator/ops/operations.hpp"
#include "emulator/processor.hpp"
#include "emulator/run/warp.hpp"

// An output is either the same register as an input or apart from it.
#ifdef __clang__
#define WG_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define WG_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace wg::emu {

using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S32 = std::int32_t;
using S64 = std::int64_t;

template <Handler Body>
[[gnu::flatten]] void run_plain(Warp& warp, const Op& op) {
  Body(warp, op);
}

#ifdef __x86_64__
template <Handler Body>
[[gnu::flatten]] WG_FOR_AVX2 void run_avx2(Warp& warp, const Op& op) {
  Body(warp, op);
}
#endif

/// `Body`, with all that it calls in line, as compiled for this processor.
template <Handler Body>
Handler fastest() {
#ifdef __x86_64__
  if (uses_avx2()) return run_avx2<Body>;
#endif
  return run_plain<Body>;
}

inline constexpr Lanes<U32> lane_bits = [] {
  Lanes<U32> bits{};
  for (int lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

/// How a register holds a `T`.
template <class T>
using Cell = std::conditional_t<std::is_same_v<T, bool>, U32, T>;

template <class T>
constexpr Type type_of{std::is_same_v<T, bool>       ? Type::Kind::Predicate
                       : std::is_floating_point_v<T> ? Type::Kind::Real
                       : std::is_signed_v<T>         ? Type::Kind::Signed
                                                     : Type::Kind::Unsigned,
                       std::is_same_v<T, bool> ? 1 : static_cast<int>(8 * sizeof(T))};

template <class Lambda, class Method = decltype(&Lambda::operator())>
struct Lanewise;

template <class Lambda, class Result, class... Input>
struct Lanewise<Lambda, Result (Lambda::*)(Input...) const> {
  static Cell<Result> one(Cell<Input>... in) {
    if constexpr (std::is_same_v<Result, bool>) {
      return Lambda{}(in...) ? ~0U : 0U;
    } else {
      return Lambda{}(in...);
    }
  }

  template <bool EveryLane>
  static void loop(LaneMask active, Cell<Result>* out, const Cell<Input>*... in) {
    if constexpr (EveryLane) {
      WG_INDEPENDENT_LANES
      for (int lane = 0; lane < warp_size; ++lane) out[lane] = one(in[lane]...);
    } else {
      for (const int lane : LanesOf{active}) out[lane] = one(in[lane]...);
    }
  }

  template <bool EveryLane, std::size_t... I>
  static void bind(Warp& warp, const Op& op, std::index_sequence<I...> /*inputs*/) {
    loop<EveryLane>(warp.active, warp.lanes<Cell<Result>>(op.out[0]),
                    warp.lanes<Cell<Input>>(op.in[I])...);
  }

  template <bool EveryLane>
  static void run(Warp& warp, const Op& op) {
    bind<EveryLane>(warp, op, std::index_sequence_for<Input...>{});
  }

  static void test(Warp& warp, const Op& op) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      LaneMask holds = 0;
      for (int lane = 0; lane < warp_size; ++lane) {
        holds |= one(warp.lanes<Cell<Input>>(op.in[I])[lane]...) & lane_bits[lane];
      }
      warp.tested = holds;
    }(std::index_sequence_for<Input...>{});
  }

  static constexpr Operation shape{
      nullptr, 1, type_of<Result>, sizeof...(Input), {type_of<Input>...}};
};

template <class Lambda>
Handler vector_handler(Lambda /*lambda*/) {
  return fastest<Lanewise<Lambda>::template run<true>>();
}

/// The operations of one type.
class OperationTable {
 public:
  /// One that compiles to vector instructions. It also sees the values of inactive lanes.
  template <class Lambda>
  Operation& vector(const char* name, Lambda lambda, int steps = 1) {
    Operation& operation = add(name, Lanewise<Lambda>::shape, vector_handler(lambda), steps);
    if constexpr (Lanewise<Lambda>::shape.result == type_predicate) {
      operation.test = fastest<Lanewise<Lambda>::test>();
    }
    return operation;
  }

  /// One that goes through the active lanes in turn.
  template <class Lambda>
  void scalar(const char* name, Lambda /*lambda*/, int steps = 24) {
    add(name, Lanewise<Lambda>::shape, Lanewise<Lambda>::template run<false>, steps);
  }

  const Operation* find(std::string_view name) const;

 private:
  Operation& add(const char* name, const Operation& shape, Handler run, int steps);

  std::map<std::string_view, Operation> operations_;
};

struct OperationTables {
  OperationTable u32, s32, u64, s64, f32, f64;

  OperationTable& of(Type type);
};

void add_integer_operations(OperationTables& tables);
void add_bit_operations(OperationTables& tables);
void add_real_operations(OperationTables& tables);
void add_conversions(OperationTables& tables);

}  // namespace wg::emu
