// Work on a folder that a hostile program may be changing. None of it follows a symbolic link.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "platform/unique_fd.hpp"

namespace wg {

/// Whether `path` is `folder` or lies below it. This compares only their text.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Fails if any part of `path` is a symbolic link.
UniqueFd open_without_links(const std::filesystem::path& path, int flags);

std::vector<std::string> names_in(int folder);

/// The disk space that the folder takes. It stops counting once that is above `limit`.
std::int64_t tree_bytes(const std::filesystem::path& folder, std::int64_t limit);

/// Removes the folder, however deep it is and whatever its permissions are.
void remove_tree(const std::filesystem::path& folder);

}  // namespace wg
