#include "runtime/device/variable_names.hpp"

#include <cctype>

namespace wg::runtime {
namespace {

std::size_t start_of_line(std::string_view text, int line) {
  std::size_t at = 0;
  for (; line > 1 && at < text.size(); ++at) line -= text[at] == '\n' ? 1 : 0;
  return at;
}

/// The nth argument of the call that `text` starts with, from 0, without its spaces.
std::string nth_argument(std::string_view text, int nth) {
  std::string argument;
  int depth = 0;
  for (const char letter : text.substr(std::min(text.find('('), text.size() - 1) + 1)) {
    depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
    if (depth < 0 || letter == ';') break;
    if (depth == 0 && letter == ',') {
      --nth;
    } else if (nth == 0 && std::isspace(static_cast<unsigned char>(letter)) == 0) {
      argument += letter;
    }
  }
  return argument;
}

/// "a.b[i]" for "(void**)&(a.b[i])" or "reinterpret_cast<void**>(&a.b[i])".
std::string without_casts(const std::string& argument) {
  std::size_t start = argument.find('&');
  if (start == std::string::npos) start = argument.find("**");
  start = argument.find_first_not_of("&*()>", start == std::string::npos ? 0 : start);
  if (start == std::string::npos) return "";
  std::string name = argument.substr(start);
  if (name.find('(') == std::string::npos) std::erase(name, ')');
  return name;
}

constexpr std::size_t longest_variable_name = 60;

/// Empty where the line of `site` does not show the call.
std::string argument_at(const CallSite& site, std::string_view text, int nth) {
  if (site.line == 0) return "";
  text.remove_prefix(start_of_line(text, site.line));
  const std::string_view line = text.substr(0, text.find('\n'));
  // The header's `cudaMallocHost` for C++ calls `cudaHostAlloc`.
  const bool has_other_name = site.call == "cudaHostAlloc" && line.find(site.call) == line.npos;
  const std::string call = has_other_name ? "cudaMallocHost" : site.call;
  std::vector<std::size_t> calls;
  for (std::size_t at = 0; (at = line.find(call, at)) != line.npos; at += call.size()) {
    if (line.find_first_of("(< \t", at) == at + call.size()) calls.push_back(at);
  }
  if (calls.empty()) return "";
  // An unrolled loop repeats the line's calls.
  return nth_argument(text.substr(calls[site.nth_on_line % calls.size()]), nth);
}

}  // namespace

std::string variable_allocated_at(const CallSite& site, std::string_view text) {
  const std::string name = without_casts(argument_at(site, text, 0));
  return name.size() <= longest_variable_name ? name : "";
}

std::string array_passed_at(const CallSite& site, std::string_view text, int argument) {
  std::string name = argument_at(site, text, argument);
  for (const char* end_of_cast : {"*)", "*>("}) {
    const std::size_t at = name.find(end_of_cast);
    if (at != std::string::npos) name.erase(0, at + std::string_view(end_of_cast).size());
  }
  name.erase(0, name.find_first_not_of("&(*"));
  name.resize(std::min({name.size(), name.find_first_of("+[()"), name.find(".data("),
                        name.find("->data("), name.find(".get(")}));
  return name.size() <= longest_variable_name ? name : "";
}

}  // namespace wg::runtime
