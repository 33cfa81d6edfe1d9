// Device code as the bytes that executables and object files hold.
#pragma once

#include "compile/toolchain/device_unit.hpp"
#include "compile/toolchain/toolchain.hpp"

namespace wg::toolchain {

/// An 8-byte length, and then what `read_device_code` reads.
std::string embedded_form(const DeviceCode& code);

/// What an object file that was compiled with -rdc holds until it is linked.
std::string embedded_form(const DeviceUnit& unit);
/// Those that are in the bytes of an object file or an archive.
std::vector<DeviceUnit> embedded_units(std::string_view bytes);

}  // namespace wg::toolchain
