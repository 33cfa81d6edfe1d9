#include "filters/average/colour.hpp"
#include "filters/build.hpp"

namespace wg::WG_BUILD {

#include "filters/average/naive.cuh"
#include "filters/average/shared.cuh"

namespace {

Plan plan_naive(const Planning& job) {
  return {launch<average_naive>("average_naive", cover(job.size, job.block),
                                job.input<float>(Input::Luma), job.out<Texel>(), job.size,
                                job.params.get<int>("window"))};
}

Plan plan_shared(const Planning& job) {
  const int window = job.params.get<int>("window");
  const std::size_t shared_bytes =
      sizeof(float) * (job.block.width + window - 1) * job.block.height;
  return {launch<average_shared>("average_shared", cover(job.size, job.block, shared_bytes),
                                 job.input<float>(Input::Luma), job.out<Texel>(), job.size,
                                 window)};
}

}  // namespace

std::vector<Variant> average_variants() {
  return {{"naive", "Each thread loads its whole window", Input::Luma, plan_naive},
          {"shared", "The block loads each pixel once", Input::Luma, plan_shared}};
}

}  // namespace wg::WG_BUILD
