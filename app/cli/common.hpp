// What several commands share.
#pragma once

#include "cli/arguments.hpp"

namespace wg {

/// One line on standard error.
void warn(const std::string& text);

/// Throws `UsageError` unless `path` ends in one of `extensions`.
void require_extension(const std::string& flag, const std::string& path,
                       const std::vector<std::string>& extensions);

/// The GPU, with any failure that the environment asks for.
OpenedDevice open_machine_device();

/// Leaves CUDA unstarted where no setup of the scene could use it.
OpenedDevice open_device_for(const Scene& scene);

WorkPtr load_work(const Setup& setup, const WorkOptions& options);

/// Throws with the cause where CUDA would refuse the launch.
void require_legal(const Work& work);

/// Calls `run` until it gets through without a GPU failure, and says why where the CPU stands in.
/// A work that insists on the GPU fails instead.
void with_fallback(Machine& machine, const Work& work, const std::function<void()>& run);

/// Rows of cells as aligned text. The first `text_columns` go to the left, the rest to the right.
std::string table_text(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns);

}  // namespace wg
