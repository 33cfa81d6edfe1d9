#include <gmock/gmock.h>

#include <fstream>
#include <semaphore>

#include "files/file_watch.hpp"
#include "files/line_ends.hpp"
#include "files/working_copy.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

TEST(LineEnds, UneditedBytesComeBack) {
  for (const std::string bytes :
       {"", "a", "a\r\nb\r\n", "\xef\xbb\xbf// \xe9\n", "a\rb\r", "}\r\n}\n\r\n\n}\r"}) {
    EXPECT_EQ(bytes_like(bytes, editable_text(bytes)), bytes);
  }
  EXPECT_EQ(editable_text("\xef\xbb\xbf\xe9\r\nb\rc\n"), "\xe9\nb\nc\n");
}

TEST(LineEnds, OldLinesKeepTheirsAndNewOnesGetTheCommonest) {
  EXPECT_EQ(bytes_like("a\r\nb", "new\na\nb\nc"), "new\r\na\r\nb\r\nc");
  EXPECT_EQ(bytes_like("a\r\nb\nc\r\n}\r\n}\n", "A\nb\nC\n}\n"), "A\r\nb\nC\r\n}\n");
  EXPECT_EQ(bytes_like("", "a\n"), "a\n");
  EXPECT_EQ(editable_text(bytes_like("a\rb\nc\n", "a\n\nb\nc\n")), "a\n\nb\nc\n");
}

class Copies : public testing::Test {
 protected:
  Copies() {
    fs::create_directories(folder);
    write("one\r\n");
  }
  ~Copies() override { fs::remove_all(folder); }

  void write(std::string_view bytes) const { std::ofstream(path, std::ios::binary) << bytes; }
  std::string on_disk() const { return file_bytes(path, 100).value_or("(none)"); }
  WorkingCopy open() const { return WorkingCopy::open(path, home).value(); }
  WorkingCopy edited(const std::string& text) const {
    WorkingCopy copy = open();
    copy.edit(text);
    return copy;
  }
  std::vector<std::string> recovered_texts() const {
    std::vector<std::string> texts;
    for (const WorkingCopy& copy : WorkingCopy::recover(home)) texts.push_back(copy.text());
    return texts;
  }

  const fs::path folder =
      fs::path(testing::TempDir()) / ("copies-" + std::to_string(thread_number()));
  const fs::path home = folder / "recovery";
  const std::string path = (folder / "a.cu").string();
};

TEST_F(Copies, SaveKeepsTheFilesFormAndLeavesNoCopy) {
  write("\xef\xbb\xbf// caf\xe9\r\n");
  WorkingCopy copy = open();
  EXPECT_FALSE(copy.is_dirty());
  copy.edit(copy.text() + "σ\n");
  EXPECT_TRUE(copy.is_dirty());
  EXPECT_TRUE(copy.save());
  EXPECT_EQ(on_disk(), "\xef\xbb\xbf// caf\xe9\r\nσ\r\n");
  EXPECT_FALSE(copy.is_dirty());
  EXPECT_TRUE(fs::is_empty(home));
}

TEST_F(Copies, WhatWouldNotComeThroughWholeIsNotOpened) {
  write({"\xff\xfei\0f\0", 6});
  EXPECT_FALSE(WorkingCopy::open(path, home));
  write(std::string((1 << 20) + 1, ' '));
  EXPECT_FALSE(WorkingCopy::open(path, home));
  EXPECT_FALSE(WorkingCopy::open(folder.string(), home));
}

TEST_F(Copies, AFailedSaveKeepsTheText) {
  {
    WorkingCopy copy = edited("mine\n");
    EXPECT_THROW(copy.save_as((folder / "missing" / "b.cu").string()), std::runtime_error);
    write({"\0", 1});
    EXPECT_THROW(copy.save(), std::runtime_error);
    EXPECT_EQ(copy.path(), path);
  }
  EXPECT_THAT(recovered_texts(), testing::ElementsAre("mine\n"));
}

TEST_F(Copies, AnotherEditorsSaveIsTakenWhereWeHaveNoChanges) {
  WorkingCopy copy = open();
  fs::remove(path);
  copy.look_at_file();
  EXPECT_EQ(copy.text(), "one\n");
  write("two\n");
  copy.look_at_file();
  EXPECT_EQ(copy.text(), "two\n");
  EXPECT_FALSE(copy.is_dirty());
}

TEST_F(Copies, ChangesOnBothSidesWaitForAChoice) {
  WorkingCopy copy = edited("mine\n");
  write("theirs\n");
  EXPECT_FALSE(copy.save());
  EXPECT_EQ(on_disk(), "theirs\n");
  EXPECT_EQ(copy.text(), "mine\n");
  copy.keep_mine();
  EXPECT_TRUE(copy.save());
  EXPECT_EQ(on_disk(), "mine\n");

  copy.edit("mine again\n");
  write("theirs again\n");
  copy.look_at_file();
  ASSERT_TRUE(copy.has_conflict());
  copy.take_theirs();
  EXPECT_EQ(copy.text(), "theirs again\n");
  EXPECT_TRUE(fs::is_empty(home));
}

TEST_F(Copies, UnsavedTextOutlivesItsOwnerAndOnlyThenIsOffered) {
  {
    WorkingCopy first = edited("first");
    first.edit("first \xe9");
    edited("second");
    WorkingCopy::draft("new.cu", "template", home);
    EXPECT_THAT(recovered_texts(), testing::ElementsAre("second"));
  }
  std::vector<WorkingCopy> copies = WorkingCopy::recover(home);
  ASSERT_EQ(copies.size(), 2U);
  EXPECT_THAT(recovered_texts(), testing::IsEmpty());
  copies[copies[0].text() == "second" ? 0 : 1].discard();
  copies.clear();
  EXPECT_THAT(recovered_texts(), testing::ElementsAre("first \xe9"));
}

TEST_F(Copies, ARecoveredCopyKnowsItsFile) {
  edited("mine\n");
  EXPECT_FALSE(WorkingCopy::recover(home).at(0).has_conflict());
  write("theirs\n");
  EXPECT_TRUE(WorkingCopy::recover(home).at(0).has_conflict());
  write("mine\r\n");
  EXPECT_THAT(recovered_texts(), testing::IsEmpty());

  WorkingCopy::draft("new.cu", "template", home).edit("typed\n");
  WorkingCopy draft = std::move(WorkingCopy::recover(home).at(0));
  EXPECT_TRUE(draft.is_draft());
  draft.save_as(path);
  EXPECT_EQ(on_disk(), "typed\n");
  EXPECT_TRUE(fs::is_empty(home));
}

TEST_F(Copies, ACopyThatCannotBeWrittenIsSaidAndTriedAgain) {
  std::ofstream(home) << "in the way";
  WorkingCopy copy = edited("a");
  EXPECT_THAT(copy.recovery_problem(), testing::HasSubstr(home.string()));
  fs::remove(home);
  copy.edit("ab");
  EXPECT_EQ(copy.recovery_problem(), "");
  EXPECT_FALSE(fs::is_empty(home));
}

TEST_F(Copies, TheWatchSeesAWriteAndARename) {
  std::counting_semaphore<> woken(0);
  FileWatch watch({path}, [&] { woken.release(); });
  EXPECT_FALSE(watch.take_change());
  write("longer\n");
  ASSERT_TRUE(woken.try_acquire_for(std::chrono::seconds(30)));
  EXPECT_TRUE(watch.take_change());
  std::ofstream(folder / "next") << "LONGER\n";
  fs::rename(folder / "next", path);
  ASSERT_TRUE(woken.try_acquire_for(std::chrono::seconds(30)));
  EXPECT_TRUE(watch.take_change());
}

}  // namespace
}  // namespace wg
