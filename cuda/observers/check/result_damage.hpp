#pragma once

#include <mutex>

#include "observers/check.hpp"
#include "observers/check/first_place.hpp"

namespace wg::check {

/// Notes where the result is stored, and the elements that suspect threads store.
class ResultDamage final : public Observer {
 public:
  /// The damage to each element, which all threads of a launch mark. It starts empty.
  struct Marks {
    std::mutex mutex;
    std::vector<Damage> elements;
  };

  ResultDamage(const PreparedLaunch& launch, const Suspects& suspects, Marks& marks)
      : plan_(launch.plan()), suspects_(suspects), marks_(marks) {}

  /// Marks the elements in these bytes of the result. Overwritten ones stay so.
  void mark(Damage damage, std::uint32_t offset, unsigned bytes);
  const FirstPlace& first_store() const { return first_store_; }

  unsigned wants() const override { return Accesses; }
  void on_block_start(Index3 block) override { block_ = block; }
  void on_block_resume(Index3 block) override { block_ = block; }
  void on_access(const Access& access) override;
  std::uint32_t quiet_bytes(const Region& /*region*/) override { return all_bytes_quiet; }

 private:
  const Plan& plan_;
  const Suspects& suspects_;
  Marks& marks_;
  Index3 block_;
  FirstPlace first_store_;
};

/// Marks the result's elements that lack some of the `written` bytes. Returns how many.
std::int64_t mark_unwritten(const Buffer& result, std::span<const std::byte> written,
                            CheckReport& report);

}  // namespace wg::check
