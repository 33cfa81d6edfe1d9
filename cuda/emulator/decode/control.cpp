// The instructions that end a segment. Their edges are added with the segments.
#include "emulator/decode/decoder.hpp"
#include "emulator/emulator.hpp"

namespace wg::emu {
namespace {

using End = Segment::End;

Segment& end_with(Decoder& in, End end) {
  Segment& segment = in.build.segment();
  segment.end = end;
  if (in.guard()) segment.guard = in.guard()->id;
  return segment;
}

std::vector<Value> words_of_list(Decoder& in, const ptx::Operand& list) {
  std::vector<Value> words;
  for (const ptx::Operand& part : list.parts) {
    if (part.kind != ptx::Operand::Kind::Symbol) {
      words.push_back(in.read(part, type_u64));
      continue;
    }
    const ptx::Storage* parameter = in.symbol(part).storage;
    if (parameter == nullptr) throw UnknownForm{};
    std::ranges::copy(in.words(*parameter), std::back_inserter(words));
  }
  return words;
}

/// `malloc`, `free`, `new` and `delete`, unless the program defines its own.
std::optional<End> heap_call(const Decoder& in, const ptx::Operand& callee) {
  const std::string& name = callee.name;
  if (in.symbols.find(in.build.routine, name) != nullptr) return {};
  if (name == "malloc" || name.starts_with("__nv_aligned_device_malloc") ||
      name.starts_with("_Znwm") || name.starts_with("_Znam")) {
    return End::Malloc;
  }
  if (name == "free" || name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv")) return End::Free;
  return {};
}

void decode_call(Decoder& in) {
  in.take("uni");
  Segment& segment = end_with(in, End::Call);
  std::size_t next = 0;
  if (in.operand(0).kind == ptx::Operand::Kind::List) {
    for (const ptx::Operand& result : in.operand(0).parts) in.symbol(result);
    for (const Value word : words_of_list(in, in.operand(next++))) {
      segment.outputs.push_back(in.build.pin(word));
    }
  }
  const ptx::Operand& callee = in.operand(next++);
  if (next < in.operand_count()) {
    for (const Value word : words_of_list(in, in.operand(next))) segment.inputs.push_back(word.id);
  }

  if (callee.kind == ptx::Operand::Kind::Register) {
    segment.end = End::CallPointer;
    segment.inputs.push_back(in.read(callee, type_u64).id);
  } else if (callee.name == "vprintf" && segment.inputs.size() == 2) {
    segment.end = End::Print;
  } else if (callee.name == "__assertfail" && !segment.inputs.empty()) {
    segment.end = End::Assert;
  } else if (const std::optional<End> end = heap_call(in, callee)) {
    if (segment.inputs.empty()) throw UnknownForm{};
    segment.end = *end;
    in.build.code.uses_heap = true;
  } else {
    const std::optional<Address> address = in.symbol(callee).address;
    const std::map<std::uint32_t, int>& routines = in.build.code.routine_of_function;
    if (!address || address->area != Area::Function || !routines.contains(address->index))
      throw UnknownForm{};
    segment.callee = routines.at(address->index);
  }
}

void decode_warp_sync(Decoder& in, const std::string& name, std::initializer_list<Value> operands) {
  const Value mask = in.read(in.operand_count() - 1, type_u32);
  Segment& segment = end_with(in, End::WarpSync);
  segment.collective = find_collective(name);
  if (!in.take("sync") || segment.collective == nullptr) throw UnknownForm{};
  segment.inputs = {in.build.pin(mask)};
  for (const Value operand : operands) segment.inputs.push_back(in.build.pin(operand));
  if (operands.size() == 0) return;
  if (in.parts(0).size() > 2) throw UnknownForm{};
  for (const ptx::Operand& result : in.parts(0))
    segment.outputs.push_back(in.build.pin(in.target(result)));
}

void decode_collective(Decoder& in) {
  const Type type = in.take_type();
  const std::string_view mode = in.take_one_of({"up", "down", "bfly", "idx", "ballot", "any", "all",
                                                "uni", "add", "and", "or", "xor", "min", "max"});
  std::string name = in.opcode() + "." + std::string(mode);
  if (type.is_signed() && (mode == "min" || mode == "max")) name += ".signed";
  if (type.is_real()) throw UnknownForm{};

  if (in.opcode() == "shfl") {
    decode_warp_sync(in, name, {in.read(1, type_u32), in.read(2, type_u32), in.read(3, type_u32)});
  } else if (in.opcode() == "match") {
    const Value value = in.read(1, type);
    const Value upper = type.is_wide() ? in.build.part(value, 1, 32) : in.build.constant(0);
    decode_warp_sync(in, name, {in.build.part(value, 0, 32), upper});
  } else {
    decode_warp_sync(in, name, {in.read(1, in.opcode() == "vote" ? type_predicate : type_u32)});
  }
}

void decode_barrier(Decoder& in) {
  if (in.take("warp")) return decode_warp_sync(in, "bar", {});
  in.ignore({"cta", "aligned"});
  if (in.take("cluster")) {  // of one block
    if (in.take("wait")) end_with(in, End::Barrier);
    return in.ignore({"arrive", "release", "acquire", "relaxed"});
  }
  const bool reduces = in.take("red");
  const bool only_arrives = in.take("arrive");
  const std::size_t number = reduces ? 1 : 0;
  const bool has_count = in.operand_count() == (reduces ? 4U : 2U);
  if (!(reduces || (only_arrives && has_count) || in.take("sync"))) throw UnknownForm{};
  Segment& segment = end_with(in, has_count ? End::NamedBarrier : End::Barrier);
  segment.only_arrives = only_arrives;
  if (has_count) {
    segment.inputs = {in.build.pin(in.read(number, type_u32)),
                      in.build.pin(in.read(number + 1, type_u32))};
  }
  if (!reduces) return;
  in.build.code.has_barrier_reductions = true;
  in.take_type();
  using enum Segment::Reduction;
  segment.reduction = in.take("popc") ? Count : in.take("and") ? All : Any;
  in.take("or");
  segment.inputs.push_back(in.build.pin(in.read(in.operand_count() - 1, type_predicate)));
  segment.outputs = {in.build.pin(in.target(in.operand(0)))};
}

}  // namespace

bool decode_control(Decoder& in) {
  const std::string& opcode = in.opcode();
  if (opcode == "bra" || opcode == "ret") {
    in.take("uni");
    end_with(in, opcode == "bra" ? End::Jump : End::Return);
  } else if (opcode == "brx") {
    in.ignore({"idx", "uni"});
    end_with(in, End::IndexedJump).inputs = {in.read(0, type_u32).id};
  } else if (opcode == "exit") {
    end_with(in, End::Exit);
  } else if (opcode == "trap" || opcode == "brkpt") {
    end_with(in, End::Trap);
  } else if (opcode == "call") {
    decode_call(in);
  } else if (opcode == "bar" || opcode == "barrier") {
    decode_barrier(in);
  } else if (opcode == "shfl" || opcode == "vote" || opcode == "match" || opcode == "redux") {
    decode_collective(in);
  } else if (opcode == "elect") {
    decode_warp_sync(in, "elect", {in.build.constant(0)});
  } else if (opcode == "griddepcontrol") {
    // A launch starts only when the one before it has ended, so there is nothing to wait for.
    in.take_rest();
  } else if (opcode == "nanosleep") {
    in.take("u32");
    in.build.emit({note_sleep}, std::array{in.read(0, type_u32)}, 0, false);
  } else if (opcode != "pmevent") {
    return false;
  }
  return true;
}

}  // namespace wg::emu
