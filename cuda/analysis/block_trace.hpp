#pragma once

#include <optional>
#include <vector>

#include "analysis/counts.hpp"
#include "kernel/launch.hpp"

namespace wg {

/// How many of a warp's lanes take a branch.
enum class Taking : std::uint8_t { None, Some, All };

struct WarpTrace {
  std::int64_t sectors = 0;  ///< of global loads and stores
  std::int64_t least_sectors = 0;
  std::uint32_t storing = 0;  ///< lanes
  std::map<Site, Taking> branches;
  /// The first `kept_visits` requests at each site. From `Detail::Requests` up.
  std::map<Site, std::vector<Request>> visits;
};

constexpr std::size_t kept_visits = 16;

/// A run of pixels, by index in the flattened image, that one thread stored.
struct PixelStore {
  int first = 0;
  int count = 0;
  int thread = 0;
};

/// The corners, both included, of the pixels that a block read.
struct Footprint {
  Point first;
  Point last;
};

enum class Detail { Counts, Pixels, Requests };

/// One block's record, reduced.
struct BlockTrace {
  Point block;
  Counts counts;
  std::vector<WarpTrace> warps;
  std::vector<PixelStore> stores;             ///< from `Detail::Pixels` up
  std::vector<std::optional<Point>> guarded;  ///< by thread: the first pixel it tested; likewise
  std::optional<Footprint> input_read;        ///< from `Detail::Requests` up

  /// The thread that stored `pixel`, or else an idle one that hangs over the edge there.
  std::optional<int> thread_at(Point pixel, Extent size) const;
};

/// Runs one block of a `Build::Emulated` launch. `input_pixel_bytes` places `input_read`.
BlockTrace trace_block(const Launch& launch, Point block, Detail detail, Extent size = {},
                       int input_pixel_bytes = 4);

/// Counts every block, in parallel.
Counts count_launch(const Launch& launch);

/// The nth of `count` items in an order that spreads any first few evenly, for fair samples.
class ScatteredOrder {
 public:
  explicit ScatteredOrder(std::int64_t count);
  std::int64_t operator[](std::int64_t n) const { return n * stride_ % count_; }

 private:
  std::int64_t count_;
  std::int64_t stride_;
};

}  // namespace wg
