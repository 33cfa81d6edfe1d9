#include <fmt/format.h>

#include "compile/compiling.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string described(const ElementType& type) {
  constexpr const char* scalars[] = {"bool", "i8",  "u8",  "i16",  "u16", "i32", "u32",
                                     "i64",  "u64", "f16", "bf16", "f32", "f64"};
  return fmt::format("{}={}x{}", type.name, scalars[static_cast<int>(type.scalar)], type.channels);
}

std::vector<std::string> described(const Signature& kernel) {
  std::vector<std::string> parameters;
  parameters.reserve(kernel.parameters.size());
  for (const Parameter& parameter : kernel.parameters) {
    parameters.push_back(fmt::format("{}{}{} {}", parameter.points_to_const ? "const " : "",
                                     described(parameter.type), parameter.is_pointer ? "*" : "",
                                     parameter.name));
  }
  return parameters;
}

TEST(Signatures, GiveEachParametersNameAndType) {
  const ProgramPtr program = compiled(R"(
#include <cuda_bf16.h>
#include <cuda_fp16.h>
typedef float real;
enum class Mode : short { Clamp, Wrap };
struct Rgb { unsigned char r, g, b; };
typedef struct { float x, y; } Point;
struct Box { Point low, high; };
struct Mixed { float weight; int index; };
struct Table { float values[100]; };
struct Hidden;
__global__ void numbers(bool on, const int n, unsigned, size_t count, int8_t tiny, real gain,
                        Mode mode, double limit = 1.0) {}
__global__ void pointers(const float* __restrict__ in, uchar4 *out, void* raw, const half* h,
                         __half2* pairs, nv_bfloat16* b, const float (*rows)[16], int list[],
                         float** table, volatile unsigned long long* const flag, Hidden* hidden) {}
__global__ void structs(const Rgb* rgb, struct Mixed* mixed, Box* boxes, Point point, float3 colour,
                        const __grid_constant__ Table table) {}
__global__ void none(void) {}
)");
  ASSERT_THAT(names_of(program), ElementsAre("numbers", "pointers", "structs", "none"));
  EXPECT_THAT(
      described(program->kernels[0]),
      ElementsAre("bool=boolx1 on", "int=i32x1 n", "unsigned=u32x1 arg2", "size_t=u64x1 count",
                  "int8_t=i8x1 tiny", "real=f32x1 gain", "Mode=i16x1 mode", "double=f64x1 limit"));
  EXPECT_THAT(described(program->kernels[1]),
              ElementsAre("const float=f32x1* in", "uchar4=u8x4* out", "void=u8x1* raw",
                          "const half=f16x1* h", "__half2=f16x2* pairs", "nv_bfloat16=bf16x1* b",
                          "const float=f32x1* rows", "int=i32x1* list", "float=u64x1* table",
                          "unsigned long long=u64x1* flag", "Hidden=u8x1* hidden"));
  EXPECT_THAT(described(program->kernels[2]),
              ElementsAre("const Rgb=u8x3* rgb", "Mixed=u8x8* mixed", "Box=f32x4* boxes",
                          "Point=f32x2 point", "float3=f32x3 colour", "Table=u8x400 table"));
  EXPECT_THAT(described(program->kernels[3]), ElementsAre());
  EXPECT_THAT(program->ptx, Not(HasSubstr("__wg")));
}

TEST(Signatures, FindKernelsHoweverTheyAreDeclared) {
  CompileRequest request = request_for(R"(#define KERNEL extern "C" __global__ void
#define DEFINE(name, op) __global__ void name##_kernel(int* a) { *a = *a op 2; } \
  void name(int* a) { name##_kernel<<<1, 32>>>(a); std::cout << #name; }
KERNEL first(float* a) {}
namespace outer::inner { static __global__ void __launch_bounds__(64, 2)
second(float* a) {
  __shared__ float tile[33];
  tile[threadIdx.x] = *a; __syncthreads(); *a = tile[32 - threadIdx.x];
} }
namespace { void __global__ third() {} }
#if 0
__global__ void skipped() { it's {
#elif defined(KERNEL) && __CUDA_ARCH__ >= 500
DEFINE(add, +)
#endif
__global__ void twice(int* a);
__global__ void twice(int* a) {}
__global__ void twice(const float* __restrict__ a, int n) {}
)");
  request.archs = {80};
  const ProgramPtr program = compile(request);
  ASSERT_THAT(names_of(program), ElementsAre("first", "outer::inner::second", "third", "add_kernel",
                                             "twice", "twice(const float*, int)"));
  EXPECT_EQ(program->kernels[0].symbol, "first");
  EXPECT_EQ(program->kernels[5].symbol, "_Z5twicePKfi");
  const Signature& second = program->kernels[1];
  EXPECT_EQ(second.start, (Place{0, 5, 26}));
  EXPECT_EQ(second.last_line, 9);
  EXPECT_EQ(second.resources.static_shared_bytes, 132);
  EXPECT_GT(second.resources.registers, 0);
  for (const Signature& kernel : program->kernels) {
    EXPECT_THAT(program->ptx, HasSubstr(".entry " + kernel.symbol + "("));
    for (const int arch : {80, 90}) {
      EXPECT_NE(program->machine_code.at(arch).find(".text." + kernel.symbol), std::string::npos);
    }
  }
  EXPECT_EQ(names_of(compile(request_of(*program))), names_of(program));
}

TEST(Signatures, ListDeviceVariables) {
  const ProgramPtr program = compiled(R"(
__constant__ float mask[3][5], gain = 2;
namespace tables { static __device__ __align__(16) const uchar4 palette[] = {{1}, {2}}; }
extern __shared__ float dynamic[];
float on_host[4];
__device__ __managed__ int total;
__managed__ short few[2];
__global__ void k() {}
)");
  std::vector<std::string> found;
  for (const Variable& variable : program->variables) {
    found.push_back(fmt::format(
        "{} {}[{}]{}{}", described(variable.type), variable.name, fmt::join(variable.sides, ","),
        variable.is_constant_memory ? " constant" : "", variable.has_initialiser ? " set" : ""));
    EXPECT_THAT(program->ptx, HasSubstr(" " + variable.symbol));
  }
  EXPECT_THAT(
      found,
      ElementsAre("float=f32x1 mask[3,5] constant", "float=f32x1 gain[] constant set",
                  "uchar4=u8x4 tables::palette[2] set", "int=i32x1 total[]", "short=i16x1 few[2]"));
  EXPECT_THAT(program->ptx, testing::Not(HasSubstr(".managed")));
}

constexpr const char* templates = R"(
#define TILE 16
template <int N, bool FAST = true> __global__ void tiled(float* a) { *a = N; }
template <typename T> __global__ void typed(const T* in, T* out) { *out = *in; }
template <class T, unsigned B> __global__ void nested(T* a) { *a = B; }
template <int N> __global__ void unused(float* a) {}
template <class T> void run(T* a) { constexpr unsigned side = TILE * 2; nested<T, side * 2><<<1, 1>>>(a); }
int main() { tiled<TILE + 1><<<1, 1>>>(0); typed<<<1, 1>>>(in, out); }
)";

TEST(Templates, AreCompiledAsTheHostLaunchesThem) {
  const ProgramPtr program = compiled(templates);
  EXPECT_THAT(names_of(program), ElementsAre("tiled<17>", "typed<float>", "nested<float, 64>"));
  EXPECT_THAT(program->kernel_names, ElementsAre("tiled", "typed", "nested", "unused"));
  ASSERT_EQ(program->warnings.size(), 1U);
  EXPECT_THAT(program->warnings[0].message, HasSubstr("`//@ kernel: unused<N>`"));
}

TEST(Templates, AreCompiledAsNamed) {
  CompileRequest request = request_for(templates);
  request.kernels = {"typed<uchar4>", "unused<TILE>", "tiled"};
  const ProgramPtr program = compile(request);
  ASSERT_THAT(names_of(program), ElementsAre("tiled", "typed<uchar4>", "unused<TILE>"));
  EXPECT_EQ(program->kernels[0].symbol, "_Z5tiledILi17ELb1EEvPf");
  EXPECT_THAT(described(program->kernels[1]),
              ElementsAre("const uchar4=u8x4* in", "uchar4=u8x4* out"));
  EXPECT_EQ(program->kernels[2].symbol, "_Z6unusedILi16EEvPf");

  request.kernels = {"tiled<Q>"};
  EXPECT_EQ(errors_of(request),
            "test.cu:3:52: error: cannot make tiled<Q>: identifier \"Q\" is undefined");
  request.kernels = {"blur"};
  EXPECT_THAT(errors_of(request),
              HasSubstr("there is no kernel blur: the file has tiled<...>, typed"));
}

TEST(Templates, WithNoSensibleInstanceSayWhatToWrite) {
  EXPECT_THAT(errors_of("template <int N> __global__ void k() {}"),
              HasSubstr("`//@ kernel: k<N>`"));
  const std::string odd = "template <class T> __global__ void odd(T* a) { *a %= 2; }\n";
  EXPECT_THAT(errors_of(odd),
              testing::AllOf(HasSubstr("integral"), HasSubstr("`//@ kernel: odd<T>`")));
  EXPECT_THAT(names_of(compiled(odd + "template __global__ void odd<int>(int*);")),
              ElementsAre("odd<int>"));
  EXPECT_THAT(names_of(compiled(odd + "__global__ void k() {}")), ElementsAre("k"));
}

TEST(Signatures, HintAtTheBlockOnlyWhereItIsPlain) {
  const ProgramPtr program = compiled(R"(
#define SIDE 8
const int rows = 4;
__global__ void a() {} __global__ void b() {} __global__ void c() {} __global__ void d() {}
__global__ void e() {} __global__ void f() {} __global__ void g() {}
void launch(int threads) {
  dim3 grid(1), block(SIDE * 2, rows), changed(8, 8);
  changed.x = threads;
  const int count = 96;
  a<<<(n + 255) / 256, 256, 0, stream>>>();
  b<<<grid, block>>>();
  c << <grid, dim3(2, 3, 4) >> > ();
  d<<<1, count>>>();
  e<<<1, threads>>>();
  f<<<1, changed>>>();
})");
  using Block = std::array<int, 3>;
  std::vector<Block> blocks;
  for (const Signature& kernel : program->kernels)
    blocks.push_back(kernel.launched_block.value_or(Block{}));
  EXPECT_THAT(blocks, ElementsAre(Block{256, 1, 1}, Block{16, 4, 1}, Block{2, 3, 4},
                                  Block{96, 1, 1}, Block{}, Block{}, Block{}));
}

}  // namespace
}  // namespace wg
