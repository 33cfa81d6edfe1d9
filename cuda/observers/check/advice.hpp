#pragma once

#include "observers/check.hpp"
#include "observers/check/first_place.hpp"
#include "observers/check/kernel_facts.hpp"
#include "observers/counter.hpp"

namespace wg::check {

/// Finds what slows a kernel down. It is only right for the optimised build.
class Advisor final : public Observer {
 public:
  explicit Advisor(const PreparedLaunch& launch);

  /// For an `ObserverList`.
  std::vector<Observer*> observers() { return {this, &counter_}; }
  /// Takes in what the advisor of another thread has heard.
  void merge(const Advisor& other);
  std::vector<Finding> advice() const;
  /// The most instructions that the warps of one block ran.
  std::int64_t longest_block() const { return longest_block_; }

  unsigned wants() const override {
    return PrivateAccesses | (facts_->doubles.empty() ? 0U : Stretches);
  }
  void on_block_start(Index3 block) override { block_ = block; }
  void on_block_resume(Index3 block) override { block_ = block; }
  void on_work(const BlockWork& work) override;
  void on_stretch(const Stretch& stretch) override;
  void on_access(const Access& access) override;
  std::uint32_t quiet_bytes(const Region& /*region*/) override { return all_bytes_quiet; }

 private:
  void advise_on_accesses(const Counts& counts, std::vector<Finding>& advice) const;
  void advise_on_branches(const Counts& counts, std::vector<Finding>& advice) const;
  void advise_on_doubles(std::vector<Finding>& advice) const;

  const PreparedLaunch& launch_;
  std::shared_ptr<const KernelFacts> facts_;
  Counter counter_;
  Counts merged_;
  Index3 block_;
  BlockWork work_;  ///< of all blocks
  std::int64_t longest_block_ = 0;
  std::vector<std::int64_t> double_threads_;  ///< how many ran each of `KernelFacts::doubles`
  FirstPlace local_load_;
  std::int64_t local_loads_ = 0;
};

}  // namespace wg::check
