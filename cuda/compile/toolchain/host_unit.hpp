// The host half of a source file, between clang's front end and its back end.
#pragma once

#include "compile/toolchain/files.hpp"

namespace wg::toolchain {

/// What clang's front end is given as the GPU binary, since the real one is not ready yet.
constexpr std::string_view binary_placeholder = "warpglass placeholder";
/// The object file that a device link makes has a symbol of this name, and no other has.
constexpr std::string_view device_link_mark = "__warpglass_linked_handle";

/// `ir` with `binary` in the placeholder's place, with pages of their own for managed variables,
/// and with no two calls ever to be merged into one, which would lose their lines.
std::string edited_host_ir(std::string_view ir, std::string_view binary);

/// A module that registers this GPU binary once, for all the files that were compiled with -rdc.
std::string device_link_ir(std::string_view binary);

}  // namespace wg::toolchain
