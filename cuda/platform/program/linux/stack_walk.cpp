#include "platform/program/stack_walk.hpp"

#include <link.h>

#include <utility>

#include WG_BACKTRACE_HEADER

using ModuleVisitor = int (*)(dl_phdr_info*, std::size_t, void*);

// libbacktrace would read the debug information of every library, which takes a quarter of a second
// where the C library's is installed. The linker sends it here, where it sees the executable alone.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __real_dl_iterate_phdr(ModuleVisitor visit, void* data);
extern "C" int __wrap_dl_iterate_phdr(ModuleVisitor visit, void* data) {
  std::pair inner(visit, data);
  const auto visit_first = [](dl_phdr_info* module, std::size_t size, void* pair) {
    const auto& [visit_one, own_data] = *static_cast<decltype(inner)*>(pair);
    visit_one(module, size, own_data);
    return 1;
  };
  __real_dl_iterate_phdr(visit_first, &inner);
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace wg {
namespace {

void ignore_backtrace_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

backtrace_state* debug_information() {
  static backtrace_state* const state =
      backtrace_create_state(nullptr, 1, ignore_backtrace_error, nullptr);
  return state;
}

}  // namespace

void visit_frames(FrameVisitor visit, void* data) {
  backtrace_simple(debug_information(), 0, visit, ignore_backtrace_error, data);
}

void visit_calls_at(std::uintptr_t address, CallVisitor visit, void* data) {
  backtrace_pcinfo(debug_information(), address, visit, ignore_backtrace_error, data);
}

}  // namespace wg
