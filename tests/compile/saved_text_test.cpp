// Kernel files as people save them, and as nvcc would read them.
#include "compile/text/saved_text.hpp"

#include "compile/compiling.hpp"
#include "compile/source_file.hpp"

namespace wg {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

auto diagnostic_on(int line, const char* words) {
  return AllOf(Field(&Diagnostic::line, line), Field(&Diagnostic::message, HasSubstr(words)));
}

TEST(SavedText, NamesEachOddCharacterAndItsCure) {
  const SourceFile file = source_from_bytes(
      "a.cu",
      "a = b \u2013 c;\nputs(\u201chi\u201d);\n\u200bint y;\nf()\uff1b\nx = \x93\x61\x94;\n"
      "// \u2019\n/* \u2014\n\u2014 */ puts(\"\u201c\"); float \u03c0;");
  EXPECT_THAT(
      odd_characters(file),
      ElementsAre(
          diagnostic_on(1, "a dash (`\u2013`, U+2013), which the compiler cannot read. Type `-`"),
          diagnostic_on(2, "Type `\"`"), diagnostic_on(3, "(U+200B)"), diagnostic_on(4, "Type `;`"),
          diagnostic_on(5, "not in UTF-8")));
}

TEST(SavedText, WithAnOddCharacterGetsThatErrorAlone) {
  EXPECT_EQ(errors_of("__global__ void k(int* a) {\n\u200b  int y = 1;\n  *a = y;\n}"),
            "test.cu:2:1: error: This line has an invisible zero-width character (U+200B), which "
            "the compiler cannot read. Delete it, or type the line again.");
}

TEST(SavedText, MayStartAsANotebooksCell) {
  for (const std::string first : {"%%writefile k.cu", "\xef\xbb\xbf%%cuda --name k", "\n%%cu"}) {
    const SourceFile file = source_from_bytes("k.cu", first + "\r\n__global__ void k() {}");
    EXPECT_EQ(compile({.files = {file}})->kernels.at(0).start.line, first[0] == '\n' ? 3 : 2);
  }
}

TEST(SavedText, WarnsOfACommentThatSwallowsCode) {
  // The second byte of this Shift JIS character is a backslash.
  const SourceFile file = source_from_bytes(
      "k.cu", "__global__ void k(int* a) {\n  // \x94\x5c\n  *a = 1;\n  // art \\\n  // more\n}");
  EXPECT_THAT(compile({.files = {file}})->warnings,
              ElementsAre(diagnostic_on(2, "so line 3 is part of the comment")));
}

TEST(Integers, OfSixtyFourBitsAreLongAsUnderNvcc) {
  if (sizeof(long) == 4) GTEST_SKIP() << "on Windows they are `long long`";
  for (const std::string header :
       {"cstdint", "cooperative_groups.h", "cuda/std/cstdint", "cuda_pipeline.h"}) {
    EXPECT_EQ(errors_of("#include <" + header + R"(>
__device__ constexpr int kind(uint64_t) { return 1; }
__device__ constexpr int kind(unsigned long long) { return 2; }
__global__ void k(std::int_fast32_t* out) {
  static_assert(kind(UINT64_C(1)) == 1 && kind(1ul) == 1 && kind(1ull) == 2);
  static_assert(std::is_same_v<int64_t, long> && UINT32_C(3) - 4 > 0);
  *out = std::numeric_limits<int64_t>::max();
})"),
              "")
        << header;
  }
}

TEST(Templates, WithAMistakeOfTheirOwnGetNoAdviceOnInstances) {
  const std::string errors = errors_of(R"(template <int N, class T> __global__ void fill(T* out) {
  int first = blockIdx.x * blockDim.x + threadIdx;
  out[first] = N;
}
int main() { int* out; fill<8><<<1, 8>>>(out); })");
  EXPECT_THAT(errors, AllOf(HasSubstr("test.cu:2:"), Not(HasSubstr("name an instance"))));
}

TEST(Includes, AboveTheFolderAreReadOnlyWhereAllowed) {
  const TestFolder folder;
  folder.write("common/config.h", "#define SCALE 2");
  folder.write("notes.txt", "#error was read");
  folder.write("src/unused.h", "");
  CompileRequest request = request_for(R"(#include "../common/config.h"
#include "../notes.txt"
#include "string.h"
#ifndef SCALE
#define SCALE 1
#endif
__global__ void k(int* out) { *out = SCALE; })");
  request.folder = folder.path / "src";
  EXPECT_THAT(compile(request)->warnings,
              ElementsAre(diagnostic_on(1, "`../common/config.h` was not found"),
                          diagnostic_on(2, "`../notes.txt`")));
  request.reads_nearby = true;
  const ProgramPtr program = compile(request);
  EXPECT_EQ(program->macros.at("SCALE"), "2");
  EXPECT_THAT(program->warnings, ElementsAre(diagnostic_on(2, "`../notes.txt`")));
  EXPECT_EQ(compile(request_of(*program))->ptx, program->ptx);
}

TEST(Includes, ForAnOlderCardAreReadForThatCard) {
  const TestFolder folder;
  folder.write("old.h", "#include \"older.h\"\nvoid host() { std::puts(\"\"); }");
  folder.write("older.h", "__device__ int twice(int x) { return x + x; }");
  CompileRequest request = request_for(R"(#if __CUDA_ARCH__ < 800
#include "old.h"
#else
__device__ int twice(int x) { return 2 * x; }
#endif
__global__ void k(int* a) { *a = twice(*a); })");
  request.folder = folder.path;
  CompileRequest again = request_of(*compile(request));
  again.archs = {75};
  EXPECT_THAT(compile(again)->machine_code.at(75), Not(IsEmpty()));
}

}  // namespace
}  // namespace wg
