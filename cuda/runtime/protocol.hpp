// What a program's runtime library and the device process say to each other.
//
// A call is a `CallHeader` and three texts: the function's name, the caller's file, and the bytes
// of the arguments. The device answers with `Order`s, of which the last is `Return`. Beside that,
// the library sends a `Notice` when something happens between calls.
#pragma once

#include <array>
#include <cstdint>

namespace wg::runtime {

/// Set for a program that a device process has started. Its value has a letter for each option.
constexpr const char* link_variable = "WARPGLASS_LINK";
constexpr char option_linked = 'l';  ///< always there
constexpr char option_input = 'i';   ///< `input_file` is to be the standard input
constexpr char option_busy = 'b';    ///< send `Notice::Kind::Busy`

// The files that such a program inherits.
constexpr int link_file = 3;
constexpr int notice_file = 4;
constexpr int memory_file = 5;
constexpr int input_file = 6;

struct CallHeader {
  std::uint64_t code_address = 0;
  double host_ms = 0;  ///< the CPU time that this thread has used since its last call
  std::int32_t line = 0;
  std::int32_t thread = 0;
  /// Not 0 in code built with `--default-stream per-thread`.
  std::int64_t has_per_thread_default = 0;
};

/// Each is followed by the values that its comment lists. Addresses and sizes have 64 bits.
enum class Order : std::uint8_t {
  Return,       ///< the call's result, and the error that sticks or 0, as 32 bits each
  Read,         ///< address, size. The library answers with those bytes
  Write,        ///< address, size, the bytes
  Print,        ///< a text for standard output
  PrintError,   ///< a text for standard error
  Map,          ///< address, size, offset in `memory_file`, whether it replaces. Answer: a `bool`
  Protect,      ///< address, size, `PageAccess`
  RunFunction,  ///< function, data. The library answers with a `bool` once it has run
  RunCallback,  ///< function, data, stream. Likewise
};

/// The offset of an `Order::Map` that maps nothing. Later ones will map pieces of that range.
constexpr std::uint64_t mapped_piecemeal = UINT64_MAX;

struct Notice {
  enum class Kind : std::uint8_t {
    Touched,  ///< a page that `Order::Protect` closed, and which is open again now
    Crashed,
    ReadClock,
    Busy,  ///< it has used some more CPU time
    Exited,
  };
  std::uint64_t address = 0;
  std::int32_t line = 0;
  Kind kind = Kind::Busy;
  std::uint8_t is_write = 0;
  std::uint8_t input_has_ended = 0;  ///< it has tried to read past the end of its standard input
  std::array<char, 241> file{};
};

/// A kernel may have 32,764 bytes of parameters, but no program has more of them than this.
constexpr int max_kernel_parameters = 1024;

/// The answer to the call "describe a kernel". `count` is -1 for an address that is no kernel's.
struct ParameterSizes {
  std::int32_t count = -1;
  std::array<std::uint16_t, max_kernel_parameters> bytes{};
};

}  // namespace wg::runtime
