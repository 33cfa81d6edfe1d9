#include "planning/skeleton.hpp"

#include <gmock/gmock.h>

#include "compile/compile.hpp"

namespace wg {

namespace {

SourceFile with_test(const std::string& test) {
  return {"week.cu", test + "\nfirst\n#else\nsecond\n#endif\n"};
}

TEST(Skeleton, AnyTestOfTheMacroAloneIsFollowed) {
  for (const char* test : {"#ifdef SKELETON", "#if SKELETON == 1", "# if (SKELETON > 0) // why",
                           "#if defined SKELETON && SKELETON", "#if 0 != SKELETON"}) {
    EXPECT_EQ(answer_text(with_test(test)), "\n\n\nsecond\n\n") << test;
    EXPECT_NO_THROW(refuse_leaks(with_test(test))) << test;
  }
  for (const char* test : {"#ifndef SKELETON", "#if SKELETON == 0", "#if !defined(SKELETON)"})
    EXPECT_EQ(answer_text(with_test(test)), "\nfirst\n\n\n\n") << test;
}

TEST(Skeleton, WhateverWouldShowTheAnswerIsRefused) {
  for (const char* test :
       {"#ifdef SKELTON", "#ifdef skeleton", "#if defined(SKELETONS)", "#ifndef IS_SKELETON",
        "#if SKELETON == 2", "#if SKELETON && OTHER", "#ifdfe SKELETON", "#if 0\n#elif SKELETON",
        "#if 1\nif (SKELETON) return;", "#define HIDE SKELETON\n#if HIDE"}) {
    EXPECT_THROW(refuse_leaks(with_test(test)), KernelError) << test;
  }
  EXPECT_NO_THROW(refuse_leaks(with_test("#ifdef DEBUG")));
}

TEST(Skeleton, CommentsAndStringsHideNothing) {
  const SourceFile file{"week.cu", "/*\n#ifdef SKELETON\n*/\nputs(\"SKELETON\");\n"};
  EXPECT_EQ(answer_text(file), file.text);
  EXPECT_NO_THROW(refuse_leaks(file));
}

}  // namespace

}  // namespace wg
