// `tex` and `tld4` on texture objects, and `suld` and `sust` on surface objects.
#include "emulator/decode/transfer.hpp"
#include "emulator/ops/textures.hpp"

namespace wg::emu {
namespace {

/// The operand `[object, {coordinates}]`, with the suffix that says what the coordinates are.
class ObjectOperand {
 public:
  ObjectOperand(Decoder& in, std::size_t index) : in_(in), operand_(in.operand(index)) {
    shape = in.take_one_of({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
    if (shape.empty() || operand_.kind != ptx::Operand::Kind::Address ||
        operand_.parts.size() != 2) {
      throw UnknownForm{};
    }
  }

  /// An op's inputs, up to x, y, z and the layer. Those that the shape lacks are 0.
  std::vector<Value> inputs() const {
    const ptx::Operand& given = operand_.parts[1];
    std::span<const ptx::Operand> coordinates(&given, 1);
    if (given.kind == ptx::Operand::Kind::List) coordinates = given.parts;
    const std::size_t first = is_layered() ? 1 : 0;  // the layer comes before the others
    const std::size_t axes = shape.ends_with("1d") ? 1 : shape.ends_with("2d") ? 2 : 3;
    if (coordinates.size() < first + axes) throw UnknownForm{};

    Builder& build = in_.build;
    const Value object = in_.read(operand_.parts[0], type_u64);
    std::vector<Value> inputs{build.fresh(true), in_.guard().value_or(object), object};
    inputs.resize(first_coordinate + 4, build.constant(0));
    for (std::size_t axis = 0; axis < axes; ++axis) {
      inputs[first_coordinate + axis] = in_.read(coordinates[first + axis], type_f32);
    }
    if (is_layered()) inputs.back() = in_.read(coordinates[0], type_u32);
    return inputs;
  }

  bool is_layered() const { return shape.starts_with('a'); }

  std::string_view shape;

 private:
  Decoder& in_;
  const ptx::Operand& operand_;
};

Geometry geometry_of(std::string_view shape, Type coordinate) {
  if (coordinate == type_s32 && shape == "1d") return Geometry::Index;
  if (coordinate != type_f32) throw UnknownForm{};
  return shape == "3d"             ? Geometry::Volume
         : shape == "a1d"          ? Geometry::LayeredLine
         : shape == "a2d"          ? Geometry::LayeredPlane
         : shape.ends_with("cube") ? Geometry::Cube
                                   : Geometry::Plane;
}

void decode_fetch(Decoder& in) {
  const ObjectOperand object(in, 1);
  const Geometry geometry = geometry_of(object.shape, in.take_type());
  const Type type = in.take_type();
  // A texture has one level here, so a level of detail or a gradient changes nothing.
  const std::size_t level_operands = in.take("level") ? 1 : in.take("grad") ? 2 : 0;
  in.take("base");
  if (!in.take("v4") || type.bits != 32 || in.parts(0).size() != 4 ||
      in.operand_count() != 2 + level_operands) {
    throw UnknownForm{};
  }
  Op op{.run = fetch_handler(geometry), .is_guarded = in.guard().has_value()};
  if (in.opcode() == "tld4") {
    const std::string_view channel = in.take_one_of({"r", "g", "b", "a"});
    if (channel.empty() || object.shape != "2d") throw UnknownForm{};
    op.run = gather_handler(static_cast<int>(std::string_view("rgba").find(channel)));
  }
  const auto channels = in.build.emit(op, object.inputs(), 4, false);
  for (int k = 0; k < 4; ++k) in.write(in.parts(0)[k], channels[k], type);
}

/// One op finds the addresses, and an ordinary load or store does the rest.
void decode_surface_access(Decoder& in, bool is_load) {
  Builder& build = in.build;
  const ObjectOperand object(in, is_load ? 1 : 0);
  const std::string_view mode = in.take_one_of({"trap", "clamp", "zero"});
  if (!in.take("b") || mode.empty()) throw UnknownForm{};
  const Boundary boundary = mode == "trap"    ? Boundary::Trap
                            : mode == "clamp" ? Boundary::Clamp
                                              : Boundary::Zero;
  Transfer access = start_transfer(in);
  const std::span<const ptx::Operand> values = in.parts(is_load ? 0 : 1);
  if (values.size() != access.op.elements) throw UnknownForm{};

  std::vector<Value> inputs = object.inputs();
  if (object.is_layered()) inputs[first_coordinate + 2] = inputs.back();
  const Op find{
      .run = surface_address_handler(boundary, is_load ? AccessKind::Load : AccessKind::Store),
      .bytes = access.op.bytes,
      .is_guarded = in.guard().has_value()};
  const auto found = build.emit(find, inputs, 2, true, warp_size);
  const Value is_inside = build.resized(found[1], type_u64, false);

  access.op.run = is_load ? load_handler(access.type) : store_handler(access.type);
  access.op.is_guarded = true;
  access.inputs = {found[0], is_inside};
  if (!is_load) {
    for (const ptx::Operand& value : values) access.inputs.push_back(in.read(value, access.type));
    build.emit(access.op, access.inputs, 0, false);
    return;
  }
  const bool is_wide = access.type.is_wide();
  const auto loaded = build.emit(access.op, access.inputs, access.op.elements, is_wide);
  for (std::size_t k = 0; k < values.size(); ++k) {
    in.write(values[k], build.select(is_inside, loaded.at(k), build.constant(0, is_wide)),
             is_wide ? type_u64 : type_u32);
  }
}

}  // namespace

bool decode_texture_instruction(Decoder& in) {
  const std::string& opcode = in.opcode();
  if (opcode == "tex" || opcode == "tld4") {
    decode_fetch(in);
  } else if (opcode == "suld" || opcode == "sust") {
    decode_surface_access(in, opcode == "suld");
  } else {
    return false;
  }
  return true;
}

}  // namespace wg::emu
