#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

namespace wg {

/// The folders of the system's software, which every confined program may read. Others, such as
/// /usr/src, may hold someone's work.
inline std::vector<std::filesystem::path> software_folders() {
  std::vector<std::filesystem::path> folders{"/usr/local/cuda"};
  for (const std::filesystem::path root : {"/usr", "/usr/local", "/"}) {
    for (const char* name : {"bin", "sbin", "lib", "lib32", "lib64", "libexec", "include"}) {
      folders.push_back(root / name);
    }
    // On a cluster, /share often holds the users' files.
    if (root != "/") folders.push_back(root / "share");
  }
  return folders;
}

inline bool lies_among_software(const std::filesystem::path& path) {
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  return std::ranges::any_of(software_folders(), [&](const std::filesystem::path& folder) {
    const std::filesystem::path real_folder = std::filesystem::weakly_canonical(folder);
    return std::ranges::mismatch(real_folder, real).in1 == real_folder.end();
  });
}

}  // namespace wg
