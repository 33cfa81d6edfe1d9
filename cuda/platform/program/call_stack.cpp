#include "platform/program/call_stack.hpp"

#include <link.h>

#include <mutex>
#include <string_view>
#include <unordered_map>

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

bool is_users_file(std::string_view path) {
  return path.find("/include/") == std::string_view::npos || path.ends_with(".cu") ||
         path.ends_with(".cpp");
}

CodePlace place_of_address(std::uintptr_t address) {
  CodePlace place{address};
  // This hears the inlined calls at the address, from the innermost outwards.
  const auto on_call = [](void* found, std::uintptr_t, const char* path, int line,
                          const char* function) {
    if (path == nullptr || line == 0 || !is_users_file(path)) return 0;
    if (function != nullptr && std::string_view(function).find("__device_stub__") != SIZE_MAX) {
      return 0;
    }
    static_cast<CodePlace*>(found)->file = path + (std::string_view(path).rfind('/') + 1);
    static_cast<CodePlace*>(found)->line = line;
    return 1;
  };
  backtrace_pcinfo(debug_information(), address, on_call, ignore_backtrace_error, &place);
  return place;
}

CodePlace remembered_place_of(std::uintptr_t address) {
  // Never destroyed, because a program may call CUDA from the destructor of a global.
  static auto& known = *new std::unordered_map<std::uintptr_t, CodePlace>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(address);
  if (is_new) entry->second = place_of_address(address);
  return entry->second;
}

template <CodePlace (*PlaceOf)(std::uintptr_t)>
CodePlace first_place_on_stack() {
  CodePlace place;
  const auto on_frame = [](void* found, std::uintptr_t address) {
    const CodePlace here = PlaceOf(address);
    if (here.line != 0) *static_cast<CodePlace*>(found) = here;
    return here.line;
  };
  backtrace_simple(debug_information(), 0, on_frame, ignore_backtrace_error, &place);
  return place;
}

}  // namespace

CodePlace current_place() {
  return first_place_on_stack<remembered_place_of>();
}

CodePlace current_place_in_handler() {
  return first_place_on_stack<place_of_address>();
}

}  // namespace wg
