#include "observers/check/history.hpp"

namespace wg::check {
namespace {

/// Marks have 32 bits.
constexpr std::size_t most_visits = (std::size_t{1} << 32) / warp_size - 1;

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
  const Shadow old = std::exchange(*this, {});
  region_ = access.region;
  cell_shift_ = std::min<unsigned>(old.cell_shift_, std::countr_zero(access.bytes));
  const std::size_t chunks = (region_->bytes >> cell_shift_) / Chunk::cell_count + 1;
  table_ = emu::ZeroedBytes(chunks * sizeof(void*));

  const unsigned parts = old.cell_bytes() / cell_bytes();
  const unsigned part_bits = 8 * cell_bytes();
  for (const std::unique_ptr<Chunk>& from : old.chunks()) {
    for_each_marked_cell(*from, [&](int plane, unsigned cell) {
      const std::uint32_t first = (from->number * Chunk::cell_count + cell) * parts;
      const unsigned at = first % Chunk::cell_count;
      Chunk::Page& to = chunk_of(first).mark(plane, Chunk::bits_of(at, parts));
      const std::uint32_t second = from->second(plane, cell);
      for (unsigned part = 0; part < parts; ++part) {
        to.latest[at + part] = from->latest(plane, cell);
        to.second[at + part] =
            plane == Writers ? second >> part * part_bits & ((1U << part_bits) - 1) : second;
      }
    });
  }
}

Chunk& Shadow::add_chunk(std::uint32_t number) {
  if (used_ == chunks_.size()) chunks_.push_back(std::make_unique<Chunk>());
  Chunk& chunk = *chunks_[used_++];
  chunk.number = number;
  chunk.marked = {};
  table()[number] = &chunk;
  return chunk;
}

void Shadow::forget() {
  for (const std::unique_ptr<Chunk>& chunk : chunks()) table()[chunk->number] = nullptr;
  used_ = 0;
}

Mark History::mark_of(const Visit& now) {
  Mark& latest = latest_[now.instruction->id % latest_.size()];
  if (latest != 0 && latest / warp_size <= visits_.size()) {
    const Visit& before = visit(latest);
    if (before.instruction == now.instruction && before.time == now.time &&
        before.warp == now.warp && before.kind == now.kind)
      return latest;
  }
  if (visits_.size() >= room_) drop_unmarked_visits();
  visits_.push_back(now);
  return latest = visits_.size() * warp_size;
}

void History::forget() {
  if (visits_.empty()) return;
  visits_.clear();
  for (Shadow& shadow : shadows_) shadow.forget();
}

void History::drop_unmarked_visits() {
  std::vector<Visit> kept;
  std::vector<Mark> moved(visits_.size() + 1);
  std::size_t marks = 0;
  const auto renumber = [&](Mark& mark) {
    ++marks;
    if (mark == 0) return;
    Mark& to = moved[mark / warp_size];
    if (to == 0) {
      kept.push_back(visit(mark));
      to = kept.size() * warp_size;
    }
    mark = to + lane_of(mark);
  };
  for (const Shadow& shadow : shadows_) {
    for (const std::unique_ptr<Chunk>& chunk : shadow.chunks()) {
      for_each_marked_cell(*chunk, [&](int plane, unsigned cell) {
        renumber(chunk->pages[plane]->latest[cell]);
        if (plane != Writers) renumber(chunk->pages[plane]->second[cell]);
      });
    }
  }
  if (2 * kept.size() > most_visits) throw std::bad_alloc();
  visits_ = std::move(kept);
  // Enough that this search costs little for each visit.
  room_ = std::min(std::max({least_room, 2 * visits_.size(), marks / warp_size}), most_visits - 1);
}

}  // namespace wg::check
