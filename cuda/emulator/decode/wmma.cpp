// `wmma`. NVIDIA does not document which lane holds which element; these are Hopper's places.
//
// A fragment is a list of small tiles with 8 lines each. Every four lanes hold one line of a tile,
// and each of them holds a few neighbours along that line.
#include "emulator/decode/tile_products.hpp"
#include "emulator/decode/transfer.hpp"

namespace wg::emu {
namespace {

/// A fragment of halves for A or B always has this many registers. It repeats what it holds.
constexpr std::size_t half_fragment_registers = 8;
constexpr int lines_in_tile = 8;

struct FragmentLayout {
  int bits = 0;        ///< of an element
  int neighbours = 0;  ///< that one lane holds in a tile
  bool lines_are_rows = true;
  /// Where each tile starts: its first line, and its first element along the lines.
  std::vector<std::pair<int, int>> tiles;

  int registers_per_tile() const { return bits * neighbours / std::max(bits, 32); }
  std::size_t registers() const { return tiles.size() * registers_per_tile(); }
};

TileShape take_wmma_shape(Decoder& in) {
  const TileShape shape = take_tile_shape(in);
  constexpr std::array<TileShape, 5> known{
      {{16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}, {8, 8, 4}}};
  if (std::ranges::find(known, shape) == known.end()) throw UnknownForm{};
  return shape;
}

/// A card works out a wide product as its transpose, so A and B change places.
bool is_transposed(const TileShape& shape) {
  return shape.n > shape.m;
}

FragmentLayout factor_layout(const TileShape& shape, bool is_a, TileElement element) {
  const int bits = bits_of(element);
  if (shape.k != (bits == 64 ? 4 : bits == 32 ? 8 : 16)) throw UnknownForm{};
  FragmentLayout layout{bits, std::max(32 / bits, 1), is_a, {}};
  const int lines = is_a ? shape.m : shape.n;
  // The left factor of the card's own product has 16 lines, and the right one has 8.
  const int group = std::min(is_a != is_transposed(shape) ? 16 : 8, lines);
  for (int first = 0; first < lines; first += group) {
    for (int k = 0; k < shape.k; k += 4 * layout.neighbours) {
      for (int line = 0; line < group; line += lines_in_tile)
        layout.tiles.emplace_back(first + line, k);
    }
  }
  return layout;
}

FragmentLayout sum_layout(const TileShape& shape, Type type) {
  if (type.bits < 16 || type.is_pair || type.is_wide() != (shape.k == 4)) throw UnknownForm{};
  FragmentLayout layout{type.bits, 2, !is_transposed(shape), {}};
  for (int along = 0; along < std::min(shape.m, shape.n); along += 8) {
    for (int line = 0; line < std::max(shape.m, shape.n); line += lines_in_tile) {
      layout.tiles.emplace_back(line, along);
    }
  }
  return layout;
}

/// Moves a fragment with ordinary loads or stores, so that observers hear of them as of any other.
class FragmentTransfer {
 public:
  FragmentTransfer(Decoder& in, FragmentLayout layout, std::size_t address_index,
                   int default_stride, bool is_row_major)
      : build_(in.build),
        layout_(std::move(layout)),
        runs_along_lines_(is_row_major == layout_.lines_are_rows),
        stride_(in.operand_count() > 2 ? in.read(2, type_u32) : build_.constant(default_stride)) {
    start_.op.in_shared_space = !in.take_one_of({"shared", "shared::cta"}).empty();
    in.take("global");
    add_address(in, in.operand(address_index), start_);
    const Value lane = build_.fixed({Fixed::Kind::Lane});
    line_ = build_.apply("shr", type_u32, {lane, build_.constant(2)});
    along_ = build_.apply("mul.lo", type_u32,
                          {build_.apply("and", type_u32, {lane, build_.constant(3)}),
                           build_.constant(layout_.neighbours)});
  }

  std::vector<Value> load() {
    std::vector<Value> registers;
    for (const auto& [line, along] : layout_.tiles) {
      std::vector<Value> parts;
      if (moves_whole_registers()) {
        Transfer whole = transfer_at(line, along, 0, register_type(), layout_.registers_per_tile());
        whole.op.run = load_handler(whole.type);
        const auto loaded =
            build_.emit(whole.op, whole.inputs, whole.op.elements, whole.type.is_wide());
        for (int k = 0; k < whole.op.elements; ++k) registers.push_back(as_held(loaded.at(k)));
        continue;
      }
      for (int k = 0; k < layout_.neighbours; ++k) {
        Transfer one = transfer_at(line, along, k, {Type::Kind::Unsigned, layout_.bits}, 1);
        one.op.run = load_handler(one.type);
        parts.push_back(build_.emit(one.op, one.inputs, 1, one.type.is_wide())[0]);
      }
      if (layout_.bits < 32) parts = {build_.packed(parts, layout_.bits)};
      registers.insert(registers.end(), parts.begin(), parts.end());
    }
    return registers;
  }

  /// Only sums are stored, and their elements have 16 bits or more.
  void store(std::span<const Value> registers) {
    const int count = moves_whole_registers() ? layout_.registers_per_tile() : 1;
    for (const auto& [line, along] : layout_.tiles) {
      for (int k = 0; k < layout_.registers_per_tile(); k += count) {
        Transfer some = transfer_at(line, along, k, register_type(), count);
        some.op.run = store_handler(some.type);
        for (const Value value : registers.first(count)) some.inputs.push_back(as_held(value));
        registers = registers.subspan(count);
        build_.emit(some.op, some.inputs, 0, false);
      }
    }
  }

 private:
  Type register_type() const { return layout_.bits == 64 ? type_u64 : type_u32; }

  /// A card moves a tile of 16-bit elements as it lies in memory, and transposes it in registers.
  bool transposes_tiles() const { return !runs_along_lines_ && layout_.bits == 16; }
  bool moves_whole_registers() const { return runs_along_lines_ || transposes_tiles(); }

  Value as_held(Value value) {
    return transposes_tiles() ? build_.emit({transpose_tile}, std::array{value}, 1, false)[0]
                              : value;
  }

  /// An access to `count` values of `type`, from each lane's neighbour `skipped` in one tile.
  Transfer transfer_at(int first_line, int first_along, int skipped, Type type, int count) {
    if (transposes_tiles()) std::swap(first_line, first_along);
    Value major = build_.apply("add", type_u32, {line_, build_.constant(first_line)});
    Value minor = build_.apply("add", type_u32, {along_, build_.constant(first_along + skipped)});
    if (!moves_whole_registers()) std::swap(major, minor);
    const Value index = build_.apply("mad.lo", type_u32, {major, stride_, minor});

    Transfer transfer = start_;
    transfer.type = type;
    transfer.op.elements = static_cast<std::uint8_t>(count);
    transfer.op.bytes = static_cast<std::uint8_t>(count * type.bits / 8);
    transfer.inputs[0] = build_.apply(transfer.op.in_shared_space ? "mad.lo" : "mad.wide", type_u32,
                                      {index, build_.constant(layout_.bits / 8), start_.inputs[0]});
    return transfer;
  }

  Builder& build_;
  FragmentLayout layout_;
  bool runs_along_lines_;  ///< a line's elements are neighbours in memory
  Value stride_;
  Transfer start_;
  Value line_;   ///< this lane's, within a tile
  Value along_;  ///< likewise, its first element along that line
};

void decode_fragment_transfer(Decoder& in, bool is_load) {
  const TileShape shape = take_wmma_shape(in);
  const std::string_view matrix = in.take_one_of({"a", "b", "c", "d"});
  const bool is_row_major = in.take_one_of({"row", "col"}) == "row";
  std::string_view type_name;
  const Type type = in.take_type(&type_name);
  const bool is_factor = matrix == "a" || matrix == "b";
  if (is_factor && !is_load) throw UnknownForm{};
  const FragmentLayout layout =
      is_factor ? factor_layout(shape, matrix == "a", tile_element_named(type_name))
                : sum_layout(shape, type);
  const int rows = matrix == "b" ? shape.k : shape.m;
  const int columns = matrix == "a" ? shape.k : shape.n;
  const Type held = type.is_wide() ? type_f64 : type_f32;

  FragmentTransfer transfer(in, layout, is_load ? 1 : 0, is_row_major ? columns : rows,
                            is_row_major);
  expect_whole_warp(in);
  if (!is_load) {
    transfer.store(read_fragment(in, 1, layout.registers(), held));
    return expect_whole_warp(in);
  }
  std::vector<Value> registers = transfer.load();
  expect_whole_warp(in);
  for (std::size_t i = 0;
       is_factor && type_name == "f16" && registers.size() < half_fragment_registers; ++i) {
    registers.push_back(registers[i]);
  }
  write_fragment(in, registers, held);
}

std::vector<Value> halves_to_floats(Builder& build, std::span<const Value> pairs) {
  std::vector<Value> floats;
  for (const Value pair : pairs) {
    for (int half = 0; half < 2; ++half) {
      const Value real = half_as_double(build, pair, half, {Type::Kind::Half, 16}, false);
      floats.push_back(build.apply("to.f32", type_f64, {real}));
    }
  }
  return floats;
}

std::vector<Value> floats_to_halves(Builder& build, std::span<const Value> floats) {
  const auto half = [&](Value value) {
    return double_as_half(build, build.apply("to.f64", type_f32, {value}), {Type::Kind::Half, 16},
                          false);
  };
  std::vector<Value> pairs;
  for (std::size_t i = 0; i < floats.size(); i += 2) {
    pairs.push_back(build.packed(std::array{half(floats[i]), half(floats[i + 1])}, 16));
  }
  return pairs;
}

/// D = A B + C, in the card's own products of 16 lines by 8.
std::vector<Value> multiply_in_parts(Builder& build, const TileShape& shape,
                                     const TileProduct& product, std::span<const Value> left,
                                     std::span<const Value> right, std::span<const Value> sums) {
  if (product.left == TileElement::Double)
    return multiply_fragments(build, product, left, right, sums);
  const std::size_t depth = bits_of(product.left) == 8 ? 1 : 2;  // in registers of the right factor
  // The card adds tf32 products four at a time.
  const std::size_t step = product.left == TileElement::Tf32 ? 1 : depth;
  const std::size_t sum_count = sums.size() / 2;
  std::vector<Value> results;
  for (std::size_t part = 0; part < 2; ++part) {
    const std::size_t left_first = shape.m == shape.n ? 0 : part * 2 * depth;
    const std::size_t right_first = shape.m == shape.n ? part * depth : 0;
    const auto first_sums = sums.subspan(part * sum_count, sum_count);
    std::vector<Value> so_far(first_sums.begin(), first_sums.end());
    for (std::size_t k = 0; k < depth; k += step) {
      so_far = multiply_fragments(build, product, left.subspan(left_first + 2 * k, 2 * step),
                                  right.subspan(right_first + k, step), so_far);
    }
    results.insert(results.end(), so_far.begin(), so_far.end());
  }
  return results;
}

void decode_fragment_product(Decoder& in) {
  const TileShape shape = take_wmma_shape(in);
  in.ignore({"row", "col", "rn"});
  // For halves, only the types of D and C are named.
  const Type c_type = in.take_type();
  std::string_view b_name;
  Type d_type = in.take_type(&b_name);
  TileProduct product;
  if (b_name != "f16" && b_name != "f32") {
    product.left = product.right = tile_element_named(b_name);
    if (in.take_type() != d_type) throw UnknownForm{};
    d_type = in.take_type();
    if (d_type != c_type || c_type.is_half()) throw UnknownForm{};
  }
  product.sums_halves = c_type.is_half() && d_type.is_half();
  product.saturates = c_type.is_integer() && in.take("satfinite");

  const Type held = c_type.is_wide() ? type_f64 : type_f32;
  const auto read_factor = [&](bool is_a) {
    const std::size_t count = factor_layout(shape, is_a, product.left).registers();
    return read_fragment(in, is_a ? 1 : 2,
                         product.left == TileElement::Half ? half_fragment_registers : count, held);
  };
  const std::vector<Value> left = read_factor(!is_transposed(shape));
  const std::vector<Value> right = read_factor(is_transposed(shape));
  std::vector<Value> sums = read_fragment(in, 3, sum_layout(shape, c_type).registers(), held);

  expect_whole_warp(in);
  if (c_type.is_half() && !product.sums_halves) sums = halves_to_floats(in.build, sums);
  sums = multiply_in_parts(in.build, shape, product, left, right, sums);
  if (d_type.is_half() && !product.sums_halves) sums = floats_to_halves(in.build, sums);
  write_fragment(in, sums, held);
}

}  // namespace

void decode_wmma(Decoder& in) {
  if (in.take("mma")) return decode_fragment_product(in);
  const std::string_view action = in.take_one_of({"load", "store"});
  if (action.empty()) throw UnknownForm{};
  decode_fragment_transfer(in, action == "load");
}

}  // namespace wg::emu
