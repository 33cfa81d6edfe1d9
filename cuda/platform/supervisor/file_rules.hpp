#pragma once

#include <vector>

#include "platform/linux/supervisor_link.hpp"

namespace wg {

/// Which files a program may read and write, as a Landlock ruleset.
class FileRules {
 public:
  /// Throws `ProcessError` if this kernel has no Landlock.
  explicit FileRules(const RunOrder& order);

  /// Whether Landlock itself keeps `truncate` to the scratch folder.
  bool covers_truncate() const { return abi_ >= 3; }
  /// Lets this process read about itself in /proc/self.
  void allow_own_proc_files(int process);
  /// Binds the calling process, and all that it starts, for good.
  void enforce() const;

 private:
  UniqueFd allow(const std::string& path, std::uint64_t rights) const;

  int abi_;
  std::uint64_t handled_rights_;
  UniqueFd ruleset_;
  std::vector<UniqueFd> proc_files_;  ///< /proc forgets a file, and its rule, unless it is open
};

}  // namespace wg
