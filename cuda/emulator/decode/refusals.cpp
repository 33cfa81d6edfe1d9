#include "emulator/decode/decoder.hpp"

namespace wg::emu {
namespace {

std::string lacking_function(const std::string& name) {
  if (name.starts_with("cudaCG")) return "grid-wide synchronisation (grid.sync)";
  if (name.starts_with("cuda") || name.starts_with("__cudaCDP")) {
    return "launches and CUDA calls from a kernel (dynamic parallelism)";
  }
  return "a call to " + source_name(name) + ", which the file does not define";
}

}  // namespace

std::string lacking_feature(const ptx::Instruction& instruction) {
  constexpr const char* textures = "this use of a texture or a surface";
  constexpr const char* tensor_cores = "this type or shape on the tensor cores";
  constexpr const char* clusters = "thread block clusters";
  constexpr const char* async_barriers = "barriers that count the bytes of bulk copies";
  static const std::map<std::string_view, const char*> features{
      {"tex", textures},           {"tld4", textures},         {"txq", textures},
      {"suld", textures},          {"sust", textures},         {"sured", textures},
      {"suq", textures},           {"wmma", tensor_cores},     {"mma", tensor_cores},
      {"wgmma", tensor_cores},     {"ldmatrix", tensor_cores}, {"stmatrix", tensor_cores},
      {"movmatrix", tensor_cores}, {"mapa", clusters},         {"getctarank", clusters},
      {"mbarrier", async_barriers}};
  if (const auto known = features.find(instruction.opcode); known != features.end())
    return known->second;
  if (instruction.has("mbarrier")) return async_barriers;
  if (instruction.has("bulk")) return "bulk copies (the tensor memory accelerator)";
  if (instruction.has("shared::cluster")) return clusters;
  for (const ptx::Operand& operand : instruction.operands) {
    if (instruction.opcode != "call" || operand.kind == ptx::Operand::Kind::List) continue;
    if (operand.kind == ptx::Operand::Kind::Symbol) return lacking_function(operand.name);
    break;
  }
  std::string text = "the PTX instruction " + instruction.opcode;
  for (const std::string& suffix : instruction.suffixes) text += "." + suffix;
  return text;
}

}  // namespace wg::emu
