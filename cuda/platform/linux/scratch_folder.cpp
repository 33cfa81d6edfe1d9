#include "platform/scratch_folder.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "platform/linux/supervisor_link.hpp"
#include "platform/process.hpp"

namespace wg {

namespace fs = std::filesystem;

namespace {

// The supervisor makes a private folder that holds these two. The link is out of a program's reach.
constexpr const char* scratch_name = "scratch";
constexpr const char* shown_link_name = "shown-in-scratch";

}  // namespace

ScratchFolder::ScratchFolder() : remover_(std::make_unique<Supervisor>(keep_folder_task)) {
  const char* chosen = std::getenv("TMPDIR");
  const std::string parent = chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
  send_words(remover_->socket(), {parent});
  const Words answer = receive_words(remover_->socket());
  std::string problem = answer.size() == 2 ? answer[1] : "its supervisor ended early";
  if (problem.empty()) {
    path_ = fs::path(answer[0]) / scratch_name;
    std::error_code error;
    if (fs::create_directory(path_, error)) return;
    problem = error.message();
  }
  throw ProcessError(
      fmt::format("cannot make a scratch folder in `{}`: {}. Set TMPDIR to a folder that you can "
                  "write to.",
                  parent, problem));
}

ScratchFolder::ScratchFolder(ScratchFolder&&) noexcept = default;
ScratchFolder& ScratchFolder::operator=(ScratchFolder&&) noexcept = default;
ScratchFolder::~ScratchFolder() = default;

void ScratchFolder::show_files_of(const fs::path& folder) {
  const fs::path link = path_.parent_path() / shown_link_name;
  fs::remove(link);
  fs::create_directory_symlink(fs::absolute(folder.empty() ? "." : folder), link);
}

fs::path folder_shown_in(const fs::path& scratch) {
  // In a folder that others can write to, such as /tmp, a link of that name proves nothing.
  std::error_code error;
  const fs::path holder = scratch.parent_path();
  const bool is_private =
      (fs::status(holder, error).permissions() & fs::perms::all) == fs::perms::owner_all;
  if (scratch.filename() != scratch_name || !is_private) return {};
  return fs::canonical(holder / shown_link_name, error);
}

}  // namespace wg
