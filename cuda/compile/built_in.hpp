// The kernel files that are part of the program: every .cu and .cuh file under cuda/.
#pragma once

#include <stop_token>

#include "core/embedded_file.hpp"
#include "core/program.hpp"

namespace wg {

/// Named by their paths below cuda/: "filters/log/naive.cu".
std::span<const EmbeddedFile> built_in_files();

/// A .cu file as it stands is kept, and stays the same pointer. So is each combination of a line
/// such as `//@ precompile: RADIUS 1..31, ALIGNED 0..1`. What the build has not compiled goes to
/// `compile`. Safe on any thread. Returns null if asked to stop.
ProgramPtr built_in_program(const std::string& path,
                            const std::map<std::string, std::string>& defines = {},
                            const std::stop_token& stop = {});

/// Compiles all of those into the cache for a card of `arch`, so that none will cost a wait. It
/// starts with the files below `first_folder`.
void cache_built_in_programs(const std::string& first_folder, int arch,
                             const std::stop_token& stop);

}  // namespace wg
