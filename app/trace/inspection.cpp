#include "trace/inspection.hpp"

#include "scene/fields.hpp"

namespace wg {
namespace {

std::optional<std::int64_t> loads_under_baseline(const Job& job, const BlockTrace& trace,
                                                 const std::stop_token& stop) {
  const bool comparable = trace.counts.total(Action::SharedLoad).requests > 0 &&
                          job.origin.variant != nullptr && !job.plan.block_is_fixed &&
                          !job.origin.filter->baseline.empty();
  if (!comparable) return {};
  Setup setup = job.setup;
  choose_variant(setup, job.origin.filter->baseline);
  setup.block = job.plan.block;
  setup.engine = EngineChoice::Emulator;
  const PassInputPtr input = pass_input(vary(job, setup), 0, stop);
  if (!input) return {};
  const std::int64_t loads = trace_block(input, trace.block, job.problem.size, stop).input_loads;
  return stop.stop_requested() ? std::nullopt : std::optional(loads);
}

std::optional<int> thread_storing(const BlockTrace& trace, std::int64_t element) {
  for (const ElementStore& store : trace.stores) {
    if (element >= store.first && element < store.first + store.count) return store.thread;
  }
  return {};
}

/// The block at the pixel, and for one that hangs over the picture its idle thread too.
std::optional<Index3> find_block(Inspection& found, const PassInputPtr& input,
                                 const BlockTrace* before, const std::stop_token& stop) {
  const Launch& launch = found.launch();
  const auto [x, y] = found.pixel;
  if (!found.element) {
    const Index3 block{x / launch.block.x, y / launch.block.y, 0};
    const bool exists = x >= 0 && y >= 0 && block.x < launch.grid.x && block.y < launch.grid.y;
    if (!exists || !found.tiling || !found.tiling->is_direct) return {};
    found.thread = y % launch.block.y * launch.block.x + x % launch.block.x;
    return block;
  }
  if (before != nullptr && thread_storing(*before, *found.element)) return before->block;
  const double share =
      static_cast<double>(*found.element) / static_cast<double>(found.job->layout.elements);
  const std::int64_t likely =
      found.tiling ? found.tiling->block_of(*found.element)
      : before != nullptr
          ? launch.grid.number_of(before->block)
          : static_cast<std::int64_t>(share * static_cast<double>(launch.grid.count()));
  return find_writer(input, *found.element, likely, stop);
}

/// The first that the thread stores to, or else the one at its indices.
Point pixel_of_thread(const Inspection& found) {
  const Layout& layout = found.job->layout;
  const auto& [block, thread] = *found.wanted_thread;
  const Dim3 sides = found.launch().block;
  const Point own{block.x * sides.x + thread.x, block.y * sides.y + thread.y};
  const bool has_own = covers_result(*found.job, found.pass);
  const auto store = std::ranges::find(found.trace->stores, *found.thread, &ElementStore::thread);
  if (store == found.trace->stores.end() || !found.buffer) return has_own ? own : no_pixel;
  const auto [corner, extent] = layout.pixels_of(store->first);
  return {corner.x + extent.width / 2, corner.y + extent.height / 2};
}

}  // namespace

std::vector<double> values_at(const Buffer& buffer, std::span<const std::byte> elements,
                              std::int64_t element) {
  const auto& [name, scalar, channels] = buffer.element;
  std::vector<double> values(std::min(channels, 4));
  for (int c = 0; c < std::ssize(values); ++c) {
    values[c] = read_scalar(scalar, &elements[(element * channels + c) * bytes_of(scalar)]);
  }
  return values;
}

void inspect(const InspectionRequest& request, const Inspection* previous,
             const std::function<void(Inspection)>& publish, const std::stop_token& stop) {
  const Job& job = *request.job;
  const PassInputPtr input = pass_input(request.job, request.pass, stop);
  if (!input) return;
  Inspection found{request};
  found.buffer = input->shown_buffer;
  if (const std::optional<ThreadPlace>& wanted = request.wanted_thread) {
    found.trace =
        std::make_shared<BlockTrace>(trace_block(input, wanted->block, job.problem.size, stop));
    if (stop.stop_requested()) return;
    found.thread = static_cast<int>(found.launch().block.number_of(wanted->thread));
    found.pixel = pixel_of_thread(found);
  }
  found.element = job.layout.element_at(found.pixel);
  if (job.origin.variant != nullptr && job.origin.filter->work_out != nullptr &&
      job.problem.size.contains(found.pixel)) {
    found.math = job.origin.filter->work_out(job.problem, job.picture->rgba(), found.pixel);
  }
  if (found.element) found.sources = map_sources(job, *found.element);
  if (!found.buffer || found.trace) return publish(found);

  const bool same_launch = previous != nullptr && previous->job == request.job &&
                           previous->pass == request.pass && !previous->wanted_thread;
  const auto before = same_launch ? previous->trace : nullptr;
  found.tiling = same_launch ? previous->tiling : infer_tiling(input, stop);
  const std::optional<Index3> block = find_block(found, input, before.get(), stop);

  if (!block && stop.stop_requested()) return;
  if (!block) return publish(found);
  if (before && before->block == *block) {
    found.trace = before;
    found.baseline_input_loads = previous->baseline_input_loads;
  } else {
    // A built-in block is known to be short, and is finished even for a mouse that has moved on.
    found.trace = std::make_shared<BlockTrace>(
        trace_block(input, *block, job.problem.size, job.is_trusted() ? std::stop_token() : stop));
    if (!job.is_trusted() && stop.stop_requested()) return;
  }
  if (found.element) {
    found.thread = thread_storing(*found.trace, *found.element);
    if (input->has_true_values && found.trace->counts.total(Action::GlobalAtomic).requests == 0) {
      found.stored = values_at(job.plan.buffers[*found.buffer],
                               found.trace->run->memory().buffer(*found.buffer), *found.element);
    }
  }
  publish(found);
  if (found.baseline_input_loads || stop.stop_requested()) return;
  found.baseline_input_loads = loads_under_baseline(job, *found.trace, stop);
  if (found.baseline_input_loads) publish(found);
}

}  // namespace wg
