#include "engine/saved_launch.hpp"

#include <fmt/core.h>

#include <cmath>

namespace wg {

namespace {

/// The arguments that could be a width or a height.
std::vector<int> possible_sides(const Plan& plan) {
  const std::vector<Argument>& arguments = plan.launches.back().arguments;
  const std::vector<Parameter>& parameters = plan.signature(plan.passes() - 1).parameters;
  std::vector<int> sides;
  for (std::size_t i = 0; i < std::min(arguments.size(), parameters.size()); ++i) {
    const ElementType& type = parameters[i].type;
    if (parameters[i].is_pointer || type.channels != 1 || is_real(type.scalar) ||
        std::ssize(arguments[i].value) != type.bytes()) {
      continue;
    }
    const double value = read_scalar(type.scalar, arguments[i].value.data());
    if (value > 1 && value <= INT32_MAX) sides.push_back(static_cast<int>(value));
  }
  return sides;
}

/// Of a 2D launch: two arguments whose product is `count`, in the shape nearest to the grid's. One
/// argument may be both, as for a square matrix.
std::optional<Extent> sides_of_launch(const Plan& plan, std::int64_t count) {
  const Launch& launch = plan.launches.back();
  const double across = 1.0 * launch.grid.x * launch.block.x;
  const double down = 1.0 * launch.grid.y * launch.block.y;
  if (down <= 1) return {};
  const auto misfit = [&](Extent size) {
    return std::abs(std::log(across / down * size.height / size.width));
  };
  const std::vector<int> sides = possible_sides(plan);
  std::optional<Extent> best;
  for (const int width : sides) {
    for (const int height : sides) {
      const Extent size{width, height};
      if (size.area() == count && (!best || misfit(size) < misfit(*best))) best = size;
    }
  }
  return best;
}

void give_sides(Plan& plan, std::optional<Extent> size) {
  Buffer& result = plan.buffers.at(plan.result);
  if (size && size->area() != result.count()) {
    throw std::runtime_error(
        fmt::format("`{}` has {} elements, so it cannot be shown at {}. Give a size of that area.",
                    result.name, result.count(), to_text(*size)));
  }
  if (!size && result.rows == 0) size = sides_of_launch(plan, result.count());
  if (!size) return;
  result.rows = size->height;
  result.columns = size->width;
}

}  // namespace

KernelPlan plan_of_saved_launch(Plan launch, std::optional<Extent> size) {
  KernelPlan plan{std::move(launch)};
  plan.block = plan.launches.back().block;
  plan.block_is_fixed = true;
  plan.block_dimensions = plan.block.z > 1 ? 3 : plan.block.y > 1 ? 2 : 1;
  for (const Launch& each : plan.launches) {
    plan.texts.push_back({each.kernel, to_text(each.block) + " fixed", to_text(each.grid),
                          each.shared_bytes > 0 ? std::to_string(each.shared_bytes) : ""});
  }
  plan.has_result = plan.result >= 0;
  if (plan.has_result) {
    give_sides(plan, size);
  } else {
    // Every engine hands back a result, so they get one that the kernel never sees.
    plan.result = static_cast<int>(plan.buffers.size());
    plan.buffers.push_back(
        {.name = "nothing", .element = {"uchar4", Scalar::U8, 4}, .rows = 1, .columns = 1});
  }
  return plan;
}

}  // namespace wg
