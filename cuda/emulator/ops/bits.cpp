// Logic, shifts and bit fields.
#include "emulator/ops/lanewise.hpp"

namespace wg::emu {
namespace {

template <class T>
constexpr U32 width_of = 8 * sizeof(T);

template <class T>
T shifted_left(T a, U32 count) {
  const T shifted = a << (static_cast<T>(count) & (width_of<T> - 1));
  return count < width_of<T> ? shifted : 0;
}

template <class T>
T shifted_right(T a, U32 count) {
  const T shifted = a >> static_cast<T>(count < width_of<T> ? count : width_of<T> - 1);
  return std::is_signed_v<T> || count < width_of<T> ? shifted : 0;
}

template <class T, bool Left>
void shift_all(Warp& warp, const Op& op) {
  const T* in = warp.lanes<T>(op.in[0]);
  T* out = warp.lanes<T>(op.out[0]);
  const U32 count = *warp.lanes<U32>(op.in[1]);
  WG_INDEPENDENT_LANES
  for (int lane = 0; lane < warp_size; ++lane)
    out[lane] = Left ? in[lane] << count : in[lane] >> count;
}

template <class T>
T low_bits(U32 count) {
  return ~shifted_left<T>(~T{0}, count);
}

template <class T>
T bit_field(T a, U32 start, U32 length) {
  using Unsigned = std::make_unsigned_t<T>;
  const auto mask = low_bits<Unsigned>(length);
  const Unsigned field = shifted_right(a, start) & mask;
  const bool is_negative = std::is_signed_v<T> && (field & ~(mask >> 1)) != 0;
  return static_cast<T>(is_negative ? field | ~mask : field);
}

template <class T>
T reversed(T a) {
  T result = 0;
  for (U32 bit = 0; bit < width_of<T>; ++bit, a >>= 1) result = result << 1 | (a & 1);
  return result;
}

/// The highest bit that differs from the sign; -1 for none.
template <class T>
U32 highest_bit(T a) {
  auto bits = static_cast<std::make_unsigned_t<T>>(a);
  if constexpr (std::is_signed_v<T>) bits = a < 0 ? ~bits : bits;
  return static_cast<U32>(std::bit_width(bits)) - 1;
}

U32 permuted(U32 a, U32 b, U32 selectors) {
  U32 result = 0;
  for (int i = 0; i < 4; ++i) {
    const U32 selector = selectors >> 4 * i;
    const U32 byte = ((selector & 4) != 0 ? b : a) >> 8 * (selector & 3) & 0xff;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

/// `prmt`'s named modes pick one of four sets of selectors.
template <U64 Choices>
constexpr auto permuted_by_mode =
    [](U32 a, U32 b, U32 c) { return permuted(a, b, static_cast<U32>(Choices >> 16 * (c & 3))); };

U32 looked_up(U32 a, U32 b, U32 c, U32 table) {
  U32 result = 0;
  for (int row = 0; row < 8; ++row) {
    const U32 where =
        ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    result |= where & (0 - (table >> row & 1));
  }
  return result;
}

U32 nth_set_bit(U32 mask, U32 base, S32 offset) {
  if (offset == 0) return base < 32 && has_lane(mask, static_cast<int>(base)) ? base : ~0U;
  const S32 step = offset > 0 ? 1 : -1;
  for (U32 bit = base; bit < 32; bit += step) {
    if (has_lane(mask, static_cast<int>(bit))) offset -= step;
    if (offset == 0) return bit;
  }
  return ~0U;
}

U32 funnel(U32 low, U32 high, U32 count) {
  return shifted_right(low, count) | shifted_left(high, 32 - count);
}

template <class T>
void add_logic(OperationTable& table) {
  table.vector("mov", [](T a) { return a; });
  table.vector("selp", [](T a, T b, bool first) { return first ? a : b; });
  table.vector("and", [](T a, T b) -> T { return a & b; });
  table.vector("or", [](T a, T b) -> T { return a | b; });
  table.vector("xor", [](T a, T b) -> T { return a ^ b; });
  table.vector("not", [](T a) -> T { return ~a; });
  table.vector("shl", [](T a, U32 count) { return shifted_left(a, count); }).by_small_constant =
      fastest<shift_all<T, true>>();
  table.scalar("cnot", [](T a) -> T { return a == 0; });
  table.scalar("popc", [](T a) -> U32 { return std::popcount(a); });
  table.scalar("clz", [](T a) -> U32 { return std::countl_zero(a); });
  table.scalar("brev", [](T a) { return reversed(a); }, 200);
  table.vector(
      "bfi",
      [](T field, T into, U32 start, U32 length) -> T {
        const T mask = shifted_left(low_bits<T>(length & 0xff), start & 0xff);
        return (into & ~mask) | (shifted_left(field, start & 0xff) & mask);
      },
      4);
}

template <class T>
void add_fields(OperationTable& table) {
  table.vector("shr", [](T a, U32 count) { return shifted_right(a, count); }).by_small_constant =
      fastest<shift_all<T, false>>();
  table.vector(
      "bfe", [](T a, U32 start, U32 length) { return bit_field(a, start & 0xff, length & 0xff); },
      4);
  table.scalar("bfind", [](T a) { return highest_bit(a); });
  table.scalar("bfind.shiftamt", [](T a) {
    const U32 bit = highest_bit(a);
    return bit == ~0U ? bit : width_of<T> - 1 - bit;
  });
  if constexpr (sizeof(T) == 4) {
    table.scalar("szext.clamp", [](T a, U32 length) { return bit_field(a, 0, length); });
    table.scalar("szext.wrap", [](T a, U32 length) { return bit_field(a, 0, length & 31); });
  }
}

}  // namespace

void add_bit_operations(OperationTables& tables) {
  add_logic<U32>(tables.u32);
  add_logic<U64>(tables.u64);
  add_fields<U32>(tables.u32);
  add_fields<S32>(tables.s32);
  add_fields<U64>(tables.u64);
  add_fields<S64>(tables.s64);

  OperationTable& table = tables.u32;
  table.vector("prmt", [](U32 a, U32 b, U32 c) { return permuted(a, b, c); }, 8);
  table.scalar("prmt.f4e", permuted_by_mode<0x6543'5432'4321'3210>, 64);
  table.scalar("prmt.b4e", permuted_by_mode<0x0123'7012'6701'5670>, 64);
  table.scalar("prmt.rc8", permuted_by_mode<0x3333'2222'1111'0000>, 64);
  table.scalar("prmt.ecl", permuted_by_mode<0x3333'3222'3211'3210>, 64);
  table.scalar("prmt.ecr", permuted_by_mode<0x3210'2210'1110'0000>, 64);
  table.scalar("prmt.rc16", permuted_by_mode<0x3232'1010'3232'1010>, 64);
  table.scalar("lop3", [](U32 a, U32 b, U32 c, U32 rows) { return looked_up(a, b, c, rows); }, 64);
  table.scalar(
      "fns", [](U32 mask, U32 base, S32 offset) { return nth_set_bit(mask, base, offset); }, 200);
  table.vector("shf.l.wrap", [](U32 a, U32 b, U32 c) { return funnel(a, b, 32 - (c & 31)); }, 2);
  table.vector("shf.r.wrap", [](U32 a, U32 b, U32 c) { return funnel(a, b, c & 31); }, 2);
  table.scalar("shf.l.clamp",
               [](U32 a, U32 b, U32 c) { return funnel(a, b, 32 - std::min(c, 32U)); });
  table.scalar("shf.r.clamp", [](U32 a, U32 b, U32 c) { return funnel(a, b, std::min(c, 32U)); });
  table.scalar("bmsk.clamp",
               [](U32 start, U32 length) { return shifted_left(low_bits<U32>(length), start); });
  table.scalar("bmsk.wrap",
               [](U32 start, U32 length) { return low_bits<U32>(length & 31) << (start & 31); });

  // Addresses, with the shift of `Address::shared_bits`.
  table.vector(
      "from_shared", [](U32 a, U32 shift) { return Address::of_shared(a, shift).tagged_bits(); },
      2);
  tables.u64.vector(
      "to_shared", [](U64 a, U32 shift) { return Address::of_tagged(a).shared_bits(shift); }, 2);
  tables.u64.scalar("area", [](U64 a) { return static_cast<U32>(Address::of(a).area); });
}

}  // namespace wg::emu
