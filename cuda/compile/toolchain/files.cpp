#include "compile/toolchain/files.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <sstream>

#include "platform/folders.hpp"
#include "platform/scratch_folder.hpp"

namespace wg::toolchain {

std::string read_file(const fs::path& path) {
  if (!is_file(path)) return {};
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path.string());
}

fs::path lasting_folder(const fs::path& name) {
  std::error_code error;
  fs::path folder = cache_folder() / name;
  if (!cache_folder().empty()) fs::create_directories(folder, error);
  if (cache_folder().empty() || error) {
    static const ScratchFolder until_exit;
    fs::create_directories(folder = until_exit.path() / name);
  }
  return folder;
}

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path.empty() ? "." : path, error);
  fs::path real = fs::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const Paths& folders) {
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
  });
}

std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
  const std::size_t at = text.find(start);
  if (at == npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find(end));
}

std::int64_t number_at(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  if (done > 0) text = result.append(text, done);
}

void append(Words& words, std::initializer_list<Word> more) {
  for (const Word& word : more) words.push_back(word.text);
}

Words words_of(std::initializer_list<Word> words) {
  Words all;
  append(all, words);
  return all;
}

Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != npos;) {
    parts.emplace_back(text.substr(at, text.find_first_of(separators, at) - at));
    at += parts.back().size();
  }
  return parts;
}

}  // namespace wg::toolchain
