// The `//@` lines of a kernel file. docs/kernels.md describes them.
#pragma once

#include <map>

#include "compile/compile.hpp"
#include "planning/line_values.hpp"

namespace wg {

/// Values by key ("block", "arg radius") that replace a file's own lines.
using Overrides = std::map<std::string, std::string>;

template <class T>
struct Stated {
  T value;
  int line = 0;  ///< 0 for an override or a guess
};

struct LaunchLines {
  std::optional<Stated<BlockValue>> block;
  std::optional<Stated<std::vector<Expression>>> blocks;
  std::optional<Stated<Expression>> shared_bytes;
  std::optional<Stated<bool>>
      opts_in;  ///< to more shared memory than the default; set with the bytes

  bool opts_in_to_shared() const { return opts_in && opts_in->value; }
};

struct KernelLines : LaunchLines {
  Stated<std::string> name;
};

struct Directives {
  std::string file;
  LaunchLines all;  ///< for a kernel that has none of its own
  std::vector<KernelLines> kernels;
  std::optional<Extent> size;
  int least_arch = 0;  ///< 80 where older cards than compute capability 8.0 refuse it
  std::map<std::string, Stated<NumberValue>> defines;
  std::map<std::string, Stated<ArgValue>> args;
  /// The lines that hold plain text, by key: "expect", "filter", "idea" and so on.
  std::map<std::string, Stated<std::string>> notes;

  /// The `arg` lines are another kernel's, so some may have no parameter here.
  bool args_are_borrowed = false;
  /// Its result is compared with another kernel's, so guessed data must tell the inputs apart.
  bool is_compared = false;

  /// About comments that look like `//@` lines, but are not read as such.
  std::vector<Diagnostic> warnings;

  /// Empty where there is no such line.
  std::string note(const std::string& key) const;
  /// The error for a line of this file, or for an override.
  KernelError error(int line, const std::string& key, const std::string& cause) const;
};

/// Throws `KernelError`, which names the line and what is allowed there.
Directives read_directives(const SourceFile& source, const Overrides& overrides = {});

/// "Arg  radius: 3" as {"arg radius", "3"}. Throws `LineError` for a bad key or value.
std::pair<std::string, std::string> read_override(std::string_view text);

/// Whether this line of a kernel file is a `//@` line.
bool is_directive(std::string_view line);

/// A `//@` line's key, as in "arg radius", and its value. Both are empty for any other line.
std::pair<std::string, std::string_view> key_and_value(std::string_view line);

}  // namespace wg
