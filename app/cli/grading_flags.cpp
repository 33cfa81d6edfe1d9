#include "cli/grading_flags.hpp"

#include <algorithm>

#include "cli/common.hpp"
#include "core/text.hpp"
#include "course/expectation.hpp"

namespace wg {
namespace {

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

bool is_named_like_a_picture(const std::string& path) {
  constexpr std::array endings{".png",  ".jpg",  ".jpeg", ".bmp", ".gif", ".tga",
                               ".ppm",  ".pgm",  ".pbm",  ".pnm", ".tif", ".tiff",
                               ".webp", ".heic", ".heif", ".avif"};
  return std::ranges::count(endings, lower_case(std::filesystem::path(path).extension().string())) >
         0;
}

void take_submissions(std::vector<std::string>& files, Arguments& arguments) {
  const bool wants_report = arguments.csv || !arguments.feedback_folder.empty() ||
                            !arguments.junit_file.empty() || !arguments.gradescope_file.empty();
  const auto kernels = std::ranges::count_if(files, is_kernel_path);
  if (kernels < 2 && !wants_report && std::ranges::none_of(files, is_folder)) return;
  const auto others = std::ranges::stable_partition(files, [](const std::string& file) {
    return is_named_like_a_picture(file) && !is_folder(file);
  });
  if (others.empty()) {
    throw UsageError(std::string(arguments.csv ? "--csv" : "a report") +
                     " needs a folder or a kernel file");
  }
  if (others.size() > 1 && !arguments.gradescope_file.empty())
    throw UsageError("--gradescope is for one student's work; give one folder or one file");
  arguments.submissions.assign(others.begin(), others.end());
  files.erase(others.begin(), others.end());
  files.emplace_back("submission.cu");
}

}  // namespace

bool is_program_exercise(const std::string& expect) {
  const ExercisePtr exercise = expect.empty() ? nullptr : find_exercise(expect);
  return exercise && exercise->is_program();
}

void take_grading_files(SceneFlags& flags, Arguments& arguments) {
  std::vector<std::string>& files = flags.files;
  ProgramArguments& program = arguments.program;
  const bool is_bare = flags.values.empty() && flags.lines.empty() && program.arguments.empty() &&
                       program.flags.empty();
  if (arguments.expect.empty() && is_bare && files.size() == 1 && is_kernel_path(files[0]) &&
      grades_itself(files[0]))
    arguments.expect = files[0];
  take_submissions(files, arguments);
  if (!is_program_exercise(arguments.expect)) return;
  if (!program.arguments.empty() || !program.flags.empty() || !flags.values.empty() ||
      !flags.lines.empty())
    throw UsageError(
        "the exercise says how the program is built and run, so leave out the flags for that");
  if (arguments.submissions.empty()) arguments.more_sources = std::exchange(program.sources, {});
}

void take_window_expectation(Arguments& arguments) {
  const std::string& name = arguments.expect;
  if (name.empty()) return;
  if (!arguments.scene.setup.has_kernel()) throw UsageError("--expect needs a .cu file to check");
  if (is_program_exercise(name))
    throw UsageError("--expect: that exercise is a program, so open it with --exercise");
  const bool is_file = is_kernel_path(name) || names_a_data_file(name);
  arguments.scene.setup.kernel.overrides["expect"] =
      is_file ? std::filesystem::absolute(name).lexically_normal().string() : name;
}

ProgramRules program_rules_of(const Arguments& arguments) {
  ProgramRules rules{.is_trusted = arguments.program.is_trusted};
  if (arguments.program.has_timeout) rules.timeout = std::chrono::seconds(arguments.timeout_s);
  return rules;
}

SubmissionCheck check_of(const Arguments& arguments) {
  return {arguments.expect, arguments.scene.setup, program_rules_of(arguments),
          [](const Job& job, bool is_answer) {
            if (!is_answer) say_remark_on(*job.picture);
            say_guesses(job, is_answer);
          }};
}

}  // namespace wg
