#pragma once

#include <tuple>
#include <type_traits>

#include "kernel/dialect.cuh"
#include "kernel/launch.hpp"

namespace wg {

template <class T>
T* as_argument(const Buffer<T>& buffer) {
  return buffer.data;
}
template <class T>
const T& as_argument(const T& value) {
  return value;
}

template <class Kernel>
struct Signature;

/// Stores arguments as the kernel's own parameter types, since `cudaLaunchKernel` converts nothing.
template <class... Parameters>
struct Signature<void (*)(Parameters...)> {
  template <class... Arguments>
  static void bind(Launch& launch, const Arguments&... arguments) {
    auto stored =
        std::make_shared<std::tuple<std::decay_t<Parameters>...>>(as_argument(arguments)...);
    std::apply([&](auto&... each) { launch.arguments = {static_cast<void*>(&each)...}; }, *stored);
    launch.argument_storage = stored;
  }
};

}  // namespace wg
