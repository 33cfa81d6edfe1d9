#include "runtime/device/access_shapes.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "emulator/emulator.hpp"

namespace wg::runtime {
namespace {

/// A shorter distance between two accesses is more likely a few elements that belong together.
constexpr std::int64_t least_row_elements = 16;

/// By thread: the offsets of its first two accesses with one instruction; -1 for none.
using FirstOffsets = std::vector<std::array<std::int64_t, 2>>;
/// By instruction.
using BufferOffsets = std::map<int, FirstOffsets>;

ElementType type_moved_by(const Access& access) {
  if (access.instruction->has("f32")) return {"float", Scalar::F32};
  if (access.instruction->has("f64")) return {"double", Scalar::F64};
  if (access.bytes == 1) return {"unsigned char", Scalar::U8};
  if (access.bytes == 2) return {"unsigned short", Scalar::U16};
  const bool is_wide = access.instruction->has("u64") || access.instruction->has("b64");
  return is_wide ? ElementType{"unsigned long", Scalar::U64} : ElementType{"int", Scalar::I32};
}

class OffsetRecorder final : public Observer {
 public:
  OffsetRecorder(const Plan& plan, std::vector<AccessShape>& shapes, std::stop_source enough)
      : offsets(plan.buffers.size()),
        threads_(plan.launches[0].block.count()),
        shapes_(shapes),
        enough_(std::move(enough)) {}

  unsigned wants() const override { return Accesses; }
  void on_access(const Access& access) override {
    constexpr int most_accesses = 100'000;
    constexpr std::size_t most_instructions = 256;
    if (++accesses_ > most_accesses) enough_.request_stop();
    const int buffer = access.region->buffer;
    if (buffer < 0) return;
    if (shapes_[buffer].element.name.empty()) shapes_[buffer].element = type_moved_by(access);
    if (!offsets[buffer].contains(access.instruction->id) && ++instructions_ > most_instructions)
      return;
    FirstOffsets& first = offsets[buffer][access.instruction->id];
    first.resize(threads_, {-1, -1});
    for (int lane = 0; lane < warp_size; ++lane) {
      if (!has_lane(access.lanes, lane)) continue;
      for (std::int64_t& offset : first[access.warp * warp_size + lane]) {
        if (offset >= 0) continue;
        offset = access.offsets[lane];
        break;
      }
    }
  }

  std::vector<BufferOffsets> offsets;  ///< by buffer

 private:
  std::int64_t threads_;
  std::vector<AccessShape>& shapes_;
  std::stop_source enough_;
  int accesses_ = 0;
  std::size_t instructions_ = 0;
};

/// Finds the most common distance between pairs of offsets.
class Distances {
 public:
  void add(std::int64_t one, std::int64_t other) {
    if (one >= 0 && other >= 0 && one != other) ++counts_[std::abs(one - other)];
  }
  /// 0 where there is none.
  std::int64_t usual() const {
    const auto most = std::ranges::max_element(counts_, {}, [](auto each) { return each.second; });
    return most == counts_.end() ? 0 : most->first;
  }

 private:
  std::map<std::int64_t, int> counts_;
};

/// `next` is of the next block: the one below, where the grid has more than one row.
void find_rows(const Launch& launch, const Buffer& buffer, const BufferOffsets& own,
               const BufferOffsets& next, AccessShape& shape) {
  const std::int64_t element_bytes = shape.element.bytes();
  Distances across, down, round_loop, to_next_block, within_thread;
  const FirstOffsets* previous = nullptr;
  for (const auto& [instruction, first] : own) {
    const auto in_next = next.find(instruction);
    for (std::int64_t thread = 0; thread < std::ssize(first); ++thread) {
      const Index3 place = launch.block.place_of(thread);
      const std::int64_t offset = first[thread][0];
      if (place.x > 0) across.add(offset, first[thread - 1][0]);
      if (place.y > 0) down.add(offset, first[thread - launch.block.x][0]);
      round_loop.add(offset, first[thread][1]);
      if (in_next != next.end()) to_next_block.add(offset, in_next->second[thread][0]);
      if (previous != nullptr &&
          std::abs(offset - (*previous)[thread][0]) >= least_row_elements * element_bytes) {
        within_thread.add(offset, (*previous)[thread][0]);
      }
    }
    previous = &first;
  }
  shape.step_bytes = across.usual();

  const auto take = [&](std::int64_t row_bytes, std::int64_t least_elements) {
    if (shape.row_bytes == 0 && row_bytes >= least_elements * element_bytes &&
        row_bytes < buffer.bytes() && buffer.bytes() % row_bytes == 0) {
      shape.row_bytes = row_bytes;
    }
  };
  // In a transposed access, it is the threads in x that are a row apart.
  take(launch.block.y > 1 ? std::max(down.usual(), across.usual()) : 0, 2);
  take(across.usual(), least_row_elements);
  if (launch.grid.y > 1 && launch.block.y == 1) take(to_next_block.usual(), 2);
  // Blocks and loops that walk along a list also move by whole multiples of the block.
  const std::int64_t block_bytes = launch.block.x * std::max(across.usual(), element_bytes);
  for (const Distances* distances : {&within_thread, &round_loop, &to_next_block}) {
    if (distances->usual() % block_bytes != 0) take(distances->usual(), least_row_elements);
  }
}

}  // namespace

std::vector<AccessShape> access_shapes(const Plan& plan, const std::stop_token& stop) {
  std::vector<AccessShape> shapes(plan.buffers.size());
  const Launch& launch = plan.launches.at(0);
  DeviceMemory memory(plan);
  const PreparedLaunch prepared(plan, 0, memory);
  const auto offsets_of = [&](Index3 block) {
    std::stop_source enough;
    const std::stop_callback pass_on(stop, [&] { enough.request_stop(); });
    OffsetRecorder recorder(plan, shapes, enough);
    BlockRunner(prepared).run(block, recorder, enough.get_token());
    return std::move(recorder.offsets);
  };
  // Blocks at the grid's edge often clamp their indices, or have idle threads.
  const Index3 block{(launch.grid.x - 1) / 2, (launch.grid.y - 1) / 2, 0};
  const std::vector<BufferOffsets> own = offsets_of(block);
  std::vector<BufferOffsets> next(own.size());
  if (launch.grid.y > 1) {
    next = offsets_of({block.x, block.y + 1, 0});
  } else if (launch.grid.x > 1) {
    next = offsets_of({block.x + 1, block.y, 0});
  }
  for (std::size_t i = 0; i < shapes.size(); ++i)
    find_rows(launch, plan.buffers[i], own[i], next[i], shapes[i]);

  // The output of a stencil in a 1D launch shows no rows, but has as many elements as its input.
  const auto count_of = [&](std::size_t i) {
    return plan.buffers[i].bytes() / shapes[i].element.bytes();
  };
  for (std::size_t with = 0; with < shapes.size(); ++with) {
    for (std::size_t i = 0; shapes[with].row_bytes != 0 && i < shapes.size(); ++i) {
      if (shapes[i].row_bytes != 0 || own[i].empty() || count_of(i) != count_of(with)) continue;
      shapes[i].row_bytes =
          shapes[with].row_bytes / shapes[with].element.bytes() * shapes[i].element.bytes();
    }
  }
  return shapes;
}

}  // namespace wg::runtime
