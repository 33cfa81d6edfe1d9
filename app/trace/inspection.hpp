#pragma once

#include "trace/block_trace.hpp"
#include "trace/source_map.hpp"
#include "trace/writer_search.hpp"

namespace wg {

struct ThreadPlace {
  Index3 block;
  Index3 thread;
  bool operator==(const ThreadPlace&) const = default;
};

/// For a thread that has no place on the picture.
constexpr Point no_pixel{-1, -1};

struct InspectionRequest {
  JobPtr job;
  int pass = 0;
  Point pixel;                               ///< may hang over the image
  std::optional<ThreadPlace> wanted_thread;  ///< where set, the pixel follows from it
  bool operator==(const InspectionRequest&) const = default;
};

/// What the block and the thread at one pixel did.
struct Inspection : InspectionRequest {
  std::optional<Tiling> tiling;
  std::optional<std::int64_t> element;      ///< that the pixel shows
  std::optional<int> buffer;                ///< that it is an element of, in this launch
  std::shared_ptr<const BlockTrace> trace;  ///< null where no block of the grid is there
  std::optional<int> thread;                ///< in the block, flattened
  PixelMath math;
  std::optional<SourceMap> sources;
  std::vector<double> stored;  ///< each channel as the block left it, where that is its true value
  /// For a kernel that uses shared memory: the input loads of the same block under its filter's
  /// baseline variant.
  std::optional<std::int64_t> baseline_input_loads;

  const Launch& launch() const { return job->plan.launches.at(pass); }
  Index3 thread_index() const { return launch().block.place_of(*thread); }
};

void inspect(const InspectionRequest& request, const Inspection* previous,
             const std::function<void(Inspection)>& publish, const std::stop_token& stop);

/// Each channel of one of `buffer`'s elements.
std::vector<double> values_at(const Buffer& buffer, std::span<const std::byte> elements,
                              std::int64_t element);

}  // namespace wg
