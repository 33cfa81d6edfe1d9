// What several commands share.
#pragma once

#include <iosfwd>
#include <nlohmann/json_fwd.hpp>

#include "cli/arguments.hpp"

namespace wg {

/// One line on standard error.
void warn(const std::string& text);

/// Throws `UsageError` unless `path` ends in one of `extensions`.
void require_extension(const std::string& flag, const std::string& path,
                       const std::vector<std::string>& extensions);

/// Leaves CUDA unstarted where no setup of the scene could use it.
OpenedDevice open_device_for(const Scene& scene);

/// A setup's kernel file and picture. Loading them comes before starting CUDA, so that a bad file
/// is refused with no wait.
struct Inputs {
  KernelFilePtr file;
  PicturePtr picture;
  std::shared_ptr<const Plan> saved_launch;  ///< where set, in place of those two
};

/// `other` is taken where it is the picture asked for.
Inputs load_inputs(const Setup& setup, Purpose purpose, const PicturePtr& other = {});

/// Those of the command's own setup, or its saved launch.
Inputs load_inputs(const Arguments& arguments, Purpose purpose);
/// The filter whose parameters the command's kernel takes; null for none.
const Filter* filter_named_by(const Arguments& arguments, Purpose purpose);

/// These two write to standard error. `check` gives a job's warnings as advice instead.
void say_remark_on(const Picture& picture);
void say_guesses(const Job& job, bool says_warnings);

/// Says what was guessed.
JobPtr load_job(const Setup& setup, const Inputs& inputs, const JobOptions& options);

/// Says a run's faults on standard error, and prints what it printed to `printed_to`. Throws where
/// a fault ended the run.
void report_run(const Rendered& rendered, std::ostream& printed_to);

/// Throws `UsageError` where the block is fixed, and so cannot be swept.
void require_free_block(const Job& job);

/// Calls `run` until it gets through without a GPU failure, and says why where another engine
/// stands in. A job that insists on the GPU fails instead.
void with_fallback(Machine& machine, const Job& job, const std::function<void()>& run);

/// A command line as a message for a child process, and back.
std::string joined_words(const std::vector<std::string>& words);
std::vector<std::string> split_words(const std::string& bytes);

/// "1 fault, no advice".
std::string counts_text(std::size_t faults, std::size_t advice);

/// A line for each thing that a table of times must add about this row; none for most.
std::vector<std::string> notes_on_check(const SweepRow& row, const std::string& name);

/// JSON text, in which bytes that are no UTF-8 are replaced: a path or a kernel may have some.
std::string json_text(const nlohmann::ordered_json& json, int indent = 2);

/// A list of objects with the same keys as CSV, in which no text can pass for a formula.
std::string csv_text(const nlohmann::ordered_json& rows);

/// With a question mark for each control character, which a terminal would obey.
std::string printable(std::string text);

/// Rows of cells as aligned text. The first `text_columns` go to the left, the rest to the right.
std::string table_text(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns);

}  // namespace wg
