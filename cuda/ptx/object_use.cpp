#include "ptx/object_use.hpp"

namespace wg::ptx {
namespace {

bool is_ever_read(const KernelCode& code, int reg) {
  return std::ranges::any_of(code.operations, [&](const Operation& operation) {
    return std::ranges::count(operation.reads, reg) != 0;
  });
}

/// A fetch always gives four channels, so those that the kernel uses count.
ElementType fetched_element(const KernelCode& code, const Operation& fetch) {
  const std::vector<std::string>& suffixes = fetch.instruction->suffixes;
  const std::string& type = suffixes[std::max<std::size_t>(suffixes.size(), 2) - 2];
  bool has_colours = fetch.is("tld4") && !fetch.instruction->has("r");
  for (std::size_t k = 1; fetch.is("tex") && k < fetch.writes.size(); ++k) {
    has_colours |= is_ever_read(code, fetch.writes[k]);
  }
  return {"",
          type == "f32"   ? Scalar::F32
          : type == "s32" ? Scalar::I32
                          : Scalar::U8,
          has_colours ? 4 : 1};
}

/// The instruction that computes what is in `reg`, before any moves; or null.
const Instruction* origin_of(const KernelCode& code, int reg) {
  constexpr int most_moves = 8;
  for (int moves = 0; moves < most_moves; ++moves) {
    const auto writer = std::ranges::find_if(code.operations, [&](const Operation& operation) {
      return std::ranges::count(operation.writes, reg) != 0;
    });
    if (writer == code.operations.end()) break;
    if (!writer->is("mov") || writer->reads.size() != 1) return writer->instruction;
    reg = writer->reads[0];
  }
  return nullptr;
}

/// A surface's instruction has only sizes. A word is a float unless integer arithmetic made it.
ElementType surface_element(const KernelCode& code, const Operation& access) {
  const Instruction& instruction = *access.instruction;
  const int channels = instruction.has("v4") ? 4 : instruction.has("v2") ? 2 : 1;
  if (instruction.has("b8")) return {"", Scalar::U8, channels};
  if (instruction.has("b16")) return {"", Scalar::U16, channels};
  if (instruction.has("b64")) return {"", Scalar::U32, 2 * channels};
  const Instruction* origin =
      access.is("sust") && !access.reads.empty() ? origin_of(code, access.reads.back()) : nullptr;
  const auto is_one_of = [&](std::initializer_list<std::string_view> opcodes) {
    return std::ranges::count(opcodes, origin->opcode) != 0;
  };
  if (origin == nullptr || origin->suffixes.empty() || is_one_of({"mov", "suld"}))
    return {"", Scalar::F32, channels};
  if (channels == 1 && is_one_of({"or", "prmt", "bfi"}))
    return {"", Scalar::U8, 4};  // a packed pixel
  const auto type = std::ranges::find_if(
      origin->suffixes, [](const std::string& suffix) { return suffix.ends_with("32"); });
  return {"", type != origin->suffixes.end() && *type != "f32" ? Scalar::I32 : Scalar::F32,
          channels};
}

}  // namespace

std::optional<ObjectUse> object_use(const KernelCode& code, int object,
                                    const Parameter& parameter) {
  if (parameter.is_pointer || parameter.type.scalar != Scalar::U64 || parameter.type.channels != 1)
    return {};
  const bool is_named_so = parameter.type.name.ends_with("Object_t");
  std::optional<ObjectUse> use;
  for (const Operation& operation : code.operations) {
    const Instruction& instruction = *operation.instruction;
    const std::vector<int>& reached = operation.is("sust") ? operation.stores : operation.loads;
    // An access that could not be followed reaches every object.
    if (!uses_texture_unit(instruction) || instruction.suffixes.empty() ||
        std::ranges::count(reached, object) == 0 || (reached.size() > 1 && !is_named_so)) {
      continue;
    }
    using enum TextureArgument::Kind;
    const bool is_surface = operation.is("sust") || operation.is("suld");
    const ObjectUse found{
        is_surface                             ? Surface
        : instruction.suffixes.back() == "s32" ? Linear
                                               : Texture,
        is_surface ? surface_element(code, operation) : fetched_element(code, operation),
        !instruction.has("1d") && !instruction.has("2d")};
    if (!use || found.element.bytes() > use->element.bytes() ||
        (operation.is("sust") && found.element.bytes() == use->element.bytes())) {
      use = found;
    }
  }
  return use;
}

}  // namespace wg::ptx
