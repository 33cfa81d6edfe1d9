#include "measure/residency.hpp"

#include "model/limits.hpp"

namespace wg {

std::optional<Residency> residency_of(const Frame& frame, int pass, const Card& card) {
  if (!frame.job->plan.refusal.empty()) return {};
  const Launch& launch = frame.job->plan.launches.at(pass);
  const bool live = !frame.facts.empty();
  const KernelResources& resources =
      live ? frame.facts.at(pass).resources : frame.job->plan.signature(pass).resources;
  const BlockNeeds needs{static_cast<int>(launch.block.count()), resources.registers,
                         static_cast<int>(launch.shared_bytes + resources.static_shared_bytes)};
  const Occupancy fit = occupancy(card, needs);
  return Residency{card, needs, fit, waves(card, fit, launch.grid),
                   live ? std::optional(frame.facts.at(pass).resident_blocks) : std::nullopt};
}

void work_out_curve(const CurveRequest& request, const BlockCurve* /*previous*/,
                    const std::function<void(BlockCurve)>& publish, const std::stop_token& stop) {
  const auto& [job, pass] = request;
  const bool flat = job->plan.block.y == 1 || job->plan.block_is_fixed;
  const int width = job->plan.block.x;
  const int step = flat ? warp_size : width * std::max(1, warp_size / width);
  BlockCurve curve{request};
  if (!job->origin.file) return publish(std::move(curve));
  Planning planning{job->problem, job->picture->data()};
  for (int threads = step; threads <= max_threads_a_block; threads += step) {
    planning.block = flat ? Dim3{threads} : Dim3{width, threads / width};
    BlockCurve::Size& size = curve.sizes.emplace_back(threads);
    try {
      const std::optional<KernelPlan> plan = plan_kernel(*job->origin.file, planning, stop);
      if (!plan) return;
      size.shared_bytes = static_cast<int>(plan->launches.at(pass).shared_bytes +
                                           plan->signature(pass).resources.static_shared_bytes);
      size.is_legal = plan->refusal.empty();
    } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch): its lines rule out this block
    }
  }
  publish(std::move(curve));
}

}  // namespace wg
