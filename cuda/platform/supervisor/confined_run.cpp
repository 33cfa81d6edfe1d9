#include "platform/supervisor/confined_run.hpp"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "platform/supervisor/call_judge.hpp"
#include "platform/supervisor/file_rules.hpp"
#include "platform/supervisor/first_process.hpp"
#include "platform/supervisor/usage.hpp"

namespace wg {
namespace {

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
  if (setrlimit(resource, &limit) != 0) throw_with_errno("cannot limit a program");
}

void set_limits(const Confinement& limits) {
  lower_limit(RLIMIT_FSIZE, limits.file_bytes);
  lower_limit(RLIMIT_NOFILE, 1024);
  // A limit of exactly 1 also keeps a crash from the system's crash reporter, which 0 does not.
  lower_limit(RLIMIT_CORE, 1);
  // If the machine runs out of memory first, the kernel should pick this program to end.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

/// This matters when root runs warpglass. With no new privileges, `execve` gives none back.
void drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  const std::array<__user_cap_data_struct, 2> none{};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_capset, &header, none.data()) != 0) {
    throw_with_errno("cannot take privileges from a program");
  }
}

void trace(int process) {
  constexpr long options = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK |
                           PTRACE_O_TRACEVFORK | PTRACE_O_TRACEVFORKDONE | PTRACE_O_TRACECLONE |
                           PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;
  if (ptrace(PTRACE_SEIZE, process, nullptr, options) != 0) {
    throw_with_errno("this system does not let warpglass trace a program that it starts");
  }
}

/// The other thread that an event is about.
int thread_in_event(int thread) {
  unsigned long other = 0;
  ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &other);
  return static_cast<int>(other);
}

class Tracer {
 public:
  Tracer(const RunOrder& order, const FirstProcess& first)
      : first_(first), usage_(*order.confinement), judge_(order, first.id()) {}

  RunReport run(const Waiter& waiter) {
    std::optional<RunReport> report = usage_.add(first_.id());
    while (!report && waiter.wait(usage_.milliseconds_to_next_measure())) {
      // All news is collected before any thread goes on, so that a busy one cannot starve others.
      std::vector<std::pair<int, int>> news;
      for (int id = 0, status = 0; (id = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
        news.emplace_back(id, status);
      }
      for (const auto& [id, status] : news) {
        auto result = WIFSTOPPED(status) ? on_stop(id, status) : on_end(id, status);
        if (!report) report = std::move(result);
      }
      if (!report) report = usage_.measure();
    }
    end_all();
    return report.value_or(RunReport{});
  }

 private:
  std::optional<RunReport> on_end(int thread, int status) {
    usage_.remove(thread);
    if (thread != first_.id()) return std::nullopt;
    if (auto report = usage_.measure_disk()) return report;
    return first_.report(status);
  }

  std::optional<RunReport> on_stop(int thread, int status) {
    // A new thread's first stop may be reported before or after its parent's.
    std::optional<RunReport> report = usage_.add(thread);
    long signal = 0;
    switch (const int event = status >> 16) {
      case PTRACE_EVENT_FORK:
      case PTRACE_EVENT_VFORK:
      case PTRACE_EVENT_CLONE:
        if (event == PTRACE_EVENT_VFORK) usage_.set_borrower(thread, thread_in_event(thread));
        if (!report) report = usage_.add(thread_in_event(thread));
        break;
      case PTRACE_EVENT_VFORK_DONE:
        usage_.set_borrower(thread, 0);
        break;
      case PTRACE_EVENT_EXEC:  // the thread has taken the number of its process
        if (const int before = thread_in_event(thread); before != thread) usage_.remove(before);
        break;
      case PTRACE_EVENT_EXIT:
        usage_.note_cpu_time(thread);
        break;
      case PTRACE_EVENT_SECCOMP:
        judge_.judge(StoppedCall(thread));
        break;
      case PTRACE_EVENT_STOP:
        if (WSTOPSIG(status) == SIGTRAP) break;
        ptrace(PTRACE_LISTEN, thread, nullptr, nullptr);  // it stays stopped, as it would untraced
        return report;
      default:
        signal = WSTOPSIG(status);
        if (signal == SIGXFSZ) report = RunReport{ProcessResult::End::TooMuchDisk};
    }
    if (report) kill(thread, SIGKILL);
    ptrace(PTRACE_CONT, thread, nullptr, signal);
    return report;
  }

  void end_all() const {
    usage_.kill_all();
    // One that we have not heard of yet stops before it runs.
    for (int id = 0, status = 0; (id = waitpid(-1, &status, __WALL)) > 0;) {
      if (!WIFSTOPPED(status)) continue;
      kill(id, SIGKILL);
      ptrace(PTRACE_CONT, id, nullptr, nullptr);
    }
  }

  const FirstProcess& first_;
  Usage usage_;
  CallJudge judge_;
};

}  // namespace

RunReport run_confined(RunOrder order, int socket) {
  Confinement& confinement = *order.confinement;
  if (!confinement.scratch.empty()) {
    confinement.scratch = std::filesystem::canonical(confinement.scratch);
  }
  FileRules rules(order);
  const FirstProcess first(order, [&] {
    set_limits(confinement);
    drop_capabilities();
    rules.enforce();
    enforce_call_filter(!order.shown_folder.empty(), rules.covers_truncate());
  });
  rules.allow_own_proc_files(first.id());
  const Waiter waiter(socket, first.id());
  trace(first.id());
  first.release();
  return Tracer(order, first).run(waiter);
}

}  // namespace wg
