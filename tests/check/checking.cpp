#include "checking.hpp"

#include <random>
#include <utility>

#include "compile/source_file.hpp"
#include "filters/registry.hpp"

namespace wg::test {

KernelFile load_kernel(const std::string& path, const Overrides& overrides) {
  return kernel_file(read_source_file("data/kernels/" + path), {}, overrides);
}

KernelPlan plan_on_noise(const KernelFile& file, Extent size, const Params& params) {
  Planning planning;
  planning.params = params;
  planning.size = file.directives.size.value_or(size);
  const auto rgba = std::make_shared<std::vector<std::uint8_t>>(4 * planning.size.area());
  std::ranges::generate(*rgba, std::minstd_rand(1));
  planning.picture = PictureData(planning.size, {rgba, rgba->data()});
  return plan_kernel(file, planning).value();
}

CheckReport check_builds(const Plan& plan) {
  DeviceMemory memory(plan);
  CheckReport report = check_plan(plan, memory, {.threads = 3});
  if (report.cut_short) return report;
  const Plan other = as_written(plan).value();
  DeviceMemory other_memory(other);
  merge_reports(report, check_plan(other, other_memory, {.threads = 3}));
  return report;
}

std::string listed(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) text += to_text(finding) + "\n";
  return text;
}

std::vector<MarkedKernel> marked_kernels(const std::string& file) {
  const SourceFile source = read_source_file("data/kernels/check/" + file);
  std::vector<MarkedKernel> kernels;
  Overrides overrides;
  int number = 0;
  for (const std::string_view line : lines_of(source.text)) {
    const auto after = [&](std::string_view mark) {
      const std::size_t at = line.find(mark);
      return at == std::string_view::npos ? "" : std::string(line.substr(at + mark.size()));
    };
    const std::string at_line = " " + std::to_string(++number);
    if (line.starts_with("// set ")) overrides.insert(read_override(after("// set ")));
    if (const std::string rest = after("__global__ void "); !rest.empty()) {
      const std::string name = overrides["kernel"] = rest.substr(0, rest.find('('));
      kernels.push_back({name, std::exchange(overrides, {})});
    }
    if (const std::string kind = after("  // fault "); !kind.empty()) {
      kernels.back().faults.push_back(kind + at_line);
    }
    if (const std::string kind = after("  // advice "); !kind.empty()) {
      kernels.back().advice.push_back(kind + at_line);
    }
  }
  return kernels;
}

KernelPlan plan_marked(const std::string& file, const std::string& kernel) {
  const std::vector<MarkedKernel> kernels = marked_kernels(file);
  const auto index = std::ranges::find(kernels, kernel, &MarkedKernel::name) - kernels.begin();
  return plan_on_noise(load_kernel("check/" + file, kernels.at(index).overrides));
}

}  // namespace wg::test
