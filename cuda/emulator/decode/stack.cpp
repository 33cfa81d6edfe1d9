// `alloca` hands out parts of a local array that the parser gives to each function which uses it.
#include "emulator/decode/decoder.hpp"

namespace wg::emu {

void clear_stack(Decoder& in) {
  if (in.symbols.find(in.build.routine, ptx::alloca_variable) == nullptr) return;
  in.build.apply("mov", type_u64, {in.build.constant(0, true)});
  in.build.segment().ops.back().out[0] = in.stack_use().id;
}

bool decode_stack_instruction(Decoder& in) {
  const std::string& opcode = in.opcode();
  if (opcode != "alloca" && opcode != "stacksave" && opcode != "stackrestore") return false;
  if (!in.take("u64")) throw UnknownForm{};
  Builder& build = in.build;
  const auto apply = [&](const char* name, Value a, Value b) {
    return build.apply(name, type_u64, {a, b});
  };
  if (opcode == "stacksave") {
    in.write(in.operand(0), in.stack_use(), type_u64);
  } else if (opcode == "stackrestore") {
    in.write(in.stack_use(), apply("add", in.read(0, type_u64), build.constant(0, true)));
  } else {
    constexpr std::uint64_t alignment = 16;
    const Value padded = apply("add", in.read(1, type_u64), build.constant(alignment - 1, true));
    const Value bytes = apply("and", padded, build.constant(0 - alignment, true));
    const Value array = in.read(in.operand_count() - 1, type_u64);
    in.write(in.operand(0), apply("add", array, in.stack_use()), type_u64);
    in.write(in.stack_use(), apply("add", in.stack_use(), bytes));
  }
  return true;
}

}  // namespace wg::emu
