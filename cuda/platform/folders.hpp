// Where this program and the user's files are.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wg {

/// The file that this process was started from.
std::filesystem::path own_executable();

/// Where Python's packages are, if this is one of them. NVIDIA's compiler may be among them.
std::vector<std::filesystem::path> python_package_folders();

/// Where the CUDA Toolkit is usually installed.
std::filesystem::path usual_cuda_folder();

/// The file that the path of a `file:` address names.
std::string file_of_address_path(const std::string& path);

/// A name for a folder that NVRTC can open. On Windows it opens only those that are plain ASCII.
std::string name_for_nvrtc(const std::filesystem::path& folder);

/// `/`, or the top of the drive that Windows is on.
std::filesystem::path top_folder();
/// The top folders of Windows's drives. Linux has none.
std::vector<std::filesystem::path> drive_folders();

/// Fonts that may be installed, for letters that the built-in ones lack.
std::vector<std::filesystem::path> fallback_font_files();

/// Empty if the user has none.
std::filesystem::path home_folder();

// The user's folders for warpglass, which may not exist yet.
/// For what can be made again. Empty if the user has no home folder, and then nothing is cached.
std::filesystem::path cache_folder();
/// For settings.
std::filesystem::path config_folder();
/// For the user's work.
std::filesystem::path data_folder();
/// For what one run leaves to the next.
std::filesystem::path state_folder();

}  // namespace wg
