#include "cli/submissions.hpp"

#include <algorithm>
#include <set>

#include "cli/common.hpp"
#include "core/text.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_named_like_a_picture(const std::string& path) {
  constexpr std::array endings{".png",  ".jpg",  ".jpeg", ".bmp", ".gif", ".tga",
                               ".ppm",  ".pgm",  ".pbm",  ".pnm", ".tif", ".tiff",
                               ".webp", ".heic", ".heif", ".avif"};
  return std::ranges::count(endings, lower_case(fs::path(path).extension())) > 0;
}

class SubmissionFinder {
 public:
  explicit SubmissionFinder(std::string answer) : answer_(std::move(answer)) {}

  void add_file(const fs::path& path, const fs::path& name) {
    std::error_code ignored;
    if (fs::equivalent(path, answer_, ignored)) return leave_out(name, "it is the answer");
    found.push_back({name, path});
  }

  void add_folder(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (!visited_.insert(fs::weakly_canonical(folder, error)).second) {
      return leave_out(name, "it is a folder that has been graded already");
    }
    std::set<fs::path> entries;
    for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
      entries.insert(at->path().filename());
    }
    if (error) found.push_back({name.empty() ? folder : name, folder, error.message()});
    for (const fs::path& entry : entries) add_entry(folder / entry, name / entry);
  }

  std::vector<Submission> found;

 private:
  void add_entry(const fs::path& path, const fs::path& name) {
    const std::string own = path.filename();
    // Hidden files are an editor's or an archiver's: ".git", "._blur.cu".
    if (own.starts_with('.') || own == "__MACOSX") return;
    if (is_folder(path)) return add_folder(path, name);
    if (lower_case(own).ends_with(".cu") || lower_case(own).ends_with(".cu.txt"))
      return add_file(path, name);
    leave_out(name, "it is no .cu file");
  }

  static void leave_out(const fs::path& name, const char* why) {
    warn("left out " + printable(name) + ": " + why);
  }

  std::string answer_;
  std::set<fs::path> visited_;
};

}  // namespace

void take_submissions(std::vector<std::string>& files, Arguments& arguments) {
  const auto kernels = std::ranges::count_if(files, is_kernel_path);
  if (kernels < 2 && !arguments.csv && std::ranges::none_of(files, is_folder)) return;
  const auto others = std::ranges::stable_partition(files, [](const std::string& file) {
    return is_named_like_a_picture(file) && !is_folder(file);
  });
  if (others.empty()) throw UsageError("--csv needs a folder or a kernel file");
  arguments.submissions.assign(others.begin(), others.end());
  files.erase(others.begin(), others.end());
  files.emplace_back("submission.cu");
}

std::vector<Submission> list_submissions(const std::vector<std::string>& given,
                                         const std::string& answer) {
  SubmissionFinder finder(answer);
  for (const std::string& path : given) {
    is_folder(path) ? finder.add_folder(path, given.size() == 1 ? "" : path)
                    : finder.add_file(path, path);
  }
  if (finder.found.empty()) throw std::runtime_error("no .cu file to check in " + either(given));
  return finder.found;
}

}  // namespace wg
