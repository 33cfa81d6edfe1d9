#pragma once

#include <set>

#include "emulator/emulator.hpp"

namespace wg::check {

/// Tells whether an instruction passes a test, or calls a function in which one does.
class LeadsTo {
 public:
  LeadsTo(const PreparedLaunch& launch, std::function<bool(const ptx::Instruction&)> test)
      : test_(std::move(test)) {
    const std::vector<const ptx::Function*> functions = launch.functions();
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (const ptx::Function* function : functions) {
        if (names_.contains(function->name)) continue;
        if (std::ranges::none_of(function->instructions, std::cref(*this))) continue;
        has_grown = names_.insert(function->name).second;
      }
    }
  }

  bool operator()(const ptx::Instruction& instruction) const {
    if (instruction.opcode != "call") return test_(instruction);
    return std::ranges::any_of(instruction.operands, [&](const ptx::Operand& operand) {
      return names_.contains(operand.name);
    });
  }

 private:
  std::function<bool(const ptx::Instruction&)> test_;
  std::set<std::string_view> names_;
};

}  // namespace wg::check
