#include "filters/cpu_rows.hpp"
#include "filters/luma.hpp"

namespace wg {

void grayscale_on_cpu(const Job& job, const CpuRun& run) {
  const LumaWeights weights = luma_weights(job.params);
  for_each_row(job.size, run, [&](std::int64_t y) {
    const Texel* in = static_cast<const Texel*>(run.input) + y * job.size.width;
    Texel* out = run.output + y * job.size.width;
    for (int x = 0; x < job.size.width; ++x) {
      const unsigned gray = gray_of(in[x] & 255U, in[x] >> 8 & 255U, in[x] >> 16 & 255U, weights);
      out[x] = gray * 0x010101U | (in[x] & 0xff000000U);
    }
  });
}

}  // namespace wg
