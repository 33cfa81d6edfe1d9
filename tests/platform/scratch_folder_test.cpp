#include "platform/running.hpp"

namespace wg::running {
namespace {

TEST(ScratchFolder, IsRemovedWhateverIsInIt) {
  const ScratchFolder other;
  put(other.path() / "kept", "text");
  fs::path holder;
  {
    const ScratchFolder scratch;
    holder = scratch.path().parent_path();
    EXPECT_EQ(fs::status(holder).permissions(), fs::perms::owner_all);
    EXPECT_TRUE(run_process({.command = subject({"make-awkward-tree", "210", other.path()}),
                             .folder = scratch.path()})
                    .succeeded());
  }
  EXPECT_FALSE(fs::exists(holder));
  EXPECT_EQ(text_of(other.path() / "kept"), "text");
}

class ShownFolder : public Confined {
 protected:
  ShownFolder() {
    limits_.file_bytes = 1 << 20;
    put(shown_ / "small.txt", "small");
    put(shown_ / "data/deep/large.txt", large_);
    put(outside_.path() / "private/secret", "secret");
    scratch_.show_files_of(shown_);
  }

  const fs::path shown_ = outside_.path() / "homework";
  const std::string large_ = std::string(200'000, 'x');  ///< too large to be copied unasked
};

TEST_F(ShownFolder, HasItsFilesAndSubfolders) {
  EXPECT_EQ(run(shell("cat data/../small.txt")).output, "small");
  EXPECT_EQ(run(shell("cd data && cat deep/large.txt")).output, large_);
  EXPECT_TRUE(fs::is_symlink(scratch_.path() / "data/deep/large.txt"));
  EXPECT_EQ(run(subject({"read", "missing"})).code, ENOENT);
}

TEST_F(ShownFolder, CanBeListed) {
  EXPECT_EQ(run(shell("find . | sort")).output,
            ".\n./data\n./data/deep\n./data/deep/large.txt\n./small.txt\n");
}

TEST_F(ShownFolder, CostsOnlyWhatIsUsed) {
  for (int index = 0; index < 50; ++index) put(shown_ / std::to_string(index), "text");
  EXPECT_EQ(run(subject({"read", "7"})).output, "text");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch_.path()), {}), 1);
  EXPECT_EQ(run(subject({"count-plain-files", "."})).output, "51");
}

TEST_F(ShownFolder, IsChangedOnlyInCopies) {
  const ProcessResult result =
      run(shell("set -e; echo new >small.txt; wc -c <data/deep/large.txt; cd data/deep;"
                "echo >>large.txt; wc -c <large.txt; echo made >made; rm large.txt;"
                "cat ../../small.txt made; ls"));
  EXPECT_EQ(result.output, "200000\n200001\nnew\nmade\nmade\n") << result.errors;
  EXPECT_EQ(text_of(shown_ / "small.txt"), "small");
  EXPECT_EQ(text_of(shown_ / "data/deep/large.txt"), large_);
  EXPECT_FALSE(fs::exists(shown_ / "data/deep/made"));
  EXPECT_TRUE(is_refused({"write", shown_ / "small.txt", "changed"}));
}

TEST_F(ShownFolder, LetsALargeFileBeOverwritten) {
  EXPECT_TRUE(run(subject({"write", "data/deep/large.txt", "short"})).succeeded());
  EXPECT_EQ(text_of(scratch_.path() / "data/deep/large.txt"), "short");
  EXPECT_EQ(text_of(shown_ / "data/deep/large.txt"), large_);
}

TEST_F(ShownFolder, FollowsOnlyLinksThatStayInside) {
  fs::create_symlink("small.txt", shown_ / "inside");
  fs::create_symlink("../private/secret", shown_ / "file-link");
  fs::create_directory_symlink(outside_.path() / "private", shown_ / "folder-link");
  fs::create_symlink(shown_ / "file-link", scratch_.path() / "own-link");
  fs::create_symlink(shown_ / "folder-link/secret", scratch_.path() / "own-deep-link");
  EXPECT_EQ(run(subject({"read", "inside"})).output, "small");
  for (const char* path : {"file-link", "folder-link/secret", "own-link", "own-deep-link"}) {
    EXPECT_TRUE(is_refused({"append", path, "changed"})) << path;
    EXPECT_TRUE(is_refused({"read", path})) << path;
  }
  EXPECT_TRUE(is_refused({"list", "folder-link"}));
  EXPECT_EQ(text_of(outside_.path() / "private/secret"), "secret");
}

}  // namespace
}  // namespace wg::running
