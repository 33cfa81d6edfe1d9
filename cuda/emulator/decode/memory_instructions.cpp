// Loads, stores, atomics and copies; and parameters, which are kept in registers.
#include "emulator/decode/transfer.hpp"
#include "emulator/emulator.hpp"

namespace wg::emu {
namespace {

constexpr int word_bytes = 8;
constexpr int widest_bytes = 16;

void ignore_hints(Decoder& in) {
  in.ignore({"weak",    "volatile", "relaxed", "acquire", "release", "acq_rel", "mmio", "cta",
             "cluster", "gpu",      "sys",     "nc",      "ca",      "cg",      "cs",   "lu",
             "cv",      "wb",       "wt",      "noftz",   "L1:",     "L2:"});
}

const ptx::Operand& base_of(const ptx::Operand& address) {
  if (address.kind != ptx::Operand::Kind::Address || address.parts.empty()) throw UnknownForm{};
  return address.parts[0];
}

std::span<const ptx::Operand> elements_of(const Decoder& in, std::size_t index, const Op& op) {
  const std::span<const ptx::Operand> elements = in.parts(index);
  if (elements.size() != op.elements) throw UnknownForm{};
  return elements;
}

/// The parameter that `address` names, if it names one. The access must lie within it.
const ptx::Storage* named_parameter(Decoder& in, const ptx::Operand& address,
                                    const Transfer& transfer) {
  const ptx::Operand& base = base_of(address);
  const ptx::Storage* storage =
      base.kind == ptx::Operand::Kind::Symbol ? in.symbol(base).storage : nullptr;
  if (storage == nullptr || storage->space != ptx::Space::Param) return nullptr;
  if (address.value < 0 || address.value > storage->bytes - transfer.op.bytes) throw UnknownForm{};
  return storage;
}

Value read_parameter(Decoder& in, const ptx::Operand& base, std::int64_t offset, Type type) {
  const Symbols::Symbol& symbol = in.symbol(base);
  if (symbol.address && symbol.address->area == Area::Param) {
    return in.build.fixed({.kind = Fixed::Kind::Parameter,
                           .is_wide = type.is_wide(),
                           .value = static_cast<std::uint64_t>(offset),
                           .index = static_cast<int>(symbol.address->index),
                           .bytes = type.bits / 8,
                           .is_signed = type.is_signed()});
  }
  if (offset % (type.bits / 8) != 0) throw UnknownForm{};
  const Value word = in.words(*symbol.storage)[offset / word_bytes];
  const auto index = static_cast<int>(offset % word_bytes * 8 / type.bits);
  return in.build.extended(in.build.part(word, index, type.bits), type);
}

void write_parameter(Decoder& in, const ptx::Storage& parameter, std::int64_t offset,
                     const Transfer& transfer) {
  if (offset % transfer.op.bytes != 0) throw UnknownForm{};
  Builder& build = in.build;
  std::vector<Value> values;
  for (const ptx::Operand& element : elements_of(in, 1, transfer.op)) {
    values.push_back(in.read(element, transfer.type));
  }
  const int bytes = std::min<int>(transfer.op.bytes, word_bytes);
  const std::size_t per_word = bytes * 8 / transfer.type.bits;
  for (std::size_t first = 0; first < values.size(); first += per_word, offset += word_bytes) {
    const Value word = in.words(parameter)[offset / word_bytes];
    const Value field =
        build.packed(std::span(values).subspan(first, per_word), transfer.type.bits);
    const bool fills_word =
        offset % word_bytes == 0 && (bytes == word_bytes || offset + bytes == parameter.bytes);
    in.write(word, fills_word ? build.resized(field, type_u32, true)
                              : build.apply("bfi", type_u64,
                                            {field, word, build.constant(offset % word_bytes * 8),
                                             build.constant(bytes * 8)}));
  }
}

/// A vector that is volatile, relaxed or the like.
bool is_indivisible(const Transfer& transfer) {
  return transfer.op.polls && transfer.op.elements > 1 && transfer.type.bits >= 32;
}

void decode_load(Decoder& in) {
  Transfer load = start_transfer(in);
  const std::span<const ptx::Operand> targets = elements_of(in, 0, load.op);
  const ptx::Operand& address = in.operand(1);
  std::array<Value, 4> values;
  if (named_parameter(in, address, load) != nullptr) {
    for (int k = 0; k < load.op.elements; ++k) {
      values[k] =
          read_parameter(in, base_of(address), address.value + k * load.type.bits / 8, load.type);
    }
  } else {
    load.op.run = is_indivisible(load) ? indivisible_handler(AccessKind::Load, load.type)
                                       : load_handler(load.type);
    load.op.may_be_quick = !load.op.polls && (load.type.bits >= 32 || !load.type.is_signed());
    add_address(in, address, load);
    values = in.build.emit(load.op, load.inputs, load.op.elements, load.type.is_wide());
  }
  const Type extended{load.type.kind, std::max(load.type.bits, 32)};
  for (int k = 0; k < load.op.elements; ++k) in.write(targets[k], values[k], extended);
}

void decode_store(Decoder& in) {
  Transfer store = start_transfer(in);
  const ptx::Operand& address = in.operand(0);
  if (const ptx::Storage* parameter = named_parameter(in, address, store)) {
    return write_parameter(in, *parameter, address.value, store);
  }
  store.op.run = is_indivisible(store) ? indivisible_handler(AccessKind::Store, store.type)
                                       : store_handler(store.type);
  store.op.may_be_quick = !is_indivisible(store);
  store.op.polls = false;
  add_address(in, address, store);
  for (const ptx::Operand& element : elements_of(in, 1, store.op)) {
    store.inputs.push_back(in.read(element, store.type));
  }
  in.build.emit(store.op, store.inputs, 0, false);
}

void decode_atomic(Decoder& in, bool returns) {
  Transfer atomic = start_transfer(in);
  const std::string_view name =
      in.take_one_of({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
  Op& op = atomic.op;
  op.run = atomic_handler();
  op.combine = find_atomic(name, atomic.type);
  op.combine_in_global =
      name == "add" && atomic.type == type_f32 ? find_atomic("add.ftz", type_f32) : op.combine;
  op.polls = returns;
  if (op.combine == nullptr || (name == "cas" && op.elements != 1)) throw UnknownForm{};

  const std::size_t address = returns ? 1 : 0;
  add_address(in, in.operand(address), atomic);
  const auto add_value = [&](const ptx::Operand& operand) {
    atomic.inputs.push_back(in.build.resized(in.read(operand, atomic.type), type_u32, true));
  };
  std::ranges::for_each(elements_of(in, address + 1, op), add_value);
  if (name == "cas") add_value(in.operand(address + 2));
  const auto olds = in.build.emit(op, atomic.inputs, returns ? op.elements : 0, true);
  for (int k = 0; returns && k < op.elements; ++k)
    in.write(elements_of(in, 0, op)[k], olds[k], type_u64);
}

/// The copy is made at once. A missing wait is for the check to find.
void decode_async_copy(Decoder& in) {
  if (!in.take("async")) throw UnknownForm{};
  if (in.take("mbarrier")) return decode_copy_arrival(in);
  if (!in.take_one_of({"commit_group", "wait_group", "wait_all"}).empty()) return;
  const bool has_policy = in.take("L2::cache_hint");
  ignore_hints(in);
  in.ignore({"shared", "shared::cta", "global"});
  const std::int64_t bytes = in.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != widest_bytes) throw UnknownForm{};

  Builder& build = in.build;
  Transfer copy{.op = {.run = run_copy, .bytes = static_cast<std::uint8_t>(bytes)}};
  add_address(in, in.operand(1), copy);
  const Value base = in.read(base_of(in.operand(0)), type_u32);
  copy.inputs.push_back(build.apply("add", type_u32, {base, build.constant(in.operand(0).value)}));
  Value size = build.constant(bytes);
  if (in.operand_count() > (has_policy ? 4U : 3U)) {
    const ptx::Operand& given = in.operand(3);
    const bool is_predicate =
        given.kind == ptx::Operand::Kind::Register && in.function.registers[given.index].bits == 1;
    size = is_predicate ? build.select(in.read(given, type_predicate), build.constant(0), size)
                        : in.read(given, type_u32);
  }
  copy.inputs.push_back(size);
  build.emit(copy.op, copy.inputs, 0, false, 2 * warp_size);
}

}  // namespace

Transfer start_transfer(Decoder& in) {
  Transfer transfer{.type = in.take_type()};
  Op& op = transfer.op;
  op.elements = in.take("v2") ? 2 : in.take("v4") ? 4 : 1;
  op.bytes = static_cast<std::uint8_t>(op.elements * transfer.type.bits / 8);
  if (op.bytes == 0 || op.bytes > widest_bytes) throw UnknownForm{};
  op.in_shared_space = !in.take_one_of({"shared", "shared::cta"}).empty();
  in.take_one_of({"global", "const", "local", "param", "param::entry", "param::func"});
  op.polls = !in.take_one_of({"volatile", "relaxed", "acquire", "release", "cv"}).empty();
  ignore_hints(in);
  return transfer;
}

void add_address(Decoder& in, const ptx::Operand& address, Transfer& transfer) {
  Op& op = transfer.op;
  const ptx::Operand& base = base_of(address);
  if (base.kind == ptx::Operand::Kind::Symbol) {
    const ptx::Storage* variable = in.symbol(base).storage;
    op.in_shared_space = variable != nullptr && variable->space == ptx::Space::Shared;
  }
  op.displacement = address.value;
  op.is_guarded = in.guard().has_value();
  const Value pointer = in.read(base, op.in_shared_space ? type_u32 : type_u64);
  transfer.inputs = {pointer, in.guard().value_or(pointer)};
  if (address.parts.size() == 1) return;
  // `ptx::note_rows` has added the row that it must stay in.
  if (address.parts.size() != 4 || op.in_shared_space) throw UnknownForm{};
  Op check = op;
  check.run = row_check_handler();
  check.may_be_quick = false;
  in.build.emit(
      check,
      std::array{pointer, transfer.inputs[1], in.read(address.parts[1], type_u64),
                 in.read(address.parts[2], type_u64), in.read(address.parts[3], type_u32)},
      0, false);
}

void spill_parameters(Decoder& in) {
  for (const ptx::Storage& parameter : in.function.parameters) {
    const Symbols::Symbol& symbol = *in.symbols.find(in.build.routine, parameter.name);
    if (!symbol.address || symbol.address->area != Area::Local) continue;
    const Value address = in.address_of(symbol, 0, true);
    Op op{.run = store_handler(type_u64), .bytes = word_bytes};
    for (const Value word : in.words(parameter)) {
      in.build.emit(op, std::array{address, address, word}, 0, false);
      op.displacement += word_bytes;
    }
  }
}

bool decode_access(Decoder& in) {
  const std::string& opcode = in.opcode();
  if (opcode == "ld" || opcode == "ldu") {
    decode_load(in);
  } else if (opcode == "st") {
    decode_store(in);
  } else if (opcode == "atom" || opcode == "red") {
    decode_atomic(in, opcode == "atom");
  } else if (opcode == "cp") {
    decode_async_copy(in);
  } else if (opcode == "mbarrier") {
    decode_async_barrier(in);
  } else if (opcode == "membar" || opcode == "fence") {
    in.take_rest();
    in.build.emit({run_fence}, {}, 0, false, 8);
  } else if (opcode == "prefetch" || opcode == "prefetchu" || opcode == "applypriority") {
    in.take_rest();
  } else {
    return false;
  }
  return true;
}

}  // namespace wg::emu
