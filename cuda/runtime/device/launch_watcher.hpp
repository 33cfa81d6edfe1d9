// What a program gets to see of a launch: what it printed, and whether it crashed.
#pragma once

#include <map>
#include <stop_token>

#include "emulator/emulator.hpp"

namespace wg::runtime {

class LaunchWatcher final : public Observer {
 public:
  /// A fault that would crash the kernel on a card asks `halt` to stop the launch.
  LaunchWatcher(const PreparedLaunch& launch, std::stop_source halt)
      : launch_(&launch), halt_(std::move(halt)) {}
  /// Takes in what the watcher of another thread has seen.
  void merge(LaunchWatcher& other);

  /// In the order of the blocks.
  std::string printed() const;
  int error() const { return error_; }  ///< a `cudaError_t`; 0 unless the kernel crashed
  /// What a card writes to standard error for that.
  const std::string& message() const { return message_; }

  void on_block_start(Index3 block) override { block_ = launch_->launch().grid.number_of(block); }
  void on_block_resume(Index3 block) override { on_block_start(block); }
  void on_fault(const RunFault& fault) override;
  void on_print(std::string_view text) override;

 private:
  const PreparedLaunch* launch_;
  std::stop_source halt_;
  std::int64_t block_ = 0;
  std::map<std::int64_t, std::string> printed_;  ///< by block
  std::size_t printed_bytes_ = 0;
  int error_ = 0;
  std::string message_;
};

}  // namespace wg::runtime
