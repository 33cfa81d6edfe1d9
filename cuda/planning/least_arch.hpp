#pragma once

#include <fmt/core.h>

#include "model/card.hpp"
#include "planning/kernel_file.hpp"

namespace wg {

/// Why the file's `needs-arch` line rules the card out; empty where it does not.
inline std::string why_card_is_too_old(const KernelFile& file, const Card& card) {
  const int needed = file.directives.least_arch;
  if (card.arch() >= needed) return {};
  return fmt::format("{} needs compute capability {}.{}, and the {} has {}.{}.", file.source.name,
                     needed / 10, needed % 10, card.name, card.major, card.minor);
}

}  // namespace wg
