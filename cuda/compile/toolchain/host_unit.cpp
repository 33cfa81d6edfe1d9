#include "compile/toolchain/host_unit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/source_file.hpp"
#include "compile/toolchain/ir.hpp"

namespace wg::toolchain {
namespace {

/// The largest page of any system that programs run on.
#ifdef __x86_64__
constexpr int host_page_bytes = 4096;
#else
constexpr int host_page_bytes = 65536;
#endif

constexpr std::string_view device_link_function = "__warpglass_device_link";

std::string byte_array(std::string_view bytes) {
  return fmt::format("[{} x i8] c\"{}\"", bytes.size(), ir_escaped(bytes));
}

/// From `@m = internal global [3 x i32] undef, align 4`.
std::string on_own_pages(std::string_view line) {
  return fmt::format("{} global <{{ {}, [{} x i8] }}> zeroinitializer, align {}",
                     line.substr(0, line.find(" global ")), between(line, " global ", " undef"),
                     host_page_bytes - 1, host_page_bytes);
}

/// In place of the function that nvcc's device link would define for a file built with -rdc.
std::string linked_registration(std::string_view name) {
  return fmt::format(R"(declare ptr @{1}()
define internal void @{0}(ptr %register, ptr %wrapper, ptr %name, ptr %callback) {{
  %handle = call ptr @{1}()
  call void %register(ptr %handle)
  ret void
}})",
                     name, device_link_function);
}

}  // namespace

std::string edited_host_ir(std::string_view ir, std::string_view binary) {
  const Words managed = managed_variables(IrModule(ir));
  const std::string placeholder = byte_array(binary_placeholder) + ", section";
  std::string text;
  for (const std::string_view original : lines_of(ir)) {
    std::string line(original);
    if (line.starts_with("attributes #")) {
      line.insert(line.find('{') + 1, " nomerge");
    } else if (line.starts_with("declare void @__cudaRegisterLinkedBinary")) {
      line = linked_registration(first_global_name(original));
    } else if (line.starts_with("@llvm.global_ctors ")) {
      // The constructor of a global object may already launch a kernel.
      replace_all(line, "i32 65535, ptr @__cuda_module_ctor", "i32 101, ptr @__cuda_module_ctor");
    } else if (line.starts_with('@') && contains(line, placeholder)) {
      replace_all(line, placeholder, byte_array(binary) + ", section");
    } else if (line.starts_with('@') && contains(line, " undef") &&
               std::ranges::count(managed, first_global_name(line)) > 0) {
      line = on_own_pages(original);
    }
    (text += line) += '\n';
  }
  return text;
}

std::string device_link_ir(std::string_view binary) {
  // The wrapper's two numbers are CUDA's mark of a GPU binary, and its version.
  return fmt::format(R"(@binary = private constant {0}, align 8
@wrapper = internal constant {{ i32, i32, ptr, ptr }} {{ i32 1180844977, i32 1, ptr @binary, ptr null }}
@{2} = hidden global ptr null
declare ptr @__cudaRegisterFatBinary(ptr)
define hidden ptr @{1}() {{
  %known = load ptr, ptr @{2}
  %is_first = icmp eq ptr %known, null
  br i1 %is_first, label %first, label %again
first:
  %made = call ptr @__cudaRegisterFatBinary(ptr @wrapper)
  store ptr %made, ptr @{2}
  ret ptr %made
again:
  ret ptr %known
}}
)",
                     byte_array(binary), device_link_function, device_link_mark);
}

}  // namespace wg::toolchain
