// The parts of the toolchain that need no compiler.
#include <gmock/gmock.h>

#include "compile/toolchain/device_code.hpp"
#include "compile/toolchain/sources.hpp"

namespace wg::toolchain {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

Options options_of(std::string_view line) {
  return read_options(split(line, " "));
}

TEST(NvccOptions, AreReadAsMakefilesWriteThem) {
  const Options options = options_of(
      "-ccbin g++ -m64 -O3 -g -G -lineinfo -arch=sm_35 -gencode arch=compute_70,code=sm_70 "
      "--generate-code=arch=compute_80,code=[compute_80,sm_80] --threads 0 --std=c++11 "
      "-Xcompiler -Wall,-fopenmp,-DHOST -Xptxas -v -DA=1,B -D C -I/a -I /b -L/c -lcudart -lm "
      "-Xlinker=-rpath,/d --fmad=false -dc -o out.o a.cu b.o");
  EXPECT_EQ(options.goal, Options::Goal::Object);
  EXPECT_THAT(options.inputs, ElementsAre("a.cu", "b.o"));
  EXPECT_EQ(options.output, "out.o");
  EXPECT_EQ(options.standard, 11);
  EXPECT_THAT(options.macros, ElementsAre("-DHOST", "-DA=1", "-DB", "-DC"));
  EXPECT_THAT(options.include_folders, ElementsAre("/a", "/b"));
  EXPECT_THAT(options.link_flags, ElementsAre("-lm", "-Wl,-rpath", "-Wl,/d"));
  EXPECT_TRUE(options.uses_openmp && options.is_relocatable && options.shows_resources);
  EXPECT_FALSE(options.fuses_multiply_add);
}

TEST(NvccOptions, ThatAreWrongAreNamed) {
  EXPECT_THAT([] { options_of("--colour a.cu"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("`--colour`")));
  EXPECT_THAT([] { options_of("a.cu -o"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("`-o` needs a value")));
  EXPECT_THAT(options_of("").inputs, IsEmpty());
}

TEST(Dialect, JoinsOnlyTheBracketsOfALaunch) {
  EXPECT_EQ(in_clangs_dialect("k<A<int>> << <n >> 1, 32 >> > (a);"),
            "k<A<int>> <<< n >> 1, 32 >>>  (a);");
  EXPECT_EQ(in_clangs_dialect("// a\rk<< <1, 1>> >();\r\n"), "// a\nk<<< 1, 1>>> ();\r\n");
  for (const std::string same :
       {"cout << \"a\" << 'b' << x;", "// k << <1, 1 >> > ();",
        "friend O& operator<< <T>(O&, A<B<C<T>> >(x));", "A<B<C<int> > > (x);"}) {
    EXPECT_EQ(in_clangs_dialect(same), same);
  }
}

TEST(Main, IsFoundOnlyWhereItIsDefined) {
  for (const char* text :
       {"int main() {}", "int\nmain (int argc, char** argv)\n{", "auto main() -> int {",
        "%%writefile a.cu\nint main() {", "#if 0\n#else\nint main() {}\n#endif"}) {
    EXPECT_TRUE(defines_main(text)) << text;
  }
  for (const char* text :
       {"// int main() {}", "int main();", "int domain() {}", "auto s = \"main() {\";",
        "#if 0\n#if A\n#endif\nint main() {}\n#endif", "__global__ void main() {}", ""}) {
    EXPECT_FALSE(defines_main(text)) << text;
  }
}

TEST(DeviceCodeBytes, AreRefusedWhereTheyAreCutOrMakeNoSense) {
  DeviceCode code;
  code.optimized = {
      .files = {{"a.cu", "text"}}, .ptx = "ptx", .kernels = {{.name = "k", .parameters = {{"n"}}}}};
  const std::string bytes = embedded_form(code).substr(8);
  EXPECT_EQ(read_device_code(bytes).optimized.kernels.at(0).parameters.at(0).name, "n");
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(read_device_code(bytes.substr(0, size)), std::runtime_error) << size;
  }
  code.optimized.kernels[0].start.file = 1;
  EXPECT_THROW(read_device_code(embedded_form(code).substr(8)), std::runtime_error);
}

}  // namespace
}  // namespace wg::toolchain
