#pragma once

#include "observers/check/fault.hpp"
#include "observers/check/screening.hpp"
#include "observers/check/value_flow.hpp"
#include "observers/paused_blocks.hpp"

namespace wg::check {

/// Follows undefined values through a warp's registers: those of unset memory, of unset variables,
/// and of shuffles from lanes that take no part. One is a fault only once it is stored, or decides
/// an address or a branch. So padding, the unused part of a vector and the sums of threads that
/// store nothing raise no alarm.
class UndefinedValues final : public Observer {
 public:
  UndefinedValues(const PreparedLaunch& launch, const ValueFlows& flows, Suspects& suspects,
                  FaultLog& log);

  /// Follows no values in a block if no block before it has had an undefined one.
  void screen(Screening& screening) { screening_ = &screening; }

  /// How many registers a load fills; 0 for a copy from memory to memory.
  std::size_t parts_of(const Access& load) const;
  /// Makes one register of a load undefined in `lanes`. Its use will be reported as `fault`.
  void spoil(const Access& load, std::size_t part, LaneMask lanes, const Fault& fault);

  unsigned wants() const override {
    return is_screened_ ? WarpSyncs : Accesses | PrivateAccesses | WarpSyncs | Stretches;
  }
  void on_block_start(Index3 block) override;
  void on_block_end() override;
  void on_block_pause() override;
  void on_block_resume(Index3 block) override;
  void on_stretch(const Stretch& stretch) override;
  void on_access(const Access& access) override;
  std::uint32_t quiet_bytes(const Region& /*region*/) override { return all_bytes_quiet; }
  void on_warp_sync(const WarpSync& sync) override;

 private:
  struct Value {
    LaneMask undefined = 0;
    int origin = -1;  ///< in `origins_`; -1 for an unset variable that has only been copied
    bool is_computed = false;
    bool is_part = false;  ///< only some of its bits are undefined, as those of a byte of padding
  };
  struct Warp {
    std::vector<Value> slots;
    int undefined_slots = 0;
    std::span<const ptx::Instruction> ahead;  ///< of its stretch, not yet followed
    LaneMask lanes = 0;
  };

  // These two stay out of line, so that the events cost little while no value is undefined.
  [[gnu::noinline]] void follow_to(const Stretch& stretch);
  [[gnu::noinline]] void run_through(int warp, const ptx::Instruction* last);
  void follow(int warp, const ptx::Instruction& instruction);
  Value get(int warp, int slot, LaneMask lanes) const;
  Value any_of(int warp, const std::vector<int>& slots) const;
  Value all_of(int warp, const std::vector<int>& slots) const;
  void set(int warp, int slot, LaneMask lanes, Value value);
  int origin_of(const ptx::Instruction& instruction, int warp, const Fault& fault);
  Value with_origin(Value value, int warp, const ptx::Instruction& instruction);
  void use(Value value, int warp, const ptx::Instruction& instruction);

  Suspects& suspects_;
  FaultLog& log_;
  const ValueFlows& flows_;
  Screening* screening_ = nullptr;
  bool has_had_block_ = false;
  bool has_had_undefined_ = flows_.has_unset;
  bool is_screened_ = false;  ///< the running block
  Index3 block_;
  std::vector<Warp> warps_;
  const ptx::Instruction* local_access_ = nullptr;  ///< the latest access, if it is local
  std::vector<Fault> origins_;
  std::map<std::pair<int, int>, int> origin_at_;  ///< by instruction and warp
  PausedBlocks<std::vector<Warp>, decltype(origins_), decltype(origin_at_)> paused_;
};

}  // namespace wg::check
