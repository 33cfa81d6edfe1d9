#include "platform/supervisor/usage.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>

#include "platform/supervisor/folder_tree.hpp"
#include "platform/supervisor/proc_file.hpp"

namespace wg {
namespace {

/// When to measure again, so that measuring takes at most a tenth of a core. The cost is in CPU
/// time, or else a busy machine would make the gaps long.
std::chrono::steady_clock::time_point next_time(std::clock_t began, int least_milliseconds) {
  const std::int64_t cost = (std::clock() - began) * 1000 / CLOCKS_PER_SEC;
  return std::chrono::steady_clock::now() +
         std::chrono::milliseconds(std::max<std::int64_t>(least_milliseconds, 10 * cost));
}

}  // namespace

std::optional<RunReport> Usage::add(int thread) {
  if (threads_.contains(thread)) return std::nullopt;
  const ProcFile status(thread, "status");
  if (status.number("TracerPid") != getpid()) return std::nullopt;  // it has ended already
  const int process = static_cast<int>(status.number("Tgid"));
  threads_[thread] = {process};
  cpu_seconds_.try_emplace(process);
  std::erase_if(zombies_, [&](int id) { return id == thread || getsid(id) < 0; });
  if (std::ssize(cpu_seconds_) + std::ssize(zombies_) > limits_.processes) {
    return RunReport{.end = ProcessResult::End::TooManyProcesses};
  }
  if (std::ssize(threads_) > limits_.threads) {
    return RunReport{.end = ProcessResult::End::TooManyProcesses, .is_about_threads = true};
  }
  return std::nullopt;
}

void Usage::note_cpu_time(int thread) {
  const auto found = threads_.find(thread);
  clockid_t clock = 0;
  timespec time{};
  if (found != threads_.end() && clock_getcpuclockid(found->second.process, &clock) == 0 &&
      clock_gettime(clock, &time) == 0) {
    cpu_seconds_[found->second.process] =
        static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  }
}

void Usage::remove(int thread) {
  threads_.erase(thread);
  // A process's first thread is the last whose end is reported.
  if (const auto process = cpu_seconds_.extract(thread)) {
    ended_cpu_seconds_ += process.mapped();
    zombies_.insert(thread);
  }
}

void Usage::set_borrower(int thread, int child) {
  if (const auto found = threads_.find(thread); found != threads_.end()) {
    found->second.borrower = child;
  }
}

/// By process. /proc says nothing of a process whose first thread has ended, so another is asked.
std::map<int, int> Usage::living_thread_of_each_memory() const {
  std::map<int, int> chosen;
  for (const auto& [id, thread] : threads_) {
    if (id != thread.process || !chosen.contains(id)) chosen[thread.process] = id;
  }
  for (const auto& [id, thread] : threads_) chosen.erase(thread.borrower);
  return chosen;
}

/// The quick sum counts a page once for each process that shares it, as they do after `fork`.
std::int64_t Usage::memory_bytes(bool is_exact) const {
  std::int64_t private_kib = 0;
  std::int64_t shared_kib = 0;
  for (const auto& [process, thread] : living_thread_of_each_memory()) {
    const ProcFile status(thread, "status");
    std::int64_t own = status.number("RssAnon") + status.number("VmSwap");
    std::int64_t shared = status.number("RssShmem");
    if (is_exact) {
      const ProcFile shares(thread, "smaps_rollup");
      if (!shares.text("Pss_Anon").empty()) {
        own = shares.number("Pss_Anon") + shares.number("SwapPss");
        shared = shares.number("Pss_Shmem");
      }
    }
    private_kib += own + status.number("VmPTE");
    shared_kib += shared;
  }
  return private_kib * 1024 + std::max(shared_kib * 1024, memory_file_bytes_);
}

std::optional<RunReport> Usage::measure() {
  if (Clock::now() < next_measure_) return std::nullopt;
  if (Clock::now() >= next_disk_measure_) {
    if (auto report = measure_disk()) return report;
  }
  const std::clock_t began = std::clock();
  double cpu_seconds = ended_cpu_seconds_;
  for (const auto& [process, seconds] : cpu_seconds_) {
    note_cpu_time(process);
    cpu_seconds += seconds;
  }
  if (cpu_seconds > limits_.cpu_seconds) return RunReport{ProcessResult::End::TooMuchCpu};

  // It takes two measures in a row, because one may fall just before the news of a `vfork`.
  const bool is_over =
      memory_bytes(false) > limits_.memory_bytes && memory_bytes(true) > limits_.memory_bytes;
  if (is_over && was_over_memory_) return RunReport{ProcessResult::End::TooMuchMemory};
  was_over_memory_ = is_over;
  next_measure_ = next_time(is_over ? std::clock() : began, 10);
  return std::nullopt;
}

int Usage::milliseconds_to_next_measure() const {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(next_measure_ - Clock::now());
  return std::max(0, static_cast<int>(left.count()));
}

std::optional<RunReport> Usage::measure_disk() {
  const std::clock_t began = std::clock();
  std::int64_t disk_bytes = tree_bytes(limits_.scratch, limits_.file_bytes);

  // An open file with no name takes space too: on the disk if it was removed, or else in memory.
  memory_file_bytes_ = 0;
  std::set<std::pair<dev_t, ino_t>> counted;
  for (const auto& [process, thread] : living_thread_of_each_memory()) {
    const std::filesystem::path path = proc_path(thread, "fd");
    const UniqueFd folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    for (const std::string& name : names_in(folder.get())) {
      struct stat status{};
      if (fstatat(folder.get(), name.c_str(), &status, 0) != 0 || !S_ISREG(status.st_mode) ||
          status.st_nlink != 0 || !counted.emplace(status.st_dev, status.st_ino).second) {
        continue;
      }
      std::error_code error;
      const std::filesystem::path file = std::filesystem::read_symlink(path / name, error);
      if (is_within(file, limits_.scratch)) disk_bytes += status.st_blocks * 512;
      if (file.native().starts_with("/memfd:")) memory_file_bytes_ += status.st_blocks * 512;
    }
  }
  next_disk_measure_ = next_time(began, 40);
  if (disk_bytes > limits_.file_bytes) return RunReport{ProcessResult::End::TooMuchDisk};
  return std::nullopt;
}

void Usage::kill_all() const {
  for (const auto& [process, seconds] : cpu_seconds_) kill(process, SIGKILL);
}

}  // namespace wg
