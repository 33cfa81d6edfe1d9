#include "planning/directives.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  try {
    const wg::Directives lines = wg::read_directives({"a.cu", std::string(bytes, bytes + count)});
    for (const auto& [name, line] : lines.args) {
      const std::string text =
          std::visit([](const auto& value) { return to_text(value); }, line.value);
      const auto* number = std::get_if<wg::NumberValue>(&line.value);
      if (number == nullptr) continue;
      wg::read_number(text);
      number->expression.as_code();
      number->expression.evaluate([](const std::string& /*name*/) { return wg::Number{3}; });
    }
  } catch (const wg::KernelError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  } catch (const wg::LineError&) {    // NOLINT(bugprone-empty-catch): likewise
  }
  return 0;
}
