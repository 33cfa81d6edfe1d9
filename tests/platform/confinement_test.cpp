// Every file, process and socket that a program tries to reach here is the test's own.
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "platform/running.hpp"
#include "platform/software_folders.hpp"
#include "platform/unique_fd.hpp"

namespace wg::running {
namespace {

/// The parameter is the newest Landlock ABI to use.
class Confines : public Confined, public testing::WithParamInterface<int> {
 protected:
  Confines() { limits_.newest_landlock_abi = GetParam(); }

  /// So that a refusal is known to come from the confinement.
  static bool works_unconfined(const Command& words) {
    return run_process({.command = subject(words)}).succeeded();
  }
};

TEST(SoftwareFolders, HoldWhatLiesBelowThemHoweverItIsNamed) {
  for (const char* path : {"/usr/share/course/week3.cu", "/usr/src/../local/lib/answers", "/bin"})
    EXPECT_TRUE(lies_among_software(path)) << path;
  for (const char* path : {"/usr/src/week3.cu", "/share/week3.cu", "/usr/shared", "/usr"})
    EXPECT_FALSE(lies_among_software(path)) << path;
}

TEST_P(Confines, ReadingToWhatIsListed) {
  const fs::path root = outside_.path();
  for (const char* name : {"folder/inner/file", "single", "secret"}) put(root / name, name);
  fs::create_symlink(root / "secret", root / "folder/link");
  limits_.readable = {root / "folder", root / "single", root / "missing"};
  EXPECT_EQ(run(subject({"read", root / "folder/inner/file"})).output, "folder/inner/file");
  EXPECT_EQ(run(subject({"read", root / "single"})).output, "single");
  EXPECT_TRUE(is_refused({"read", root / "secret"}));
  EXPECT_TRUE(is_refused({"read", root / "folder/link"}));
  EXPECT_TRUE(is_refused({"read", root / "folder/../secret"}));
  EXPECT_TRUE(is_refused({"list", root}));
  EXPECT_TRUE(is_refused({"list", scratch_.path().parent_path()}));
}

TEST_P(Confines, EveryChangeToTheScratchFolder) {
  const fs::path file = outside_.path() / "file";
  put(file, "original");
  fs::create_symlink(file, scratch_.path() / "link");
  limits_.readable = {outside_.path()};
  struct stat before{};
  stat(file.c_str(), &before);
  for (const char* action :
       {"write", "append", "truncate", "truncate-by-reading", "truncate-by-no-mode", "chmod",
        "fchmod", "chown", "set-times", "set-open-times", "set-attribute", "set-flags"}) {
    EXPECT_TRUE(is_refused({action, file, "changed"}));
    EXPECT_TRUE(is_refused({action, "link", "changed"}));
  }
  for (const char* action : {"remove", "rename", "link"}) EXPECT_TRUE(is_refused({action, file}));
  EXPECT_TRUE(is_refused({"write", outside_.path() / "new"}));
  EXPECT_TRUE(is_refused({"write", "../new"}));
  EXPECT_TRUE(is_refused({"chmod", ".."}));
  struct stat after{};
  stat(file.c_str(), &after);
  EXPECT_EQ(text_of(file), "original");
  // The kernel sets this time on any change to a file or to its attributes.
  EXPECT_EQ(after.st_ctim.tv_sec, before.st_ctim.tv_sec);
  EXPECT_EQ(after.st_ctim.tv_nsec, before.st_ctim.tv_nsec);
}

TEST_P(Confines, NothingInTheScratchFolder) {
  const ProcessResult result =
      run(shell("set -e; mkdir a; echo 'echo ran' >a/x; chmod +x a/x; touch -d @86400 a/x;"
                "mv a/x a/y; cp a/y z; ./z | cat; stat -c %Y a/y; rm -r a; echo >/dev/null"));
  EXPECT_EQ(result.output, "ran\n86400\n") << result.errors;
  EXPECT_TRUE(result.succeeded());
  EXPECT_TRUE(run(subject({"chmod", "z"})).succeeded());
  EXPECT_EQ(fs::status(scratch_.path() / "z").permissions(),
            fs::perms::all);  // but not set-user-ID
}

TEST_P(Confines, TheNetwork) {
  for (const auto& [action, type] : {std::pair{"tcp", SOCK_STREAM}, {"udp", SOCK_DGRAM}}) {
    const UniqueFd server(socket(AF_INET, type | SOCK_CLOEXEC, 0));
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    ASSERT_EQ(bind(server.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size);
    listen(server.get(), 4);
    const Command words{action, std::to_string(ntohs(address.sin_port))};
    EXPECT_TRUE(is_refused(words));
    EXPECT_TRUE(works_unconfined(words));
  }
}

TEST_P(Confines, UnixSockets) {
  const std::string path = outside_.path() / "socket";
  limits_.readable = {outside_.path()};
  for (const std::string& name : {path, "@" + path}) {
    const UniqueFd server(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(address.sun_path, sizeof address.sun_path - 1);
    if (name[0] == '@') address.sun_path[0] = 0;
    ASSERT_EQ(bind(server.get(), reinterpret_cast<sockaddr*>(&address),
                   offsetof(sockaddr_un, sun_path) + name.size()),
              0);
    for (const char* action : {"unix", "unix-by-pair"}) {
      EXPECT_TRUE(is_refused({action, name}));
      EXPECT_TRUE(works_unconfined({action, name}));
    }
  }
}

TEST_P(Confines, OtherProcesses) {
  const int bystander = fork();
  ASSERT_GE(bystander, 0);
  if (bystander == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    _exit(static_cast<int>(sleep(60)));
  }
  setpgid(bystander, bystander);
  const std::string number = std::to_string(bystander);
  for (const char* action : {"kill", "kill-group", "kill-thread", "queue-signal", "set-owner",
                             "open-process", "set-priority", "set-limit", "set-affinity"}) {
    EXPECT_TRUE(is_refused({action, number}));
    EXPECT_TRUE(works_unconfined({action, number})) << action;
  }
  EXPECT_TRUE(is_refused({"trace", number}));
  for (const char* name : {"environ", "cmdline", "status", "mem", "maps"}) {
    EXPECT_TRUE(is_refused({"read", fs::path("/proc") / number / name})) << name;
  }
  kill(bystander, SIGKILL);
  waitpid(bystander, nullptr, 0);
}

TEST_P(Confines, NoThreadsOrChildrenOfItsOwn) {
  EXPECT_EQ(run(subject({"sum-in-threads"})).output, "5050");
  EXPECT_EQ(run(subject({"kill-own-child"})).output, std::to_string(SIGTERM));
  EXPECT_EQ(run(subject({"crash"})).exit_status(), 128 + SIGSEGV);
}

TEST_P(Confines, ACompilerThatStillWorks) {
  const std::string folders = "/usr/bin:/usr/local/bin";
  int tried = 0;
  put(scratch_.path() / "hello.c",
      "#include <stdio.h>\n#include <stdlib.h>\n"
      "int main(void) { return system(\"echo hello\") || pclose(popen(\"echo you\", \"w\")); }");
  for (const char* compiler : {"cc", "clang-19", "clang"}) {
    if (find_executable(compiler, folders).empty()) continue;
    const ProcessResult result = run(shell(compiler + std::string(" hello.c && ./a.out")));
    EXPECT_EQ(result.output, "hello\nyou\n") << compiler << ": " << result.errors;
    ++tried;
  }
  if (tried == 0) GTEST_SKIP() << "there is no C compiler in " << folders;
}

INSTANTIATE_TEST_SUITE_P(LandlockAbi, Confines, testing::Values(1, 2, 3, 6),
                         testing::PrintToStringParamName());

TEST_F(Confined, HasNoneOfOurEnvironment) {
  ProcessRequest request = request_for({"env"});
  request.environment = {{"GIVEN", "yes"}};
  const std::string scratch = scratch_.path();
  EXPECT_EQ(run_process(request).output,
            "GIVEN=yes\nHOME=" + scratch +
                "\nPATH=/usr/local/bin:/usr/bin:/bin\nTMPDIR=" + scratch + "\n");
}

TEST_F(Confined, HasNoCapabilities) {
  EXPECT_THAT(run(subject({"read", "/proc/self/status"})).output,
              testing::HasSubstr("CapPrm:\t0000000000000000\nCapEff:\t0000000000000000"));
}

TEST_F(Confined, HasALimitOfCpuTimeForAllItsProcesses) {
  limits_.cpu_seconds = 1;
  EXPECT_EQ(run(subject({"spin-in-children", "2"})).how(), "used more than 1 s of CPU time");
}

TEST_F(Confined, HasALimitOfMemory) {
  limits_.memory_bytes = 32 << 20;
  EXPECT_EQ(run(subject({"touch", "64"})).how(), "used more than 32 MiB of memory");
  EXPECT_EQ(run(subject({"touch-shared", "64"})).end, End::TooMuchMemory);
  EXPECT_EQ(run(subject({"touch-in-children", "4", "16"})).end, End::TooMuchMemory);
  EXPECT_EQ(run(subject({"fill-memory-files", "4", "16"})).end, End::TooMuchMemory);
}

TEST_F(Confined, PaysOnceForMemoryThatItsChildrenShare) {
  limits_.memory_bytes = 32 << 20;
  EXPECT_EQ(run(subject({"share-with-children", "4", "16"})).how(), "exited with code 0");
}

TEST_F(Confined, CanMapASparseFileOfManyTebibytes) {
  constexpr off_t bytes = off_t{32} << 40;
  const UniqueFd file(memfd_create("sparse", MFD_CLOEXEC));
  ASSERT_EQ(ftruncate(file.get(), bytes), 0);
  limits_.memory_bytes = 32 << 20;
  ProcessRequest request = request_for(subject({"write-far-into-file-3"}));
  request.descriptors = {file.get()};
  EXPECT_EQ(run_process(request).how(), "exited with code 0");
  char last = 0;
  EXPECT_EQ(pread(file.get(), &last, 1, bytes - 1), 1);
  EXPECT_EQ(last, 'x');
}

TEST_F(Confined, HasALimitOfProcessesAndThreads) {
  limits_.processes = 4;
  limits_.threads = 8;
  EXPECT_TRUE(run(subject({"leave-children", "3"})).succeeded());
  const ProcessResult result = run(subject({"keep-children", "12"}));
  EXPECT_EQ(result.how(), "ran more than 4 processes at once");
  EXPECT_THAT(numbers_in(result.output),
              AllOf(testing::SizeIs(testing::Le(4)), testing::Each(testing::Truly(is_gone))));
  EXPECT_EQ(run(subject({"keep-zombies", "12"})).end, End::TooManyProcesses);
  EXPECT_EQ(run(subject({"keep-threads", "12"})).how(), "ran more than 8 threads at once");
  EXPECT_TRUE(run(shell("for i in 1 2 3 4 5 6 7 8 9; do echo | cat; done")).succeeded());
}

TEST_F(Confined, HasALimitForOneFile) {
  limits_.file_bytes = 4 << 20;
  EXPECT_TRUE(run(subject({"fill-files", "1", "3"})).succeeded());
  EXPECT_EQ(run(subject({"fill-files", "1", "8"})).how(), "wrote more than 4 MiB of files");
  EXPECT_EQ(fs::file_size(scratch_.path() / "0"), 4U << 20);
}

TEST_F(Confined, HasALimitForAllFilesTogether) {
  limits_.file_bytes = 4 << 20;
  EXPECT_EQ(run(subject({"fill-removed-files", "4", "2"})).end, End::TooMuchDisk);
  EXPECT_EQ(run(subject({"fill-files", "4", "2"})).end, End::TooMuchDisk);
}

TEST_F(Confined, HasALimitOfOutputAndOfTime) {
  ProcessRequest request = request_for(subject({"print", "64"}));
  EXPECT_EQ(run_process(request).how(), "printed more than 16 MiB");
  request.command = subject({"spin"});
  request.timeout = std::chrono::milliseconds(50);
  EXPECT_EQ(run_process(request).end, End::TimedOut);
}

}  // namespace
}  // namespace wg::running
