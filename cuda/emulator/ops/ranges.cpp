// A comparison such as `i < n` comes out alike in all lanes of nearly every warp. The least and the
// greatest index show that, so the lanes' own need not be worked out.
#include "emulator/ops/lanewise.hpp"

namespace wg::emu {
namespace {

struct IndexRange {
  S64 least;
  S64 greatest;
};

void find_range(Warp& warp, const Op& op) {
  const std::span<const S32> values(warp.lanes<S32>(op.in[0]), warp_size);
  const auto [least, greatest] = std::ranges::minmax(values);
  *warp.lanes<IndexRange>(op.out[0]) = {least, greatest};
}

U32 block_part_in(const Warp& warp, const Op& op) {
  return *reinterpret_cast<const U32*>(warp.block->first_frame + op.in[2]);
}

[[gnu::noinline]] void compare_each_lane(Warp& warp, const Op& op) {
  const Slot sums = warp.block->spare_addresses;
  const U32 block_part = block_part_in(warp, op);
  for (int lane = 0; lane < warp_size; ++lane) {
    warp.lanes<U32>(sums)[lane] = warp.lanes<U32>(op.in[0])[lane] + block_part;
  }
  Op plain{.out = {op.out_count == 0 ? sums : op.out[0]}, .in = {sums, op.in[3]}};
  if (op.is_index_second) std::swap(plain.in[0], plain.in[1]);
  op.general(warp, plain);
  if (op.out_count == 0) warp.tested = warp.mask_of(sums);
}

template <bool IsTest>
void compare_range(Warp& warp, const Op& op) {
  const IndexRange& range = *warp.lanes<IndexRange>(op.in[1]);
  const S64 block_part = static_cast<S32>(block_part_in(warp, op));
  const S64 least = range.least + block_part;
  const S64 greatest = range.greatest + block_part;
  const S64 bound = *warp.lanes<S32>(op.in[3]);
  // From 0 to 2^31, signed and unsigned numbers compare alike.
  if ((least | greatest | bound) >> 31 != 0 || (least <= bound && bound <= greatest)) {
    return compare_each_lane(warp, op);
  }
  const U32 outcome = (bound > greatest ? op.holds_below : op.holds_above) ? ~0U : 0;
  if constexpr (IsTest) {
    warp.tested = outcome;
  } else {
    U32* out = warp.lanes<U32>(op.out[0]);
    for (int lane = 0; lane < warp_size; ++lane) out[lane] = outcome;
  }
}

}  // namespace

const Operation& range_operation() {
  static const Operation operation{find_range};
  return operation;
}

const Operation& range_comparison() {
  static const Operation operation{.run = fastest<compare_range<false>>(),
                                   .test = compare_range<true>};
  return operation;
}

}  // namespace wg::emu
