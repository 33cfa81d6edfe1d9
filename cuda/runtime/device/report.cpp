#include "runtime/device/report.hpp"

#include <fmt/core.h>

namespace wg::runtime {

std::string line_name(const CallSite& site, const std::string& seen_from) {
  if (site.line == 0) return "an unknown line";
  return site.file == seen_from ? fmt::format("line {}", site.line)
                                : fmt::format("{}:{}", site.file, site.line);
}

int Report::add(std::vector<Finding>& findings, Finding finding) {
  constexpr std::size_t max_findings = 200;
  for (Finding& known : findings) {
    if (known.kind == finding.kind && known.line == finding.line && known.file == finding.file &&
        known.buffer == finding.buffer) {
      known.count += finding.count;
      return static_cast<int>(&known - findings.data());
    }
  }
  if (findings.size() == max_findings) return -1;
  findings.push_back(std::move(finding));
  return static_cast<int>(findings.size()) - 1;
}

}  // namespace wg::runtime
