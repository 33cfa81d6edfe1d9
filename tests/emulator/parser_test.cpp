#include <gmock/gmock.h>

#include "ptx/module.hpp"

namespace wg::ptx {
namespace {

using testing::ElementsAre;
using OperandKind = Operand::Kind;

Function body_of(const std::string& body) {
  return parse(".entry k() { .reg .b32 %r<3>; .reg .pred p;\n" + body + "}", {}).functions.at(0);
}

TEST(PtxParser, ReadsLiterals) {
  const Function function =
      body_of("any -5, 0x1FU, 010, 0b11, 0f3F800000, 0d4000000000000000, -2.5e-1, ~0;");
  std::vector<std::int64_t> values;
  for (const Operand& operand : function.instructions.at(0).operands)
    values.push_back(operand.value);
  EXPECT_THAT(values,
              ElementsAre(-5, 31, 8, 3, 0x3f800000, 0x4000000000000000, -0x4030000000000000, -1));
}

TEST(PtxParser, ReadsGuardsSuffixesListsAndAddresses) {
  const Instruction load =
      body_of("@!p ld.shared::cta.v2.u32 {%r1, _}, [%r2+-8]; /* end */").instructions.at(0);
  EXPECT_TRUE(load.guard->negated);
  EXPECT_THAT(load.suffixes, ElementsAre("shared::cta", "v2", "u32"));
  EXPECT_EQ(load.operands.at(0).parts.at(1).kind, OperandKind::Sink);
  EXPECT_EQ(load.operands.at(1).value, -8);
  EXPECT_EQ(load.operands.at(1).parts.at(0).kind, OperandKind::Register);
}

TEST(PtxParser, KeepsTheNamesOfScopesApart) {
  const Function function = body_of(
      "{ .reg .b16 t; .param .b32 a; L: mov t, a; bra L; }"
      "{ .reg .b64 t; .param .b64 a; mov t, a; bra L; L: }");
  const std::vector<Instruction>& code = function.instructions;
  EXPECT_EQ(function.registers.at(code[0].operands[0].index).bits, 16);
  EXPECT_EQ(function.registers.at(code[2].operands[0].index).bits, 64);
  EXPECT_EQ(code[2].operands[1].name, function.variables.at(1).name);
  EXPECT_NE(code[0].operands[1].name, code[2].operands[1].name);
  EXPECT_EQ(code[1].operands[0].index, 0);
  EXPECT_EQ(code[3].operands[0].index, 4);
}

TEST(PtxParser, ReadsInitialValues) {
  const Module module = parse(
      ".const .align 8 .s16 a[2][3] = {{1, -1}}; .global .f32 b = 2.0;"
      ".global .u64 c[] = {0, generic(a)+4}; .extern .shared .b8 d[];",
      {});
  const auto& all = module.variables;
  EXPECT_EQ(std::tuple(all[0].bytes, all[0].align, all[0].initial.size()), std::tuple(12, 8, 4));
  EXPECT_EQ(all[0].initial[3], std::byte{0xff});
  EXPECT_EQ(all[1].initial.at(3), std::byte{0x40});
  const auto& [offset, symbol] = all[2].addresses.at(0);
  EXPECT_EQ(std::tuple(all[2].bytes, offset, symbol.name, symbol.value), std::tuple(16, 8, "a", 4));
  EXPECT_TRUE(all[3].is_extern);
}

TEST(PtxParser, NotesWhichVariablesAreManaged) {
  const Module module = parse(".global .attribute(.managed) .align 4 .u32 a; .global .u32 b;", {});
  EXPECT_TRUE(module.variables.at(0).is_managed);
  EXPECT_EQ(module.variables.at(0).bytes, 4);
  EXPECT_FALSE(module.variables.at(1).is_managed);
}

TEST(PtxParser, GivesInlinedCodeTheInnermostPlaceOfTheProgramsOwn) {
  const Module module = parse(R"(.entry k() { first;
    .loc 1 9 3
    .loc 2 4 5, function_name $a, inlined_at 1 9 3
    .loc 3 77 1, function_name $b+2, inlined_at 2 4 5
    inlined;
    .loc 1 0 0
    nowhere; }
    .file 1 "/work/a.cu" .file 2 "/work/./sum.h" .file 3 "/cuda/include/sum.h"
    .section .debug_str { $a: .b8 1, 2 })",
                              {{"a.cu", ""}, {"sum.h", ""}});
  ASSERT_EQ(module.instruction_count, 3);
  for (const Instruction& instruction : module.find("k")->instructions) {
    EXPECT_EQ(instruction.place, (Place{1, 4, 5}));
    EXPECT_EQ(instruction.outer_place, (Place{0, 9, 3}));
  }
}

TEST(PtxParser, FindsWhereClangInlinedCodeInItsComments) {
  const Module module = parse(R"(.entry k() {
    .loc 1 2 3 // a.cu:2:3
    first;
    .loc 3 77 1 // /cuda/sum.h:77:1 @[ /cuda/sum.h:80 @[ ./sum.h:4:5 @[ a.cu:9:3 ] ] ]
    inlined; }
    .file 1 "/work/a.cu" .file 2 "/work/./sum.h" .file 3 "/cuda/sum.h")",
                              {{"a.cu", ""}, {"sum.h", ""}});
  const std::vector<Instruction>& code = module.find("k")->instructions;
  EXPECT_EQ(code.at(0).place, (Place{0, 2, 3}));
  EXPECT_EQ(code.at(1).place, (Place{1, 4, 5}));
  EXPECT_EQ(code.at(1).outer_place, (Place{0, 9, 3}));
}

TEST(PtxParser, SaysWhatIsWrongAndWhere) {
  const auto refuses = [](const std::string& body, const char* problem) {
    EXPECT_THAT([&] { body_of(body); },
                testing::ThrowsMessage<ParseError>(testing::HasSubstr(problem)));
  };
  refuses("\nadd %r1 %r2;", "line 3: expected ';', at '%r2'");
  refuses("bra away;", "no label 'away'");
  refuses("@q ret;", "unknown predicate");
  refuses(".local .b8 a[99999999][99999999];", "expected a whole number");
  refuses(".local .b8 a[1] = {1, 2};", "does not fit");
  refuses(std::string(1000, '{'), "too many nested");
}

}  // namespace
}  // namespace wg::ptx
