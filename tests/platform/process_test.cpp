#include <fcntl.h>
#include <pty.h>
#include <sys/wait.h>

#include "platform/running.hpp"
#include "platform/unique_fd.hpp"

namespace wg::running {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::SizeIs;
using testing::ThrowsMessage;
using testing::Truly;

TEST(Process, HasItsInputOutputFolderAndExitCode) {
  const ScratchFolder folder;
  const ProcessResult result = run_process({.command = shell("cat; pwd; echo $WORD >&2; exit 3"),
                                            .folder = folder.path(),
                                            .environment = {{"WORD", "hello"}},
                                            .input = std::string(300'000, 'x')});
  EXPECT_EQ(result.output, std::string(300'000, 'x') + folder.path().string() + "\n");
  EXPECT_EQ(result.errors, "hello\n");
  EXPECT_EQ(result.how(), "exited with code 3");
}

TEST(Process, ReadsNothingIfItIsGivenNoInput) {
  const ProcessResult result = run_process({.command = {"cat"}});
  EXPECT_TRUE(result.succeeded());
  EXPECT_EQ(result.output, "");
}

TEST(Process, GetsTheDescriptorsInOrderAndNoOthers) {
  const ScratchFolder folder;
  put(folder.path() / "a", "first ");
  put(folder.path() / "b", "second");
  const UniqueFd b(open((folder.path() / "b").c_str(), O_RDONLY));
  const UniqueFd a(open((folder.path() / "a").c_str(), O_RDONLY));
  const UniqueFd other(fcntl(a.get(), F_DUPFD, 40));
  const ProcessResult result = run_process(
      {.command = shell("cat <&3; cat <&4; test ! -e /proc/self/fd/" + std::to_string(other.get())),
       .descriptors = {a.get(), b.get()}});
  EXPECT_EQ(result.output, "first second");
  EXPECT_TRUE(result.succeeded());
}

TEST(Process, SaysWhichSignalKilledIt) {
  const ScratchFolder folder;
  const ProcessResult result =
      run_process({.command = subject({"crash"}), .folder = folder.path()});
  EXPECT_EQ(result.how(), "was killed by signal 11 (Segmentation fault)");
  EXPECT_EQ(result.exit_status(), 139);
}

TEST(Process, SaysWhyItCannotStart) {
  const auto fails_with = [](const char* text) {
    return ThrowsMessage<ProcessError>(HasSubstr(text));
  };
  EXPECT_THAT([] { run_process({.command = {"no-such-tool"}}); },
              fails_with("`no-such-tool`: it is not on the PATH"));
  EXPECT_THAT([] { run_process({.command = {"./no-such-file"}}); },
              fails_with("`./no-such-file`: No such file"));
  EXPECT_THAT([] { run_process({.command = {"true"}, .folder = "no-such-folder"}); },
              fails_with("cannot start in `no-such-folder`"));
}

TEST(Process, IsCutOffAfterTooMuchOutput) {
  const ProcessResult result =
      run_process({.command = subject({"print", "64"}), .max_output_bytes = 1 << 20});
  EXPECT_EQ(result.how(), "printed more than 1 MiB");
  EXPECT_EQ(result.output.size(), 1U << 20);
  EXPECT_TRUE(
      run_process({.command = subject({"print", "1"}), .max_output_bytes = 1 << 20}).succeeded());
}

TEST(Process, IsCutOffAfterItsTime) {
  EXPECT_EQ(
      run_process({.command = subject({"sleep"}), .timeout = std::chrono::milliseconds(50)}).how(),
      "did not end in 0.05 s");
}

/// Whether the program is confined.
class Lifetime : public Confined, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) Confined::SetUp();
  }

  /// Three children that try to leave the session, whose numbers go to the file "children".
  ProcessRequest family(const std::string& action) {
    limits_.readable = {WG_SUBJECT};
    ProcessRequest request = request_for(shell("exec " WG_SUBJECT " " + action + " 3 >children"));
    if (!GetParam()) request.confinement.reset();
    return request;
  }
  std::vector<int> children() const { return numbers_in(text_of(scratch_.path() / "children")); }
  bool wait_for_children() const {
    return comes_true([&] { return children().size() == 3; });
  }
};

TEST_P(Lifetime, NothingOutlivesAProgramThatEnds) {
  EXPECT_TRUE(run_process(family("leave-children")).succeeded());
  EXPECT_THAT(children(), AllOf(SizeIs(3), Each(Truly(is_gone))));
}

TEST_P(Lifetime, NothingOutlivesAStop) {
  std::stop_source stop;
  const std::jthread stopper([&] {
    wait_for_children();
    stop.request_stop();
  });
  EXPECT_EQ(run_process(family("keep-children"), stop.get_token()).end, End::Stopped);
  EXPECT_THAT(children(), AllOf(SizeIs(3), Each(Truly(is_gone))));
}

TEST_P(Lifetime, NothingOutlivesWarpglass) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    for (const bool hits_group : {false, true}) {
      fs::remove(scratch_.path() / "children");
      const int host = fork();
      ASSERT_GE(host, 0);
      if (host == 0) {
        setpgid(0, 0);
        std::signal(SIGINT, SIG_DFL);
        setenv("TMPDIR", outside_.path().c_str(), 1);
        const ScratchFolder its_own;
        put(its_own.path() / "folder/file", "text");
        run_process(family("keep-children"));
        _exit(0);
      }
      EXPECT_TRUE(wait_for_children());
      EXPECT_FALSE(fs::is_empty(outside_.path()));
      kill(hits_group ? -host : host, signal);
      waitpid(host, nullptr, 0);
      EXPECT_TRUE(comes_true([&] { return std::ranges::all_of(children(), is_gone); })) << signal;
      EXPECT_TRUE(comes_true([&] { return fs::is_empty(outside_.path()); })) << signal;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Lifetime, testing::Bool(),
                         [](const auto& info) { return info.param ? "confined" : "plain"; });

/// A stand-in for warpglass that runs a script uncaptured, on a terminal of its own.
class OnTerminal {
 public:
  explicit OnTerminal(const std::string& script) {
    int terminal = -1;
    host_ = forkpty(&terminal, nullptr, nullptr, nullptr);
    if (host_ < 0) throw std::runtime_error("cannot make a terminal");
    if (host_ == 0) {
      std::signal(SIGINT, SIG_DFL);
      _exit(run_process(
                {.command = shell(script), .captures = false, .timeout = std::chrono::seconds(50)})
                .exit_status());
    }
    terminal_ = UniqueFd(terminal);
  }

  bool shows(const std::string& text) {
    for (char letter = 0; shown_.find(text) == std::string::npos; shown_ += letter) {
      if (read(terminal_.get(), &letter, 1) != 1) return false;
    }
    return true;
  }
  void type(const std::string& text) const {
    EXPECT_GT(write(terminal_.get(), text.data(), text.size()), 0);
  }
  void interrupt_host() const { kill(host_, SIGINT); }
  int exit_code() const {
    int status = 0;
    waitpid(host_, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  int host_;
  UniqueFd terminal_;
  std::string shown_;
};

TEST(Terminal, IsTheProgramsOwn) {
  OnTerminal run("test -t 0 && test -t 1 && read name </dev/tty && echo hello $name; exit 5");
  run.type("Ada\n");
  EXPECT_TRUE(run.shows("hello Ada"));
  EXPECT_EQ(run.exit_code(), 5);
}

TEST(Terminal, CtrlCIsForTheProgramToHandle) {
  OnTerminal run("trap 'exit 7' INT; echo ready; while :; do sleep 0.02; done");
  EXPECT_TRUE(run.shows("ready"));
  run.type("\3");
  EXPECT_EQ(run.exit_code(), 7);
}

TEST(Terminal, AnInterruptForWarpglassAloneReachesTheProgram) {
  OnTerminal run("echo ready; exec sleep 50");
  EXPECT_TRUE(run.shows("ready"));
  run.interrupt_host();
  EXPECT_EQ(run.exit_code(), 128 + SIGINT);
}

}  // namespace
}  // namespace wg::running
