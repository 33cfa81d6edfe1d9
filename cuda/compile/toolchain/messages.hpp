// What clang and the linker print, as findings in plain words.
#pragma once

#include "compile/toolchain/workshop.hpp"

namespace wg::toolchain {

struct ClangMessage {
  bool is_error = false;
  /// Where it is about a library's header, this is the user's line that led there. The path is
  /// empty where there is none.
  fs::path file;
  int line = 0;
  int column = 0;
  bool is_in_own_file = false;
  std::string text;
  std::string hint;  ///< from the first note that says more
};

/// The warnings that point at real mistakes, as clang's flags.
const Words& warning_flags();

std::vector<ClangMessage> read_clang_log(std::string_view log, const Workshop& workshop);
Finding finding_of(const ClangMessage& message, const Workshop& workshop);

/// At least one.
std::vector<Finding> link_faults(std::string_view log, const Workshop& workshop);

}  // namespace wg::toolchain
