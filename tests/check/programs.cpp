#include "check/programs.hpp"

namespace wg {

ProgramRig::ProgramRig(const std::string& text, bool as_written)
    : program(compile({.files = {{"main.cu", text}}, .as_written = as_written})) {}

Allocation& ProgramRig::unwritten(const std::string& name, std::int64_t count, int element_bytes) {
  Allocation& allocation = *memory.allocate(count * element_bytes, MemoryKind::Device);
  allocation.region.name = name;
  allocation.origin = "line 12";
  allocation.element_bytes = element_bytes;
  return allocation;
}

std::vector<std::string> faults_in(const CheckReport& report) {
  std::vector<std::string> texts;
  texts.reserve(report.faults.size());
  for (const Finding& fault : report.faults) {
    texts.push_back(kind_name(fault.kind) + ": " + fault.message);
  }
  return texts;
}

}  // namespace wg
