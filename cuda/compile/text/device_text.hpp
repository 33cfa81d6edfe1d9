// A whole program, cut down to what NVRTC can compile.
#pragma once

#include "compile/text/items.hpp"

namespace wg {

/// One text for a program and the files that it includes. Its host code is blank, and all else
/// keeps its file, line and column.
class DeviceText {
 public:
  /// Both must outlive it. Throws `KernelError`.
  DeviceText(const CompileRequest& request, const CompilerInfo& compiler,
             int arch = reference_arch);
  DeviceText(const DeviceText&) = delete;
  DeviceText& operator=(const DeviceText&) = delete;

  const Preprocessed& source() const { return source_; }
  const Outline& outline() const { return *outline_; }

  /// What `text` calls each file: its name, in letters that the compiler passes on unchanged.
  const std::vector<std::string>& file_labels() const { return file_labels_; }
  /// The headers that count as empty and that device code could miss.
  std::vector<Preprocessed::Header> empty_headers() const;
  /// A setting's text, with the program's macros expanded.
  std::string expanded(const std::string& setting);

  /// The innermost item at `place` that is not blank; null for none.
  const Item* item_at(Place place) const;
  void blank(const Item& item);

  /// `declarations` go between the prelude and the program.
  std::string text(std::string_view declarations) const;

 private:
  void read(const std::string& predefined);
  std::set<std::string> replace_constants();
  std::set<std::string> names_in_use() const;
  std::string include_lines(const std::string& header, const std::set<std::string>& names) const;
  Tokens edited_source(const std::set<std::string>& names) const;

  const CompileRequest& request_;
  const CompilerInfo& compiler_;
  std::string added_macros_;  ///< the request's defines that replace nothing
  Preprocessed source_;
  std::optional<Outline> outline_;
  std::vector<std::string> file_labels_;
  std::vector<bool> is_blank_;        ///< by token of the expanded code
  std::map<int, std::string> edits_;  ///< likewise
};

}  // namespace wg
