#include "compile/explanation.hpp"

#include "compile/text/includes.hpp"
#include "compile/text/saved_text.hpp"

#include <fmt/format.h>

#include <ranges>

namespace wg {
namespace {

constexpr std::size_t max_diagnostics = 30;

Diagnostic diagnostic_of(const DeviceText& text, const LogEntry& entry) {
  return text.source().diagnostic_at(entry.place, entry.message, entry.severity);
}

bool mentions(const LogEntry& entry, std::string_view words) {
  return entry.message.find(words) != std::string::npos;
}

/// Adds what a message quotes: `identifier "scale" is undefined`.
void add_quoted_names(const LogEntry& entry, std::set<std::string>& names) {
  const std::string& message = entry.message;
  for (std::size_t open = 0; (open = message.find('"', open)) != std::string::npos;) {
    const std::size_t close = message.find('"', open + 1);
    if (close == std::string::npos) break;
    names.insert(message.substr(open + 1, close - open - 1));
    open = close + 1;
  }
}

}  // namespace

std::vector<Diagnostic> explain_errors(const DeviceText& text, const std::vector<LogEntry>& log,
                                       const std::vector<DroppedItem>& dropped) {
  std::vector<Diagnostic> diagnostics;
  std::set<std::string> missed;
  bool follows_error = false;
  bool may_lack_header = false;
  for (const LogEntry& entry : log) {
    if (entry.severity != Diagnostic::Severity::Note) {
      follows_error = entry.severity == Diagnostic::Severity::Error && !entry.is_about_name &&
                      !mentions(entry, "aborted due to errors");
    }
    if (!follows_error || diagnostics.size() == max_diagnostics) continue;
    if (entry.severity == Diagnostic::Severity::Note && entry.place.line == 0) continue;
    diagnostics.push_back(diagnostic_of(text, entry));
    may_lack_header |= !entry.message.starts_with("expected a \"");
    add_quoted_names(entry, missed);
  }

  const Outline& code = text.outline();
  for (const DroppedItem& drop : std::views::reverse(dropped)) {
    if (!missed.contains(code[drop.item->name].text)) continue;
    if (diagnostics.size() >= 2 * max_diagnostics) break;
    diagnostics.insert(diagnostics.begin(), diagnostic_of(text, drop.error));
    add_quoted_names(drop.error, missed);
  }
  for (const Item& item : code.items()) {
    const Token& name = code[item.name];
    if (item.side != Item::Side::Host || missed.erase(name.text) == 0) continue;
    diagnostics.push_back(text.source().diagnostic_at(
        name.place,
        fmt::format("{} is host code: device code needs it to be {}", name.text,
                    item.is_function() ? "__device__" : "const, __constant__ or __device__"),
        Diagnostic::Severity::Note));
  }
  if (may_lack_header) std::ranges::move(empty_header_notes(text), std::back_inserter(diagnostics));
  if (diagnostics.empty()) return diagnostics;
  for (const SourceFile& file : text.source().files) {
    for (Diagnostic& swallowed : swallowed_lines(file)) {
      swallowed.severity = Diagnostic::Severity::Note;
      diagnostics.push_back(std::move(swallowed));
    }
    blame_odd_characters(diagnostics, odd_characters(file));
  }
  return diagnostics;
}

std::vector<Diagnostic> empty_header_notes(const DeviceText& text) {
  const std::vector<Preprocessed::Header> headers = text.empty_headers();
  if (headers.empty()) return {};
  std::vector<std::string> names;
  for (const Preprocessed::Header& header : headers) {
    if (std::ranges::count(names, header.name) == 0) names.push_back(header.name);
  }
  return {text.source().diagnostic_at(text.source().source[headers[0].source].place,
                                      fmt::format("{} counted as empty: includes are found only "
                                                  "near the file and among CUDA's device headers",
                                                  fmt::join(names, ", ")),
                                      Diagnostic::Severity::Note)};
}

std::vector<Diagnostic> text_warnings(const DeviceText& text) {
  const Preprocessed& source = text.source();
  std::vector<Diagnostic> warnings;
  std::set<std::string> named;
  for (const Preprocessed::Header& header : text.empty_headers()) {
    if (!header.is_quoted || is_installed_header(header.name, compiler_info().include_folders) ||
        !named.insert(header.name).second || named.size() > max_diagnostics) {
      continue;
    }
    warnings.push_back(source.diagnostic_at(
        source.source[header.source].place,
        fmt::format("The header `{}` was not found, so it counts as empty. If the kernel needs "
                    "what it defines, put it in the kernel file's folder.",
                    header.name),
        Diagnostic::Severity::Warning));
  }
  for (const SourceFile& file : source.files)
    std::ranges::move(swallowed_lines(file), std::back_inserter(warnings));
  return warnings;
}

std::vector<Diagnostic> device_warnings(const DeviceText& text, const std::vector<LogEntry>& log) {
  std::vector<Diagnostic> warnings;
  for (const LogEntry& entry : log) {
    if (entry.severity != Diagnostic::Severity::Warning || entry.place.line == 0) continue;
    // What only host code uses looks unused, and a program may define M_PI for itself.
    const Item* item = text.item_at(entry.place);
    if (item != nullptr ? item->side != Item::Side::Device : !mentions(entry, "#warning")) continue;
    warnings.push_back(diagnostic_of(text, entry));
    if (warnings.size() == max_diagnostics) break;
  }
  return warnings;
}

}  // namespace wg
