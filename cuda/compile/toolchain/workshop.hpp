// One build's scratch folder, and its runs of clang.
#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "compile/toolchain/sources.hpp"
#include "compile/toolchain/tools.hpp"
#include "core/finding.hpp"
#include "core/program.hpp"
#include "platform/process.hpp"

namespace wg::toolchain {

/// Ends a build. It has no faults if the build was asked to stop.
struct BuildFailure {
  std::vector<Finding> faults;
};

/// What every step of one build shares. Safe on any thread.
class Workshop {
 public:
  struct Settings {
    Options options;
    Reach reach;  ///< where it is limited, the compiler is confined
    int arch = reference_arch;
    bool wants_unoptimized = true;
    fs::path base_folder;                  ///< findings name their files from here
    fs::path main_source;                  ///< for a finding that has no better place
    fs::path prelude_folder;               ///< for precompiled headers; empty for none
    std::optional<std::string> main_text;  ///< stands in for what that file holds
  };

  Workshop(Settings settings, std::stop_token stop);

  const Settings& settings() const { return settings_; }
  const Options& options() const { return settings_.options; }
  const std::stop_token& stop() const { return stop_; }

  /// A path in the scratch folder that no other has, with this ending.
  fs::path new_path(std::string_view ending);
  fs::path new_file(std::string_view ending, std::string_view bytes);

  /// Runs clang, which may read `also_readable` too. Throws `BuildFailure` unless it ends by
  /// itself.
  ProcessResult run_clang(const Words& arguments, const Paths& also_readable = {});
  /// Likewise for any program of the toolchain.
  ProcessResult run_tool(Words command, const Paths& also_readable = {});
  /// For a step that has no cause to fail but a fault in the program that clang finds late.
  /// Returns what clang wrote to the file that this adds as its `-o`.
  std::string run_late_step(Words arguments, const fs::path& source);

  /// Whether the file belongs to the user's program, and not to the system or the toolchain.
  bool is_own(const fs::path& real) const;
  /// As findings name it.
  std::string name_of(const fs::path& real) const;
  [[noreturn]] void fail(const fs::path& file, int line, std::string message,
                         FindingKind kind = FindingKind::Compile) const;

  /// Each is kept once.
  void add_warnings(const std::vector<Finding>& warnings);
  std::vector<Finding> warnings() const;
  /// The files that the build has read, but for those that it made.
  void add_inputs(const Paths& inputs);
  Paths inputs() const;

 private:
  Settings settings_;
  std::stop_token stop_;
  ScratchFolder scratch_;
  std::atomic<int> paths_made_ = 0;
  mutable std::mutex mutex_;
  std::vector<Finding> warnings_;
  Paths inputs_;
};

/// A text that clang has written, in which each line ends with a line feed alone.
std::string read_clangs_text(const fs::path& path);

/// Adds those of `more` that `findings` lacks.
void merge_findings(std::vector<Finding>& findings, const std::vector<Finding>& more);

/// Starts `work` on a thread of its own, which the result's destructor waits for.
template <class Work>
auto in_parallel(Work work) {
  return std::async(std::launch::async, std::move(work));
}

}  // namespace wg::toolchain
