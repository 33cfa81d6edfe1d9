#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#endif

#include <cmath>
#include <ctime>
#include <map>
#include <thread>

#include "samples.hpp"

namespace wg::samples {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

class Load : public InFolder {
 protected:
  LoadedImage load(const std::string& bytes) const { return load_image(put(bytes).string()); }
  std::string refusal(const std::string& bytes) const { return refusal_of(put(bytes).string()); }
  static std::string refusal_of(const std::string& path, const LoadOptions& options = {}) {
    return failure_of([&] { load_image(path, options); });
  }
};

void for_each_sample(const std::function<void(const fs::path&)>& visit) {
  int count = 0;
  for (const fs::path& path : fs::directory_iterator(data_folder)) {
    SCOPED_TRACE(path);
    EXPECT_NO_THROW(visit(path));
    ++count;
  }
  EXPECT_GT(count, 70);
}

std::string sample(const std::string& name) {
  return contents(data_folder / name);
}

std::string little(std::uint32_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text.push_back(static_cast<char>(value >> 8 * i));
  return text;
}

std::string patched(std::string bytes, std::size_t offset, const std::string& patch) {
  return bytes.replace(offset, patch.size(), patch);
}

std::string bmp(int width, int height, int bits, int compression, const std::string& tables,
                const std::string& pixels) {
  return "BM" + std::string(8, 0) + little(54 + tables.size(), 4) + little(40, 4) +
         little(width, 4) + little(height, 4) + little(1, 2) + little(bits, 2) +
         little(compression, 4) + std::string(20, 0) + tables + pixels;
}

/// Entry i is the gray 10 (i + 1).
std::string gray_palette() {
  std::string palette;
  for (int i = 0; i < 4; ++i) palette += little(0x0a0a0a * (i + 1), 4);
  return palette;
}

TEST_F(Load, DecodesEverySampleUprightWhateverItsName) {
  for_each_sample([&](const fs::path& path) {
    const std::string name = path.filename().string();
    const bool inexact = name.ends_with(".jpg") || name.ends_with("lossy.webp") ||
                         name.ends_with("premultiplied.tif") || name.ends_with(".heic") ||
                         name.ends_with(".avif");
    const Image image = load_image(put(contents(path), "100% café 写真 ##%s.jpg").string());
    EXPECT_TRUE(same(image, expected_picture(name), inexact ? 4 : 0));
  });
}

TEST_F(Load, RefusesEveryCutThatLosesPixelsAndPrintsNothing) {
  testing::internal::CaptureStderr();
  for_each_sample([&](const fs::path& path) {
    const Image whole = load_image(path.string());
    const fs::path copy = put(contents(path));
    // A cut inside the last number of a text file leaves a valid file.
    const std::size_t spared = path.stem().string().ends_with("text") ? 5 : 1;
    for (std::size_t size = fs::file_size(copy) - spared; size >= 18; size -= size > 900 ? 7 : 1) {
      fs::resize_file(copy, size);
      const std::string text =
          failure_of([&] { EXPECT_TRUE(same(load_image(copy.string()), whole)); });
      if (text != "no failure") {
        ASSERT_THAT(text, HasSubstr("truncated")) << size << " bytes";
      }
    }
  });
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(Load, RefusesDamagedPixels) {
  const std::string png = sample("rgba-plain.png");
  EXPECT_THAT(refusal(patched(png, png.find("IDAT") + 20, "oops")), HasSubstr("damaged"));
  const std::string jpeg = sample("gray-plain.jpg");
  const std::string cut = jpeg.substr(0, jpeg.size() - 30);
  EXPECT_THAT(refusal(cut + "\xff\xd9"), HasSubstr("damaged"));
  for (const char* name : {"gray-plain.jpg", "rgb-progressive.jpg", "rgb-arithmetic.jpg"}) {
    const std::string whole = sample(name);
    EXPECT_THAT(refusal(whole.substr(0, whole.size() - 30) + std::string(5000, 0)),
                HasSubstr("truncated"))
        << name;
  }
}

TEST_F(Load, AcceptsAJpegWithNoEndMarkerOrWithMoreAfterIt) {
  const std::string jpeg = sample("gray-plain.jpg");
  const std::string trailer = "\0\0\1\nImage_UTC_Data\xff\x63SEFT"s;
  for (const char* name : {"gray-plain.jpg", "rgb-progressive.jpg", "rgb-restarts.jpg"}) {
    const std::string whole = sample(name);
    const std::string unended = whole.substr(0, whole.size() - 2);
    for (const std::string& bytes : {unended, unended + trailer, whole + std::string(99, 0)}) {
      EXPECT_TRUE(same(load(bytes), load(whole))) << name;
    }
  }
  EXPECT_TRUE(same(load(jpeg + sample("rgb-orientation6.jpg")), load(jpeg)));
}

TEST_F(Load, FindsExifAfterOtherMetadataAndIgnoresFaultyExif) {
  const std::string jpeg = sample("rgb-orientation6.jpg");
  EXPECT_TRUE(same(load(std::string(jpeg).insert(2, "\xff\xe1\0\6http"s)), load(jpeg)));
  EXPECT_TRUE(same(load(std::string(jpeg).insert(2, "\xff\xff\xff\xd0")), load(jpeg)));
  const Extent as_stored{11, 19};
  EXPECT_EQ(load(patched(jpeg, jpeg.find("II*") + 4, "\xff\xff\xff\xff")).size, as_stored);
  EXPECT_EQ(load(patched(jpeg, jpeg.find("\x12\x01\x03") + 8, "\x09")).size, as_stored);

  std::string png = sample("rgb-orientation6.png");
  const std::size_t start = png.find("eXIf") - 4;
  const std::string chunk = png.substr(start, png.find("IDAT") - 4 - start);
  png.erase(start, chunk.size());
  EXPECT_TRUE(same(load(png.insert(png.find("IEND") - 4, chunk)), expected_picture("rgb")));
}

TEST_F(Load, ReadsPnmHeadersOfEveryStyle) {
  const Image wanted = grays(4, {'\n', ' ', '#', '\r'});
  for (const std::string header : {"P5 4 1 255 ", "P5\n# a 1\n4# b\n1\n255\n", "P5\t4\t1\t255\r",
                                   "P5\r\n4 1\r\n255\r\n", "P5 4 1 255\r\n", "P5 4 1 255# c\n"}) {
    EXPECT_TRUE(same(load(header + "\n #\r"), wanted)) << header;
  }
  EXPECT_THAT(refusal("P5\r\n2 1\r\n255\r\nx"), HasSubstr("truncated"));
}

TEST_F(Load, ScalesPnmSamplesByMaxval) {
  EXPECT_TRUE(same(load("P2 4 1 15 0 1 #x\r\n15 99"), grays(4, {0, 17, 255, 255})));
  EXPECT_TRUE(same(load("P5 3 1 1023\n\2\0\0\4\xff\xff"s), grays(3, {128, 1, 255})));
  EXPECT_TRUE(same(load("P1 3 1 101"), grays(3, {0, 255, 0})));
  for (const char* bytes : {"P2 1 1 0 0", "P2 1 1 65536 0", "P2 -1 1 9 0"}) {
    EXPECT_THAT(refusal(bytes), HasSubstr("damaged")) << bytes;
  }
}

TEST_F(Load, NamesABadPnmSampleWithItsPlace) {
  for (const std::string word : {"-3", "12.5", "nan", "7,"}) {
    EXPECT_THAT(refusal("P3\r\n2 2\r\n255\r\n0 0 0 0 0 0\r\n0 0 0 0 0 " + word),
                HasSubstr('"' + word + "\" on line 5, the blue of pixel (1, 1), is not a whole"));
  }
  EXPECT_THAT(refusal("P1 3 1\n10x"), HasSubstr("\"x\" on line 2, pixel (2, 0)"));
  const LoadedImage over = load("\xef\xbb\xbfP2 3 1 255\n1 256\n300");
  EXPECT_TRUE(same(over, grays(3, {1, 255, 255})));
  EXPECT_THAT(over.remark.text, HasSubstr("\"256\" on line 2, pixel (1, 0)"));
}

/// `rest` follows a screen of 3x2 whose palette is the grays 10, 20, 30 and 40.
std::string gif(const std::string& rest) {
  return "GIF89a\3\0\2\0\x81\0\0\12\12\12\24\24\24\36\36\36\50\50\50"s + rest + ";";
}

TEST_F(Load, ReadsAGifFrameWithNoClearCodeAnOffsetAndAColourKey) {
  // The 3-bit codes 1, 2 and "end", for a frame of 2x1 at (1, 1).
  const std::string frame = ",\1\0\1\0\2\0\1\0\0\2\2\x51\1\0"s;
  std::vector<std::uint8_t> wanted(16, 0);
  wanted.insert(wanted.end(), {20, 20, 20, 255, 30, 30, 30, 255});
  EXPECT_EQ(load(gif(frame)).rgba, wanted);
  std::fill(wanted.begin() + 20, wanted.end(), 0);
  EXPECT_EQ(load(gif("!\xf9\4\1\0\0\2\0"s + frame)).rgba, wanted);
}

/// One row, uncompressed. `tags` are SHORT values, such as 258 for the bits of a sample.
std::string tiff_row(int width, const std::string& samples, std::map<int, int> tags) {
  tags.insert(
      {{256, width}, {257, 1}, {262, 1}, {273, 8}, {279, static_cast<int>(samples.size())}});
  std::string bytes = "II*\0"s + little(8 + samples.size(), 4) + samples + little(tags.size(), 2);
  for (const auto& [tag, value] : tags) {
    bytes += little(tag, 2) + little(3, 2) + little(1, 4) + little(value, 4);
  }
  return bytes + little(0, 4);
}

template <class Sample>
std::string packed(std::initializer_list<Sample> samples) {
  return {reinterpret_cast<const char*>(samples.begin()), samples.size() * sizeof(Sample)};
}

TEST_F(Load, ReadsTiffOfAnyDepthAndBands) {
  EXPECT_TRUE(same(load(tiff_row(3, "\0\x08\0\xff\xf0"s, {{258, 12}})), grays(3, {0, 128, 255})));
  EXPECT_TRUE(same(load(tiff_row(3, "\x05\xf0", {{258, 4}, {262, 0}})), grays(3, {255, 170, 0})));
  for (const auto& [meaning, alpha] : {std::pair{0, 255}, {2, 4}}) {
    EXPECT_THAT(load(tiff_row(1, "\1\2\3\4", {{258, 8}, {262, 2}, {277, 4}, {338, meaning}})).rgba,
                testing::ElementsAre(1, 2, 3, alpha));
  }
  EXPECT_THAT(refusal(tiff_row(1, "12345678", {{258, 64}, {339, 6}})), HasSubstr("unusual"));
}

TEST_F(Load, StretchesSignedAndRealSamplesAndSaysSo) {
  const std::string floats = packed<float>({-2, 0, 8, NAN});
  const std::string big_floats = "\xc0\0\0\0\0\0\0\0\x41\0\0\0\xff\x80\0\0"s;
  for (const std::string& bytes :
       {tiff_row(4, packed<std::int8_t>({-2, 0, 8, -2}), {{258, 8}, {339, 2}}),
        tiff_row(4, packed<std::int16_t>({-2, 0, 8, -2}), {{258, 16}, {339, 2}}),
        tiff_row(4, packed<std::int32_t>({-2, 0, 8, -2}), {{258, 32}, {339, 2}}),
        tiff_row(4, packed<std::uint16_t>({0xc000, 0, 0x4800, 0x7e00}), {{258, 16}, {339, 3}}),
        tiff_row(4, floats, {{258, 32}, {339, 3}}),
        tiff_row(4, packed<double>({-2, 0, 8, -HUGE_VAL}), {{258, 64}, {339, 3}}),
        "Pf\n4 1\n-1.0\n" + floats, "Pf\r\n4 1\r\n1\r\n" + big_floats}) {
    const LoadedImage image = load(bytes);
    EXPECT_TRUE(same(image, grays(4, {0, 51, 255, 0})));
    EXPECT_EQ(image.remark.text, "It is stretched from -2 (black) to 8 (white).");
  }
  EXPECT_THAT(load("PF 1 2 -1\n" + packed<float>({0, 1, 2, 3, 4, 5})).rgba,
              testing::ElementsAre(153, 204, 255, 255, 0, 51, 102, 255));
  EXPECT_THAT(load("Pf 1 1 -1\n" + packed<float>({7})).remark.text, HasSubstr("only value is 7"));
  EXPECT_THAT(refusal("Pf 4 2 -1\n" + floats), HasSubstr("truncated"));
}

TEST_F(Load, OffersToStretchDeepSamplesOfANarrowRange) {
  // The PNG is interlaced, so that pixels of later passes could be taken for zeros.
  for (const std::string& bytes :
       {"P2 3 1 65535 1000 1600 4000"s, contents("image/narrow.png"),
        tiff_row(3, packed<std::uint16_t>({1000, 1600, 4000}), {{258, 16}})}) {
    const LoadedImage plain = load(bytes);
    EXPECT_TRUE(same(plain, grays(3, {4, 6, 16})));
    EXPECT_EQ(plain.remark.text, "It uses only 1000 to 4000 of the range 0 to 65535.");
    EXPECT_TRUE(plain.remark.offers_stretch);
    EXPECT_TRUE(same(load_image(put(bytes).string(), {.stretch = true}), grays(3, {0, 51, 255})));
  }
  for_each_sample(
      [](const fs::path& path) { EXPECT_EQ(load_image(path.string()).remark.text, ""); });
}

TEST_F(Load, ReadsBmpRunsLiteralsAndJumps) {
  // A padded literal; a run past the edge; a jump; an index past the palette; the end.
  const std::string rle8 =
      "\0\3\1\2\3\0"
      "\7\1"
      "\0\0"
      "\0\2\2\1"
      "\1\xc8"
      "\0\1"s;
  EXPECT_TRUE(same(load(bmp(4, 3, 8, 1, gray_palette(), rle8)),
                   grays(4, {10, 10, 0, 10, 10, 10, 10, 10, 20, 30, 40, 20})));
  const std::string rle4 =
      "\5\x12"
      "\0\0"
      "\0\5\x32\x10\x30\0"
      "\0\1"s;
  EXPECT_TRUE(same(load(bmp(5, 2, 4, 2, gray_palette(), rle4)),
                   grays(5, {40, 30, 20, 10, 40, 20, 30, 20, 30, 20})));
}

TEST_F(Load, ReadsUnusualBmpLayouts) {
  EXPECT_TRUE(same(load(bmp(1, -2, 24, 0, "gap", "\1\1\1\0\2\2\2"s)), grays(1, {1, 2})));
  EXPECT_TRUE(same(load(bmp(1, 1, 32, 0, "", "\7\7\7\0"s)), grays(1, {7})));
  EXPECT_TRUE(same(load(bmp(2, 1, 8, 0, gray_palette(), "\3\x70\0\0"s)), grays(2, {40, 0})));
  const std::string masks_565 = little(0xf800, 4) + little(0x7e0, 4) + little(0x1f, 4);
  EXPECT_THAT(load(bmp(2, 1, 16, 3, masks_565, "\0\xf8\xe0\x07"s)).rgba,
              testing::ElementsAre(255, 0, 0, 255, 0, 255, 0, 255));
  const std::string ten_bits = little(0x3ff00000, 4) + little(0xffc00, 4) + little(0x3ff, 4);
  EXPECT_THAT(load(bmp(1, 1, 32, 3, ten_bits, little(0x3ff80004, 4))).rgba,
              testing::ElementsAre(255, 128, 1, 255));
}

TEST_F(Load, ReadsARightToLeftTgaWhoseMapStartsLate) {
  const std::string header = "\0\1\1\5\0\2\0\x18\0\0\0\0\2\0\1\0\x08\x10"s;
  EXPECT_TRUE(same(load(header + "aaabbb\5\6"), grays(2, {'b', 'a'})));
}

TEST_F(Load, NamesWhatElseAFileIs) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "empty"},
      {"BMW notes for the lecture on blocks", "format"},
      {"%PDF-1.7", "PDF"},
      {"\xff\xfeP\0"s, "UTF-16"},
      {"\0\0\0\x10"
       "ftypmp42\0\0\0\0"s,
       "video"},
      {"PK\3\4", "ZIP"},
      {patched(sample("rgba-planes.tif"), 8, "CR\2"), "camera raw"},
      {"<?xml version='1.0'?><svg/>", "SVG"},
      {"<!DOCTYPE html><svg/>", "web page"},
  };
  for (const auto& [bytes, cause] : cases) {
    EXPECT_THAT(refusal_of(put(bytes, "a b.png").string()),
                AllOf(HasSubstr("a b.png"), HasSubstr(cause)));
  }
}

TEST_F(Load, RefusesWhatIsNoFileWithoutWaiting) {
#ifndef _WIN32
  ASSERT_EQ(mkfifo((folder / "a").c_str(), 0600), 0);
  EXPECT_THAT(refusal_of((folder / "a").string()), HasSubstr("pipe"));
  EXPECT_THAT(refusal_of("/dev/zero"), HasSubstr("device"));
#endif
  EXPECT_THAT(refusal_of(folder.string()), HasSubstr("is a folder"));
  EXPECT_THAT(refusal_of("https://example.invalid/a.png"), HasSubstr("URL"));
  const std::string long_url = refusal_of("data:image/png;base64," + std::string(99999, 'A'));
  EXPECT_THAT(long_url, AllOf(HasSubstr("URL"), testing::SizeIs(testing::Lt(600))));
  EXPECT_EQ(refusal_of("a\nb.png"), "Cannot open \"a?b.png\": there is no such file or folder.");
}

TEST_F(Load, HoldsEveryFormatToTheLimits) {
  for_each_sample([](const fs::path& path) {
    EXPECT_THAT(refusal_of(path.string(), {.limits = {18, 209}}), HasSubstr("18 pixels a side"));
    EXPECT_THAT(refusal_of(path.string(), {.limits = {19, 208}}), HasSubstr("208 pixels in all"));
    load_image(path.string(), {.limits = {19, 209}});
  });
}

TEST_F(Load, RefusesAHugeFileFromItsHeader) {
  const std::string jpeg = sample("gray-plain.jpg");
  const std::string tiff = sample("gray-plain.tif");
  const std::string all_ones(4, '\xff');
  for (const std::string& bytes :
       {"P6 99999999999999999999 2 255\n"s, bmp(20000, INT32_MIN, 24, 0, "", ""),
        patched(sample("gray-plain.png"), 16, all_ones),
        patched(jpeg, jpeg.find("\xff\xc0") + 5, all_ones),
        patched(sample("rgb-interlaced.gif"), 6, all_ones),
        patched(sample("rgb-plain.tga"), 12, all_ones),
        patched(sample("rgb-animated.webp"), 24, all_ones),
        patched(tiff, tiff.find("\0\1\4\0"s) + 8, little(40000, 4))}) {
    const fs::path path = put(bytes);
    fs::resize_file(path, std::uintmax_t{8} << 30);  // sparse
    const std::clock_t start = std::clock();
    EXPECT_THAT(refusal_of(path.string()), HasSubstr("too large")) << bytes.substr(0, 4);
    EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC / 2);
  }
}

TEST(Limits, IncludeTheirOwnValue) {
  EXPECT_NO_THROW(check_size(32768, 4096, {}));
  EXPECT_THAT(failure_of([] { check_size(32768, 4097, {}); }),
              AllOf(HasSubstr("too large"), HasSubstr("32768x4097"), HasSubstr("134217728")));
  EXPECT_THROW(check_size(1, 32769, {}), FileError);
  EXPECT_THROW(check_size(INT64_MAX, INT64_MAX, {}), FileError);
  EXPECT_THROW(check_size(0, 5, {}), FileError);
}

#ifndef _WIN32
TEST_F(Load, ExplainsALackOfMemory) {
  if (WARPGLASS_SANITIZED) GTEST_SKIP() << "sanitizers do not run under a memory cap";
  const fs::path path = put(bmp(11000, 11000, 8, 1, gray_palette(), "\0\1"s));
  rlimit old{};
  getrlimit(RLIMIT_AS, &old);
  const rlimit cap{256 << 20, old.rlim_max};
  setrlimit(RLIMIT_AS, &cap);
  const ImageLimits limits = machine_limits();
  const std::string text = refusal_of(path.string());
  setrlimit(RLIMIT_AS, &old);
  EXPECT_EQ(limits.max_pixels, 16 << 20);
  EXPECT_THAT(text, HasSubstr("not enough memory"));
}
#endif

TEST_F(Load, ReportsRisingProgress) {
  for_each_sample([](const fs::path& path) {
    std::vector<float> shares;
    load_image(path.string(), {.progress = [&](float share) { shares.push_back(share); }});
    ASSERT_GE(shares.size(), 2U);
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_EQ(shares.front(), 0);
    EXPECT_EQ(shares.back(), 1);
  });
}

TEST_F(Load, StopsInTheMiddle) {
  for (const char* name : {"rgba-plain.png", "rgb-progressive.jpg", "rgb-plain.bmp", "rgb-rle8.bmp",
                           "rgba-runs.tga", "rgb-interlaced.gif", "rgb-text.ppm"}) {
    std::stop_source stop;
    const auto progress = [&](float share) {
      if (share > 0) stop.request_stop();
    };
    EXPECT_THAT(
        refusal_of((data_folder / name).string(), {.progress = progress, .stop = stop.get_token()}),
        HasSubstr("cancelled"));
  }
}

TEST_F(Load, RunsOnSeveralThreads) {
  for_each_sample([](const fs::path& path) {
    Image theirs;
    std::jthread other([&] { theirs = load_image(path.string()); });
    const Image ours = load_image(path.string());
    other.join();
    EXPECT_TRUE(same(ours, theirs));
  });
}

}  // namespace
}  // namespace wg::samples
