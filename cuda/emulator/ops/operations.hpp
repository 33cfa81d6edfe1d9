// What the decoder builds instructions from.
#pragma once

#include "emulator/code.hpp"

namespace wg::emu {

/// A PTX type.
struct Type {
  enum class Kind : std::uint8_t { Unsigned, Signed, Real, Half, Brain, Other, Predicate };
  Kind kind = Kind::Unsigned;  ///< `.b32` counts as unsigned; `Other` is tf32 or an 8-bit float
  int bits = 32;
  bool is_pair = false;  ///< two values of half the bits

  bool is_wide() const { return bits > 32; }
  bool is_signed() const { return kind == Kind::Signed; }
  bool is_integer() const { return kind == Kind::Unsigned || is_signed(); }
  bool is_real() const { return kind == Kind::Real; }
  bool is_half() const { return kind == Kind::Half || kind == Kind::Brain; }
  bool operator==(const Type&) const = default;
};

constexpr Type type_u32{Type::Kind::Unsigned, 32};
constexpr Type type_u64{Type::Kind::Unsigned, 64};
constexpr Type type_s32{Type::Kind::Signed, 32};
constexpr Type type_s64{Type::Kind::Signed, 64};
constexpr Type type_f32{Type::Kind::Real, 32};
constexpr Type type_f64{Type::Kind::Real, 64};
constexpr Type type_predicate{Type::Kind::Predicate, 1};

/// A function of each lane's own values.
struct Operation {
  Handler run = nullptr;
  int steps = 1;
  Type result;
  int input_count = 0;
  std::array<Type, 4> inputs;

  // Cheaper handlers, where it has them.
  Handler test = nullptr;          ///< it leaves its predicate in `Warp::tested`
  Handler with_any_nan = nullptr;  ///< a NaN that it gives need not be the card's
  /// Its second input is a constant below its width.
  Handler by_small_constant = nullptr;
};

/// By its name without the type, which is mostly PTX's: "mul.wide". A signed type gets the unsigned
/// one's where it has none of its own. Null where there is none.
const Operation* find_operation(std::string_view name, Type type);

/// The one NaN that a card's arithmetic on floats gives.
constexpr std::uint32_t float_nan_bits = 0x7fffffff;
/// What arithmetic on doubles gives where no input is a NaN.
constexpr std::uint64_t double_nan_bits = 0xfff8'0000'0000'0000;
constexpr std::uint64_t double_quiet_bit = std::uint64_t{1} << 51;

enum class Rounding : std::uint8_t { Nearest, Zero, Down, Up, NearestAway };

// Ops with no inputs.
/// Real arithmetic rounds so until the next such op.
Handler rounding_handler(Rounding rounding);
void read_active_mask(Warp& warp, const Op& op);
void read_clock(Warp& warp, const Op& op);
void run_fence(Warp& warp, const Op& op);
/// Its input is the time in nanoseconds.
void note_sleep(Warp& warp, const Op& op);

/// Copies the active lanes only.
Handler merge_handler(bool is_wide);

/// Of elements of `type`. A narrow one is extended to 32 bits.
Handler load_handler(Type type);
Handler store_handler(Type type);
/// Its input is a narrow register, and its output the least and the greatest of the lanes.
const Operation& range_operation();
/// Its inputs are a thread's part of an index, the range of that, the block's part, and a bound
/// that is the same in all threads.
const Operation& range_comparison();
/// Its input is an access's index, and its output their `Pattern`.
const Operation& pattern_operation(bool is_wide, bool is_scaled);
/// For an access that has a pattern. Each passes on to the next what it cannot do, and the last to
/// `Op::general`. A narrow element is extended with zeros.
struct QuickHandlers {
  std::array<Handler, 2> at_once;  ///< for one element; without and with `Op::has_block_part`
  Handler by_pattern;
};
QuickHandlers quick_handlers(AccessKind kind, int element_bytes);
/// For a vector of 32-bit or 64-bit values that blocks on other threads must see whole, as they do
/// on a card. CUB's scan passes a flag and its value in one such vector.
Handler indivisible_handler(AccessKind kind, Type type);
/// Makes no access, but reports one that would leave its row. The values are the row's start,
/// its length, and `RunFault::sides`.
Handler row_check_handler();
/// Its values and results are wide.
Handler atomic_handler();
/// `cp.async`. The address is the source; the values are the target and how many bytes to read.
void run_copy(Warp& warp, const Op& op);

/// Each is null where there is none.
Combine find_atomic(std::string_view name, Type type);
Collective find_collective(std::string_view name);

}  // namespace wg::emu
