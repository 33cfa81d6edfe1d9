#pragma once

#include <optional>
#include <vector>

#include "emulator/faults.hpp"

namespace wg {

/// Keeps each shared word's last writer and reader, and so finds a missing barrier.
class SharedChecker {
 public:
  void reset(std::size_t bytes) { words_.assign((bytes + 3) / 4, {}); }

  /// `barriers` is how many barriers the thread has passed.
  std::optional<FaultKind> check(std::int64_t offset, unsigned width, bool writes, int thread,
                                 int barriers) {
    std::optional<FaultKind> fault;
    for (std::int64_t i = offset / 4; i <= (offset + width - 1) / 4; ++i) {
      Word& word = words_[i];
      if (word.write.races_with(thread, barriers) ||
          (writes && word.read.races_with(thread, barriers))) {
        fault = FaultKind::SharedRace;
      } else if (!writes && word.write.barriers < 0) {
        fault = FaultKind::UnsetShared;
      }
      if (writes) {
        word.write = {thread, barriers};
      } else {
        word.read = {word.read.races_with(thread, barriers) ? several : thread, barriers};
      }
    }
    return fault;
  }

 private:
  static constexpr int several = -1;

  struct Use {
    int thread = 0;
    int barriers = -1;
    bool races_with(int other, int other_barriers) const {
      return barriers == other_barriers && thread != other;
    }
  };
  struct Word {
    Use write, read;
  };
  std::vector<Word> words_;
};

}  // namespace wg
