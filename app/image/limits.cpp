#include "image/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include "image/error.hpp"

namespace wg {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t bytes_per_pixel = 16;

/// A group is also bound by the limit of every group above it.
std::uint64_t group_bytes(const std::string& root, std::string group, const char* file) {
  std::uint64_t least = unlimited;
  for (;; group.erase(group.rfind('/'))) {
    std::uint64_t bytes = 0;
    if (std::ifstream(root + group + file) >> bytes) least = std::min(least, bytes);
    if (!group.starts_with('/')) return least;
  }
}

std::uint64_t cgroup_bytes() {
  std::uint64_t least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(std::min(line.find('/'), line.size()));
    if (line.starts_with("0::")) {
      least = std::min(least, group_bytes("/sys/fs/cgroup", group, "/memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least =
          std::min(least, group_bytes("/sys/fs/cgroup/memory", group, "/memory.limit_in_bytes"));
    }
  }
  return least;
}

std::uint64_t process_bytes(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : unlimited;
}

std::uint64_t physical_bytes() {
  const long pages = sysconf(_SC_PHYS_PAGES);
  return pages > 0 ? static_cast<std::uint64_t>(pages) * sysconf(_SC_PAGESIZE) : unlimited;
}

}  // namespace

void check_size(std::int64_t width, std::int64_t height, const ImageLimits& limits) {
  const std::string size = std::to_string(width) + "x" + std::to_string(height);
  if (width < 1 || height < 1) throw ImageError("the picture is empty (" + size + " pixels)");
  const auto too_large = [&](std::int64_t limit, const char* unit) {
    return ImageError("the picture is too large (" + size + ", and the limit is " +
                      std::to_string(limit) + unit + "); scale it down");
  };
  if (std::max(width, height) > limits.max_side) throw too_large(limits.max_side, " pixels a side");
  if (width * height > limits.max_pixels) throw too_large(limits.max_pixels, " pixels in all");
}

ImageLimits machine_limits() {
  const std::uint64_t bytes = std::min(
      {physical_bytes(), cgroup_bytes(), process_bytes(RLIMIT_AS), process_bytes(RLIMIT_DATA)});
  ImageLimits limits;
  limits.max_pixels = std::min<std::int64_t>(limits.max_pixels, bytes / bytes_per_pixel);
  return limits;
}

}  // namespace wg
