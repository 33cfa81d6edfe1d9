#include "compile/toolchain/local_registers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compile/source_file.hpp"

namespace wg::toolchain {
namespace {

constexpr std::string_view register_start = "%local_";

struct RegisterKind {
  std::string_view ir_type;
  std::string_view ptx_type;
  char constraint;
};

constexpr RegisterKind register_kinds[] = {
    {"i8", "b16", 'h'},  {"i16", "b16", 'h'},   {"i32", "b32", 'r'},   {"i64", "b64", 'l'},
    {"ptr", "b64", 'l'}, {"float", "f32", 'f'}, {"double", "f64", 'd'}};

/// A plain load or store of a whole variable: `%5 = load i32, ptr %3, ...` or
/// `store i32 %4, ptr %3, ...`.
struct LocalAccess {
  std::string_view address;
  std::string_view type;
  std::string_view result;  ///< of a load
  std::string_view value;   ///< of a store
};

LocalAccess local_access(std::string_view line) {
  const std::size_t at = line.rfind(", ptr %");
  if (at == npos) return {};
  const std::string_view address = between(line.substr(at), "ptr ", ",");
  const std::string_view head = line.substr(0, at);
  if (head.starts_with("  store ")) {
    const std::string_view type = between(head, "store ", " ");
    return {.address = address,
            .type = type,
            .value = head.substr(std::min(9 + type.size(), head.size()))};
  }
  const std::string_view result = between(head, "  ", " ");
  if (!head.substr(std::min(2 + result.size(), head.size())).starts_with(" = load ")) return {};
  return {.address = address, .type = between(head, " = load ", ","), .result = result};
}

template <class Visit>
void for_each_percent_name(std::string_view text, Visit visit) {
  for (std::size_t at = 0; (at = text.find('%', at)) != npos; ++at) {
    visit(text.substr(at, text.find_first_of(" ,;)]}", at) - at));
  }
}

bool marks_lifetime(std::string_view line) {
  return line.starts_with("  call void @llvm.lifetime.");
}

}  // namespace

void keep_locals_in_registers(Words& ir_body, const std::string& tag) {
  std::map<std::string, const RegisterKind*, std::less<>> locals;
  for (const std::string_view line : ir_body) {
    const std::string_view type = between(line, " = alloca ", ", align");
    const auto* kind = std::ranges::find(register_kinds, type, &RegisterKind::ir_type);
    if (kind != std::end(register_kinds)) {
      locals.emplace(between(line, "  ", " "), kind);
    } else if (!marks_lifetime(line)) {
      const LocalAccess access = local_access(line);
      for_each_percent_name(line, [&](std::string_view name) {
        const auto local = locals.find(name);
        if (local == locals.end()) return;
        const bool is_plain =
            name.data() == access.address.data() && access.type == local->second->ir_type;
        if (!is_plain) locals.erase(local);
      });
    }
  }

  for (std::string& line : ir_body) {
    const LocalAccess access = local_access(line);
    const auto local = locals.find(access.address);
    if (marks_lifetime(line)) line.clear();
    if (local == locals.end()) continue;
    const auto [ir_type, ptx_type, constraint] = *local->second;
    const std::string name =
        fmt::format("{}{}_{}_{}", register_start, ptx_type, tag, access.address.substr(1));
    const std::string_view place = between(line, ", !dbg ", ",");
    line = (access.result.empty()
                ? fmt::format(R"(  call void asm sideeffect "mov.{} {}, $0;", "{}"({} {}))",
                              ptx_type, name, constraint, ir_type, access.value)
                : fmt::format(R"(  {} = call {} asm sideeffect "mov.{} $0, {};", "={}"())",
                              access.result, ir_type, ptx_type, name, constraint)) +
           (place.empty() ? "" : fmt::format(", !dbg {}", place));
  }
  std::erase_if(ir_body, [&](std::string_view line) {
    return contains(line, " = alloca ") && locals.contains(between(line, "  ", " "));
  });
}

std::string with_local_registers_declared(std::string_view ptx) {
  std::string text;
  std::set<std::string_view> names;
  std::size_t body_start = 0;
  bool is_in_heading = false;
  const auto declare = [&] {
    std::string declarations;
    for (const std::string_view name : std::exchange(names, {})) {
      declarations += fmt::format("\t.reg .{} {};\n", name.substr(register_start.size(), 3), name);
    }
    text.insert(body_start, declarations);
  };
  for (const std::string_view line : lines_of(ptx)) {
    text.append(line) += '\n';
    if (line.starts_with('.') && (contains(line, ".func ") || contains(line, ".entry "))) {
      declare();
      is_in_heading = true;
    } else if (is_in_heading && line == "{") {
      body_start = text.size();
      is_in_heading = false;
    }
    for_each_percent_name(line, [&](std::string_view name) {
      if (name.starts_with(register_start)) names.insert(name);
    });
  }
  declare();
  return text;
}

}  // namespace wg::toolchain
