#include "image/save.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <csignal>
#include <set>

#include "image/generate.hpp"
#include "platform/atomic_file.hpp"
#include "samples.hpp"

namespace wg::samples {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

class Save : public InFolder {
 protected:
  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder), {}); }
  static std::string refusal(const std::string& path) {
    return failure_of([&] { write_file_atomically(path, "new"); });
  }
#ifndef _WIN32
  /// Permissions do not bind root.
  static std::string refusal_as_user(const std::string& path) {
    constexpr uid_t nobody = 65534;
    const uid_t user = geteuid();
    EXPECT_EQ(seteuid(user == 0 ? nobody : user), 0);
    const std::string text = refusal(path);
    EXPECT_EQ(seteuid(user), 0);
    return text;
  }
#endif
};

TEST_F(Save, PngKeepsEveryByte) {
  for (const Image& image : {expected_picture("rgba"), noise_image({700, 300}), grays(1, {9})}) {
    save_image((folder / "a.PnG").string(), image);
    EXPECT_TRUE(contents(folder / "a.PnG").starts_with("\x89PNG"));
    EXPECT_TRUE(same(load_image((folder / "a.PnG").string()), image));
  }
  EXPECT_EQ(file_count(), 1);
}

#ifndef _WIN32
TEST_F(Save, ASignalLeavesTheOldFileAndNoOther) {
  const fs::path path = put("old");
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as in a background job, or under nohup
    const pid_t child = fork();
    if (child == 0) {
      AtomicFile file(path.string());
      file.write("new");
      const TemporaryName named(folder);  // as on a disk that has no nameless files
      std::ofstream(named.path()) << "new";
      std::raise(number);
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_EQ(WTERMSIG(status), number);
    EXPECT_EQ(file_count(), 1);
    EXPECT_EQ(contents(path), "old");
  }
}
#endif

TEST_F(Save, PpmAndPgmHoldColourAndLuminance) {
  const Image image{{3, 1}, {255, 0, 0, 9, 0, 255, 0, 9, 0, 0, 255, 9}};
  save_image((folder / "a.ppm").string(), image);
  EXPECT_EQ(contents(folder / "a.ppm"), "P6\n3 1\n255\n\xff\0\0\0\xff\0\0\0\xff"s);
  save_image((folder / "a.pgm").string(), image);
  EXPECT_EQ(contents(folder / "a.pgm"), "P5\n3 1\n255\n\x4c\x96\x1d");
}

TEST_F(Save, PgmKeepsEveryGray) {
  std::vector<int> values(90000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = (i + i / 1000) % 256;
  save_image((folder / "a.pgm").string(), grays(300, values));
  EXPECT_TRUE(same(load_image((folder / "a.pgm").string()), grays(300, values)));
}

TEST_F(Save, PfmStartsAtTheBottom) {
  save_pfm((folder / "a.pfm").string(), {1, 2}, std::array{1.0F, -2.0F});
  EXPECT_EQ(contents(folder / "a.pfm"), "Pf\n1 2\n-1.0\n\0\0\0\xc0\0\0\x80\x3f"s);
}

TEST_F(Save, ListsTheExtensions) {
  EXPECT_THAT(failure_of([&] { save_image((folder / "a.jpg").string(), grays(1, {9})); }),
              AllOf(HasSubstr("a.jpg"), HasSubstr(".png, .ppm or .pgm")));
  EXPECT_THROW(save_image((folder / "a.png").string(), {}), FileError);
  EXPECT_EQ(file_count(), 0);
}

#ifndef _WIN32
TEST_F(Save, KeepsTheOldFileWhenSpaceRunsOut) {
  const Image image = noise_image({700, 300});
  for (const char* name : {"a.png", "a.ppm"}) {
    const fs::path path = put("old", name);
    rlimit old{};
    getrlimit(RLIMIT_FSIZE, &old);
    const rlimit cap{300000, old.rlim_max};
    setrlimit(RLIMIT_FSIZE, &cap);
    const std::string text = failure_of([&] { save_image(path.string(), image); });
    setrlimit(RLIMIT_FSIZE, &old);
    EXPECT_THAT(text, AllOf(HasSubstr(name), HasSubstr("size limit")));
    EXPECT_EQ(contents(path), "old");
  }
  EXPECT_EQ(file_count(), 2);
}

TEST_F(Save, RespectsAReadOnlyFolderAndFile) {
  const fs::path path = put("old");
  chmod(path.c_str(), 0666);
  chmod(folder.c_str(), 0555);
  EXPECT_THAT(refusal_as_user(path.string()), HasSubstr("folder is read-only"));
  chmod(path.c_str(), 0444);
  chmod(folder.c_str(), 0777);
  EXPECT_THAT(refusal_as_user(path.string()), HasSubstr("file is read-only"));
  EXPECT_EQ(contents(path), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Save, KeepsPermissionsAndLinks) {
  const fs::path path = put("old", std::string(255, 'a'));
  chmod(path.c_str(), 0640);
  fs::create_symlink(path.filename(), folder / "link");
  write_file_atomically((folder / "link").string(), "new");
  EXPECT_EQ(contents(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0640});

  fs::create_symlink("later", folder / "dangling");
  write_file_atomically((folder / "dangling").string(), "new");
  EXPECT_EQ(contents(folder / "later"), "new");
  EXPECT_EQ(file_count(), 4);
}
#endif

// As a plain user, so that a fault here cannot replace the machine's devices.
#ifndef _WIN32
TEST_F(Save, WritesIntoDevices) {
  EXPECT_EQ(refusal_as_user("/dev/null"), "no failure");
  EXPECT_THAT(refusal_as_user("/dev/full"), HasSubstr("disk is full"));
}
#endif

TEST_F(Save, ExplainsImpossiblePaths) {
  EXPECT_THAT(refusal((folder / "none" / "a").string()), HasSubstr("folder does not exist"));
  EXPECT_THAT(refusal(folder.string()), HasSubstr("is a folder"));
#ifndef _WIN32
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT(refusal((folder / "loop").string()), HasSubstr("symbolic links"));
  ASSERT_EQ(mkfifo((folder / "a").c_str(), 0600), 0);
  EXPECT_THAT(refusal((folder / "a").string()), HasSubstr("nothing reads"));
#endif
}

TEST(Generate, GradientFollowsItsFormula) {
  const Image image = gradient_image({300, 62});
  EXPECT_THAT(std::span(image.rgba).subspan(4 * (19 * 300 + 290), 4),
              testing::ElementsAre(246, 78, 49, 255));
}

TEST(Generate, NoiseIsOpaqueEvenAndRepeatable) {
  const Image image = noise_image({256, 256});
  EXPECT_TRUE(same(image, noise_image({256, 256})));
  int counts[4][256] = {};
  for (std::size_t i = 0; i < image.rgba.size(); ++i) ++counts[i % 4][image.rgba[i]];
  for (int channel = 0; channel < 3; ++channel) {
    EXPECT_THAT(counts[channel], testing::Each(AllOf(testing::Gt(176), testing::Lt(336))));
  }
  EXPECT_EQ(counts[3][255], 256 * 256);
}

TEST(Generate, ShowcaseFillsAnySize) {
  for (const Extent size : {Extent{1, 1}, {1, 500}, {32768, 1}, {76, 62}, {480, 270}}) {
    const Image image = showcase_image(size);
    ASSERT_EQ(std::ssize(image.rgba), 4 * size.area());
    EXPECT_TRUE(same(image, showcase_image(size)));
    std::set<int> colours;
    for (std::size_t i = 0; i < image.rgba.size(); i += 4) {
      colours.insert(image.rgba[i] << 16 | image.rgba[i + 1] << 8 | image.rgba[i + 2]);
      ASSERT_EQ(image.rgba[i + 3], 255);
    }
    EXPECT_GE(std::ssize(colours), std::int64_t{size.height} * std::min(size.width, 40) / 4);
  }
}

}  // namespace
}  // namespace wg::samples
