#include "platform/file_error.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <system_error>

namespace wg {
namespace {

/// Keeps the end, which holds the file's name. A dropped data: URL can be megabytes long.
std::string shortened(std::string_view path) {
  constexpr std::size_t longest = 400;
  if (path.size() <= longest) return std::string(path);
  path.remove_prefix(path.size() - longest);
  const auto continues_character = [](char byte) { return (byte & 0xc0) == 0x80; };
  return "..." + std::string(std::ranges::find_if_not(path, continues_character), path.end());
}

}  // namespace

FileError system_failure(int error_number) {
  switch (error_number) {
    case ENOENT:
      return FileError("there is no such file or folder");
    case EISDIR:
      return FileError("it is a folder; choose a file inside it");
    case ENOSPC:
#ifdef EDQUOT
    case EDQUOT:
#endif
      return FileError("the disk is full; free some space or choose another disk");
    case EFBIG:
      return FileError("the file would pass the size limit of this disk or process");
    case EROFS:
      return FileError("the disk is read-only; choose another folder");
    default:
      std::string text = std::generic_category().message(error_number);
      text[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(text[0])));
      return FileError(text);
  }
}

FileError file_error(std::string_view verb, std::string_view path, std::string_view cause) {
  std::string text = "Cannot " + std::string(verb) + " \"" + shortened(path) + "\": ";
  text.append(cause).push_back('.');
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, '?');
  return FileError(text);
}

}  // namespace wg
