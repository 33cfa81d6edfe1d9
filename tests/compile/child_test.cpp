#include "platform/child.hpp"

#include <gmock/gmock.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <memory>
#include <thread>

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
    if (request->bytes == "have a child") {
      grandchild.emplace(role).ask({"answer and sleep"}, 60s);
      request->bytes = std::to_string(grandchild->process_id());
    }
    answer_request(*request);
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
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const UniqueFd reader(ends[0]);
  const UniqueFd writer(ends[1]);
  const Message answer = Child("echo").ask({"", {writer.get()}}, 60s);
  ASSERT_EQ(answer.descriptors.size(), 1U);
  ASSERT_EQ(write(UniqueFd(answer.descriptors[0]).get(), "x", 1), 1);
  char letter = 0;
  ASSERT_EQ(read(reader.get(), &letter, 1), 1);
  EXPECT_EQ(letter, 'x');
}

TEST(Child, SaysHowItEndedAndLeavesNoZombie) {
  Child exits("echo");
  EXPECT_STREQ(failure_of(exits, "exit", 60s).what(), "exited with status 7");
  EXPECT_STREQ(failure_of(exits, "again", 60s).what(), "exited with status 7");
  Child dies("echo");
  EXPECT_STREQ(failure_of(dies, "die", 60s).what(), "was killed by signal 15 (Terminated)");
  EXPECT_EQ(waitpid(dies.process_id(), nullptr, WNOHANG), -1);
}

TEST(Child, IsKilledWhenLateOrStopped) {
  Child late("echo");
  EXPECT_EQ(failure_of(late, "sleep", 20ms).kind, ChildError::Kind::TimedOut);
  EXPECT_EQ(kill(late.process_id(), 0), -1);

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

TEST(Child, EndsWithItsParentEvenWhenBusy) {
  auto child = std::make_unique<Child>("echo");
  const int grandchild = std::stoi(child->ask({"have a child"}, 60s).bytes);
  const UniqueFd process(static_cast<int>(syscall(SYS_pidfd_open, grandchild, 0)));
  if (process.get() < 0) GTEST_SKIP() << "this kernel has no pidfd_open";
  child.reset();
  pollfd ended{process.get(), POLLIN, 0};
  EXPECT_EQ(poll(&ended, 1, 30'000), 1);
}

}  // namespace
}  // namespace wg
