#include "analysis/block_trace.hpp"

#include <bit>
#include <numbers>
#include <numeric>

#include "analysis/requests.hpp"
#include "emulator/emulator.hpp"

namespace wg {
namespace {

class Reducer final : public BlockObserver {
 public:
  Reducer(BlockTrace& trace, Detail detail, Extent size, int input_pixel_bytes)
      : trace_(trace), detail_(detail), size_(size), input_pixel_bytes_(input_pixel_bytes) {}

  void on_request(int warp_index, const Request& request) override {
    WarpTrace& warp = trace_.warps[warp_index];
    SiteCounts& counts = trace_.counts.sites[request.site];
    ++counts.requests;
    counts.lanes += std::popcount(request.active);
    if (request.site.action == Action::Branch) {
      counts.lanes_taking += std::popcount(request.taken);
      note_branch(warp, request);
      return;
    }
    const Cost cost = cost_of(request);
    counts.buffer = request.buffer;
    counts.cost += cost.actual;
    counts.least += cost.least;
    if (is_global(request.site.action)) {
      warp.sectors += cost.actual;
      warp.least_sectors += cost.least;
    }
    if (request.site.action == Action::GlobalStore) note_store(warp_index, request);
    if (detail_ == Detail::Requests) keep(warp, request);
  }

  void on_guard(int thread, Point pixel) override {
    if (detail_ != Detail::Counts && !trace_.guarded[thread]) trace_.guarded[thread] = pixel;
  }

 private:
  // Over several visits, as in a loop: divergent if any visit was, else taking if any was.
  static void note_branch(WarpTrace& warp, const Request& request) {
    Taking& taking = warp.branches[request.site];
    if (request.taken == 0 || taking == Taking::Some) return;
    taking = request.taken == request.active ? Taking::All : Taking::Some;
  }

  void note_store(int warp, const Request& request) {
    trace_.warps[warp].storing |= request.active;
    if (detail_ == Detail::Counts) return;
    for (int lane = 0; lane < warp_size; ++lane) {
      if (!has_lane(request.active, lane)) continue;
      trace_.stores.push_back({static_cast<int>(request.offsets[lane] / sizeof(Texel)),
                               static_cast<int>(request.width / sizeof(Texel)),
                               warp * warp_size + lane});
    }
  }

  void keep(WarpTrace& warp, const Request& request) {
    std::vector<Request>& visits = warp.visits[request.site];
    if (visits.size() < kept_visits) visits.push_back(request);
    if (request.site.action != Action::GlobalLoad) return;
    if (std::string_view(request.buffer) == "weights") return;
    for (int lane = 0; lane < warp_size; ++lane) {
      if (!has_lane(request.active, lane)) continue;
      const unsigned pixel = request.offsets[lane] / input_pixel_bytes_;
      const Point first{static_cast<int>(pixel % size_.width),
                        static_cast<int>(pixel / size_.width)};
      const int last_x = std::min<int>(first.x + (request.width - 1) / 4, size_.width - 1);
      Footprint& read = trace_.input_read ? *trace_.input_read
                                          : trace_.input_read.emplace(Footprint{first, first});
      read.first = {std::min(read.first.x, first.x), std::min(read.first.y, first.y)};
      read.last = {std::max(read.last.x, last_x), std::max(read.last.y, first.y)};
    }
  }

  BlockTrace& trace_;
  Detail detail_;
  Extent size_;
  int input_pixel_bytes_;
};

}  // namespace

std::optional<int> BlockTrace::thread_at(Point pixel, Extent size) const {
  if (size.contains(pixel)) {
    const int index = pixel.y * size.width + pixel.x;
    for (const PixelStore& store : stores) {
      if (index >= store.first && index < store.first + store.count) return store.thread;
    }
    return {};
  }
  for (std::size_t thread = 0; thread < guarded.size(); ++thread) {
    if (guarded[thread] == pixel) return static_cast<int>(thread);
  }
  return {};
}

BlockTrace trace_block(const Launch& launch, Point block, Detail detail, Extent size,
                       int input_pixel_bytes) {
  const auto threads = static_cast<int>(launch.shape.block.area());
  BlockTrace trace{block, {1, divide_up(threads, warp_size), threads, threads}};
  trace.warps.resize(trace.counts.warps);
  if (detail != Detail::Counts) trace.guarded.resize(threads);
  Reducer reducer(trace, detail, size, input_pixel_bytes);
  run_block(launch, block, {&reducer});
  for (const WarpTrace& warp : trace.warps) {
    trace.counts.idle_threads -= std::popcount(warp.storing);
    for (const auto& [site, taking] : warp.branches) {
      SiteCounts& counts = trace.counts.sites[site];
      counts.warps_taking += taking != Taking::None ? 1 : 0;
      counts.warps_divergent += taking == Taking::Some ? 1 : 0;
    }
  }
  return trace;
}

Counts count_launch(const Launch& launch) {
  const Extent grid = launch.shape.grid;
  const auto blocks = static_cast<int>(grid.area());
  Counts total;
#pragma omp parallel
  {
    Counts counts;
#pragma omp for schedule(guided)
    for (int i = 0; i < blocks; ++i) {
      counts += trace_block(launch, {i % grid.width, i / grid.width}, Detail::Counts).counts;
    }
#pragma omp critical
    total += counts;
  }
  return total;
}

ScatteredOrder::ScatteredOrder(std::int64_t count)
    : count_(std::max<std::int64_t>(count, 1)),
      stride_(static_cast<std::int64_t>(static_cast<double>(count_) / std::numbers::phi)) {
  while (std::gcd(stride_, count_) != 1) ++stride_;
}

}  // namespace wg
