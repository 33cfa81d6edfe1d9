// What a kernel's PTX says before it runs. Functions that it calls are taken into account.
#pragma once

#include <array>

#include "core/texture_modes.hpp"
#include "ptx/module.hpp"

namespace wg::ptx {

/// What a kernel takes a texture or surface object for.
struct ObjectUse {
  TextureArgument::Kind kind = TextureArgument::Kind::Texture;
  ElementType element;      ///< as far as the instructions tell; it has no name
  bool has_slices = false;  ///< it is 3D, layered or a cubemap
};

/// What a kernel may do through one pointer or to one variable.
struct Use {
  bool loads = false;
  bool stores = false;
  bool atomics = false;
  std::optional<ObjectUse> object;  ///< for a parameter that is a texture or surface object
};

struct KernelTraits {
  std::vector<Use> parameters;
  std::map<std::string, Use> variables;  ///< by symbol: those that the kernel names
  /// For x, y and z: whether it reads `blockIdx`, and whether it reads `threadIdx`.
  std::array<bool, 3> reads_block_index{};
  std::array<bool, 3> reads_thread_index{};
  bool uses_dynamic_shared = false;
  bool syncs_grid = false;  ///< with `grid.sync()`
  /// Some address or branch depends on what is loaded from global memory, so counts need the
  /// results of earlier launches.
  bool is_data_dependent = false;
  /// The `if`s and `?:`s of the source that the compiler left no branch for.
  std::vector<Place> selects;
};

/// Worked out once for as long as the program lives. Safe on any thread.
std::shared_ptr<const KernelTraits> traits_of(const ProgramPtr& program, const Signature& kernel);

/// `module` with the kernel cut down to what decides the addresses of its global stores and
/// atomics, and which threads make them. It stores wrong values in the right places, and usually
/// runs in a small part of the time. Empty where nothing can be left out safely.
std::optional<Module> slice_for_stores(const Module& module, const std::string& kernel);

}  // namespace wg::ptx
