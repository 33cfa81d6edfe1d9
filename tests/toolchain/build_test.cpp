// Builds programs with clang. Each build takes a second or two, so each test asks much of one.
#include <gmock/gmock.h>

#include "compile/toolchain/toolchain.hpp"
#include "compile/toolchain/tools.hpp"
#include "platform/process.hpp"
#include "ptx/module.hpp"

namespace wg::toolchain {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

auto finding_on(FindingKind kind, int line, const char* words) {
  return AllOf(Field(&Finding::kind, kind), Field(&Finding::line, line),
               Field(&Finding::message, HasSubstr(words)));
}

class Build : public testing::Test {
 protected:
  void SetUp() override {
    try {
      tools();
    } catch (const std::runtime_error& error) {
      GTEST_SKIP() << error.what();
    }
  }

  fs::path write(const std::string& name, std::string_view text) const {
    fs::path path = folder.path() / name;
    fs::create_directories(path.parent_path());
    write_file(path, text);
    return path;
  }

  BuildRequest request_for(const std::string& name, std::string_view text) const {
    return {.sources = {write(name, text)}, .confined = why_not_confinable().empty()};
  }

  static DeviceCode code_in(const BuiltProgram& built) {
    const std::string bytes = read_file(built.executable);
    return read_device_code(std::string_view(bytes).substr(bytes.find("warpglass device code")));
  }

  /// The lines of the kernel's instructions that have this opcode.
  static std::vector<int> lines_with(const Program& program, const std::string& kernel,
                                     std::string_view opcode) {
    const ptx::Module module = ptx::parse(program.ptx, program.files);
    std::vector<int> lines;
    for (const ptx::Instruction& each :
         module.find(program.find_kernel(kernel)->symbol)->instructions) {
      if (each.opcode == opcode) lines.push_back(each.place.line);
    }
    return lines;
  }

  ScratchFolder folder;
};

TEST_F(Build, DescribesKernelsAndKeepsTheirLines) {
  const BuiltProgram built = build_program(request_for("my é.cu", R"(struct Pair { float x, y; };
namespace filter { __constant__ unsigned taps[3][5]; }
__managed__ int total = 4;
template <class T, int N>
__global__ void fold(const T* in, Pair* out, unsigned char n) {
  __shared__ float tile[N];
  tile[threadIdx.x] = in[n] + filter::taps[1][n];
  __syncthreads();
  atomicAdd(&total, tile[n]);
  out[0].x = out[1].x * out[1].y + out[2].x;
  out[0].y = __fadd_rn(__fmul_rn(out[3].x, out[3].y), sqrtf(out[4].x));
}
int main() { fold<int, 32> << <1, 32 >> > (0, 0, 1); })"));
  ASSERT_THAT(built.faults, IsEmpty());
  EXPECT_TRUE(is_emulated_executable(built.executable));
  EXPECT_FALSE(is_emulated_executable(tools().clang[0]));

  const DeviceCode code = code_in(built);
  const Program& program = code.optimized;
  EXPECT_THAT(program.files, ElementsAre(Field(&SourceFile::name, "my é.cu")));
  const Signature& kernel = program.kernels.at(0);
  ASSERT_EQ(kernel.name, "fold<int, 32>");
  EXPECT_EQ(std::pair(kernel.start.line, kernel.last_line), std::pair(5, 12));
  EXPECT_EQ(kernel.resources.static_shared_bytes, 128);
  EXPECT_GT(kernel.resources.registers, 0);
  EXPECT_TRUE(kernel.parameters.at(0).points_to_const);
  EXPECT_EQ(kernel.parameters.at(1).name, "out");
  EXPECT_EQ(kernel.parameters.at(1).type, (ElementType{"Pair", Scalar::F32, 2}));
  EXPECT_EQ(kernel.parameters.at(2).bytes(), 1);
  EXPECT_THAT(program.variables, Contains(AllOf(Field(&Variable::name, "filter::taps"),
                                                Field(&Variable::sides, ElementsAre(3, 5)))));
  EXPECT_THAT(
      ptx::parse(program.ptx, program.files).variables,
      Contains(AllOf(Field(&ptx::Storage::name, "total"), Field(&ptx::Storage::is_managed, true))));

  EXPECT_THAT(lines_with(program, kernel.name, "atom"), ElementsAre(9));
  EXPECT_THAT(lines_with(program, kernel.name, "fma"), ElementsAre(10));
  EXPECT_THAT(program.ptx, HasSubstr("sqrt.rn.f32"));
  EXPECT_THAT(lines_with(code.unoptimized.value(), kernel.name, "bar"), ElementsAre(8));
  EXPECT_THAT(code.unoptimized->ptx, Not(HasSubstr(".local")));
}

TEST_F(Build, TakesWhatNvccTakesAndWarnsOfMistakes) {
  const BuiltProgram built = build_program(request_for("old.cu", R"(%%writefile old.cu
#include "device_launch_parameters.h"
#include <omp.h>
#ifndef __NVCC__
#error
#endif
struct Cell { int value = 1; };
__global__ void k(int* out, cudaSurfaceObject_t surface) {
  __shared__ Cell cells[32], spare;
  int unset;
  out[0] == __shfl_down(cells[1].value + spare.value, 1) + __ballot(1) + __ldcs(out);
  surf2Dwrite(unset, surface, 0, 0);
  delete new int(3);
}
int main() {
  cudaDeviceProp all;
  cudaGetDeviceProperties(&all, 0);
  register size_t count = max(all.clockRate, 1u) * rsqrtf(4);
  int narrowed[] = {count};
  printf("%d", count);
  return cudaThreadSynchronize() + cudaMemPrefetchAsync(narrowed, 4, 0);
})"));
  EXPECT_THAT(built.faults, IsEmpty());
  EXPECT_THAT(built.warnings,
              ElementsAre(finding_on(FindingKind::Warning, 11, "To assign, write `=`"),
                          finding_on(FindingKind::Warning, 12, "`unset`"),
                          finding_on(FindingKind::Warning, 20, "`size_t`")));
}

TEST_F(Build, NamesWhatIsWrongOrLacking) {
  using enum FindingKind;
  const auto faults_of = [&](const char* name, const char* text) {
    return build_program(request_for(name, text)).faults;
  };
  EXPECT_THAT(
      faults_of("a.cu",
                "void f() {}\n__global__ void k() { f(); }\nint main() {\n  k<<<grid, 1>>>(); }"),
      ElementsAre(finding_on(Compile, 2, "`f` is a host function"),
                  finding_on(Compile, 4, "`grid` is not declared")));
  EXPECT_THAT(faults_of("b.cu", "__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }"),
              ElementsAre(finding_on(Unsupported, 2, "from a kernel")));
  EXPECT_THAT(faults_of("c.c", "\n#include \"gone.h\""),
              ElementsAre(finding_on(Compile, 2, "`gone.h` was not found")));
  EXPECT_THAT(
      faults_of("d.c",
                "int cudnnCreate(), helper();\nint main() {\n  cudnnCreate();\n  helper(); }"),
      ElementsAre(finding_on(Unsupported, 3, "cuDNN"),
                  finding_on(Compile, 4, "`helper` is declared but never defined")));
  EXPECT_THAT(faults_of("e.c", "int main() {\n  return 2 \u2013 1; }"),
              ElementsAre(finding_on(Compile, 2, "Type `-`")));
}

TEST_F(Build, JoinsDeviceCodeOfSeveralFilesOnlyWhenAsked) {
  BuildRequest request = request_for("main.cu",
                                     "__device__ int twice(int);\n__global__ void k(int* a) {\n  "
                                     "*a = twice(*a); }\nint main() {}");
  EXPECT_THAT(build_program(request).faults,
              ElementsAre(finding_on(FindingKind::Compile, 3, "-rdc=true")));
  request.sources.push_back(write("lib/twice.cu", "__device__ int twice(int x) { return 2 * x; }"));
  request.flags = {"-rdc=true"};
  const BuiltProgram built = build_program(request);
  ASSERT_THAT(built.faults, IsEmpty());
  EXPECT_THAT(
      code_in(built).optimized.files,
      ElementsAre(Field(&SourceFile::name, "main.cu"), Field(&SourceFile::name, "lib/twice.cu")));
}

TEST_F(Build, IsCachedUntilSomethingChanges) {
  const fs::path header = write("include/code.h", "#define CODE 1");
  BuildRequest request =
      request_for("src/a.c", "#include \"code.h\"\nint main() { return CODE + EXTRA; }");
  request.flags = {"-I", header.parent_path(), "-DEXTRA=0"};
  const auto exit_code = [&] {
    return run_process({.command = {build_program(request).executable}}).code;
  };
  EXPECT_EQ(exit_code(), 1);
  // A build that has been asked to stop can only find a program, and cannot make one.
  std::stop_source stopped;
  stopped.request_stop();
  EXPECT_FALSE(build_program(request, stopped.get_token()).executable.empty());

  const fs::file_time_type saved = fs::last_write_time(header);
  fs::last_write_time(write("include/code.h", "#define CODE 2"), saved);
  EXPECT_TRUE(build_program(request, stopped.get_token()).executable.empty());
  EXPECT_EQ(exit_code(), 2);
  write("src/code.h", "#define CODE 3");
  EXPECT_EQ(exit_code(), 3);
  request.flags.back() = "-DEXTRA=10";
  EXPECT_EQ(exit_code(), 13);
}

TEST_F(Build, WhenConfinedReadsOnlyHeadersNearby) {
  if (!why_not_confinable().empty()) GTEST_SKIP() << why_not_confinable();
  write("common/helper.h", "int main() {}");
  write("marks.txt", "int main() {}");
  const auto is_kept_out =
      ElementsAre(finding_on(FindingKind::Compile, 1, "is outside the folders"));
  BuildRequest near = request_for("src/near.c", "#include \"../common/helper.h\"");
  EXPECT_THAT(build_program(near).faults, IsEmpty());
  near.reads_nearby = false;
  EXPECT_THAT(build_program(near).faults, is_kept_out);

  fs::create_symlink("../marks.txt", folder.path() / "src/link.h");
  BuildRequest other = request_for("src/other.c", "#include \"link.h\"");
  other.confined = false;
  EXPECT_THAT(build_program(other).faults, IsEmpty());
  other.confined = true;
  EXPECT_THAT(build_program(other).faults, is_kept_out);
}

}  // namespace
}  // namespace wg::toolchain
