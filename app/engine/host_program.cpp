#include "engine/host_program.hpp"

#include <fmt/core.h>

#include "compile/source_file.hpp"
#include "core/text.hpp"

namespace wg {
namespace {

/// `function(first, second);`, on two lines where one would not fit a projector.
std::string call_on_lines(const std::string& function, const std::string& first,
                          const std::string& second) {
  constexpr std::size_t columns = 64;
  const bool fits = function.size() + first.size() + second.size() + 5 <= columns;
  return fmt::format("{}({},{}{});\n", function, first,
                     fits ? " " : "\n" + std::string(function.size() + 1, ' '), second);
}

std::string size_in_code(const Buffer& buffer) {
  return fmt::format("{} * sizeof({})", buffer.bytes() / buffer.type_bytes, buffer.element.name);
}

std::string copy_in_code(const Buffer& buffer, bool uploads) {
  const std::string host = "host_" + buffer.name;
  const std::string ends = uploads ? buffer.name + ", " + host : host + ", " + buffer.name;
  if (!buffer.symbol.empty()) {
    return call_on_lines(uploads ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol", ends,
                         size_in_code(buffer));
  }
  return call_on_lines("cudaMemcpy", ends + ", " + size_in_code(buffer),
                       uploads ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost");
}

/// Several launches each get a scope, since each declares its own `block` and `grid`.
std::string launches_in_code(const Job& job) {
  if (job.plan.texts.size() == 1) return job.plan.texts.front().host_code;
  std::string code;
  for (const LaunchText& launch : job.plan.texts) {
    code += "{\n";
    for (const std::string_view line : lines_of(launch.host_code))
      code += fmt::format("  {}\n", line);
    code += "}\n";
  }
  return code;
}

}  // namespace

std::string host_program(const Job& job) {
  std::string allocations;
  std::string uploads;
  std::string frees;
  for (const Buffer& buffer : job.plan.buffers) {
    if (buffer.contents) uploads += copy_in_code(buffer, true);
    if (!buffer.symbol.empty()) continue;
    allocations += fmt::format("{}* {};\n", buffer.element.name, buffer.name) +
                   call_on_lines("cudaMalloc", "&" + buffer.name, size_in_code(buffer));
    frees += fmt::format("cudaFree({});\n", buffer.name);
  }
  const auto part = [](const char* comment, const std::string& code) {
    return code.empty() ? "" : fmt::format("// {}\n{}\n", comment, code);
  };
  return part("Allocate device memory.", allocations) +
         part("Copy the input from the host to the device.", uploads) +
         part("Launch. The host does not wait for the kernel.", launches_in_code(job)) +
         "// Copy the result back, which waits for the kernel.\n" +
         (job.plan.has_result ? copy_in_code(job.plan.result_buffer(), false)
                              : "cudaDeviceSynchronize();\n") +
         frees;
}

}  // namespace wg
