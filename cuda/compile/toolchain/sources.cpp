#include "compile/toolchain/sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/source_file.hpp"
#include "compile/text/includes.hpp"
#include "compile/text/lexeme.hpp"
#include "compile/text/saved_text.hpp"
#include "compile/toolchain/toolchain.hpp"

namespace wg {
namespace toolchain {
namespace {

constexpr std::size_t max_scanned_files = 2000;
constexpr std::uintmax_t max_scanned_bytes = std::uintmax_t{16} << 20;
constexpr std::string_view blanks = " \t\r\n";

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// With spaces in place of comments, and with only quotes in place of literals.
std::string code_only(std::string_view text) {
  using enum Lexeme::Kind;
  std::string code;
  while (code.size() < text.size()) {
    const Lexeme lexeme = first_lexeme(text.substr(code.size()));
    const bool is_comment = lexeme.kind == LineComment || lexeme.kind == BlockComment;
    const bool is_literal = lexeme.kind == Quoted || lexeme.kind == RawString;
    for (const char letter : lexeme.text) {
      code += letter == '\n' ? letter : is_comment ? ' ' : is_literal ? '"' : letter;
    }
  }
  return code;
}

/// Where `name` next stands as a whole word.
std::size_t find_word(std::string_view code, std::string_view name, std::size_t from = 0) {
  for (std::size_t at = from; (at = code.find(name, at)) != npos; ++at) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !is_name_letter(code[at - 1])) &&
        (end == code.size() || !is_name_letter(code[end]))) {
      return at;
    }
  }
  return npos;
}

/// Where the three `bracket`s that start at `at` end, with any spaces between them; else `npos`.
std::size_t end_of_three(std::string_view code, std::size_t at, char bracket) {
  for (int count = 0; count < 3; ++count, ++at) {
    at = code.find_first_not_of(" \t", at);
    if (at == npos || code[at] != bracket) return npos;
  }
  return at;
}

/// Visual Studio formats a launch as `kernel << <grid, block >> > (...)`.
void join_launch_brackets(std::string& text, const std::string& code) {
  const auto join = [&](std::size_t at, std::size_t end) {
    text.replace(at, end - at, std::string(3, code[at]) + std::string(end - at - 3, ' '));
  };
  for (std::size_t at = 0; (at = code.find('<', at)) != npos; ++at) {
    const std::size_t end = end_of_three(code, at, '<');
    if (end == npos || at == 0) continue;
    if (code.substr(0, code.find_last_not_of(blanks, at - 1) + 1).ends_with("operator")) continue;
    join(at, end);
    for (at = end; (at = code.find_first_of(">;", at)) != npos && code[at] == '>'; ++at) {
      const std::size_t close = end_of_three(code, at, '>');
      const std::size_t next = code.find_first_not_of(" \t\r\n\\", close);
      if (next == npos || code[next] != '(') continue;
      join(at, close);
      break;
    }
    if (at == npos) return;
  }
}

/// The words of a line such as `#  pragma omp for`, after the `#`. Empty for any other line.
Words directive_words(std::string_view line) {
  const std::size_t start = line.find_first_not_of(" \t\xef\xbb\xbf");
  return start != npos && line[start] == '#' ? split(line.substr(start + 1), " \t\r<\"") : Words{};
}

bool starts_with_iostream(std::string_view code) {
  for (const std::string_view line : lines_of(code)) {
    const Words words = directive_words(line);
    if (words == Words{"include", "iostream>"}) return true;
    const bool is_standard =
        words.size() == 2 && words[0] == "include" && words[1].ends_with('>') &&
        (!contains(words[1], ".") || words[1].starts_with("std") || words[1].starts_with("cuda"));
    if (!is_standard && line.find_first_not_of(blanks) != npos) break;
  }
  return false;
}

bool is_near(const fs::path& file, const Reach& reach) {
  const auto is_near_folder = [&](const fs::path& folder) {
    return is_nearby_header(file, folder);
  };
  return reach.has_nearby && std::ranges::any_of(reach.folders, is_near_folder);
}

class Scanner {
 public:
  Scanner(const Options& options, const Reach& reach) : options_(options), reach_(reach) {}

  Sources scan(const fs::path& source, const std::optional<std::string>& own_text) {
    read(source, own_text);
    for (const fs::path& header : options_.forced_includes) follow(header.string(), "");
    while (!waiting_.empty() && found_.files.size() < max_scanned_files) {
      const fs::path path = std::move(waiting_.back());
      waiting_.pop_back();
      read(path);
    }
    return std::move(found_);
  }

 private:
  void read(const fs::path& path, const std::optional<std::string>& own_text = {}) {
    std::error_code error;
    const fs::path real = real_path(path);
    if (found_.files.contains(real) || fs::file_size(real, error) > max_scanned_bytes) return;
    const std::string saved = own_text ? *own_text : read_file(real);
    const std::string text = in_clangs_dialect(saved);
    found_.files[real] = {saved, text};
    const std::string code = code_only(text);
    if (found_.files.size() == 1) found_.starts_with_iostream = starts_with_iostream(code);
    found_.has_device_code |= find_word(code, "__global__") != npos && contains(code, "<<");
    const std::vector<std::string_view> lines = lines_of(text);
    const std::vector<std::string_view> code_lines = lines_of(code);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Words words = directive_words(code_lines[i]);
      if (words.empty()) continue;
      found_.uses_openmp |= words.size() > 1 && words[0] == "pragma" && words[1] == "omp";
      if (words[0] != "include") continue;
      const bool is_quoted = lines[i].find('"') < lines[i].find('<');
      follow(std::string(is_quoted ? between(lines[i], "\"", "\"") : between(lines[i], "<", ">")),
             is_quoted ? path.parent_path() : "");
    }
  }

  void follow(const std::string& name, const fs::path& first_folder) {
    found_.uses_openmp |= name == "omp.h";
    for (const char* start : {"thrust/", "cub/", "cuda/", "cooperative_groups"}) {
      found_.uses_cuda_cpp |= name.starts_with(start);
    }
    Paths folders = options_.include_folders;
    if (!first_folder.empty() || name.starts_with('/'))
      folders.insert(folders.begin(), first_folder);
    for (const fs::path& folder : folders) {
      if (!is_file(folder / name)) continue;
      const fs::path real = real_path(folder / name);
      if (!reach_.is_limited || is_within(real, reach_.folders) || is_near(real, reach_)) {
        waiting_.push_back(folder / name);
      }
      return;
    }
  }

  const Options& options_;
  const Reach& reach_;
  Paths waiting_;
  Sources found_;
};

}  // namespace

Sources scan_sources(const fs::path& source, const Options& options, const Reach& reach,
                     const std::optional<std::string>& own_text) {
  return Scanner(options, reach).scan(source, own_text);
}

std::string in_clangs_dialect(std::string text) {
  comment_out_cell_magic(text);
  for (std::size_t at = 0; (at = text.find('\r', at)) != npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  const std::string code = code_only(text);
  join_launch_brackets(text, code);
  // A file that knows clang's own macro has been written for both compilers.
  if (find_word(code, "__CUDA__") != npos) return text;
  for (std::size_t at = 0; (at = find_word(code, "__NVCC__", at)) != npos; ++at) {
    text.replace(at, 8, "__CUDA__");
  }
  return text;
}

bool drop_shared_constructor(std::string& text, int line, int column) {
  const std::string code = code_only(text);
  const std::vector<std::string_view> lines = lines_of(code);
  if (line < 1 || line > std::ssize(lines) || column < 1 || column > std::ssize(lines[line - 1]))
    return false;
  const std::size_t name_at = lines[line - 1].data() - code.data() + column - 1;
  const std::size_t keyword = code.rfind("__shared__", name_at);
  const std::size_t end = code.find(';', name_at);
  if (keyword == npos || end == npos || code.find(';', keyword) != end) return false;
  std::size_t start = code.find_last_of(";{}\n", keyword) + 1;
  start = code.find_first_not_of(blanks, start);

  // The declaration becomes that of a member, so that the compiler works out its type.
  std::string members = text.substr(start, end - start);
  std::string names;
  int depth = 0;
  for (const char letter : code.substr(keyword, end - keyword)) {
    if (contains("<[(", {&letter, 1})) ++depth;
    names += depth == 0 ? letter : ' ';
    if (contains(">])", {&letter, 1})) --depth;
  }
  if (names.find_first_of("={") != npos || code.find('(', name_at) < end) return false;
  replace_all(members, "__shared__", "");
  if (members.starts_with("static ")) members.erase(0, 7);
  const std::string holder = fmt::format("__warpglass_shared_{}_{}", line, column);
  std::string rewritten = fmt::format("struct {} {{ {}; }};", holder, members);
  for (const std::string& declarator : split(names, ",")) {
    const std::string name = split("? " + declarator, " \t\r\n*").back();
    rewritten += fmt::format(
        " auto& {0} = *reinterpret_cast<decltype({1}::{0})*>(({{ __shared__ __align__(alignof({1}))"
        " char {0}[sizeof({1}::{0})]; +{0}; }}));",
        name, holder);
  }
  text.replace(start, end + 1 - start, rewritten);
  return true;
}

}  // namespace toolchain

bool defines_main(const std::string& text) {
  using namespace toolchain;
  const std::string all_code = code_only(in_clangs_dialect(text));
  std::string code;
  int skipped_depth = 0;
  for (const std::string_view line : lines_of(all_code)) {
    const Words words = directive_words(line);
    if (words.empty()) {
      if (skipped_depth == 0) code.append(line) += '\n';
    } else if (words[0].starts_with("if")) {
      if (skipped_depth > 0 || words == Words{"if", "0"}) ++skipped_depth;
    } else if (words[0] == "endif" ? skipped_depth > 0
                                   : words[0].starts_with("el") && skipped_depth == 1) {
      --skipped_depth;
    }
  }
  for (std::size_t at = 0; (at = find_word(code, "main", at)) != npos; ++at) {
    const std::size_t open = code.find_first_not_of(blanks, at + 4);
    if (open == npos || code[open] != '(') continue;
    const std::size_t after = code.find_first_of("{;", open);
    const std::string_view before = std::string_view(code).substr(0, at);
    const std::string_view head = before.substr(before.find_last_of(";{}") + 1);
    if (after != npos && code[after] == '{' && head.find_first_of("(=.:") == npos &&
        !contains(head, "__global__") && !contains(head, "__device__")) {
      return true;
    }
  }
  return false;
}

}  // namespace wg
