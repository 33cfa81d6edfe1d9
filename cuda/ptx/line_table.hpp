// From PTX's `.file` and `.loc` lines to places in the program's own text.
#pragma once

#include "ptx/lexer.hpp"

namespace wg::ptx {

class LineTable {
 public:
  /// Each reads the rest of its directive.
  void read_file(Lexer& lexer);
  void read_loc(Lexer& lexer);

  void start_function() { current_ = -1; }
  /// The next instruction of the module is at the latest `.loc`.
  void add_instruction() { loc_of_instruction_.push_back(current_); }

  /// The next instruction of the module has this label. Debug information names places so.
  void add_label(const std::string& name) {
    labels_[name] = static_cast<int>(loc_of_instruction_.size());
  }
  /// The id of the instruction that has this label; none for any other name.
  std::optional<int> instruction_after(std::string_view label) const;
  /// The index in `files` for each of PTX's file numbers that is one of them.
  std::map<int, int> own_files(const std::vector<SourceFile>& files) const;
  /// Gives the instructions their places. The `.file` lines come last, so this must too.
  void apply(Module& module, const std::vector<SourceFile>& files) const;

 private:
  struct Loc {
    Place place;          ///< with PTX's number for the file
    int inlined_at = -1;  ///< an earlier one
  };

  int add(Place place, int inlined_at);
  /// clang says where code was inlined only in a comment: `// a.h:3:1 @[ b.h:7:2 @[ c.cu:9:5 ] ]`.
  /// Adds those callers, and returns the innermost; or -1.
  int read_commented_callers(std::string_view comment);

  std::map<int, std::string> paths_;
  std::map<std::string_view, int> commented_files_;                 ///< these have negative numbers
  std::map<std::pair<std::string_view, int>, int> commented_locs_;  ///< by text and caller
  std::vector<Loc> locs_;
  std::map<Place, int> latest_;
  std::vector<int> loc_of_instruction_;
  std::map<std::string, int, std::less<>> labels_;
  int current_ = -1;
};

/// That of a whole module. `text` must outlive it. Throws `ParseError`.
LineTable line_table_of(std::string_view text);

/// With -G, even `atomicAdd` is a function, and has no place of its own. This gives each place that
/// calls such a function a copy of it, whose instructions have that place.
void copy_library_functions(Module& module);

}  // namespace wg::ptx
