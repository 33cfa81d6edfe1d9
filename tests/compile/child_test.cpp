#include "platform/child.hpp"

#include <gmock/gmock.h>
#ifndef _WIN32
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <csignal>
#include <memory>
#include <thread>

#include "platform/mapping.hpp"

namespace wg {

using namespace std::chrono_literals;

/// Echoes each request, but for a few that name something to do.
int serve_test_role(const std::string& role) {
  std::optional<Child> grandchild;
  while (std::optional<Message> request = next_request()) {
    if (request->bytes == "exit") return 7;
    if (request->bytes == "die") raise(SIGTERM);
    if (request->bytes == "answer and sleep") answer_request({});
    if (request->bytes.ends_with("sleep")) std::this_thread::sleep_for(60s);
    if (request->bytes == "mark the file")
      Mapping::shared(request->descriptors.at(0), 1).bytes()[0] = std::byte{42};
    if (request->bytes == "have a child") {
      grandchild.emplace(role).ask({"answer and sleep"}, 60s);
      request->bytes = std::to_string(grandchild->process_id());
    }
    answer_request({request->bytes});
  }
  return 0;
}

namespace {

ChildError failure_of(Child& child, const std::string& request, std::chrono::milliseconds patience,
                      const std::stop_token& stop = {}) {
  try {
    child.ask({request}, patience, stop);
  } catch (const ChildError& error) {
    return error;
  }
  throw std::logic_error("the child answered");
}

TEST(Child, CarriesMessagesOfAnySize) {
  Child child("echo");
  for (const std::size_t size : {0, 1, 3'000'001}) {
    std::string bytes(size, 0);
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251);
    EXPECT_TRUE(child.ask({bytes}, 60s).bytes == bytes) << size;
  }
}

TEST(Child, CarriesOpenFiles) {
  const MemoryFile file(1);
  Child("echo").ask({"mark the file", {file.descriptor()}}, 60s);
  EXPECT_EQ(file.bytes()[0], std::byte{42});
}

TEST(Child, SaysHowItEndedAndLeavesNoZombie) {
  Child exits("echo");
  EXPECT_STREQ(failure_of(exits, "exit", 60s).what(), "exited with status 7");
  EXPECT_STREQ(failure_of(exits, "again", 60s).what(), "exited with status 7");
#ifndef _WIN32
  Child dies("echo");
  EXPECT_STREQ(failure_of(dies, "die", 60s).what(), "was killed by signal 15 (Terminated)");
  EXPECT_EQ(waitpid(dies.process_id(), nullptr, WNOHANG), -1);
#endif
}

TEST(Child, IsKilledWhenLateOrStopped) {
  Child late("echo");
  EXPECT_EQ(failure_of(late, "sleep", 20ms).kind, ChildError::Kind::TimedOut);
#ifndef _WIN32
  EXPECT_EQ(kill(late.process_id(), 0), -1);
#endif

  Child stopped("echo");
  std::stop_source source;
  const std::jthread stopper([&] { source.request_stop(); });
  EXPECT_EQ(failure_of(stopped, "sleep", 60s, source.get_token()).kind, ChildError::Kind::Stopped);
}

TEST(Child, OutlivesTheThreadThatStartedIt) {
  std::unique_ptr<Child> child;
  std::thread([&] {
    child = std::make_unique<Child>("echo");
    child->ask({"up"}, 60s);
  }).join();
  EXPECT_EQ(child->ask({"still here"}, 60s).bytes, "still here");
}

#ifndef _WIN32
TEST(Child, EndsWithItsParentEvenWhenBusy) {
  auto child = std::make_unique<Child>("echo");
  const int grandchild = std::stoi(child->ask({"have a child"}, 60s).bytes);
  const UniqueFd process(static_cast<int>(syscall(SYS_pidfd_open, grandchild, 0)));
  if (process.get() < 0) GTEST_SKIP() << "this kernel has no pidfd_open";
  child.reset();
  pollfd ended{process.get(), POLLIN, 0};
  EXPECT_EQ(poll(&ended, 1, 30'000), 1);
}
#endif

}  // namespace
}  // namespace wg
