#include "filters/build.hpp"

namespace wg::WG_BUILD {

#include "filters/original/copy.cuh"

std::vector<Variant> original_variants() {
  return {{"copy", "The input unchanged", Input::Rgba, [](const Planning& job) -> Plan {
             return {launch<original_copy>("original_copy", cover(job.size, job.block),
                                           job.input<uchar4>(Input::Rgba), job.out<uchar4>(),
                                           job.size)};
           }}};
}

}  // namespace wg::WG_BUILD
