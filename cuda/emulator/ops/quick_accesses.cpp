// Loads and stores whose lanes follow a pattern. They check their bounds once for the warp, and
// move eight lanes at a time.
#include "emulator/ops/locate.hpp"
#include "emulator/ops/patterns.hpp"

namespace wg::emu {
namespace {

/// How far ahead of an access the processor is asked to fetch, for later warps or blocks.
constexpr int fetch_ahead_bytes = 1024;

U32 block_part_of(const Warp& warp, const Op& op) {
  return *reinterpret_cast<const U32*>(warp.block->first_frame + op.in[op.in_count - 2]);
}

/// An access that is placed in its site's region.
struct Placed {
  const Pattern& pattern;
  AccessSite& site;
  U64 first;   ///< the first lane's index, times the scale
  U64 offset;  ///< of the first lane

  Placed(const Warp& warp, const Op& op, bool has_block_part)
      : pattern(*warp.lanes<Pattern>(op.in[1])),
        site(warp.block->sites[op.site]),
        first(has_block_part ? U64{pattern.first_index + block_part_of(warp, op)} * op.scale
                             : pattern.first),
        offset((first + site.shift) & site.mask) {}
  Placed(const Warp& warp, const Op& op) : Placed(warp, op, op.has_block_part) {}

  bool is_good() const { return offset < site.end && offset + pattern.span < site.end; }
  bool is_watched(const Warp& warp) const { return (warp.block->watched & site.events) != 0; }

  LoadTally::Shape shape() const {
    return {pattern.step, pattern.starts[1], pattern.starts[2], pattern.starts[3]};
  }
  /// Whether a watched load needs no more than a count in the site's tally.
  bool fits_tally(const Warp& warp, const Op& op) const {
    return site.quiet != nullptr && offset + pattern.span + op.bytes <= site.quiet->counted_bytes &&
           warp.active == all_lanes && site.tally->has_shape(shape());
  }

  std::byte* first_byte(const Warp& warp) const {
    return site.window.memory + site.window.lane_stride * warp_size * warp.index + offset;
  }

  void describe(const Warp& warp, Target& target) const {
    target.set_window(warp, site.window);
    target.lanes = warp.active;
    target.step = pattern.step;
    EightWords steps;
    spread(steps, *target.step);
    steps *= lane_in_group;
    WG_EACH_GROUP
    for (int g = 0; g < group_count; ++g) {
      EightWords start;
      spread(start, static_cast<U32>(offset + pattern.starts[g]));
      reinterpret_cast<EightWords*>(target.offsets.data())[g] = start + steps;
    }
    if (target.lanes == all_lanes) {
      target.lowest = offset;
      target.highest = offset + pattern.span;
    } else {
      target.fill_in_absent_lanes();
    }
  }
};

U64 base_of_access(const Warp& warp, const Op& op) {
  return *warp.lanes<U64>(op.in[op.in_count - 1]);
}

/// Points the op's site at the region that its first lane reaches. True if all its lanes fit there.
bool move_site(const Warp& warp, const Op& op, AccessKind kind) {
  const Placed before(warp, op);
  if (before.pattern.span == Pattern::irregular || before.offset < before.site.end) return false;
  // Below this, no narrow index wraps round, and signed and unsigned ones agree. An address in the
  // shared space wraps round as such an index does.
  const bool is_limited = op.index_form != IndexForm::Wide && !op.in_shared_space;
  const U64 limit = (U64{1} << 31) * op.scale;
  if (is_limited && before.first >= limit) return false;
  const U64 pointer = base_of_access(warp, op) + before.first + op.displacement;
  const Address address =
      op.in_shared_space ? Address::of_shared(static_cast<U32>(pointer), warp.block->shared_shift)
                         : Address::of(pointer);
  const Window* window = warp.block->window_of(address);
  if (window == nullptr || window->event == 0 || !allows(*window->region, kind) ||
      ((window->origin | address.offset) & (op.bytes - 1)) != 0) {
    return false;
  }
  // A kernel may free its heap, which the site would not notice.
  const Allocation* allocation = window->region->allocation;
  if (allocation != nullptr && allocation->kind == MemoryKind::KernelHeap) return false;
  before.site = {
      .shift = address.offset - window->origin - before.first,
      .mask = op.in_shared_space ? ~U32{0} : ~U64{0},
      .end = static_cast<U64>(std::max<S64>(window->region->bytes - op.bytes + 1, 0)),
      .events = window->event | (kind == AccessKind::Store ? Observer::ComingStores : 0U),
      .is_private = window->event != Observer::Accesses,
      .window = *window,
      .tally = before.site.tally};
  if (is_limited) {
    before.site.end =
        std::clamp<S64>(static_cast<S64>(before.site.shift + limit), 0, before.site.end);
  }
  return Placed(warp, op).is_good();
}

template <class Index, class Pointer>
void spell_out(const Warp& warp, const Op& op, Pointer* pointers) {
  const Index* indices = warp.lanes<Index>(op.in[0]);
  const U64 base = base_of_access(warp, op);
  const auto scale = static_cast<Index>(op.scale);
  const auto more = static_cast<Index>(op.has_block_part ? block_part_of(warp, op) : 0);
  using Product = std::conditional_t<std::is_signed_v<Index>, S64, U64>;
  WG_INDEPENDENT_LANES
  for (int lane = 0; lane < warp_size; ++lane) {
    pointers[lane] =
        static_cast<Pointer>(base + Product{static_cast<Index>(indices[lane] + more)} * scale);
  }
}

template <class Pointer>
void spell_out_pointers(const Warp& warp, const Op& op) {
  auto* pointers = warp.lanes<Pointer>(warp.block->spare_addresses);
  switch (op.index_form) {
    case IndexForm::Wide:
      return spell_out<U64>(warp, op, pointers);
    case IndexForm::Signed:
      return spell_out<S32>(warp, op, pointers);
    case IndexForm::Unsigned:
      return spell_out<U32>(warp, op, pointers);
  }
}

void run_in_general(Warp& warp, const Op& op) {
  op.in_shared_space ? spell_out_pointers<U32>(warp, op) : spell_out_pointers<U64>(warp, op);
  Op general = op;
  general.in[0] = warp.block->spare_addresses;
  op.general(warp, general);
}

[[gnu::noinline]] void try_again(Warp& warp, const Op& op, AccessKind kind) {
  static const Handler in_general = fastest<run_in_general>();
  (move_site(warp, op, kind) ? op.run : in_general)(warp, op);
}

/// Copies eight values. A plain `memcpy` would move halves, which later ops are slow to read whole.
template <class T>
void copy_group(void* to, const void* from) {
  using Unaligned [[gnu::vector_size(32), gnu::aligned(1)]] = U32;
  for (std::size_t i = 0; i < sizeof(T) / 4; ++i) {
    static_cast<Unaligned*>(to)[i] = static_cast<const Unaligned*>(from)[i];
  }
}

/// Where the lanes of each group lie side by side.
template <class T>
void read_runs(CellOfElement<T>* out, const std::byte* from, const Pattern& pattern) {
  WG_EACH_GROUP
  for (int g = 0; g < group_count; ++g, out += group_size) {
    const std::byte* start = g == 0 ? from : from + pattern.starts[g];
    if (g % 2 == 0) __builtin_prefetch(start + fetch_ahead_bytes);
    if constexpr (sizeof(T) >= 4) {
      copy_group<T>(out, start);
    } else {
      WG_INDEPENDENT_LANES
      for (int i = 0; i < group_size; ++i) out[i] = read_element<T>(start + i * sizeof(T));
    }
  }
}

/// Where the lanes of each group have one address.
template <class T>
void read_copies(CellOfElement<T>* out, const std::byte* from, const Pattern& pattern) {
  WG_EACH_GROUP
  for (int g = 0; g < group_count; ++g, out += group_size) {
    const auto value = read_element<T>(g == 0 ? from : from + pattern.starts[g]);
    for (int i = 0; i < group_size; ++i) out[i] = value;
  }
}

template <class T>
void read_lanes(CellOfElement<T>* out, const std::byte* from, const Pattern& pattern,
                std::size_t lane_stride) {
  const std::size_t step = pattern.step + lane_stride;
  if (step == 0) return read_copies<T>(out, from, pattern);
  if (step == sizeof(T) && lane_stride == 0) return read_runs<T>(out, from, pattern);
  for (int g = 0; g < group_count; ++g, out += group_size, from += group_size * lane_stride) {
    const std::byte* start = from + pattern.starts[g];
    std::array<CellOfElement<T>, group_size> group;
    for (int i = 0; i < group_size; ++i) group[i] = read_element<T>(start + i * step);
    for (int i = 0; i < group_size; ++i) out[i] = group[i];
  }
}

/// Makes the site's tally one for loads like this one, if they are quiet.
void aim_tally(const Warp& warp, const Op& op, const Placed& placed) {
  AccessSite& site = placed.site;
  QuietLoads& all = warp.block->quiet;
  const QuietLoads::Bounds& quiet = all.of(*site.window.region);
  if (quiet.counted_bytes == 0 || warp.active != all_lanes) return;
  if (site.quiet != nullptr && site.tally->has_shape(placed.shape())) return;
  if (site.tally == nullptr) site.tally = &all.new_tally();
  site.tally->tell(*warp.block->observer);
  site.tally->shape = placed.shape();
  site.tally->instruction = op.instruction;
  site.tally->region = site.window.region;
  site.tally->bytes = op.bytes;
  site.quiet = &quiet;
}

template <class T>
void load_by_pattern(Warp& warp, const Op& op) {
  const Placed placed(warp, op);
  if (!placed.is_good()) return try_again(warp, op, AccessKind::Load);
  bool is_watched = placed.is_watched(warp);
  if (is_watched && placed.fits_tally(warp, op)) {
    placed.site.tally->add(placed.offset);
    is_watched = false;
  }
  Target target;
  if (is_watched) placed.describe(warp, target);
  const std::byte* from = placed.first_byte(warp);
  const std::size_t stride = placed.site.window.lane_stride;
  if (sizeof(T) == 1 && op.elements == 4) {
    alignas(64) Lanes<U32> pixels;
    read_lanes<U32>(pixels.data(), from, placed.pattern, stride);
    unpack_pixels<T>(warp, op, pixels);
  } else {
    for (int k = 0; k < op.elements; ++k, from += sizeof(T)) {
      read_lanes<T>(warp.lanes<CellOfElement<T>>(op.out[k]), from, placed.pattern, stride);
    }
  }
  if (!is_watched) return charge_access(warp, placed.site.is_private, AccessKind::Load);
  report_access(warp, op, AccessKind::Load, target);
  aim_tally(warp, op, placed);
}

/// The commonest cases alone, so that it needs no stack and few registers.
template <class T, bool HasBlockPart>
void load_at_once(Warp& warp, const Op& op) {
  const Placed placed(warp, op, HasBlockPart);
  const U64 step = placed.pattern.step;
  if (!placed.is_good() || placed.site.is_private || (step != sizeof(T) && step != 0)) {
    return op.by_pattern(warp, op);
  }
  if (placed.is_watched(warp)) {
    if (!placed.fits_tally(warp, op)) return op.by_pattern(warp, op);
    placed.site.tally->add(placed.offset);
  }
  charge_access(warp, false, AccessKind::Load);
  auto* out = warp.lanes<CellOfElement<T>>(op.out[0]);
  const std::byte* from = placed.site.window.memory + placed.offset;
  step != 0 ? read_runs<T>(out, from, placed.pattern) : read_copies<T>(out, from, placed.pattern);
}

template <class T, class Cell>
void write_run(std::byte* to, const Cell* in) {
  if constexpr (sizeof(T) >= 4) {
    copy_group<T>(to, in);
  } else {
    std::array<T, group_size> group;
    for (int i = 0; i < group_size; ++i) group[i] = static_cast<T>(in[i]);
    std::memcpy(to, group.data(), sizeof group);
  }
}

template <class T, class Cell>
void write_lanes(std::byte* to, const Cell* in, LaneMask lanes, const Pattern& pattern,
                 std::size_t lane_stride) {
  constexpr LaneMask whole_group = (1U << group_size) - 1;
  const std::size_t step = pattern.step + lane_stride;
  for (int g = 0; lanes != 0; ++g, in += group_size, lanes >>= group_size) {
    std::byte* start = to + pattern.starts[g] + g * group_size * lane_stride;
    __builtin_prefetch(start + fetch_ahead_bytes);
    if (step == sizeof(T) && (lanes & whole_group) == whole_group) {
      write_run<T>(start, in);
      continue;
    }
    for (const int i : LanesOf{lanes & whole_group}) {
      const auto value = static_cast<T>(in[i]);
      std::memcpy(start + i * step, &value, sizeof value);
    }
  }
}

bool has_lanes_apart(const Pattern& pattern) {
  bool are_apart = pattern.step != 0;
  for (int g = 1; g < group_count; ++g) {
    are_apart &= pattern.starts[g] >= pattern.starts[g - 1] + group_size * pattern.step;
  }
  return are_apart;
}

template <class T>
void store_by_pattern(Warp& warp, const Op& op) {
  const Placed placed(warp, op);
  if (!placed.is_good()) return try_again(warp, op, AccessKind::Store);
  const bool is_watched = placed.is_watched(warp);
  Target target;
  if (is_watched) {
    placed.describe(warp, target);
    announce_store(warp, op, AccessKind::Store, target);
  }
  std::byte* to = placed.first_byte(warp);
  const std::size_t stride = placed.site.window.lane_stride;
  if (sizeof(T) == 1 && op.elements == 4) {
    write_lanes<U32>(to, packed_pixels(warp, op).data(), warp.active, placed.pattern, stride);
  } else {
    for (int k = 0; k < op.elements; ++k, to += sizeof(T)) {
      write_lanes<T>(to, warp.lanes<CellOfElement<T>>(op.in[first_value + k]), warp.active,
                     placed.pattern, stride);
    }
  }
  if (!is_watched) return charge_access(warp, placed.site.is_private, AccessKind::Store);
  report_access(warp, op, AccessKind::Store, target,
                has_lanes_apart(placed.pattern) ? 0 : overwritten_lanes<T>(warp, op, target));
}

template <class T, bool HasBlockPart>
void store_at_once(Warp& warp, const Op& op) {
  const Placed placed(warp, op, HasBlockPart);
  if (!placed.is_good() || placed.is_watched(warp) || placed.site.is_private ||
      placed.pattern.step != sizeof(T) || warp.active != all_lanes) {
    return op.by_pattern(warp, op);
  }
  charge_access(warp, false, AccessKind::Store);
  std::byte* to = placed.site.window.memory + placed.offset;
  const auto* in = warp.lanes<CellOfElement<T>>(op.in[first_value]);
  WG_EACH_GROUP
  for (int g = 0; g < group_count; ++g) {
    std::byte* start = g == 0 ? to : to + placed.pattern.starts[g];
    if (g % 2 == 0) __builtin_prefetch(start + fetch_ahead_bytes);
    write_run<T>(start, in + g * group_size);
  }
}

template <class T>
QuickHandlers quick_handlers_of(AccessKind kind) {
  if (kind == AccessKind::Load)
    return {{fastest<load_at_once<T, false>>(), fastest<load_at_once<T, true>>()},
            fastest<load_by_pattern<T>>()};
  return {{fastest<store_at_once<T, false>>(), fastest<store_at_once<T, true>>()},
          fastest<store_by_pattern<T>>()};
}

}  // namespace

QuickHandlers quick_handlers(AccessKind kind, int element_bytes) {
  switch (element_bytes) {
    case 1:
      return quick_handlers_of<std::uint8_t>(kind);
    case 2:
      return quick_handlers_of<std::uint16_t>(kind);
    case 4:
      return quick_handlers_of<U32>(kind);
    default:
      return quick_handlers_of<U64>(kind);
  }
}

}  // namespace wg::emu
