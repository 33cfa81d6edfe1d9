#include <cfenv>
#include <cstdlib>

#include "emulator/ops/lanewise.hpp"

namespace wg::emu {
namespace {

template <int Mode>
void set_rounding(Warp& /*warp*/, const Op& /*op*/) {
  std::fesetround(Mode);
}

template <class T>
void merge_lanes(Warp& warp, const Op& op) {
  T* out = warp.lanes<T>(op.out[0]);
  const T* in = warp.lanes<T>(op.in[0]);
  const LaneMask active = warp.active;
  WG_INDEPENDENT_LANES
  for (int lane = 0; lane < warp_size; ++lane) {
    const auto taken = static_cast<T>((active & lane_bits[lane]) != 0 ? -1 : 0);
    out[lane] = (in[lane] & taken) | (out[lane] & ~taken);
  }
}

}  // namespace

bool uses_avx2() {
#ifdef __x86_64__
  static const bool uses = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                           __builtin_cpu_supports("bmi2") &&
                           std::getenv("WARPGLASS_NO_AVX2") == nullptr;
  return uses;
#else
  return false;
#endif
}

Operation& OperationTable::add(const char* name, const Operation& shape, Handler run, int steps) {
  Operation& operation = operations_[name] = shape;
  operation.run = run;
  operation.steps = steps;
  return operation;
}

const Operation* OperationTable::find(std::string_view name) const {
  const auto found = operations_.find(name);
  return found == operations_.end() ? nullptr : &found->second;
}

OperationTable& OperationTables::of(Type type) {
  if (type.is_real()) return type.is_wide() ? f64 : f32;
  if (type.is_signed()) return type.is_wide() ? s64 : s32;
  return type.is_wide() ? u64 : u32;
}

const Operation* find_operation(std::string_view name, Type type) {
  static OperationTables tables = [] {
    OperationTables made;
    add_integer_operations(made);
    add_bit_operations(made);
    add_real_operations(made);
    add_conversions(made);
    return made;
  }();
  const Operation* own = tables.of(type).find(name);
  if (own != nullptr || !type.is_signed()) return own;
  return tables.of({Type::Kind::Unsigned, type.bits}).find(name);
}

Handler rounding_handler(Rounding rounding) {
  return rounding == Rounding::Zero   ? set_rounding<FE_TOWARDZERO>
         : rounding == Rounding::Down ? set_rounding<FE_DOWNWARD>
         : rounding == Rounding::Up   ? set_rounding<FE_UPWARD>
                                      : set_rounding<FE_TONEAREST>;
}

Handler merge_handler(bool is_wide) {
  return is_wide ? fastest<merge_lanes<U64>>() : fastest<merge_lanes<U32>>();
}

void read_active_mask(Warp& warp, const Op& op) {
  std::fill_n(warp.lanes<U32>(op.out[0]), warp_size, warp.active);
}

void read_clock(Warp& warp, const Op& op) {
  // The more often a block looks at the clock the faster it goes, so that a timed wait soon ends.
  constexpr U64 fastest_cycles_per_read = 1 << 20;
  BlockState& block = *warp.block;
  block.skipped_cycles += std::min(++block.clock_reads * 16, fastest_cycles_per_read);
  std::fill_n(warp.lanes<U64>(op.out[0]), warp_size, block.budget.spent() + block.skipped_cycles);
}

void note_sleep(Warp& warp, const Op& op) {
  constexpr U32 longest_sleep_ns = 1'000'000;
  const U32 asked_ns = warp.lanes<U32>(op.in[0])[std::countr_zero(warp.active)];
  warp.block->skipped_cycles += std::min(asked_ns, longest_sleep_ns);
  ++warp.polled;
}

}  // namespace wg::emu
