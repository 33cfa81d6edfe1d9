#pragma once

#include "observers/steps/recording.hpp"
#include "ptx/probes.hpp"

namespace wg::steps {

/// Turns a block's events into the steps of `recording`.
class Recorder final : public Observer {
 public:
  /// Asks `enough` to stop once it is past the limits. `probed` is the launch's module, or null.
  Recorder(const PreparedLaunch& launch, const ptx::ProbedModule* probed, Recording& recording,
           const Limits& limits, std::stop_source enough);

  /// A step keeps the first fault that it meets.
  bool takes_fault() const;
  void add_fault(int thread, Finding finding);
  /// Call once the block has run.
  void finish() { keep_touches(); }

  unsigned wants() const override { return Accesses | PrivateAccesses | Syncs | Lines; }
  void on_stretch(const Stretch& stretch) override;
  void on_access(const Access& access) override;
  void on_arrival(const Arrival& arrival) override;
  void on_release() override;
  void on_exit(int warp, LaneMask lanes) override;

 private:
  /// A touch of the latest step, which further pieces may still join.
  struct Piece {
    Touch touch;
    std::vector<std::byte> data;
  };

  /// Where a variable that is in local memory lies.
  struct LocalVariable {
    int variable = 0;
    std::uint32_t offset = 0;
  };

  void on_local_access(const Access& access);
  /// The variable's value is what each lane has at its offset in `access`.
  void add_assignment(const Access& access, int variable, bool only_moves);
  bool line_says(int file, int line, std::initializer_list<std::string_view> words) const;
  bool is_bookkeeping(const Stretch& stretch) const;
  bool goes_on(int warp, LaneMask lanes, Place place) const;
  void begin_step(int warp, LaneMask lanes, Place place);
  bool join(Piece& piece, const Piece& other) const;
  void keep_touches();
  LaneMask exit_at_returns(int warp, LaneMask lanes, int last_step);

  const PreparedLaunch& launch_;
  Recording& recording_;
  Limits limits_;
  std::stop_source enough_;
  const ptx::ProbedModule* probed_;
  ByRegion<std::vector<LocalVariable>> local_variables_;
  int last_line_;                                     ///< of the kernel
  std::vector<std::vector<std::string_view>> lines_;  ///< by file
  std::vector<bool> starts_place_;  ///< by instruction: the one before has another place
  std::vector<int> ran_in_;         ///< by instruction: the latest step that a stretch began there
  std::vector<int> latest_;         ///< by warp: its step, or -1
  std::vector<Piece> pieces_;
  const ptx::Instruction* last_run_ = nullptr;
  bool is_closing_brace_ = false;  ///< the latest step does nothing but leave
};

}  // namespace wg::steps
