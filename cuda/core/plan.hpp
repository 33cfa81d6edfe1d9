// What the emulator and the GPU run: programs, buffers and launches.
#pragma once

#include "core/contents.hpp"
#include "core/geometry.hpp"
#include "core/program.hpp"
#include "core/texture_modes.hpp"

namespace wg {

/// Offsets into a buffer fit 31 bits.
constexpr std::int64_t max_buffer_bytes = (std::int64_t{1} << 31) - 1;

/// Of what a run keeps from `printf`.
constexpr std::size_t max_printed_bytes = std::size_t{64} << 10;

/// Dense memory that kernels reach through a pointer, or as a variable of their program.
struct Buffer {
  std::string name;  ///< in the source
  /// `name` is the parameter's type, but a pixel of an `unsigned char*` may have 3 or 4 channels.
  ElementType element;
  std::int64_t rows = 0;  ///< 0 for a 1D buffer
  std::int64_t columns = 0;
  ContentsPtr contents;  ///< null where it starts unwritten
  std::string symbol;    ///< the `Variable` that it fills, if any; it may be smaller than that
  int type_bytes = 1;    ///< of what the source indexes, so that messages speak in its indices
  /// Some launch may store to it, so each run starts from `contents` anew.
  bool is_written = false;
  /// Where it is in the emulator's memory, so that stored pointers to it hold. 0 for anywhere.
  std::uint64_t address = 0;

  std::int64_t count() const { return (rows == 0 ? 1 : rows) * columns; }
  std::int64_t bytes() const { return count() * element.bytes(); }
};

struct Argument {
  int buffer = -1;               ///< in `Plan::buffers`, for a pointer
  std::vector<std::byte> value;  ///< for anything else
  std::int64_t offset = 0;       ///< in bytes, from the buffer's start to where the pointer points
  /// Set where the buffer is passed as a texture or surface object, and not by a pointer.
  std::optional<TextureArgument> texture;
};

/// One `kernel<<<grid, block, shared_bytes>>>(arguments)`. Plain data, which can cross a process.
struct Launch {
  int program = 0;     ///< in `Plan::programs`
  std::string kernel;  ///< a `Signature::name`
  Dim3 grid;
  Dim3 block;
  std::int64_t shared_bytes = 0;  ///< dynamic
  std::vector<Argument> arguments;
  bool is_cooperative = false;  ///< on a GPU, all its blocks must run at once
};

struct Plan {
  std::vector<ProgramPtr> programs;
  std::vector<Buffer> buffers;
  std::vector<Launch> launches;  ///< in order; a launch's index is its "pass"
  int result = 0;                ///< the buffer that is shown and saved; -1 for none
  /// Host code stated these launches, so nothing was guessed and no message suggests a `//@` line.
  bool is_from_program = false;

  const Program& program(int pass) const { return *programs.at(launches.at(pass).program); }
  const Signature& signature(int pass) const {
    return *program(pass).find_kernel(launches.at(pass).kernel);
  }
  const Buffer& result_buffer() const { return buffers.at(result); }
  int passes() const { return static_cast<int>(launches.size()); }
};

}  // namespace wg
