// Moves, special registers and the spaces of addresses.
#include "emulator/decode/decoder.hpp"
#include "emulator/emulator.hpp"

namespace wg::emu {
namespace {

void decode_mov(Decoder& in) {
  const Type type = in.take_type();
  const std::span<const ptx::Operand> to = in.parts(0);
  const std::span<const ptx::Operand> from = in.parts(1);
  const int count = static_cast<int>(to.size() * from.size());
  if (count == 1) return in.write(to[0], in.read(from[0], type), type);

  const Type part{Type::Kind::Unsigned, type.bits / count};
  if (part.bits < 8 || count == 3 || count > 4 || std::min(to.size(), from.size()) != 1)
    throw UnknownForm{};
  if (from.size() == 1) {
    const Value whole = in.read(from[0], type);
    for (int k = 0; k < count; ++k) in.write(to[k], in.build.part(whole, k, part.bits), part);
    return;
  }
  std::vector<Value> parts;
  for (const ptx::Operand& operand : from) parts.push_back(in.read(operand, part));
  in.write(to[0], in.build.packed(parts, part.bits), type);
}

/// Only shared addresses differ from generic ones.
void decode_cvta(Decoder& in) {
  const Type type = in.take_type();
  const bool from_generic = in.take("to");
  Value address = in.read(1, type);
  if (in.take_one_of({"shared", "shared::cta"}).empty()) {
    in.take_one_of({"global", "const", "local", "param"});
  } else {
    const Value shift = in.build.constant(in.build.code.shared_shift);
    address = from_generic ? in.build.apply("to_shared", type_u64, {address, shift})
                           : in.build.apply("from_shared", type_u32, {address, shift});
  }
  in.write(in.operand(0), address, type_u32);
}

void decode_isspacep(Decoder& in) {
  Builder& build = in.build;
  const Value area = build.apply("area", type_u64, {in.read(1, type_u64)});
  const auto is_in = [&](Area wanted) {
    return build.apply("eq", type_u32, {area, build.constant(static_cast<int>(wanted))});
  };
  const Value result = in.take("global")
                           ? build.apply("or", type_u32, {is_in(Area::Host), is_in(Area::Global)})
                       : in.take("const") ? is_in(Area::Constant)
                       : in.take("local") ? is_in(Area::Local)
                       : in.take("param") ? is_in(Area::Param)
                                          : is_in(Area::Shared);
  in.ignore({"shared", "shared:"});
  in.write(in.operand(0), result, type_predicate);
}

}  // namespace

Value read_special(Decoder& in, const std::string& name) {
  using enum Fixed::Kind;
  constexpr std::uint32_t inverted = ~0U;
  // The emulator is one SM, and each block is a cluster of its own.
  static const std::map<std::string_view, Fixed> specials{
      {"%tid", {ThreadIndex}},
      {"%ntid", {BlockSize}},
      {"%ctaid", {BlockIndex}},
      {"%nctaid", {GridSize}},
      {"%clusterid", {BlockIndex}},
      {"%nclusterid", {GridSize}},
      {"%laneid", {Lane}},
      {"%warpid", {WarpIndex}},
      {"%lanemask_eq", {LaneBit}},
      {"%lanemask_lt", {LanesBelow}},
      {"%lanemask_le", {.kind = LanesBelow, .index = 1}},
      {"%lanemask_ge", {.kind = LanesBelow, .value = inverted}},
      {"%lanemask_gt", {.kind = LanesBelow, .value = inverted, .index = 1}},
      {"%dynamic_smem_size", {SharedBytes}},
      {"%nwarpid", {.value = 64}},
      {"%smid", {}},
      {"%nsmid", {.value = 1}},
      {"%gridid", {.value = 1}},
      {"%cluster_ctaid", {}},
      {"%cluster_ctarank", {}},
      {"%cluster_nctaid", {.value = 1}},
      {"%cluster_nctarank", {.value = 1}},
      {"%is_explicit_cluster", {}},
  };
  Builder& build = in.build;
  const std::size_t dot = name.find('.');
  if (const auto found = specials.find(name.substr(0, dot)); found != specials.end()) {
    Fixed fixed = found->second;
    if (dot != std::string::npos) fixed.index = name.back() == 'x' ? 0 : name.back() == 'y' ? 1 : 2;
    return build.fixed(fixed);
  }
  if (name.starts_with("%clock") || name.starts_with("%globaltimer")) {
    const Value cycles = build.emit({read_clock}, {}, 1, true)[0];
    return name.ends_with("_hi") ? build.part(cycles, 1, 32) : cycles;
  }
  if (name == "%total_smem_size") {
    return build.fixed(
        {.kind = SharedBytes, .value = static_cast<std::uint64_t>(build.code.shared_bytes)});
  }
  if (name.starts_with(reserved_shared_prefix)) {
    return build.constant(in.symbols.reserved_shared().shared_bits(build.code.shared_shift));
  }
  // The first of these holds the upper half of the workspace's address, and the second the lower.
  if (name == "%envreg1") return build.constant(Address{Area::Grid}.bits() >> 32);
  if (name.starts_with("%envreg")) return build.constant(0);
  throw Unsupported(in.instruction().place, "the register " + name);
}

bool decode_move(Decoder& in) {
  const std::string& opcode = in.opcode();
  if (opcode == "mov") {
    decode_mov(in);
  } else if (opcode == "cvta") {
    decode_cvta(in);
  } else if (opcode == "isspacep") {
    decode_isspacep(in);
  } else if (opcode == "activemask") {
    in.write(in.operand(0), in.build.emit({read_active_mask}, {}, 1, false)[0], in.take_type());
  } else {
    return false;
  }
  return true;
}

}  // namespace wg::emu
