#pragma once

#include "core/embedded_file.hpp"
#include "filters/filter.hpp"

namespace wg {

/// One for each folder of cuda/filters, in the order of the panel.
const std::vector<Filter>& all_filters();

/// These return null where there is none of that name.
const Filter* find_filter(const std::string& name);
const Variant* find_variant(const Filter& filter, const std::string& name);

/// The filter that has a mistake of that name, and the mistake; nulls where none has.
std::pair<const Filter*, const Variant*> find_mistake(const std::string& name);

/// `filter` with the kernels among `files`, and a default for whatever it leaves unset. Each slider
/// of their `//@` lines becomes one of its parameters.
Filter with_kernels(Filter filter, std::vector<KernelFile> files);

/// These two read a file's `//@` lines, and throw `KernelError`.
KernelFile kernel_file(SourceFile source, const std::filesystem::path& folder,
                       const Overrides& overrides = {});
KernelFile built_in_kernel_file(const std::string& name);

/// The filter that the file's `filter` line names; null where it has no such line.
const Filter* filter_of(const KernelFile& file);

}  // namespace wg
