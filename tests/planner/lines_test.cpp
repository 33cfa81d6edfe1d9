#include <gmock/gmock.h>

#include "planning/directives.hpp"

namespace wg {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Number value_of(const std::string& text) {
  return Expression(text).evaluate(
      [](const std::string& name) { return Number{name == "n" ? 7.0 : 32.0}; });
}

TEST(Expression, WorksAsCDoes) {
  for (const auto& [text, value] : std::map<std::string, double>{{"1 + 2 * 3", 7},
                                                                 {"(1 + 2) * 3", 9},
                                                                 {"10 - 3 - 2", 5},
                                                                 {"n / 2", 3},
                                                                 {"-n / 2", -3},
                                                                 {"-n % 4", -3},
                                                                 {"n / 2.0", 3.5},
                                                                 {"2.5f * 2", 5},
                                                                 {"up(n, 2)", 4},
                                                                 {"up(64, block.x)", 2},
                                                                 {"up(0, 3)", 0},
                                                                 {"min(n, max(2, 3))", 3},
                                                                 {"100 / n * n", 98},
                                                                 {"1e3", 1000}}) {
    EXPECT_EQ(value_of(text).value, value) << text;
  }
}

TEST(Expression, NamesWhatIsWrong) {
  for (const auto& [text, words] :
       std::map<std::string, std::string>{{"1 +", "at the end"},
                                          {"(1", "\")\""},
                                          {"1 2", "at \"2\""},
                                          {"n / (n - 7)", "divides by zero"},
                                          {"sqrt(n)", "up, min or max"},
                                          {"1e300 * 1e300", "too large"},
                                          {std::string(2000, '('), "1,000"}}) {
    EXPECT_THAT([&text = text] { value_of(text); }, ThrowsMessage<LineError>(HasSubstr(words)))
        << text;
  }
}

TEST(Expression, AsCodeKeepsItsMeaning) {
  EXPECT_EQ(Expression("up(n,block.x)").as_code(), "(n + block.x - 1) / block.x");
  for (const char* text :
       {"up(n * 9, 2 * n)", "3 * up(n, 2)", "n - (2 - n)", "100 / (n * 2)", "-(n - 2) * 3"}) {
    EXPECT_EQ(value_of(Expression(text).as_code()), value_of(text)) << text;
  }
}

TEST(Lines, ALaunchLineBelongsToTheKernelAboveIt) {
  const Directives lines = read_directives({"a.cu", R"(//@ block: 8X8x4 fixed
//@ kernel: first<4, 2>
  //@Blocks: up(n, 2), 3  // a remark
//@ kernel: second
//@ block: TILE, TILE
//@ size: 301×203
//@ arg mask: values 1, 2, -1 gray [3]
//@ arg data: file "my data.npy" result)"});
  EXPECT_EQ(to_text(lines.all.block->value.sides), "8, 8, 4");
  EXPECT_TRUE(lines.all.block->value.is_fixed);
  EXPECT_EQ(lines.kernels.at(0).name.value, "first<4, 2>");
  EXPECT_EQ(to_text(lines.kernels[0].blocks->value), "up(n, 2), 3");
  EXPECT_FALSE(lines.kernels[0].block || lines.kernels.at(1).blocks);
  EXPECT_EQ(lines.size, (Extent{301, 203}));
  EXPECT_EQ(to_text(std::get<BufferValue>(lines.args.at("mask").value)), "values 1 2 -1 gray [3]");
  EXPECT_EQ(std::get<BufferValue>(lines.args.at("data").value).file, "my data.npy");
}

TEST(Lines, OtherPeoplesCommentsAreLeftAlone) {
  const Directives lines = read_directives(
      {"a.cu", "//@@ Insert code here\n//@{\n//@param n: count\nint a; //@ x\n//@\n"});
  EXPECT_TRUE(lines.args.empty() && lines.notes.empty());
}

TEST(Lines, AWrongOneIsNamedWithWhatIsAllowed) {
  for (const auto& [line, words] :
       std::map<std::string, std::string>{{"blok: 16", "shared-bytes"},
                                          {"block 16", "colon"},
                                          {"block:", "missing"},
                                          {"block: 1x2x3x4", "three"},
                                          {"size: 0x5", "1 to 32768"},
                                          {"arg: 3", "arg NAME"},
                                          {"arg r: 40 in 0..31", "outside 0..31"},
                                          {"arg r: 3 in 5", "two numbers"},
                                          {"arg in: picture zeros", "rgba"},
                                          {"arg in: [1][2][3]", "[rows][columns]"},
                                          {"arg in: file a.txt", ".npy"},
                                          {"arg b: result", "a is the result already"},
                                          {"arg a: ones", "line 1"}}) {
    EXPECT_THAT([&line = line] { read_directives({"a.cu", "//@ arg a: result\n//@ " + line}); },
                ThrowsMessage<KernelError>(testing::AllOf(HasSubstr("a.cu:2"), HasSubstr(words))))
        << line;
  }
}

TEST(Lines, AnOverrideReplacesALineAndKeepsItsRange) {
  const SourceFile file{"a.cu",
                        "//@ arg r: 3 in 0..9\n//@ arg a: result\n//@ kernel: f\n//@ block: 8\n//@ "
                        "kernel: g\n//@ block: 4"};
  const Directives lines =
      read_directives(file, {{"arg r", "12"}, {"arg b", "result"}, {"kernel", "g"}});
  EXPECT_EQ(to_text(std::get<NumberValue>(lines.args.at("r").value)), "12 in 0..12");
  EXPECT_EQ(to_text(std::get<BufferValue>(lines.args.at("a").value)), "scratch");
  ASSERT_EQ(lines.kernels.size(), 1U);
  EXPECT_EQ(to_text(lines.kernels[0].block->value.sides), "4");
  EXPECT_EQ(read_override(" ARG  radius : 3 "),
            (std::pair<std::string, std::string>{"arg radius", "3"}));
}

}  // namespace
}  // namespace wg
