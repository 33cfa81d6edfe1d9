#include "platform/supervisor/call_judge.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <csignal>

#include "platform/supervisor/folder_tree.hpp"
#include "platform/supervisor/proc_file.hpp"

namespace wg {

namespace fs = std::filesystem;

namespace {

/// The absolute path that the call names.
fs::path path_named_by(const WatchedCall& meaning, const StoppedCall& call) {
  fs::path path =
      meaning.path_argument < 0 ? "" : call.read_path(call.argument(meaning.path_argument));
  if (path.is_absolute()) return path;
  const int folder =
      meaning.folder_argument < 0 ? AT_FDCWD : call.int_argument(meaning.folder_argument);
  std::error_code error;
  const fs::path start = fs::read_symlink(
      proc_path(call.thread(), folder == AT_FDCWD ? "cwd" : "fd/" + std::to_string(folder)), error);
  if (!start.is_absolute()) return {};
  return path.empty() ? start : start / path;
}

ShownFiles::Use use_made_by(const WatchedCall& meaning, const StoppedCall& call) {
  using Use = ShownFiles::Use;
  switch (meaning.kind) {
    case WatchedCall::Kind::Look:
      return Use::Read;
    case WatchedCall::Kind::List:
      return Use::List;
    case WatchedCall::Kind::Overwrite:
      return Use::Overwrite;
    case WatchedCall::Kind::Open: {
      const int flags = call.int_argument(meaning.path_argument + 1);
      if ((flags & O_ACCMODE) == O_RDONLY) return Use::Read;
      return (flags & O_TRUNC) != 0 ? Use::Overwrite : Use::Change;
    }
    default:
      return Use::Change;
  }
}

}  // namespace

CallJudge::CallJudge(const RunOrder& order, int session)
    : scratch_(order.confinement->scratch),
      session_(session),
      shown_files_(order.shown_folder, scratch_, order.confinement->file_bytes) {}

void CallJudge::judge(const StoppedCall& call) {
  const std::span<const WatchedCall> calls = watched_calls();
  if (!call.exists() || call.index() >= calls.size()) {
    call.answer(ENOSYS);
    return;
  }
  const std::string_view name = calls[call.index()].name;
  for (std::size_t index = call.index(); index < calls.size() && calls[index].name == name;
       ++index) {
    judge_as(calls[index], call);
  }
}

void CallJudge::judge_as(const WatchedCall& meaning, const StoppedCall& call) {
  using Kind = WatchedCall::Kind;
  if (meaning.kind == Kind::UseProcess || meaning.kind == Kind::SignalGroup) {
    int target = call.int_argument(0);
    // A group has the number of the process that founded it. -1 means every process.
    if (meaning.kind == Kind::SignalGroup && target < -1 && target != INT_MIN) target = -target;
    const int session = target == 0 ? session_ : getsid(target);
    if (session != session_) call.answer(session < 0 && target > 0 ? ESRCH : EPERM);
    return;
  }
  const fs::path path = path_named_by(meaning, call);
  shown_files_.prepare(path, use_made_by(meaning, call));
  if (meaning.kind == Kind::SetMode || meaning.kind == Kind::SetTimes) {
    call.answer(change_attributes(meaning, call, path));
  }
}

/// Makes the call for the program, if the file is in the scratch folder. Returns 0 or an error.
int CallJudge::change_attributes(const WatchedCall& meaning, const StoppedCall& call,
                                 const fs::path& path) const {
  const int next = std::max(meaning.folder_argument, meaning.path_argument) + 1;
  const bool sets_mode = meaning.kind == WatchedCall::Kind::SetMode;
  const bool follows_link = sets_mode || (call.argument(next + 1) & AT_SYMLINK_NOFOLLOW) == 0;
  // The file is opened first and then checked, so that the program cannot swap it in between.
  const UniqueFd file(open(path.c_str(), O_PATH | O_CLOEXEC | (follows_link ? 0 : O_NOFOLLOW)));
  if (file.get() < 0) return errno;
  const std::string opened = proc_path(getpid(), "fd/" + std::to_string(file.get()));
  std::error_code error;
  const fs::path real_path = fs::read_symlink(opened, error);
  if (!is_within(real_path.parent_path(), scratch_)) return EPERM;

  if (sets_mode) return chmod(opened.c_str(), call.argument(next) & ACCESSPERMS) == 0 ? 0 : errno;
  std::array<timespec, 2> times{{{0, UTIME_NOW}, {0, UTIME_NOW}}};
  const std::uint64_t address = call.argument(next);
  if (address != 0 && !call.read(address, times.data(), sizeof times)) return EFAULT;
  return utimensat(AT_FDCWD, opened.c_str(), times.data(), 0) == 0 ? 0 : errno;
}

}  // namespace wg
