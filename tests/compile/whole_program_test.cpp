#include "compile/compiling.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

TEST(WholePrograms, LoseOnlyTheirHostCode) {
  const ProgramPtr program = compiled(R"src(#include <iostream>
#include "missing/helper.h"
using namespace std;
using std::vector;
typedef unsigned long uint64_t;
const string title = "a } in a string";
const char* usage = R"(
#include "nothing" }
)";
vector<float> data(100, 1.f), more{1, 2};
class Timer { public: Timer() : start_{now()}, laps_(0) {} ~Timer(); chrono::seconds start_; };
Timer::~Timer() try { cout << '}'; } catch (...) {}
struct Vec {
  float x;
  __host__ __device__ Vec operator+(Vec b) const { return {x + b.x}; }
  void print() const { cout << x; }
  friend ostream& operator<<(ostream& out, Vec v) { return out << v.x; }
};
REGISTER_PLUGIN(example)
__device__ float one() { return 1; }
constexpr int twice(int n) { return 2 * n; }
#ifdef _WIN32
int wmain() {
#else
int main() {
#endif
#define LATE 3
#pragma unroll
  for (;;) k<<<1, 1>>>([] __device__() {});  // a splice \
  }
}
	__global__ void k(Vec* v) {
  /* here */ v[LATE] = v[twice(2)] + Vec{one()}; }
PYBIND11_MODULE(name, m) { m.def("k", &k); }
)src");
  ASSERT_THAT(names_of(program), ElementsAre("k"));
  EXPECT_EQ(program->kernels[0].start, (Place{0, 32, 2}));
  EXPECT_THAT(program->ptx, HasSubstr(".loc\t1 33 14"));
  EXPECT_THAT(program->ptx, HasSubstr(".file\t1 \"test.cu\""));
  EXPECT_THAT(program->warnings,
              ElementsAre(testing::Field(&Diagnostic::message, HasSubstr("`missing/helper.h`")),
                          testing::Field(&Diagnostic::message,
                                         HasSubstr("so line 30 is part of the comment"))));
}

TEST(WholePrograms, HaveTheStandardNamesThatKernelsUse) {
  EXPECT_EQ(errors_of(R"(#include <algorithm>
#include <cmath>
using namespace std;
#define M_PI 3.14
static_assert(INT_MAX == 0x7fffffff && UINT8_MAX == 255 && sizeof(std::int64_t) == 8);
static_assert(FLT_MAX == std::numeric_limits<float>::max() && 1 + DBL_EPSILON > 1);
static_assert(std::min(1, 2) == 1 && std::max(1., 2.) == 2 && std::clamp(5, 0, 3) == 3);
constexpr float lowest = -INFINITY;
__global__ void k(float* a, uint8_t* b, uint n) {
  assert(n > 0);
  printf("%f", M_PI);
  a[0] = std::sqrt(a[1]) + sqrt(n) + pow(a[2], 2) + pow(2, n) + pow(a[0], 0.5) + std::abs(a[3]);
  a[1] = min(n, 3) + max(a[0], lowest) + (std::isnan(a[1]) ? NAN : std::fmaxf(a[1], floor(b[0])));
  std::swap(a[2], a[3]);
})"),
            "");
}

TEST(WholePrograms, HaveCudasDeviceHeaders) {
  CompileRequest request = request_for(R"(#include <cuda_runtime.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda_pipeline.h>
#include "mma.h"
namespace cg = cooperative_groups;
using namespace nvcuda;
__global__ void k(int* a, const half* h, uint64_t* wide) {
  __shared__ int s[32];
  __pipeline_memcpy_async(s, a, 4);
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  cuda::atomic_ref<int, cuda::thread_scope_device>(*a) += cg::reduce(tile, s[0], cg::plus<int>());
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fragment;
  wmma::load_matrix_sync(fragment, h, 16);
})");
  EXPECT_THAT(compile(request)->ptx, HasSubstr("cp.async"));
}

TEST(Defines, ReplaceTheTextsOwn) {
  CompileRequest request = request_for(R"(#define TILE 16  // a comment
#ifndef PAD
#define PAD (0)
#endif
#define GAIN -1.5f
#define AREA (TILE * TILE)
const int other = 1, N = 2 + 2;
#include <cuda_fp16.h>
__global__ void k(char* a) {
  __shared__ char s[AREA + PAD + N + EXTRA];
  s[*a] = 1; __syncthreads(); *a = s[a[1]];
})");
  request.defines = {{"EXTRA", "0"}};
  EXPECT_EQ(compile(request)->kernels[0].resources.static_shared_bytes, 260);
  request.defines = {{"TILE", "100"}, {"PAD", "1"}, {"N", "20"}, {"EXTRA", "300"}};
  const ProgramPtr program = compile(request);
  EXPECT_EQ(program->kernels[0].resources.static_shared_bytes, 10321);
  EXPECT_THAT(program->macros,
              ElementsAre(Pair("GAIN", "-1.5f"), Pair("PAD", "0"), Pair("TILE", "16")));
  EXPECT_EQ(program->files, request.files);

  request.defines = {{"TILE", "1\n#include <x>"}};
  EXPECT_THAT(errors_of(request), HasSubstr("must be one line of code"));
}

TEST(Errors, HaveTheirPlaceAndNothingElse) {
  EXPECT_EQ(
      errors_of(
          "#include <stdio.h>\nint main() {}\n__global__ void k(int* a) {\n\t/* é */ *a = b;\n}"),
      "test.cu:4:16: error: identifier \"b\" is undefined");
  EXPECT_THAT(errors_of("__global__ void k(int a {\n}"),
              testing::StartsWith("test.cu:1:25: error: "));
  EXPECT_EQ(errors_of("__global__ void k() {\n if (1) {\n}\nint main() {}"),
            "test.cu:1:21: error: this { or one inside it has no }");
  EXPECT_EQ(errors_of("__global__ void k(int* a) {\n}\n*a = 1;\n}"),
            "test.cu:4:1: error: this } has no {");
  EXPECT_EQ(errors_of("\n  /* open"), "test.cu:2:3: error: this comment is never closed");
  EXPECT_THAT(errors_of("static_assert(1 > 2, \"no\");\n__global__ void k() {}"),
              HasSubstr("test.cu:1:1: error: static assertion failed"));
  EXPECT_THAT(errors_of("#error stop\n__global__ void k() {}"),
              HasSubstr("test.cu:1:2: error: #error"));
  for (const char* text : {"", "int main() { return 0; }", "// __global__ void k() {}"}) {
    EXPECT_EQ(errors_of(text),
              "test.cu: error: there is no kernel: no function here is __global__");
  }
}

TEST(Errors, SayWhyANameIsMissing) {
  EXPECT_EQ(errors_of("float half_of(float x) { return x / 2; }\n"
                      "__global__ void k(float* a) { *a = half_of(1); }"),
            "test.cu:2:36: error: identifier \"half_of\" is undefined\n"
            "test.cu:1:7: note: half_of is host code: device code needs it to be __device__");
  EXPECT_THAT(errors_of("struct Pixel { flaot r; };\n__global__ void k(Pixel* p) {}"),
              testing::StartsWith("test.cu:1:16: error: identifier \"flaot\" is undefined\n"));
  EXPECT_THAT(
      errors_of("#include <cmath>\n#include <helper_math.h>\n__global__ void k() { lerp(); }"),
      HasSubstr("test.cu:2:1: note: helper_math.h counted as empty"));
}

TEST(Errors, OfTheAssemblerAreNamed) {
  EXPECT_THAT(errors_of("__device__ int f(int);\n__global__ void k(int* a) { *a = f(1); }"),
              HasSubstr("Unresolved extern function 'f(int)'"));
  EXPECT_THAT(
      errors_of("__global__ void k(int* a) { __shared__ int s[99999]; s[*a] = 1; *a = s[a[1]]; }"),
      testing::ContainsRegex("shared"));
}

TEST(Errors, LeaveWarningsWithTheProgram) {
  const ProgramPtr program = compiled("const int for_host = 1;\n__global__ void k() { int idle; }");
  ASSERT_EQ(program->warnings.size(), 1U);
  EXPECT_EQ(to_text(program->warnings[0]),
            "test.cu:2:27: warning: variable \"idle\" was declared but never referenced");
}

TEST(Limits, RefuseMacrosThatExplode) {
  std::string text = "#define M0 x x\n";
  for (int i = 1; i < 60; ++i) {
    text += "#define M" + std::to_string(i) + " M" + std::to_string(i - 1) + " M" +
            std::to_string(i - 1) + "\n";
  }
  EXPECT_EQ(errors_of(text + "M59"), "test.cu:61:1: error: this macro expands to too much code");
}

TEST(Builds, AsWrittenKeepTheirBranchesAndHaveOnlyPtx) {
  CompileRequest request =
      request_for("__global__ void k(int* a) { if (*a % 2) a[1] = 3; else a[1] = 5; }");
  EXPECT_THAT(compile(request)->ptx, Not(HasSubstr("bra")));
  request.as_written = true;
  const ProgramPtr program = compile(request);
  EXPECT_THAT(program->ptx, HasSubstr("bra"));
  EXPECT_TRUE(program->machine_code.empty());
}

TEST(Builds, StampedKeepTheirBoundsAndTheirRegisterLimit) {
  CompileRequest request = request_for(R"(__global__ void __launch_bounds__(128) k(float* a) {
  if (*a < 0) return;
  float v[40];
  _Pragma("unroll") for (int i = 0; i < 40; ++i) v[i] = a[i * threadIdx.x];
  __syncthreads();
  _Pragma("unroll") for (int i = 0; i < 40; ++i) a[i * threadIdx.x] = v[39 - i];
})");
  const ProgramPtr timed = compile(request);
  ASSERT_GT(timed->kernels[0].resources.registers, 48);
  request.stamped_registers = 48;
  const ProgramPtr stamped = compile(request);
  EXPECT_LE(stamped->kernels[0].resources.registers, 48);
  EXPECT_EQ(stamped->kernels[0].symbol, timed->kernels[0].symbol);
  EXPECT_EQ(stamped->ptx.find(".maxntid 128") != std::string::npos,
            compiler_info().version >= 12040);
  for (const char* part : {"%smid", "%globaltimer", ".max.u64", stamps_symbol}) {
    EXPECT_THAT(stamped->ptx, HasSubstr(part));
  }
}

}  // namespace
}  // namespace wg
