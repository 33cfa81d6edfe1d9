#pragma once

#include <map>
#include <mutex>

#include "emulator/region.hpp"

namespace wg::check {

/// A value for each region of a launch, which all of its threads share. `T` is made from the
/// region.
template <class T>
class SharedByRegion {
 public:
  /// One thread's way to the values. It takes the lock only once for each region.
  class View {
   public:
    explicit View(SharedByRegion& all) : all_(all) {}

    T& operator[](const Region& region) {
      T*& known = known_[region];
      if (known == nullptr) {
        const std::scoped_lock lock(all_.mutex_);
        known = &all_.values_.try_emplace(region.id, region).first->second;
      }
      return *known;
    }

   private:
    SharedByRegion& all_;
    ByRegion<T*> known_;
  };

 private:
  std::mutex mutex_;
  std::map<int, T> values_;
};

}  // namespace wg::check
