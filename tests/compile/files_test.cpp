#include <sys/stat.h>

#include "compile/compiling.hpp"
#include "compile/source_file.hpp"

namespace wg {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

TEST(SourceFiles, LoseTheirMarkAndTheirCarriageReturns) {
  EXPECT_EQ(source_from_bytes("a.cu", "\xef\xbb\xbfone\r\ntwo\rthree é\n").text,
            "one\ntwo\nthree é\n");
  EXPECT_THAT(lines_of("a\n\nb"), ElementsAre("a", "", "b"));
  EXPECT_THAT(lines_of("a\n"), ElementsAre("a"));
}

TEST(SourceFiles, InLatin1KeepAllTheirCode) {
  EXPECT_EQ(source_from_bytes("a.cu", "\u00a0\u00a0int\u00a0x;").text, "  int x;");
  EXPECT_EQ(source_from_bytes("a.cu", "// caf\xe9\nx /* \xf0*/ y \xe9").text,
            "// caf\uFFFD\nx /* \uFFFD*/ y \uFFFD");
}

TEST(SourceFiles, ThatAreNoTextAreRefusedWithTheCause) {
  const auto refusal = [](const std::string& bytes) {
    return refusal_of([&] { source_from_bytes("a.cu", bytes); });
  };
  EXPECT_THAT(refusal("\xff\xfex\0"s), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal("x\ny\0"s), HasSubstr("a.cu:2: error: there is a NUL byte"));
  EXPECT_THAT(refusal("x\n\x1b[31my"), HasSubstr("a.cu:2: error: there is an escape character"));
  EXPECT_EQ(refusal(std::string(max_source_bytes, ' ')), "");

  const TestFolder folder;
  const auto read = [&](const char* name) {
    return refusal_of([&] { read_source_file(folder.path / name); });
  };
  folder.write("huge.cu", "");
  std::filesystem::resize_file(folder.path / "huge.cu", std::uintmax_t{1} << 32);
  EXPECT_THAT(read("huge.cu"), HasSubstr("at most 1 MiB"));
#ifndef _WIN32
  ASSERT_EQ(mkfifo((folder.path / "pipe.cu").c_str(), 0600), 0);
  EXPECT_THAT(read("pipe.cu"), HasSubstr("pipe.cu: error: this is a pipe"));
#endif
  EXPECT_THAT(read("."), HasSubstr("this is a folder"));
  EXPECT_THAT(read("gone.cu"), HasSubstr("gone.cu: error: cannot be read: No such file"));
}

TEST(Includes, ResolveInTheFolderAndBelow) {
  const TestFolder folder;
  folder.write("lib/gain é.cuh",
               "#pragma once\n#include \"../top.h\"\nvoid host() { std::puts(\"\"); }\n"
               "__device__ float gain(float x) { return x * TOP; }");
  folder.write("top.h", "#ifndef TOP\r\n#define TOP 3\r\n#endif");
  CompileRequest request{.files = {{"my (1).cu", R"(#define HEADER "lib/gain é.cuh"
#include HEADER
#include "./lib/gain é.cuh"
#include <top.h>
__global__ void k(float* a) { *a = gain(*a); })"}},
                         .folder = folder.path};
  const ProgramPtr program = compile(request);
  const auto named = [](const char* name) { return Field(&SourceFile::name, name); };
  EXPECT_THAT(program->files,
              ElementsAre(named("my (1).cu"), named("lib/gain é.cuh"), named("top.h")));
  EXPECT_THAT(program->ptx, HasSubstr(".file\t1 \"my (1).cu\""));
  EXPECT_THAT(program->ptx, HasSubstr(".file\t2 \"lib/gain é.cuh\""));
  EXPECT_EQ(program->kernels[0].start.line, 5);

  folder.write("top.h", "#ifndef TOP\n#define TOP oops\n#endif");
  EXPECT_EQ(errors_of(request), "lib/gain é.cuh:4:45: error: identifier \"oops\" is undefined");
  EXPECT_EQ(compile(request_of(*program))->ptx, program->ptx);

  folder.write("top.h", "#include \"top.h\"");
  EXPECT_THAT(errors_of(request), HasSubstr("top.h is included over and over"));
}

TEST(Includes, ResolveNowhereElse) {
  const TestFolder folder;
  folder.write("outside.h", "#error was read\n");
  folder.write("own/inside.h", "");
#ifndef _WIN32
  std::filesystem::create_symlink("../outside.h", folder.path / "own/link.h");
  std::filesystem::create_directory_symlink("..", folder.path / "own/up");
#endif
  const std::string outside = "\"" + (folder.path / "outside.h").string() + "\"";
  const std::string climb = "cuda/../../../../../../../../../../.." + folder.path.string();
  for (const std::string& lines :
       {"#include " + outside, "#include \"../outside.h\""s, "#include \"link.h\""s,
        "#include \"up/outside.h\""s, "#include <" + climb + "/outside.h>",
        "#define NAME " + outside + "\n#include NAME", "#inc\\\nlude " + outside,
        "/*\n*/ %: /**/ include_next " + outside, "void f() {} #include " + outside,
        "#ifdef __CUDACC_VER_BUILD__\n#include " + outside + "\n#endif",
        "#if __has_include(" + outside + ")\n#error was seen\n#endif"}) {
    CompileRequest request = request_for(lines + "\n__global__ void k() {}");
    request.folder = folder.path / "own";
    request.as_written = true;
    EXPECT_EQ(errors_of(request), "") << lines;
  }
}

}  // namespace
}  // namespace wg
