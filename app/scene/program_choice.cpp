#include "scene/program_choice.hpp"

#include <algorithm>
#include <filesystem>

#include "compile/source_file.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "core/text.hpp"

namespace wg {
namespace {

bool has_launch_lines(const std::string& text) {
  return std::ranges::any_of(lines_of(text), [](std::string_view line) {
    const std::string key = key_and_value(line).first;
    return !key.empty() && key != "title" && key != "goal" && key != "hint" && key != "idea";
  });
}

}  // namespace

bool is_source_path(const std::string& path) {
  constexpr std::array endings{".cu", ".cpp", ".cc", ".cxx", ".c"};
  return std::ranges::count(endings, lower_case(std::filesystem::path(path).extension().string())) >
         0;
}

std::string why_no_program(const std::string& text) {
  if (!defines_main(text)) return "it has no main()";
  return has_launch_lines(text) ? "its //@ lines describe a launch" : "";
}

std::vector<std::string> shell_words(const std::string& text) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if (letter == '\\' && next != 0 &&
        (quote == 0 || (quote == '"' && (next == '"' || next == '\\')))) {
      words.back() += text[++at];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  return words;
}

const std::vector<ElementType>& element_types() {
  static const std::vector<ElementType> types{
      {"float", Scalar::F32},          {"double", Scalar::F64},
      {"half", Scalar::F16},           {"int", Scalar::I32},
      {"unsigned int", Scalar::U32},   {"long", Scalar::I64},
      {"unsigned long", Scalar::U64},  {"short", Scalar::I16},
      {"unsigned short", Scalar::U16}, {"char", Scalar::I8},
      {"unsigned char", Scalar::U8},   {"uchar3", Scalar::U8, 3},
      {"uchar4", Scalar::U8, 4},       {"float2", Scalar::F32, 2},
      {"float3", Scalar::F32, 3},      {"float4", Scalar::F32, 4}};
  return types;
}

}  // namespace wg
