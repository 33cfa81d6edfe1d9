#include <future>
#include <thread>

#include "compile/built_in.hpp"
#include "compile/built_in_request.hpp"
#include "compile/compiling.hpp"
#include "compile/disk_cache.hpp"
#include "platform/folders.hpp"
#include "support/environment.hpp"

namespace wg {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// 2^40 copies of a function, which no compiler finishes.
constexpr const char* endless_to_compile = R"(
template <int N, long long K> __device__ int f() {
  if constexpr (N == 0) return K; else return f<N - 1, 2 * K>() + f<N - 1, 2 * K + 1>();
}
__global__ void k(int* a) { *a = f<40, 0>(); })";

TEST(Compiler, IsStoppedAtItsTimeLimitAndHoldsUpNoOther) {
  CompileRequest slow = request_for(endless_to_compile);
  slow.max_seconds = 0;
  EXPECT_EQ(errors_of(slow), "test.cu: error: compiling takes more than 0 s");

  slow.max_seconds = 600;
  std::stop_source source;
  auto pending = std::async(std::launch::async, [&] { return compile(slow, source.get_token()); });
  // No cache has this text.
  const std::string name =
      "k" + std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  EXPECT_EQ(errors_of("__global__ void " + name + "() {}"), "");
  EXPECT_EQ(pending.wait_for(0s), std::future_status::timeout);
  source.request_stop();
  EXPECT_EQ(pending.get(), nullptr);
}

TEST(Compiler, GivesOneProgramForOneRequest) {
  CompileRequest request = request_for("__global__ void k(int* a) { *a = N; }");
  request.defines = {{"N", "1"}};
  const ProgramPtr first = compile(request);
  EXPECT_EQ(compile(request), first);
  request.defines = {{"N", "2"}};
  EXPECT_NE(compile(request)->hash, first->hash);
}

TEST(DiskCache, KeepsOnlyWholeEntries) {
  const TestFolder folder;
  const DiskCache cache(folder.path / "new/folder", 1000);
  EXPECT_EQ(cache.find("key"), std::nullopt);
  cache.store("key", "some bytes");
  EXPECT_EQ(cache.find("key"), "some bytes");

  std::string whole;
  std::getline(std::ifstream(folder.path / "new/folder/key"), whole, '\xfe');
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string damaged = whole;
    damaged[i] ^= 0x10;
    for (const std::string& bytes : {damaged, whole.substr(0, i)}) {
      folder.write("new/folder/key", bytes);
      EXPECT_EQ(cache.find("key").value_or("some bytes"), "some bytes") << i;
    }
  }

  const DiskCache blocked(folder.path / "new/folder/key/below", 1000);
  blocked.store("key", "bytes");
  blocked.trim();
  EXPECT_EQ(blocked.find("key"), std::nullopt);
}

TEST(DiskCache, DropsTheLeastRecentlyUsed) {
  const TestFolder folder;
  const DiskCache roomy(folder.path, 1000);
  auto age = 10h;
  for (const char* key : {"a", "b", "c"}) {
    roomy.store(key, "bytes");
    last_write_time(folder.path / key, std::filesystem::file_time_type::clock::now() - age--);
  }
  const DiskCache cache(folder.path, 2 * file_size(folder.path / "a"));
  cache.find("a");
  cache.trim();
  EXPECT_TRUE(cache.find("a") && cache.find("c"));
  EXPECT_FALSE(cache.find("b"));
}

TEST(BuiltIns, AllCompileAndAreKept) {
  int programs = 0;
  for (const auto& [name, text] : built_in_files()) {
    if (!name.ends_with(".cu")) continue;
    const std::string path(name);
    for (const Defines& defines : precompiled_defines({path, std::string(text)})) {
      const ProgramPtr program = built_in_program(path, defines);
      EXPECT_EQ(program, built_in_program(path, defines));
      EXPECT_EQ(program->files[0].text, text);
      EXPECT_EQ(program->defines, defines);
      EXPECT_TRUE(program->machine_code.at(reference_arch).starts_with("\177ELF")) << path;
      ++programs;
    }
  }
  EXPECT_GE(programs, std::ssize(precompiled_programs()));
  EXPECT_FALSE(precompiled_programs().empty());
}

TEST(BuiltIns, AreCachedForACardStartingWithTheFilterInUse) {
  constexpr int arch = 121;
  if (std::ranges::count(compiler_info().archs, arch) == 0) GTEST_SKIP() << "NVRTC is too old";
  CompileRequest request = request_of(*built_in_program("filters/original/copy.cu"));
  request.archs = {arch};
  const TestFolder folder;
  const std::string before =
      std::getenv(cache_variable) != nullptr ? std::getenv(cache_variable) : "";
  set_variable(cache_variable, folder.path.string().c_str());
  const auto cached = [] {
    std::error_code error;
    return std::distance(std::filesystem::directory_iterator(cache_folder() / "kernels", error),
                         {});
  };
  {
    const std::jthread background([](const std::stop_token& stop) {
      cache_built_in_programs("filters/original/", arch, stop);
    });
    // A file takes up to two entries, and the last may still be being written.
    for (int tries = 0; tries < 6000 && cached() < 4; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  const auto count = cached();
  EXPECT_GE(count, 4);
  EXPECT_EQ(best_arch(*compile(request), arch), arch);
  EXPECT_EQ(cached(), count);
  set_variable(cache_variable, before.c_str());
}

TEST(BuiltIns, WithOtherDefinesAreCompiledOnTheSpot) {
  EXPECT_EQ(built_in_program("filters/original/copy.cu", {{"UNUSED", "1"}})->defines.size(), 1U);
}

TEST(BuiltIns, HaveACombinationForEachValueOfEachRange) {
  EXPECT_THAT(
      precompiled_defines({"a.cu", "//@ precompile: A 1..2, B -1..0\n"}),
      testing::ElementsAre(Defines{{"A", "1"}, {"B", "-1"}}, Defines{{"A", "1"}, {"B", "0"}},
                           Defines{{"A", "2"}, {"B", "-1"}}, Defines{{"A", "2"}, {"B", "0"}}));
  EXPECT_THAT(refusal_of([] { precompiled_defines({"a.cu", "\n//@ precompile: A 2"}); }),
              HasSubstr("a.cu:2: error: precompile takes ranges"));
}

}  // namespace
}  // namespace wg
