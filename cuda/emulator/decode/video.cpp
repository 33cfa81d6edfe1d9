// The SIMD video instructions behind `__vabsdiffu4` and its kin, on whole registers.
#include "emulator/decode/decoder.hpp"

namespace wg::emu {
namespace {

Value video_result(Builder& build, std::string_view name, std::string_view test, Value a, Value b) {
  if (name == "set") return build.apply("neg", type_u32, {compared(build, test, type_s32, a, b)});
  if (name == "absdiff") return build.apply("sad", type_s32, {a, b, build.constant(0)});
  if (name != "avrg") return build.apply(name, type_s32, {a, b});
  // Halves round away from zero.
  const Value sum = build.apply("add", type_s32, {a, b});
  const Value is_up = compared(build, "ge", type_s32, sum, build.constant(0));
  return build.apply("shr", type_s32,
                     {build.apply("sub", type_s32, {sum, is_up}), build.constant(1)});
}

/// `vadd`, `vshl` or `vshr` on unsigned words, with a third that is then added, as CUB uses them.
void decode_word_video(Decoder& in) {
  const std::string_view name = std::string_view(in.opcode()).substr(1);
  if (in.take_rest() != (name == "add" ? ".u32.u32.u32.add" : ".u32.u32.u32.clamp.add")) {
    throw UnknownForm{};
  }
  const Value first = in.build.apply(name, type_u32, {in.read(1, type_u32), in.read(2, type_u32)});
  in.write(in.operand(0), in.build.apply("add", type_u32, {first, in.read(3, type_u32)}), type_u32);
}

}  // namespace

bool decode_video(Decoder& in) {
  const std::string_view opcode = in.opcode();
  if (opcode == "vadd" || opcode == "vshl" || opcode == "vshr") {
    decode_word_video(in);
    return true;
  }
  if (!opcode.starts_with('v') || !(opcode.ends_with('2') || opcode.ends_with('4'))) return false;
  Builder& build = in.build;
  const std::string_view name = opcode.substr(1, opcode.size() - 2);
  const int count = opcode.back() - '0';
  const int bits = 32 / count;
  const Type b_type{in.take_type().kind, bits};
  const Type a_type{in.take_type().kind, bits};
  const bool is_signed = name != "set" && in.take_type().is_signed();
  const std::string_view test = in.take_one_of({"eq", "ne", "lt", "le", "gt", "ge"});
  const bool saturates = in.take("sat");

  std::vector<Value> results;
  for (int k = 0; k < count; ++k) {
    const Value a = build.extended(build.part(in.read(1, type_u32), k, bits), a_type);
    const Value b = build.extended(build.part(in.read(2, type_u32), k, bits), b_type);
    Value result = video_result(build, name, test, a, b);
    if (saturates) {
      const int lowest = is_signed ? -(1 << (bits - 1)) : 0;
      result = build.apply("max", type_s32, {result, build.constant(lowest)});
      result = build.apply("min", type_s32, {result, build.constant(lowest + (1 << bits) - 1)});
    }
    results.push_back(result);
  }
  if (!in.take("add")) {
    in.write(in.operand(0), build.packed(results, bits), type_u32);
    return true;
  }
  Value sum = in.read(3, type_u32);
  for (const Value result : results) sum = build.apply("add", type_u32, {sum, result});
  in.write(in.operand(0), sum, type_u32);
  return true;
}

}  // namespace wg::emu
