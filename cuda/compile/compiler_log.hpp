// What NVRTC and ptxas print.
#pragma once

#include "core/program.hpp"

namespace wg {

struct LogEntry {
  Diagnostic::Severity severity = Diagnostic::Severity::Error;
  std::string message;
  /// In the program's own files. For a message about a header, the line that led there.
  Place place;
  bool is_about_name = false;   ///< one of `NvrtcInput::names`
  bool is_in_instance = false;  ///< it was found only once a template had its arguments
  std::string quoted_line;
};

/// `file_labels` are the compiler's names for the program's files.
std::vector<LogEntry> read_log(std::string_view log, const std::vector<std::string>& file_labels);

KernelResources resources_in_log(std::string_view log, const std::string& symbol);
/// The static shared memory of the kernel that has most.
int most_shared_bytes_in_log(std::string_view log);

}  // namespace wg
