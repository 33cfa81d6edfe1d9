// LLVM's intermediate code as text, which the toolchain edits between two runs of clang.
#pragma once

#include "compile/toolchain/files.hpp"

namespace wg::toolchain {

struct IrFunction {
  std::string_view name;
  std::string_view header;  ///< `define ... {`
  std::vector<std::string_view> body;
};

/// One line of metadata, such as `!DIFile(filename: "a.cu", directory: "")`, or none.
class IrNode {
 public:
  IrNode(const std::vector<std::string_view>& all, std::string_view text)
      : all_(&all), text_(text) {}

  bool exists() const { return !text_.empty(); }
  bool has(std::string_view words) const { return contains(text_, words); }
  /// These give nothing, 0 or "" where the node has no such field.
  IrNode node(std::string_view field) const;
  std::int64_t number(std::string_view field) const;
  std::string text(std::string_view field) const;
  /// Those of a list, `!{!1, null, !2}`.
  std::vector<IrNode> items() const;
  /// The one that `reference`, "!12", names.
  IrNode named(std::string_view reference) const;

 private:
  std::string_view value_of(std::string_view field) const;

  const std::vector<std::string_view>* all_;
  std::string_view text_;
};

/// The parts of a module, which point into its text.
class IrModule {
 public:
  explicit IrModule(std::string_view text);

  const std::vector<IrFunction>& functions() const { return functions_; }
  /// Every line that is outside the functions' definitions, in order.
  const std::vector<std::string_view>& other_lines() const { return other_lines_; }
  /// The node that a line's `!dbg` names.
  IrNode debug_node_of(std::string_view line) const;

 private:
  std::vector<IrFunction> functions_;
  std::vector<std::string_view> other_lines_;
  std::vector<std::string_view> nodes_;  ///< by number
};

/// The first `@name` of the text, with no `@`.
std::string_view first_global_name(std::string_view text);
/// `bytes` as they stand between the quotes of a string.
std::string ir_escaped(std::string_view bytes);
/// The variables that `__managed__` has marked.
Words managed_variables(const IrModule& module);

}  // namespace wg::toolchain
