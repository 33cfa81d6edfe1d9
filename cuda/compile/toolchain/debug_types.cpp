#include "compile/toolchain/debug_types.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wg::toolchain {
namespace {

constexpr int max_channels = 16;

/// A type with its qualifiers, aliases and array sides taken off.
struct BareType {
  IrNode node;
  std::string name;
  bool is_const = false;
  std::vector<std::int64_t> sides;
};

bool is_pointer_type(const IrNode& type) {
  return type.has("tag: DW_TAG_pointer_type") || type.has("reference_type,");
}

BareType bare_type(const IrNode& type) {
  BareType bare{type};
  for (;; bare.node = bare.node.node("baseType")) {
    const IrNode& node = bare.node;
    if (bare.name.empty()) bare.name = node.text("name");
    bare.is_const |= node.has("tag: DW_TAG_const_type");
    if (node.has("tag: DW_TAG_array_type")) {
      for (const IrNode& side : node.node("elements").items()) {
        bare.sides.push_back(std::max<std::int64_t>(side.number("count"), 0));
      }
    } else if (is_pointer_type(node) || !node.node("baseType").exists()) {
      return bare;
    }
  }
}

Scalar scalar_of(const IrNode& type) {
  const std::int64_t bits = type.number("size");
  if (type.has("DW_ATE_boolean")) return Scalar::Bool;
  if (type.has("DW_ATE_float"))
    return bits == 16 ? Scalar::F16 : bits == 32 ? Scalar::F32 : Scalar::F64;
  if (type.has("DW_ATE_signed")) {
    return bits == 8    ? Scalar::I8
           : bits == 16 ? Scalar::I16
           : bits == 32 ? Scalar::I32
                        : Scalar::I64;
  }
  return bits == 8 ? Scalar::U8 : bits == 16 ? Scalar::U16 : bits == 32 ? Scalar::U32 : Scalar::U64;
}

/// The one kind of number that the type is made of, if there is one.
std::optional<Scalar> only_scalar(const IrNode& type) {
  if (type.has("!DIBasicType(") || is_pointer_type(type)) return scalar_of(type);
  const std::string name = type.text("name");
  if (name == "__half" || name == "__half2") return Scalar::F16;
  if (name == "__nv_bfloat16" || name == "__nv_bfloat162") return Scalar::BF16;
  std::optional<Scalar> only;
  for (const IrNode& member : type.node("elements").items()) {
    const bool is_data = member.has("tag: DW_TAG_member") || member.has("tag: DW_TAG_inheritance");
    if (!is_data || member.has("DIFlagStaticMember")) continue;
    const std::optional<Scalar> scalar = only_scalar(bare_type(member.node("baseType")).node);
    if (!scalar || (only && only != scalar)) return std::nullopt;
    only = scalar;
  }
  return only;
}

ElementType element_type(const BareType& type) {
  const auto bytes =
      static_cast<int>(std::clamp<std::int64_t>(type.node.number("size") / 8, 1, 1 << 30));
  std::string name = type.name;
  if (name.empty())
    name = is_pointer_type(type.node) ? "pointer" : type.node.exists() ? "struct" : "void";
  // A larger type has more members than are worth looking through.
  const std::optional<Scalar> scalar =
      bytes <= 8 * max_channels ? only_scalar(type.node) : std::nullopt;
  if (scalar && bytes % bytes_of(*scalar) == 0 && bytes / bytes_of(*scalar) <= max_channels) {
    return {name, *scalar, bytes / bytes_of(*scalar)};
  }
  return {name, Scalar::U8, bytes};
}

}  // namespace

std::vector<Parameter> parameters_of(const IrNode& function) {
  std::vector<Parameter> parameters;
  const std::vector<IrNode> types = function.node("type").node("types").items();
  for (std::size_t i = 1; i < types.size(); ++i) {  // the first is the result's
    BareType type = bare_type(types[i]);
    const bool is_pointer = is_pointer_type(type.node);
    if (is_pointer) type = bare_type(type.node.node("baseType"));
    parameters.push_back({.name = fmt::format("arg{}", i - 1),
                          .type = element_type(type),
                          .is_pointer = is_pointer,
                          .points_to_const = is_pointer && type.is_const});
  }
  for (const IrNode& local : function.node("retainedNodes").items()) {
    const std::int64_t number = local.number("arg");
    std::string name = local.text("name");
    // The members of a pack all have one name.
    if (number >= 1 && number <= std::ssize(parameters) && !name.empty() &&
        std::ranges::count(parameters, name, &Parameter::name) == 0) {
      parameters[number - 1].name = std::move(name);
    }
  }
  return parameters;
}

Variable variable_of(const IrNode& variable) {
  const BareType type = bare_type(variable.node("type"));
  return {.name = qualified_name(variable), .type = element_type(type), .sides = type.sides};
}

std::string qualified_name(const IrNode& node) {
  std::string name = node.text("name");
  for (IrNode scope = node.node("scope"); scope.has("!DINamespace("); scope = scope.node("scope")) {
    const std::string outer = scope.text("name");
    if (!outer.empty() && !scope.has("exportSymbols: true")) name.insert(0, outer + "::");
  }
  return name;
}

}  // namespace wg::toolchain
