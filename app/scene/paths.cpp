#include "scene/paths.hpp"

#include "core/text.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

bool is_this_host(const std::string& host) {
  return host.empty() || host == "localhost" || host == lower_case(host_name());
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16).ptr == &text[at + 2] + 1 &&
        byte != 0;
    decoded.push_back(is_escape ? static_cast<char>(byte) : text[at]);
    if (is_escape) at += 2;
  }
  return decoded;
}

}  // namespace

std::string plain_path(const std::string& text) {
  const std::string home = home_folder().string();
  if (!home.empty() && (text == "~" || text.starts_with("~/"))) return home + text.substr(1);
  if (lower_case(text.substr(0, 6)) != "file:/") return text;
  if (text[6] != '/') return file_of_address_path(percent_decoded(text.substr(5)));
  const std::size_t path = text.find('/', 7);
  const bool is_local =
      path != std::string::npos && is_this_host(lower_case(text.substr(7, path - 7)));
  return is_local ? file_of_address_path(percent_decoded(text.substr(path))) : text;
}

std::string path_in(const std::filesystem::path& folder, const std::string& text) {
  const std::string path = plain_path(text);
  return is_web_address(path) ? path : (folder / path).string();
}

}  // namespace wg
