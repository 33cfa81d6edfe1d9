#include "platform/temporary_name.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <random>

namespace wg {
namespace {

/// With no lock, since a signal handler reads them. Each save in progress takes one.
std::array<std::atomic<const char*>, 64> temporary_paths;

void remove_temporaries_and_end(int number) {
  for (const std::atomic<const char*>& each : temporary_paths) {
    if (const char* path = each) unlink(path);
  }
  std::raise(number);  // SA_RESETHAND has restored the default action
}

void catch_ending_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // as under nohup
    action.sa_handler = remove_temporaries_and_end;
    action.sa_flags = SA_RESETHAND;
    sigaction(number, &action, nullptr);
  }
}

void replace_temporary_path(const char* old, const char* with) {
  for (std::atomic<const char*>& each : temporary_paths) {
    if (const char* expected = old; each.compare_exchange_strong(expected, with)) return;
  }
}

}  // namespace

TemporaryName::TemporaryName(const std::filesystem::path& folder) {
  static std::once_flag caught;
  std::call_once(caught, catch_ending_signals);
  std::random_device random;
  const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(random);
  path_ = folder / (".warpglass-" + std::to_string(number) + ".tmp");
  replace_temporary_path(nullptr, path());
}

TemporaryName::~TemporaryName() {
  unlink(path());
  replace_temporary_path(path(), nullptr);
}

}  // namespace wg
