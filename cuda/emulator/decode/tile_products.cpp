// `mma.sync`, and the instructions that move its 8x8 tiles: `ldmatrix`, `stmatrix` and `movmatrix`.
#include "emulator/decode/tile_products.hpp"

#include <cstdio>

#include "emulator/decode/transfer.hpp"

namespace wg::emu {
namespace {

void decode_mma(Decoder& in) {
  const TileShape shape = take_tile_shape(in);
  std::array<std::string_view, 4> names;  // of D, A, B and C
  for (int i = 3; i >= 0; --i) in.take_type(&names.at(i));
  const TileProduct product{tile_element_named(names[1]), tile_element_named(names[2]),
                            names[0] == "f16", in.take("satfinite")};
  const bool is_double = product.left == TileElement::Double;
  const int bits = bits_of(product.left);
  const int depth_registers = is_double ? 1 : shape.k * bits / 128;
  const bool is_known = is_double ? shape == TileShape{8, 8, 4}
                                  : shape.m == 16 && shape.n == 8 && depth_registers <= 2;
  if (in.take_rest() != ".row.col" || !is_known || names[0] != names[3] ||
      bits != bits_of(product.right) ||
      (product.sums_halves && product.left != TileElement::Half)) {
    throw UnknownForm{};
  }
  const Type type = is_double ? type_f64 : type_f32;
  const std::vector<Value> left = read_fragment(in, 1, depth_registers * shape.m / 8, type);
  const std::vector<Value> right = read_fragment(in, 2, depth_registers, type);
  const std::vector<Value> sums =
      read_fragment(in, 3, is_double || product.sums_halves ? 2 : 4, type);
  write_fragment(in, multiply_fragments(in.build, product, left, right, sums), type);
}

/// Each lane gives the address of one row, and four lanes then move that row's 16 bytes.
void decode_tile_transfer(Decoder& in, bool is_load) {
  Builder& build = in.build;
  const int count = in.take("x4") ? 4 : in.take("x2") ? 2 : 1;
  in.take("x1");
  const bool transposes = in.take("trans");
  if (!in.take("m8n8") || !in.take("b16")) throw UnknownForm{};
  Transfer word{.op = {.bytes = 4}, .type = type_u32};
  word.op.in_shared_space = !in.take_one_of({"shared", "shared::cta"}).empty();
  word.op.run = is_load ? load_handler(type_u32) : store_handler(type_u32);
  add_address(in, in.operand(is_load ? 1 : 0), word);
  const Value rows = build.resized(word.inputs[0], type_u32, true);
  const Value lane = build.fixed({Fixed::Kind::Lane});
  const Value group = build.apply("shr", type_u32, {lane, build.constant(2)});
  const Value column = build.apply("and", type_u32, {lane, build.constant(3)});

  expect_whole_warp(in);
  std::vector<Value> values =
      is_load ? std::vector<Value>(count) : read_fragment(in, 1, count, type_u32);
  for (int i = 0; i < count; ++i) {
    const Value giver = build.apply("add", type_u32, {group, build.constant(8 * i)});
    const Value row = build.emit({read_other_lane}, std::array{rows, giver}, 1, true)[0];
    const Value address = build.apply("mad.wide", type_u32, {column, build.constant(4), row});
    word.inputs.resize(2);
    word.inputs[0] = build.resized(address, type_u64, !word.op.in_shared_space);
    if (is_load) values[i] = build.emit(word.op, word.inputs, 1, false)[0];
    if (transposes) values[i] = build.emit({transpose_tile}, std::array{values[i]}, 1, false)[0];
    if (is_load) continue;
    word.inputs.push_back(values[i]);
    build.emit(word.op, word.inputs, 0, false);
  }
  expect_whole_warp(in);
  if (is_load) write_fragment(in, values, type_u32);
}

}  // namespace

TileShape take_tile_shape(Decoder& in) {
  for (const std::string& suffix : in.instruction().suffixes) {
    TileShape shape;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): three digits cannot overflow
    if (std::sscanf(suffix.c_str(), "m%3dn%3dk%3d", &shape.m, &shape.n, &shape.k) != 3) continue;
    in.take(suffix);
    return shape;
  }
  throw UnknownForm{};
}

TileElement tile_element_named(std::string_view name) {
  using enum TileElement;
  static const std::map<std::string_view, TileElement> elements{{"f16", Half},     {"bf16", Brain},
                                                                {"tf32", Tf32},    {"s8", Signed8},
                                                                {"u8", Unsigned8}, {"f64", Double}};
  const auto found = elements.find(name);
  if (found == elements.end()) throw UnknownForm{};
  return found->second;
}

int bits_of(TileElement element) {
  using enum TileElement;
  return element == Double                     ? 64
         : element == Tf32                     ? 32
         : element == Half || element == Brain ? 16
                                               : 8;
}

std::vector<Value> read_fragment(Decoder& in, std::size_t index, std::size_t count, Type type) {
  if (in.parts(index).size() != count) throw UnknownForm{};
  std::vector<Value> values;
  for (const ptx::Operand& part : in.parts(index)) values.push_back(in.read(part, type));
  return values;
}

void write_fragment(Decoder& in, std::span<const Value> values, Type type) {
  if (in.parts(0).size() != values.size()) throw UnknownForm{};
  for (std::size_t i = 0; i < values.size(); ++i) in.write(in.parts(0)[i], values[i], type);
}

std::vector<Value> multiply_fragments(Builder& build, const TileProduct& product,
                                      std::span<const Value> left, std::span<const Value> right,
                                      std::span<const Value> sums) {
  constexpr int steps = 200;
  std::vector<Value> inputs(6, build.constant(0));
  std::ranges::copy(left, inputs.begin());
  std::ranges::copy(right, inputs.begin() + 4);
  inputs.insert(inputs.end(), sums.begin(), sums.end());
  const auto count = static_cast<int>(sums.size());
  const auto results =
      build.emit({tile_product_handler(product)}, inputs, count, sums[0].is_wide, steps);
  return {results.begin(), results.begin() + count};
}

void expect_whole_warp(Decoder& in) {
  const std::array guard{in.guard().value_or(in.build.constant(0))};
  in.build.emit({.run = meet_whole_warp, .is_guarded = in.guard().has_value()}, guard, 0, false);
}

bool decode_tile_instruction(Decoder& in) {
  const std::string& opcode = in.opcode();
  if (opcode != "mma" && opcode != "wmma" && !opcode.ends_with("matrix")) return false;
  in.ignore({"sync", "aligned"});
  if (opcode == "mma") {
    decode_mma(in);
  } else if (opcode == "wmma") {
    decode_wmma(in);
  } else if (opcode == "movmatrix") {
    in.ignore({"m8n8", "trans", "b16"});
    write_fragment(
        in,
        std::array{in.build.emit({transpose_tile}, read_fragment(in, 1, 1, type_u32), 1, false)[0]},
        type_u32);
  } else {
    decode_tile_transfer(in, opcode == "ldmatrix");
  }
  return true;
}

}  // namespace wg::emu
