// The functions and variables that a kernel can reach, and where they are.
#pragma once

#include <set>

#include "emulator/address.hpp"
#include "emulator/code.hpp"

namespace wg::emu {

/// The shared memory that the driver keeps for cooperative groups has this in its registers' names.
constexpr std::string_view reserved_shared_prefix = "%reserved_smem_offset";

class Symbols {
 public:
  /// Gives `code` its routines, and its shared and local regions. Throws `Unsupported`.
  Symbols(const ptx::Module& module, const ptx::Function& kernel, Code& code);

  struct Symbol {
    const ptx::Storage* storage = nullptr;  ///< null for a function
    /// None for a parameter that is only ever named by `ld.param`, `st.param` and `call`.
    std::optional<Address> address;
    std::int64_t level_bytes = 0;  ///< from one level's to the next, in a recursive function
  };

  /// As that routine sees the name. Null where it is unknown.
  const Symbol* find(int routine, const std::string& name) const;
  Address reserved_shared() const { return reserved_shared_; }

 private:
  void visit(int routine);
  void visit_operand(int routine, const ptx::Instruction& instruction, const ptx::Operand& operand);
  void reach(const std::string& name);
  /// A pointer that another kernel stored may lead to any function whose address is taken.
  void reach_addressed_functions();
  void find_recursion();
  void place_shared();
  void place_local(int routine);

  const ptx::Module& module_;
  Code& code_;
  std::map<std::string, Symbol> globals_;
  std::vector<std::map<std::string, Symbol>> locals_;  ///< by routine
  std::set<const ptx::Storage*> addressed_;
  std::vector<std::set<int>> callees_;
  std::set<int> calling_pointers_;
  bool uses_reserved_shared_ = false;
  bool uses_grid_workspace_ = false;
  bool waits_across_blocks_ = false;
  Address reserved_shared_;
};

}  // namespace wg::emu
