// The compiler's messages, as the user should see them.
#pragma once

#include "compile/compiler_log.hpp"
#include "compile/text/device_text.hpp"

namespace wg {

/// An item that was blanked because it did not compile.
struct DroppedItem {
  const Item* item;
  LogEntry error;
};

/// The errors of `log`. Where they miss a name, also why: its declaration has an error of its own,
/// is host code, or may be in a header that counts as empty.
std::vector<Diagnostic> explain_errors(const DeviceText& text, const std::vector<LogEntry>& log,
                                       const std::vector<DroppedItem>& dropped);

/// A note for the headers that count as empty; none where there are none.
std::vector<Diagnostic> empty_header_notes(const DeviceText& text);

/// Those about the program's own device code.
std::vector<Diagnostic> device_warnings(const DeviceText& text, const std::vector<LogEntry>& log);

/// About what the compiler never sees: a header that was not found, or a line that a comment took.
std::vector<Diagnostic> text_warnings(const DeviceText& text);

}  // namespace wg
