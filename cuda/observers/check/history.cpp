#include "observers/check/history.hpp"

namespace wg::check {
namespace {

/// Marks have 32 bits.
constexpr std::size_t most_visits = (std::size_t{1} << 32) / warp_size - 1;
/// A chunk takes 500 to 1,600 bytes until it is packed.
constexpr std::size_t least_unpacked = 1024;
constexpr std::size_t region_bytes_per_unpacked = 4096;
/// Accesses at random would unpack a chunk for each lane, so they are given more room instead.
constexpr std::int64_t least_lanes_per_unpacking = 24;

template <class Visit>
void for_each_marked_cell(const Chunk& chunk, Visit visit) {
  for (int plane = 0; plane < PlaneCount; ++plane) {
    for (std::uint64_t left = chunk.marked[plane]; left != 0; left &= left - 1) {
      visit(plane, std::countr_zero(left));
    }
  }
}

}  // namespace

void Shadow::lay_out(const Access& access) {
  Shadow old = std::exchange(*this, {});
  region_ = access.region;
  cell_shift_ = std::min<unsigned>(old.cell_shift_, std::countr_zero(access.bytes));
  const std::size_t chunks = (region_->bytes >> cell_shift_) / Chunk::cell_count + 1;
  table_ = emu::ZeroedBytes(chunks * sizeof(void*));
  most_used_ = std::max<std::size_t>(least_unpacked, region_->bytes / region_bytes_per_unpacked);

  const unsigned parts = old.cell_bytes() / cell_bytes();
  const unsigned part_bits = 8 * cell_bytes();
  old.for_each_chunk([&](const Chunk& from) {
    for_each_marked_cell(from, [&](int plane, unsigned cell) {
      const std::uint32_t first = (from.number * Chunk::cell_count + cell) * parts;
      const unsigned at = first % Chunk::cell_count;
      Chunk::Page& to = chunk_of(first).mark(plane, Chunk::bits_of(at, parts));
      const std::uint32_t second = from.second(plane, cell);
      for (unsigned part = 0; part < parts; ++part) {
        to.latest[at + part] = from.latest(plane, cell);
        to.second[at + part] =
            plane == Writers ? second >> part * part_bits & ((1U << part_bits) - 1) : second;
      }
    });
    return false;
  });
}

void Shadow::set_packed(std::uint32_t number, PackedChunk chunk) {
  packed_bytes_ += chunk.size() - packed_[number].size();
  packed_[number] = std::move(chunk);
}

Chunk& Shadow::pack_oldest() {
  packed_.resize(table_.bytes().size() / sizeof(void*));
  Chunk& chunk = *chunks_[oldest_];
  oldest_ = (oldest_ + 1) % used_;
  set_packed(chunk.number, {chunk, cells()});
  table()[chunk.number] = nullptr;
  return chunk;
}

Chunk& Shadow::add_chunk(std::uint32_t number) {
  const bool is_packed = !packed_.empty() && packed_[number];
  if (is_packed && ++unpackings_ * least_lanes_per_unpacking > lanes_seen_) ++most_used_;
  if (used_ == chunks_.size() && used_ < most_used_) chunks_.push_back(std::make_unique<Chunk>());
  Chunk& chunk = used_ < most_used_ ? *chunks_[used_++] : pack_oldest();
  chunk.number = number;
  chunk.marked = {};
  if (is_packed) {
    packed_[number].unpack(chunk, cells());
    set_packed(number, {});
  }
  table()[number] = &chunk;
  return chunk;
}

void Shadow::unpack_all_of(const Access& access) {
  // To unpack one lane's chunk may be to pack another's.
  for (std::int64_t before = -1; std::exchange(before, unpackings_) != unpackings_;) {
    for_each_lane(access.lanes, [&](int lane) {
      const std::uint32_t number = (access.offsets[lane] >> cell_shift_) / Chunk::cell_count;
      if (packed_[number]) add_chunk(number);
    });
  }
}

void Shadow::forget() {
  for (std::size_t i = 0; i < used_; ++i) table()[chunks_[i]->number] = nullptr;
  used_ = oldest_ = packed_bytes_ = 0;
  packed_.clear();
}

Mark History::mark_of(const Visit& now) {
  Mark& latest = latest_[now.instruction->id % latest_.size()];
  if (latest != 0 && latest / warp_size <= visit_count_) {
    const Visit& before = visit(latest);
    if (before.instruction == now.instruction && before.time == now.time &&
        before.warp == now.warp && before.kind == now.kind)
      return latest;
  }
  if (visit_count_ >= room_) drop_unmarked_visits();
  if (visit_count_ == visits_.size()) visits_.emplace_back();
  visits_[visit_count_] = now;
  return latest = ++visit_count_ * warp_size;
}

std::size_t History::bytes_taken() {
  std::size_t taken = visit_count_ * sizeof(Visit);
  for (const Shadow& shadow : shadows_) taken += shadow.bytes_taken();
  return taken;
}

void History::forget() {
  if (std::exchange(visit_count_, 0) == 0) return;
  for (Shadow& shadow : shadows_) shadow.forget();
}

void History::drop_unmarked_visits() {
  const auto for_each_mark = [&](bool changes, auto action) {
    for (Shadow& shadow : shadows_) {
      shadow.for_each_chunk([&](Chunk& chunk) {
        for_each_marked_cell(chunk, [&](int plane, unsigned cell) {
          action(chunk.pages[plane]->latest[cell]);
          if (plane != Writers) action(chunk.pages[plane]->second[cell]);
        });
        return changes;
      });
    }
  };
  std::vector<Mark> moved(visit_count_ + 1);
  std::size_t marks = 0;
  for_each_mark(false, [&](Mark mark) {
    ++marks;
    moved[mark / warp_size] = mark;
  });
  std::size_t kept = 0;
  for (std::size_t old = 1; old <= visit_count_; ++old) {
    if (moved[old] == 0) continue;
    visits_[kept] = visits_[old - 1];
    moved[old] = ++kept * warp_size;
  }
  if (std::exchange(visit_count_, kept) != kept) {
    for_each_mark(true, [&](Mark& mark) { mark = moved[mark / warp_size] + lane_of(mark); });
  }
  if (2 * kept > most_visits) throw std::bad_alloc();
  // Enough that this search costs little for each visit.
  room_ = std::min(std::max({least_room, 2 * kept, marks / warp_size / 2}), most_visits - 1);
}

}  // namespace wg::check
