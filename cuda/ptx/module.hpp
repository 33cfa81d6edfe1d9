// PTX as parsed: its structure, with no meaning given to any instruction.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "core/program.hpp"

namespace wg::ptx {

enum class Space : std::uint8_t { Global, Shared, Constant, Local, Param };

struct Operand {
  enum class Kind : std::uint8_t {
    Register,  ///< `index` in `Function::registers`
    Integer,   ///< `value`
    Float32,   ///< `value` holds the bits
    Float64,   ///< likewise; also a decimal literal
    Special,   ///< `name`: "%tid.x"
    Symbol,    ///< `name` of a variable, parameter or function, plus `value` bytes
    Label,     ///< `index` in `Function::instructions`, which may be one past the last
    Sink,      ///< `_`
    List,      ///< `parts`: `{a, b}`, `a|b`, a call's `(a, b)`, or the labels of a `brx`
    Address,   ///< `[parts[0] + value]`; a texture's has more parts
  };
  Kind kind = Kind::Sink;
  bool negated = false;  ///< `!%p1`
  int index = 0;
  std::int64_t value = 0;
  std::string name;
  std::vector<Operand> parts;
};

/// The bits of a literal as a real number of 32 or 64 `bits`.
std::uint64_t real_bits(const Operand& literal, int bits);

struct Instruction {
  std::string opcode;                 ///< "ld"
  std::vector<std::string> suffixes;  ///< {"global", "nc", "v4", "f32"}
  std::optional<Operand> guard;       ///< `@%p1` or `@!%p1`
  std::vector<Operand> operands;
  /// The innermost place that is in the program's own files, so code inlined from CUDA's headers
  /// has the place of its call. Where the PTX says line 0, the place of the instruction before.
  Place place;
  Place outer_place;  ///< the outermost: where the function itself has the inlined call
  int id = 0;         ///< from 0, over the whole module in order; for tables by instruction

  bool has(std::string_view suffix) const {
    return std::ranges::find(suffixes, suffix) != suffixes.end();
  }
};

struct Register {
  std::string name;
  int bits = 0;  ///< 1 for a predicate
};

/// Where the parser must make a name unique, it adds this and a number.
constexpr char unique_mark = '#';

/// A function that uses `alloca` gets a local array of this name, which is that instruction's last
/// operand.
constexpr const char* alloca_variable = "%alloca";

/// A variable or a parameter. Names are unique within a function, also across its `{ }` scopes.
struct Storage {
  std::string name;
  Space space = Space::Global;
  std::int64_t bytes = 0;  ///< 0 for `extern __shared__`
  int align = 1;
  bool is_extern = false;
  bool is_managed = false;         ///< `__managed__`: the host may use it too
  std::vector<std::byte> initial;  ///< the first bytes; the rest are zeros
  /// Places in `initial` that hold the 8-byte address of a `Symbol`.
  std::vector<std::pair<std::int64_t, Operand>> addresses;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool has_body = false;  ///< `vprintf` has none
  std::vector<Storage> parameters;
  std::vector<Storage> results;
  std::vector<Storage> variables;
  std::vector<Register> registers;  ///< only those that an instruction names
  std::vector<Instruction> instructions;
  int max_threads = 0;     ///< from `__launch_bounds__`; 0 for no bound
  int cluster_blocks = 1;  ///< from `__cluster_dims__`
};

/// A function from CUDA's headers has a copy for each place that calls it, with that place.
struct Module {
  std::vector<Storage> variables;
  std::vector<Function> functions;
  int instruction_count = 0;
  bool as_written = false;  ///< it is the unoptimized build

  /// The one with a body, if any; null where there is none of that name.
  const Function* find(std::string_view name) const;
};

class ParseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// `files` are the program's own, which `Place::file` indexes. Throws `ParseError`.
Module parse(std::string_view text, const std::vector<SourceFile>& files);

/// Parsed once for as long as the program lives. Safe on any thread.
std::shared_ptr<const Module> module_of(const ProgramPtr& program);

}  // namespace wg::ptx
