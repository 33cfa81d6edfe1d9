// CUDA's names, and those of kernel/dialect.cuh, for the host compiler.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <source_location>
#include <type_traits>

#include "emulator/hooks.hpp"
#include "kernel/launch.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
#define __global__
#define __device__
#define __forceinline__ inline
#define __grid_constant__ &  // NOLINT(bugprone-macro-parentheses): passes the struct by reference
#define __launch_bounds__(...)

// A declaration in a condition lives as long as the statement's body, which a temporary does not.
#define branch(...)                                \
  const ::wg::emulated::BranchScope branch_scope { \
    __VA_ARGS__                                    \
  }

namespace wg::emulated {

struct alignas(4) uchar4 {
  unsigned char x, y, z, w;
};
struct alignas(8) float2 {
  float x, y;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
struct alignas(8) uint2 {
  unsigned x, y;
};
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

inline void __syncthreads() {
  wait_at_barrier();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

using std::max;
using std::min;

inline Site site_at(std::source_location where, Action action) {
  return {static_cast<int>(where.line()), static_cast<int>(where.column()), action};
}

/// A subscript that knows where it was written.
struct Index {
  Index(std::int64_t value, std::source_location where = std::source_location::current())
      : value(value), where(where) {}
  std::int64_t value;
  std::source_location where;
};

/// Stands in for a pointer. A faulty load gives zeros, and a faulty store is dropped.
template <class T, Action load, Action store>
struct View {
  using Element = std::remove_const_t<T>;

  struct Reference {
    const View& view;
    Index index;

    operator Element() const {
      Element value{};
      if (const std::byte* at = address(load)) std::memcpy(&value, at, sizeof value);
      return value;
    }
    void operator=(const Element& value) const
      requires(!std::is_const_v<T>)
    {
      if (std::byte* at = address(store)) std::memcpy(at, &value, sizeof value);
    }
    std::byte* address(Action action) const {
      return touch(view.region, view.offset + index.value * std::int64_t{sizeof(T)}, sizeof(T),
                   alignof(T), site_at(index.where, action));
    }
  };

  auto operator[](Index index) const {
    if constexpr (std::is_const_v<T>) {
      return static_cast<Element>(Reference{*this, index});
    } else {
      return Reference{*this, index};
    }
  }
  View operator+(std::int64_t elements) const {
    return {region, offset + elements * std::int64_t{sizeof(T)}};
  }
  operator View<const T, load, store>() const
    requires(!std::is_const_v<T>)
  {
    return {region, offset};
  }

  Region region;
  std::int64_t offset = 0;
};

template <class T>
using Global = View<T, Action::GlobalLoad, Action::GlobalStore>;
template <class T>
using Shared = View<T, Action::SharedLoad, Action::SharedStore>;

template <class T>
Shared<T> dynamic_shared() {
  return {shared_region()};
}

template <class To, class From, Action load, Action store>
auto view_as(const View<From, load, store>& view) {
  using Target = std::conditional_t<std::is_const_v<From>, const To, To>;
  return View<Target, load, store>{view.region, view.offset};
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
/// A load and a store at one site. The copy lands at once, the earliest that a GPU may land it: a
/// missing barrier shows here, but a missing wait does not.
template <class T>
void __pipeline_memcpy_async(const Shared<T>& to, const Global<const T>& from, unsigned bytes,
                             std::source_location where = std::source_location::current()) {
  const auto address = [&](const auto& view, Action action) {
    return touch(view.region, view.offset, bytes, bytes, site_at(where, action));
  };
  const std::byte* source = address(from, Action::GlobalLoad);
  if (std::byte* target = address(to, Action::SharedStore)) {
    source != nullptr ? std::memcpy(target, source, bytes) : std::memset(target, 0, bytes);
  }
}
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(std::size_t /*groups_in_flight*/) {}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

class BranchScope {
 public:
  explicit BranchScope(bool taken, std::source_location where = std::source_location::current())
      : taken_(taken), token_(enter_branch(site_at(where, Action::Branch), taken)) {}
  BranchScope(const BranchScope&) = delete;
  BranchScope& operator=(const BranchScope&) = delete;
  ~BranchScope() { leave_branch(token_); }
  explicit operator bool() const { return taken_; }

 private:
  bool taken_;
  ScopeToken token_;
};

inline bool inside(int x, int y, Extent size) {
  note_guard({x, y});
  return x < size.width && y < size.height;
}

template <class T>
Global<T> as_argument(const Buffer<T>& buffer) {
  auto* data = reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(buffer.data));
  return {{data, static_cast<std::int64_t>(buffer.count * sizeof(T)), buffer.name,
           std::string_view(buffer.name) == "output"}};
}
template <class T>
T as_argument(const T& value) {
  return value;
}

template <auto kernel, class... Arguments>
Launch launch(std::string name, Shape shape, const Arguments&... arguments) {
  return {std::move(name), std::move(shape),
          [... bound = as_argument(arguments)] { kernel(bound...); }};
}

}  // namespace wg::emulated
