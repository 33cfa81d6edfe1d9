#pragma once

#include "filters/filter.hpp"

namespace wg {

using KernelFilePtr = std::shared_ptr<const KernelFile>;

/// Where a job's plan came from.
struct Origin {
  enum class Kind {
    Variant,     ///< a built-in kernel
    Mistake,     ///< a built-in kernel that is wrong on purpose, to show a fault
    UsersFile,   ///< a user's kernel file
    SavedLaunch  ///< one launch of a whole program, with the data that the program gave it
  };

  Kind kind = Kind::SavedLaunch;
  KernelFilePtr file;                ///< null for a saved launch
  const Filter* filter = nullptr;    ///< whose parameters it takes; a user's file may name one
  const Variant* variant = nullptr;  ///< the variant or the mistake; null for a user's code
};

}  // namespace wg
