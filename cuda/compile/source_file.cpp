#include "compile/source_file.hpp"

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>

#include "compile/compile.hpp"
#include "compile/text/saved_text.hpp"
#include "platform/files.hpp"

namespace wg {

SourceFile source_from_bytes(std::string name, std::string_view bytes) {
  if (bytes.size() > max_source_bytes) {
    throw KernelError(name, 0, "a kernel file can have at most 1 MiB of source");
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    throw KernelError(name, 0, "the file is in UTF-16: save it as UTF-8");
  }
  for (const auto& [byte, why] :
       {std::pair{'\0', "there is a NUL byte, so this is not UTF-8 text"},
        {'\x1b', "there is an escape character, as in a terminal's colour codes: remove it"}}) {
    const std::size_t at = bytes.find(byte);
    if (at == std::string_view::npos) continue;
    throw KernelError(name, static_cast<int>(1 + std::ranges::count(bytes.substr(0, at), '\n')),
                      why);
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  constexpr std::string_view no_break_space = "\xc2\xa0";  // in code from slides and web pages
  std::string text;
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  for (const char* at = bytes.begin(); at != bytes.end();) {
    if (std::string_view(at, bytes.end()).starts_with(no_break_space)) {
      text += ' ';
      at += no_break_space.size();
    } else if (!is_ascii(*at)) {
      // What is not UTF-8 becomes U+FFFD. On its own, so that it cannot take a line end with it.
      const char* end = std::find_if(at, bytes.end(), is_ascii);
      text += boost::nowide::utf::convert_string<char>(std::exchange(at, end), end);
    } else if (const char letter = *at++; letter != '\r') {
      text += letter;
    } else if (at == bytes.end() || *at != '\n') {
      text += '\n';
    }
  }
  comment_out_cell_magic(text);
  return {std::move(name), std::move(text)};
}

SourceFile read_source_file(const std::filesystem::path& path) {
  const auto refuse = [&](const std::string& why) { return KernelError(path.string(), 0, why); };
  std::string bytes;
  try {
    const InputFile file(path);
    if (std::filesystem::is_directory(path)) throw refuse("this is a folder, not a kernel file");
    if (!std::filesystem::is_regular_file(path)) {
      throw refuse("this is a pipe or a device, not a kernel file");
    }
    bytes.resize(std::min<std::size_t>(std::filesystem::file_size(path), max_source_bytes + 1));
    bytes.resize(file.read_at(0, bytes.data(), bytes.size()));
  } catch (const std::system_error& error) {
    throw refuse("cannot be read: " + error.code().message());
  }
  return source_from_bytes(path.filename().string(), bytes);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

}  // namespace wg
