#include "planning/opt_in.hpp"

#include "compile/text/device_text.hpp"

namespace wg {

namespace {

/// The arguments of the call whose `(` comes first in `code`.
std::vector<TokenSpan> arguments_of_call(TokenSpan code) {
  int depth = 0;
  for (std::size_t i = 0; i < code.size(); ++i) {
    depth += code[i] == "(" ? 1 : code[i] == ")" ? -1 : 0;
    if (depth == 0)
      return i == 0 ? std::vector<TokenSpan>() : split_at_commas(code.subspan(1, i - 1));
  }
  return {};
}

/// "blur" for "filters::blur<3>".
std::string own_name_of(const std::string& kernel) {
  const std::string name = kernel.substr(0, kernel.find('<'));
  return name.substr(name.rfind(':') + 1);
}

bool mentions(TokenSpan code, const std::string& name) {
  return std::ranges::find(code, name, &Token::text) != code.end();
}

}  // namespace

bool host_code_opts_in(const Program& program, const Signature& kernel) {
  const CompileRequest request = request_of(program);
  const DeviceText text(request, compiler_info());
  const TokenSpan code = text.source().code;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] != "cudaFuncSetAttribute") continue;
    const std::vector<TokenSpan> arguments = arguments_of_call(code.subspan(i + 1));
    if (arguments.size() != 3 ||
        !mentions(arguments[1], "cudaFuncAttributeMaxDynamicSharedMemorySize")) {
      continue;
    }
    const auto is_named = [&](const std::string& each) {
      return mentions(arguments[0], own_name_of(each));
    };
    // A call that names no kernel is handed one in a variable, which may be this one.
    if (is_named(kernel.name) || std::ranges::none_of(program.kernel_names, is_named)) return true;
  }
  return false;
}

}  // namespace wg
