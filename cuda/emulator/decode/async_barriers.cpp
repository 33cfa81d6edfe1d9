// An `mbarrier` is 8 bytes of shared memory, which loads, stores and atomics look after. An arrival
// returns the bytes as they were, as the token to wait with.
#include "emulator/decode/transfer.hpp"

namespace wg::emu {
namespace {

// The bits of a barrier: the arrivals that each phase expects, those still pending, and the phase.
constexpr int pending_shift = 32;
constexpr int phase_shift = 63;
constexpr std::uint64_t count_mask = (1U << 20) - 1;

/// `count` threads arrive, and later phases expect `dropped` fewer.
std::uint64_t after_arrival(std::uint64_t state, std::uint64_t count, std::uint64_t dropped) {
  const std::uint64_t expected = (state - dropped) & count_mask;
  const std::uint64_t pending = ((state >> pending_shift) - count) & count_mask;
  const std::uint64_t phase = (state >> phase_shift) ^ (pending == 0 ? 1 : 0);
  return phase << phase_shift | (pending == 0 ? expected : pending) << pending_shift | expected;
}

Transfer barrier_transfer(Decoder& in, std::size_t address, Handler run) {
  // Each block is a cluster of its own.
  const bool is_in_cluster = in.take("shared::cluster");
  Transfer transfer = start_transfer(in);
  transfer.op.in_shared_space |= is_in_cluster;
  transfer.op.run = run;
  add_address(in, in.operand(address), transfer);
  return transfer;
}

Value emit_arrival(Decoder& in, std::size_t address, Value count, bool drops) {
  Transfer arrival = barrier_transfer(in, address, atomic_handler());
  arrival.op.combine = arrival.op.combine_in_global = after_arrival;
  arrival.op.polls = false;
  arrival.inputs.push_back(count);
  arrival.inputs.push_back(drops ? count : in.build.constant(0, true));
  return in.build.emit(arrival.op, arrival.inputs, 1, true)[0];
}

Value read_count(Decoder& in, std::size_t index) {
  return in.build.resized(in.read(index, type_u32), type_u32, true);
}

void decode_barrier_test(Decoder& in) {
  Builder& build = in.build;
  const bool by_parity = in.take("parity");
  Transfer load = barrier_transfer(in, 1, load_handler(type_u64));
  load.op.polls = true;
  const auto phase_of = [&](Value state) {
    return build.apply("shr", type_u32, {build.part(state, 1, 32), build.constant(31)});
  };
  const Value now = phase_of(build.emit(load.op, load.inputs, 1, true)[0]);
  const Value awaited =
      by_parity ? build.apply("and", type_u32, {in.read(2, type_u32), build.constant(1)})
                : phase_of(in.read(2, type_u64));
  in.write(in.operand(0), compared(build, "ne", type_u32, now, awaited), type_predicate);
}

}  // namespace

void decode_async_barrier(Decoder& in) {
  Builder& build = in.build;
  const std::string_view name = in.take_one_of(
      {"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"});
  if (name == "init") {
    Transfer store = barrier_transfer(in, 0, store_handler(type_u64));
    const Value count = in.read(1, type_u32);
    store.inputs.push_back(build.packed(std::array{count, count}, 32));
    build.emit(store.op, store.inputs, 0, false);
  } else if (name == "inval") {
    in.take_rest();
  } else if (name == "pending_count") {
    in.take_type();
    const Value upper = build.part(in.read(1, type_u64), 1, 32);
    in.write(in.operand(0), build.apply("and", type_u32, {upper, build.constant(count_mask)}),
             type_u32);
  } else if (name.starts_with("arrive")) {
    in.take("noComplete");
    const Value count = in.operand_count() > 2 ? read_count(in, 2) : build.constant(1, true);
    in.write(in.operand(0), emit_arrival(in, 1, count, name == "arrive_drop"), type_u64);
  } else if (name.ends_with("_wait")) {
    decode_barrier_test(in);
  } else {
    throw UnknownForm{};
  }
}

void decode_copy_arrival(Decoder& in) {
  // The copies are done already. Without `noinc`, the arrival only undoes its own increment.
  if (!in.take("arrive")) throw UnknownForm{};
  emit_arrival(in, 0, in.build.constant(in.take("noinc") ? 1 : 0, true), false);
}

}  // namespace wg::emu
