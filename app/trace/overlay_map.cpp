#include "trace/overlay_map.hpp"

#include <algorithm>
#include <atomic>

#include "core/first_failure.hpp"
#include "engine/host.hpp"
#include "model/limits.hpp"
#include "trace/cell_tracer.hpp"
#include "trace/writer_search.hpp"

namespace wg {
namespace {

class Mapper {
 public:
  using Publish = std::function<void(OverlayMap)>;

  Mapper(const OverlayRequest& request, PassInputPtr input, const Publish& publish,
         std::stop_token stop)
      : map_{request, std::vector<Cell>(request.lattice.cells.area())},
        layout_(request.job->layout),
        grid_(request.job->plan.launches.at(request.pass).grid),
        input_(std::move(input)),
        publish_(publish),
        stop_(std::move(stop)) {}

  /// `previous` is a map in the same colours, or null.
  void draw(const OverlayMap* previous) {
    if (input_->shown_buffer) {
      // The first stretch of a built-in kernel is finished even when asked to stop, or a dragged
      // slider would show nothing.
      tiling_ = infer_tiling(input_, map_.job->is_trusted() ? std::stop_token() : stop_);
      if (!place_blocks(previous)) return;
      const bool exact = previous != nullptr && previous->lattice.stride <= map_.lattice.stride;
      const std::vector<std::uint32_t> blocks = blocks_to_trace(exact);
      const auto block_at = [&](std::int64_t n) { return blocks[n] - 1; };
      if (!trace(std::ssize(blocks), block_at, shows_values(map_), INT64_MAX)) return;
    }
    map_.progress = 1;
    publish();
  }

 private:
  template <class Visit>
  void for_each_cell(const Visit& visit) {
    const auto& [origin, cells, stride] = map_.lattice;
    Cell* cell = map_.cells.data();
    for (int row = 0; row < cells.height; ++row) {
      for (int column = 0; column < cells.width; ++column) {
        visit(Point{origin.x + column * stride, origin.y + row * stride}, *cell++);
      }
    }
  }

  /// By the tiling where there is one, and else by running blocks until every cell has its own.
  bool place_blocks(const OverlayMap* previous) {
    std::int64_t missing = 0;
    std::int64_t some_element = 0;
    for_each_cell([&](Point pixel, Cell& cell) {
      if (const Cell* old = previous != nullptr ? previous->at(pixel) : nullptr) cell = *old;
      const std::optional<std::int64_t> element = layout_.element_at(pixel);
      if (!element) return;
      if (tiling_) {
        cell.block = static_cast<std::uint32_t>(tiling_->block_of(*element) + 1);
      } else if (previous != nullptr && previous->lattice.stride > map_.lattice.stride) {
        cell = {};
      }
      if (cell.block == 0 && missing++ == 0) some_element = *element;
    });
    const std::int64_t count = grid_.count();
    const auto start =
        static_cast<std::int64_t>(__int128_t{some_element} * count / layout_.elements);
    return missing == 0 ||
           trace(
               count, [&](std::int64_t n) { return nth_nearest(start, n, count); }, false, missing);
  }

  std::vector<std::uint32_t> blocks_to_trace(bool previous_is_exact) {
    const bool all = map_.threads || shows_values(map_);
    const int stride = map_.lattice.stride;
    std::vector<std::uint32_t> wanted;
    for_each_cell([&](Point pixel, const Cell& cell) {
      const bool at_edge =
          pixel.x + stride >= layout_.size.width || pixel.y + stride >= layout_.size.height;
      const bool known = cell.state != Cell::Untraced && (previous_is_exact || !tiling_);
      if (cell.block == 0 || !((at_edge && tiling_) || (all && !known))) return;
      if (wanted.empty() || wanted.back() != cell.block) wanted.push_back(cell.block);
    });
    // Few blocks are all traced, which finds those that hold nothing but idle threads.
    constexpr std::int64_t few = 65536;
    if (grid_.count() * map_.job->plan.launches[map_.pass].block.count() <= few &&
        layout_.elements <= few) {
      for (std::uint32_t block = 1; block <= grid_.count(); ++block) wanted.push_back(block);
      for_each_cell([&](Point /*pixel*/, Cell& cell) { cell = {}; });
    }
    std::ranges::sort(wanted);
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
    return wanted;
  }

  /// Traces `count` blocks, or until `missing` empty cells are filled. False if asked to stop.
  template <class BlockAt>
  bool trace(std::int64_t count, const BlockAt& block_at, bool counts, std::int64_t missing) {
    const PassRun run(input_, counts ? PassRun::Code::Whole : PassRun::Code::StoresOnly);
    const bool is_direct = tiling_ && tiling_->is_direct && layout_.drawing != Drawing::Plot;
    std::atomic<std::int64_t> next = 0;
    std::atomic<std::int64_t> left = missing;
    const auto is_done = [&] { return next >= count || left <= 0; };
    while (!is_done()) {
      const double until_ms = ms_since(start_) + (published_ ? 200 : 25);
      const std::stop_token stop =
          published_ || !map_.job->is_trusted() ? stop_ : std::stop_token();
      FirstFailure failure;
      // One core is left to the window.
#pragma omp parallel num_threads(std::max(cpu_threads() - 1, 1))
      failure.run([&] {
        CellTracer tracer(map_, run.launch(), *input_->shown_buffer, counts, is_direct);
        for (std::int64_t n = 0; left > 0 && (n = next++) < count;) {
          left -= tracer.trace(block_at(n), stop);
          if (ms_since(start_) > until_ms || stop.stop_requested()) break;
        }
      });
      failure.rethrow();
      if (stop.stop_requested()) return false;
      map_.progress = std::min(0.99, static_cast<double>(next) / static_cast<double>(count));
      if (!is_done()) publish();
    }
    return true;
  }

  /// Along a line of cells: the pixels from one block to the next, on average.
  float spacing(std::size_t first, std::size_t step, int length) const {
    int cells = 0;
    int changes = 0;
    std::uint32_t last = 0;
    for (int i = 0; i < length; ++i) {
      const std::uint32_t block = map_.cells[first + i * step].block;
      cells += block != 0 ? 1 : 0;
      changes += block != 0 && block != last ? 1 : 0;
      last = block;
    }
    return static_cast<float>(std::max(cells, 1) * map_.lattice.stride) /
           static_cast<float>(std::max(changes, 1));
  }

  void publish() {
    const auto [width, height] = map_.lattice.cells;
    const auto placed = std::ranges::find_if(map_.cells, [](Cell cell) { return cell.block != 0; });
    const std::size_t at = placed == map_.cells.end() ? 0 : placed - map_.cells.begin();
    map_.block_width = spacing(at / width * width, 1, width);
    map_.block_height = spacing(at % width, width, height);
    publish_(map_);
    published_ = true;
  }

  OverlayMap map_;
  const Layout& layout_;
  Dim3 grid_;
  PassInputPtr input_;
  const Publish& publish_;
  std::stop_token stop_;
  std::optional<Tiling> tiling_;
  Clock::time_point start_ = Clock::now();
  bool published_ = false;
};

}  // namespace

Lattice lattice_over(Point first, Point last, Extent size) {
  constexpr std::int64_t most_cells = 2'600'000;
  first = {std::clamp(first.x, 0, size.width - 1), std::clamp(first.y, 0, size.height - 1)};
  last = {std::clamp(last.x, first.x, size.width + max_threads_a_block),
          std::clamp(last.y, first.y, size.height + max_threads_a_block)};
  for (int stride = 1;; stride *= 2) {
    const int step = 32 * stride;
    const Point origin{first.x / step * step, first.y / step * step};
    const Extent cells{(last.x / step + 1) * 32 - origin.x / stride,
                       (last.y / step + 1) * 32 - origin.y / stride};
    if (cells.area() <= most_cells && std::max(cells.width, cells.height) <= 8192) {
      return {origin, cells, stride};
    }
  }
}

const Cell* OverlayMap::at(Point pixel) const {
  const auto& [origin, extent, stride] = lattice;
  if (pixel.x < origin.x || pixel.y < origin.y) return nullptr;
  const Point cell{(pixel.x - origin.x) / stride, (pixel.y - origin.y) / stride};
  return extent.contains(cell) ? &cells[std::size_t{1} * cell.y * extent.width + cell.x] : nullptr;
}

void draw_overlay_map(const OverlayRequest& request, const OverlayMap* previous,
                      const std::function<void(OverlayMap)>& publish, const std::stop_token& stop) {
  const bool same_colours = previous != nullptr && previous->job == request.job &&
                            previous->pass == request.pass && previous->branch == request.branch &&
                            previous->overlay == request.overlay;
  if (PassInputPtr input = pass_input(request.job, request.pass, stop)) {
    Mapper(request, std::move(input), publish, stop).draw(same_colours ? previous : nullptr);
  }
}

}  // namespace wg
