// Where an #include may lead.
#pragma once

#include <optional>

#include "compile/compile.hpp"

namespace wg {

/// Whether `file` has the name of a header or a source, and lies below a folder that is at most
/// three above `folder`. Both paths must be absolute, with no symbolic links.
bool is_nearby_header(const std::filesystem::path& file, std::filesystem::path folder);

/// The file that `name` stands for in `includer`: one that the request has at hand, one in or below
/// its folder, or one nearby where the request allows that. Throws `KernelError` where that file
/// cannot be read.
std::optional<SourceFile> find_local_header(const CompileRequest& request,
                                            const std::string& includer, const std::string& name);

/// Whether `name` is one of CUDA's headers of device code, and is in one of `folders`.
bool is_device_header(const std::string& name, const std::vector<std::string>& folders);

/// Whether the system or CUDA has a header of this name, for host code if not for device code.
bool is_installed_header(const std::string& name, const std::vector<std::string>& folders);

/// Whether device code has all that it can use of this header without it: <cmath>, say.
bool is_implied_header(const std::string& name);

}  // namespace wg
