#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "image/load.hpp"
#include "platform/files.hpp"

namespace wg::samples {

namespace fs = std::filesystem;

inline const fs::path data_folder = "image/data";

inline Image picture_of(Extent size, const std::function<std::array<int, 4>(int, int)>& rgba_at) {
  Image image{size, {}};
  for (int i = 0; i < size.area(); ++i) {
    for (const int value : rgba_at(i % size.width, i / size.width)) image.rgba.push_back(value);
  }
  return image;
}

inline Image grays(int width, const std::vector<int>& values) {
  return picture_of({width, static_cast<int>(values.size()) / width}, [&](int x, int y) {
    const int value = values[y * width + x];
    return std::array{value, value, value, 255};
  });
}

/// What a file in data/ shows, by the first word of its name. make-data has the same formulas.
inline Image expected_picture(const std::string& name) {
  const std::string kind = name.substr(0, name.find('-'));
  return picture_of({19, 11}, [&](int x, int y) -> std::array<int, 4> {
    const int blue = 240 - x * y;
    const int alpha = kind == "rgba" || kind == "grayalpha" ? 255 - 9 * x - 3 * y : 255;
    const int ink = x > 2 * y || x % 5 == 0 ? 255 : 0;
    if (kind == "bilevel") return {ink, ink, ink, alpha};
    if (kind == "stripes") return {20 * y, x > 12 && y == 0 ? 255 : 0, 90, alpha};
    if (kind.starts_with("gray")) return {blue, blue, blue, alpha};
    return {20 + 11 * x, 30 + 19 * y, blue, alpha};
  });
}

inline testing::AssertionResult same(const Image& got, const Image& wanted, int tolerance = 0) {
  if (got.size != wanted.size || got.rgba.size() != wanted.rgba.size()) {
    return testing::AssertionFailure() << "size " << got.size.width << "x" << got.size.height;
  }
  for (std::size_t i = 0; i < got.rgba.size(); ++i) {
    if (std::abs(got.rgba[i] - wanted.rgba[i]) <= tolerance) continue;
    return testing::AssertionFailure() << "pixel " << i / 4 << " channel " << i % 4 << " is "
                                       << +got.rgba[i] << ", not " << +wanted.rgba[i];
  }
  return testing::AssertionSuccess();
}

inline std::string contents(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

inline std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const FileError& error) {
    return error.what();
  }
  return "no failure";
}

/// Gives each test an empty folder.
class InFolder : public testing::Test {
 protected:
  ~InFolder() override { fs::remove_all(folder); }

  fs::path put(const std::string& bytes, const std::string& name = "file") const {
    fs::remove(folder / name);  // overwriting makes ext4 flush
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  }

  fs::path folder = make_unique_folder(fs::temp_directory_path());
};

}  // namespace wg::samples
