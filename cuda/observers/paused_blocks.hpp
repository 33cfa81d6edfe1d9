#pragma once

#include <map>
#include <tuple>

#include "core/geometry.hpp"

namespace wg {

/// What an observer knows of each block that is paused.
template <class... Values>
class PausedBlocks {
 public:
  void put(Index3 block, Values... values) {
    blocks_.insert_or_assign(key_of(block), std::tuple(std::move(values)...));
  }

  void take(Index3 block, Values&... values) {
    std::tie(values...) = std::move(blocks_.extract(key_of(block)).mapped());
  }

 private:
  using Key = std::tuple<int, int, int>;
  static Key key_of(Index3 block) { return {block.x, block.y, block.z}; }

  std::map<Key, std::tuple<Values...>> blocks_;
};

}  // namespace wg
