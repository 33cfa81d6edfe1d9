#include "filters/cpu_rows.hpp"
#include "filters/log/taps.hpp"

namespace wg {

void log_on_cpu(const Job& job, const CpuRun& run) {
  const LogTaps taps = log_taps(job.params);
  const Look look = log_look(job, taps);
  const int width = job.size.width;
  const auto* in = static_cast<const float*>(run.input);
  std::vector<Texel> response(wants_edges(job) ? job.size.area() : 0);
  Texel* out = wants_edges(job) ? response.data() : run.output;
  for_each_row(job.size, run, [&](int y) {
    std::vector<float> by_g(width);
    std::vector<float> by_d(width);
    for (int tap = 0; tap < taps.size(); ++tap) {
      const float* row = in + clamp_index(y + tap - taps.radius, job.size.height) * width;
      for (int x = 0; x < width; ++x) {
        by_g[x] += row[x] * static_cast<float>(taps.g[tap]);
        by_d[x] += row[x] * static_cast<float>(taps.d[tap]);
      }
    }
    for (int x = 0; x < width; ++x) {
      double sum = 0;
      for (int tap = 0; tap < taps.size(); ++tap) {
        const int i = clamp_index(x + tap - taps.radius, width);
        sum += by_g[i] * taps.d[tap] + by_d[i] * taps.g[tap];
      }
      out[y * width + x] = finish(static_cast<float>(sum), x, y, job.size, look);
    }
  });
  if (!wants_edges(job)) return;
  const auto at = [&](int x, int y) {
    return std::bit_cast<float>(
        response[clamp_index(y, job.size.height) * width + clamp_index(x, width)]);
  };
  const float threshold = edge_threshold(job, taps);
  for_each_row(job.size, run, [&](int y) {
    for (int x = 0; x < width; ++x) {
      run.output[y * width + x] = edge_colour(at(x, y), at(x + 1, y), at(x, y + 1), threshold);
    }
  });
}

}  // namespace wg
