// Small jobs on files and text that the whole toolchain needs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wg::toolchain {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;
using Paths = std::vector<fs::path>;

constexpr std::size_t npos = std::string_view::npos;

/// Empty where it is no regular file, or cannot be read.
std::string read_file(const fs::path& path);
/// Throws `std::runtime_error`.
void write_file(const fs::path& path, std::string_view bytes);

/// That folder in the cache. With no cache, it is one that lasts until this process ends.
fs::path lasting_folder(const fs::path& name);

bool is_file(const fs::path& path);
/// Absolute, and with symbolic links followed as far as it exists.
fs::path real_path(const fs::path& path);
/// Whether it is one of `folders` or lies below one, by their spelling.
bool is_within(const fs::path& path, const Paths& folders);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != npos;
}

/// What lies between the first `start` and the next `end`. Empty where there is no `start`.
std::string_view between(std::string_view text, std::string_view start, std::string_view end);
/// The number that `text` starts with, or 0.
std::int64_t number_at(std::string_view text);
void replace_all(std::string& text, std::string_view from, std::string_view to);
/// With no empty parts.
Words split(std::string_view text, std::string_view separators);

/// A text or a path, in a list of a command's words.
struct Word {
  // NOLINTBEGIN(google-explicit-constructor)
  Word(const char* given) : text(given) {}
  Word(std::string given) : text(std::move(given)) {}
  Word(const fs::path& given) : text(given.string()) {}
  // NOLINTEND(google-explicit-constructor)

  std::string text;
};

void append(Words& words, std::initializer_list<Word> more);
Words words_of(std::initializer_list<Word> words);

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace wg::toolchain
