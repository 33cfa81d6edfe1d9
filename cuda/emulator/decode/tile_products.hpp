// What `mma` and `wmma.mma` share.
#pragma once

#include "emulator/decode/decoder.hpp"
#include "emulator/ops/matrices.hpp"

namespace wg::emu {

/// As in `m16n8k16`: A has `m` rows and `k` columns, and B has `k` rows and `n` columns.
struct TileShape {
  int m = 0;
  int n = 0;
  int k = 0;

  bool operator==(const TileShape&) const = default;
};

TileShape take_tile_shape(Decoder& in);
/// `name` is a PTX type, such as "bf16".
TileElement tile_element_named(std::string_view name);
int bits_of(TileElement element);

/// The `count` registers of operand `index`.
std::vector<Value> read_fragment(Decoder& in, std::size_t index, std::size_t count, Type type);
void write_fragment(Decoder& in, std::span<const Value> values, Type type);

/// Emits one product, and returns the registers of D. Where `left` and `right` have fewer registers
/// than the deepest tile has, the rest are zeros.
std::vector<Value> multiply_fragments(Builder& build, const TileProduct& product,
                                      std::span<const Value> left, std::span<const Value> right,
                                      std::span<const Value> sums);

/// Emits `meet_whole_warp`.
void expect_whole_warp(Decoder& in);

void decode_wmma(Decoder& in);

}  // namespace wg::emu
