#include "platform/program/call_stack.hpp"

#include <mutex>
#include <string_view>
#include <unordered_map>

#include "platform/program/stack_walk.hpp"

namespace wg {
namespace {

bool is_users_file(std::string_view path) {
  constexpr std::string_view separators = "/\\";
  if (path.ends_with(".cu") || path.ends_with(".cpp")) return true;
  for (std::size_t at = 0; (at = path.find_first_of(separators, at)) != std::string_view::npos;) {
    const std::size_t end = path.find_first_of(separators, ++at);
    if (end != std::string_view::npos && path.substr(at, end - at) == "include") return false;
  }
  return true;
}

CodePlace place_of_address(std::uintptr_t address) {
  CodePlace place{address};
  const auto on_call = [](void* found, std::uintptr_t, const char* path, int line,
                          const char* function) {
    if (path == nullptr || line == 0 || !is_users_file(path)) return 0;
    if (function != nullptr && std::string_view(function).find("__device_stub__") != SIZE_MAX) {
      return 0;
    }
    static_cast<CodePlace*>(found)->file = path + (std::string_view(path).find_last_of("/\\") + 1);
    static_cast<CodePlace*>(found)->line = line;
    return 1;
  };
  visit_calls_at(address, on_call, &place);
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
  visit_frames(on_frame, &place);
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
