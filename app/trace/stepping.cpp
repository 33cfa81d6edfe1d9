#include "trace/stepping.hpp"

#include "trace/writer_search.hpp"

namespace wg {
namespace {

/// Earlier launches run optimised, which is many times quicker.
std::shared_ptr<const Plan> plan_to_step(const StepRequest& request, const std::stop_token& stop) {
  std::optional<Plan> plan = steps::plan_for_launch(request.job->plan, request.pass, stop);
  // Only NVRTC makes machine code. A program's launch with none is one that it cannot build.
  const bool is_clangs = plan && plan->is_from_program && plan->program(0).machine_code.empty();
  if (plan && !request.optimised && !is_clangs) plan = as_written(*plan, stop);
  return plan ? std::make_shared<const Plan>(std::move(*plan)) : nullptr;
}

std::optional<Index3> block_writing(const StepRequest& request, const std::stop_token& stop) {
  const PassInputPtr input = pass_input(request.job, request.pass, stop);
  if (!input || !input->shown_buffer) return std::nullopt;
  const std::optional<Tiling> tiling = infer_tiling(input, stop);
  return find_writer(input, *request.writer_of, tiling ? tiling->block_of(*request.writer_of) : 0,
                     stop);
}

}  // namespace

void record_stepping(const StepRequest& request, const Stepping* previous,
                     const std::function<void(Stepping)>& publish, const std::stop_token& stop) {
  Stepping stepping{request};
  if (previous != nullptr && previous->job == request.job && previous->pass == request.pass &&
      previous->optimised == request.optimised) {
    stepping.plan = previous->plan;
  }
  try {
    if (!stepping.plan) stepping.plan = plan_to_step(request, stop);
    if (!stepping.plan) return;
    if (request.writer_of) stepping.block = block_writing(request, stop).value_or(request.block);
    auto recording = steps::record_block(*stepping.plan, stepping.block, {}, stop);
    if (!recording) return;
    stepping.at_end = steps::arrays_after(*recording, recording->one_by_one,
                                          static_cast<int>(recording->steps.size()));
    stepping.recording = std::make_shared<const steps::Recording>(std::move(*recording));
  } catch (const std::exception& error) {
    stepping.problem = error.what();
  }
  publish(std::move(stepping));
}

Index3 chosen_block(const View& view, Dim3 grid) {
  const Point block = view.step_block.value_or(Point{grid.x / 2, grid.y / 2});
  return {clamp_index(block.x, grid.x), clamp_index(block.y, grid.y),
          clamp_index(view.step_block_z, grid.z)};
}

}  // namespace wg
