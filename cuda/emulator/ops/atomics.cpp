// `atom` and `red`. They are atomic between the host's threads too.
#include <atomic>

#include "emulator/ops/locate.hpp"
#include "emulator/ops/small_float.hpp"

namespace wg::emu {
namespace {

U64 add_integers(U64 a, U64 b, U64 /*c*/) {
  return a + b;
}

/// Returns the old value. Only one thread of the host uses a block's shared memory.
template <class T>
U64 update(Warp& warp, std::byte* where, bool is_global, Combine combine, U64 b, U64 c) {
  const std::atomic_ref cell(*reinterpret_cast<T*>(where));
  T old = cell.load();
  auto updated = static_cast<T>(combine(old, b, c));
  if (!is_global) cell.store(updated, std::memory_order_relaxed);
  while (is_global && updated != old && !cell.compare_exchange_weak(old, updated)) {
    updated = static_cast<T>(combine(old, b, c));
  }
  warp.has_stored |= updated != old;
  return old;
}

template <class T>
void update_lanes(Warp& warp, const Op& op, const Target& target) {
  const bool is_global = target.window->region->space == ptx::Space::Global;
  const Combine combine = is_global ? op.combine_in_global : op.combine;
  const U64* c = warp.lanes<U64>(op.in[op.in_count - 1]);
  std::array<Lanes<U64>, 4> olds;
  for (int k = 0; k < op.elements; ++k) {
    const U64* b = warp.lanes<U64>(op.in[first_value + k]);
    for (const int lane : LanesOf{target.lanes}) {
      olds[k][lane] =
          update<T>(warp, target.at(lane) + k * sizeof(T), is_global, combine, b[lane], c[lane]);
    }
  }
  for (int k = 0; k < op.out_count; ++k) {
    U64* out = warp.lanes<U64>(op.out[k]);
    for (const int lane : LanesOf{target.lanes}) out[lane] = olds[k][lane];
  }
}

/// The commonest update, as in a histogram, with no call for each lane.
void add_to_shared_words(Warp& warp, const Op& op, const Target& target) {
  const U64* added = warp.lanes<U64>(op.in[first_value]);
  Lanes<U64> unused;
  U64* olds = op.out_count > 0 ? warp.lanes<U64>(op.out[0]) : unused.data();
  std::byte* const memory = target.memory;
  U32 changes = 0;
  for (const int lane : LanesOf{target.lanes}) {
    auto& word = *reinterpret_cast<U32*>(memory + target.offsets[lane]);
    const auto more = static_cast<U32>(added[lane]);
    olds[lane] = std::exchange(word, word + more);
    changes |= more;
  }
  warp.has_stored |= changes != 0;
}

void update_all(Warp& warp, const Op& op) {
  constexpr int steps_per_lane = 4;
  const int bytes = op.bytes / op.elements;
  for (LaneMask left = lanes_of_access(warp, op); left != 0;) {
    Target target;
    if (locate_together(warp, op, AccessKind::Atomic, left, target)) {
      left = 0;
    } else {
      locate_some(warp, op, AccessKind::Atomic, left, target);
    }
    for (int k = 0; k < op.out_count; ++k) {
      for (const int lane : LanesOf{target.failed}) warp.lanes<U64>(op.out[k])[lane] = 0;
    }
    if (target.lanes == 0) continue;
    announce_store(warp, op, AccessKind::Atomic, target);
    if (op.bytes == 4 && op.combine == add_integers &&
        target.window->region->space == ptx::Space::Shared) {
      add_to_shared_words(warp, op, target);
    } else if (bytes == 4) {
      update_lanes<U32>(warp, op, target);
    } else {
      (bytes == 8 ? update_lanes<U64> : update_lanes<std::uint16_t>)(warp, op, target);
    }
    warp.block->budget.spend(steps_per_lane * std::popcount(target.lanes));
    report_access(warp, op, AccessKind::Atomic, target);
  }
}

template <class T>
Combine integer_atomic(std::string_view name) {
  if (name == "min")
    return [](U64 a, U64 b, U64) { return static_cast<T>(a) < static_cast<T>(b) ? a : b; };
  if (name == "max")
    return [](U64 a, U64 b, U64) { return static_cast<T>(a) > static_cast<T>(b) ? a : b; };
  if (name == "add") return add_integers;
  if (name == "and") return [](U64 a, U64 b, U64) { return a & b; };
  if (name == "or") return [](U64 a, U64 b, U64) { return a | b; };
  if (name == "xor") return [](U64 a, U64 b, U64) { return a ^ b; };
  if (name == "exch") return [](U64, U64 b, U64) { return b; };
  if (name == "cas")
    return [](U64 a, U64 b, U64 c) { return static_cast<T>(a) == static_cast<T>(b) ? c : a; };
  if (name == "inc") return [](U64 a, U64 b, U64) { return a >= b ? 0 : a + 1; };
  if (name == "dec") return [](U64 a, U64 b, U64) { return a == 0 || a > b ? b : a - 1; };
  return nullptr;
}

U64 add_floats(U64 a, U64 b, U64 /*c*/) {
  const float sum =
      std::bit_cast<float>(static_cast<U32>(a)) + std::bit_cast<float>(static_cast<U32>(b));
  return std::isnan(sum) ? float_nan_bits : std::bit_cast<U32>(sum);
}

/// A NaN passes through unchanged.
U64 add_doubles(U64 a, U64 b, U64 /*c*/) {
  const auto old = std::bit_cast<double>(a);
  const auto added = std::bit_cast<double>(b);
  if (!std::isnan(old + added)) return std::bit_cast<U64>(old + added);
  return std::isnan(added) ? b : std::isnan(old) ? a : double_nan_bits;
}

U64 add_flushed_floats(U64 a, U64 b, U64 c) {
  const auto flushed = [](U64 bits) {
    return (bits & 0x7f80'0000) == 0 ? bits & 0x8000'0000 : bits;
  };
  return flushed(add_floats(flushed(a), flushed(b), c));
}

/// Of a pair; a single half drops the upper result.
template <class Format, class Function>
U64 combine_halves(U64 a, U64 b, U64 /*c*/) {
  const auto one = [&](int shift) {
    return Format::rounded(Function{}(Format::value(static_cast<U32>(a >> shift)),
                                      Format::value(static_cast<U32>(b >> shift))));
  };
  return one(0) | one(16) << 16;
}

template <class Format>
Combine half_atomic(std::string_view name) {
  const auto least = [](double a, double b) { return std::fmin(a, b); };
  const auto most = [](double a, double b) { return std::fmax(a, b); };
  if (name == "min") return combine_halves<Format, decltype(least)>;
  if (name == "max") return combine_halves<Format, decltype(most)>;
  return name == "add" ? combine_halves<Format, std::plus<>> : nullptr;
}

}  // namespace

Combine find_atomic(std::string_view name, Type type) {
  if (type.kind == Type::Kind::Half) return half_atomic<Float16>(name);
  if (type.kind == Type::Kind::Brain) return half_atomic<BrainFloat16>(name);
  if (type == type_f32 && name == "add.ftz") return add_flushed_floats;
  if (type.is_real() && name == "add") {
    return type.is_wide() ? add_doubles : add_floats;
  }
  if (!type.is_integer() || type.bits < 16) return nullptr;
  if (type.bits == 16) return integer_atomic<std::uint16_t>(name);
  if (type.is_signed())
    return type.is_wide() ? integer_atomic<S64>(name) : integer_atomic<S32>(name);
  return type.is_wide() ? integer_atomic<U64>(name) : integer_atomic<U32>(name);
}

void run_fence(Warp& /*warp*/, const Op& /*op*/) {
  // Every thread that fences changes this, which orders them as a fence would, and in a way that
  // ThreadSanitizer follows.
  static std::atomic<unsigned> fences;
  ++fences;
}

Handler atomic_handler() {
  return fastest<update_all>();
}

}  // namespace wg::emu
