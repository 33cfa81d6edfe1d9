// The device's handlers, by the name of the call.
#pragma once

#include <cstring>

#include "runtime/device/device.hpp"

namespace wg::runtime {

/// As a handler's last parameter, this takes all the bytes that are left.
struct Rest {
  std::string_view bytes;
};

enum class CallKind : std::uint8_t {
  Listed,  ///< an allocation, a copy, a launch or a wait, which `ProgramRun::calls` has
  Unlisted,
  Stateless,  ///< unlisted, and it works after a kernel has crashed
};

class CallTable {
 public:
  struct Entry {
    CallKind kind;
    std::function<void(Device&, std::string_view arguments)> handle;
  };

  /// `handler` is a lambda that takes the `Device` and then the call's arguments, each as a type of
  /// the same size: a `Pointer<T>` or an `Address` for a pointer, and an `int` for an enum. It may
  /// leave out the last ones. It returns for success, and otherwise throws a `CallError`.
  template <class Handler>
  void add(const char* name, CallKind kind, Handler handler) {
    add_function(name, kind, +handler);
  }

  /// Null for a call that the emulator lacks.
  const Entry* find(const std::string& name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? nullptr : &found->second;
  }

 private:
  template <class Value>
  static Value take(std::string_view& bytes) {
    if constexpr (std::is_same_v<Value, Rest>) {
      return {bytes};
    } else {
      if (bytes.size() < sizeof(Value)) throw LinkClosed();
      Value value;
      bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
      bytes.remove_prefix(sizeof value);
      return value;
    }
  }

  template <class... Values>
  void add_function(const char* name, CallKind kind, void (*handler)(Device&, Values...)) {
    entries_[name] = {kind, [handler](Device& device, [[maybe_unused]] std::string_view bytes) {
                        // Braces take the values from left to right.
                        std::apply(handler,
                                   std::tuple<Device&, Values...>{device, take<Values>(bytes)...});
                      }};
  }

  std::unordered_map<std::string, Entry> entries_;
};

/// The `Async` form of a call has a stream after the other form's arguments.
inline std::optional<Address> stream_if_async(Rest rest) {
  Address handle = 0;
  if (rest.bytes.size() < sizeof handle) return std::nullopt;
  std::memcpy(&handle, rest.bytes.data(), sizeof handle);
  return handle;
}

/// Adds a copy or a memset under its own name, and with "Async" after that.
template <class Handler>
void add_both_forms(CallTable& table, const std::string& name, Handler handler) {
  table.add(name.c_str(), CallKind::Listed, handler);
  table.add((name + "Async").c_str(), CallKind::Listed, handler);
}

// Each family of calls is a file in runtime/calls/.
void add_device_calls(CallTable& table);
void add_memory_calls(CallTable& table);
void add_copy_calls(CallTable& table);
void add_stream_calls(CallTable& table);
void add_graph_calls(CallTable& table);
void add_kernel_calls(CallTable& table);
void add_array_calls(CallTable& table);
void add_texture_calls(CallTable& table);
void add_cublas_helper_calls(CallTable& table);
void add_cublas_arithmetic_calls(CallTable& table);
void add_curand_calls(CallTable& table);

}  // namespace wg::runtime
