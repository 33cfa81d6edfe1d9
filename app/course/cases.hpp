// The cases of an exercise that is a program, and the `//@` lines that describe them.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "course/measures.hpp"

namespace wg {

struct NamedFile {
  std::string name;  ///< as the program knows it
  std::string path;  ///< below the exercise's folder
};

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// The least that a program's kernels must do in a case. It is worked out from the answer's run.
struct KernelDemand {
  std::int64_t read_bytes = 0;
  std::int64_t written_bytes = 0;
  bool may_copy = false;           ///< kernels that only copy their input count too
  std::int64_t most_accesses = 0;  ///< this and the next two: the answer's `ThreadWork`
  std::int64_t accesses = 0;
  std::int64_t requests = 0;
};

/// One run of the program.
struct Case {
  std::string name;
  int line = 0;
  std::vector<std::string> arguments;
  std::string input_path;  ///< this or the next: its standard input
  std::string input_text;
  std::vector<NamedFile> data;
  std::string
      output_path;  ///< this or the next: what it must print; by default, as the answer does
  std::optional<std::string> output_text;
  NamedFile output_file;  ///< with no path, it must be as the answer's
  std::optional<Tolerance> tolerance;
  std::vector<std::string> ignored;  ///< lines of output that start so are not compared
  std::vector<Budget> budgets;
  double points = 1;
  bool is_hidden = false;
  bool needs_kernel = true;
  std::optional<KernelDemand> demand;  ///< a students' copy has it in place of the answer

  bool compares_output() const {
    return output_file.name.empty() || !output_path.empty() || output_text;
  }
};

/// Reads the lines of one case, or those before the first case, which count for all.
class CaseLines {
 public:
  /// False for a key that is not one of them. Throws `LineError`.
  bool take(const std::string& key, std::string_view value, Case& into);

 private:
  bool take_repeatable(const std::string& key, std::string_view value, Case& into);
  bool take_single(const std::string& key, std::string_view value, Case& into);

  std::set<std::string> seen_;
};

/// The `//@` lines that describe it.
std::string lines_of_case(const Case& each);

/// Split at spaces, but not between double quotes. A word that starts with `//` ends them.
std::vector<std::string> words_of_line(std::string_view text);
/// As `words_of_line` takes them back.
std::string line_of(const std::vector<std::string>& words);

/// `path`, tidied. Throws `LineError` unless it lies below the folder that it starts from.
std::string path_below(const std::string& path);

std::string_view before_comment(std::string_view text);

}  // namespace wg
