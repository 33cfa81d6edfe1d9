#include "filters/registry.hpp"

#include <algorithm>
#include <cctype>

#include "compile/built_in.hpp"
#include "core/text.hpp"

namespace wg {

/// What each filter.cpp returns. The build writes this function (filters.cmake).
std::vector<Filter> filters_with_host_logic();

namespace {

template <class Row>
const Row* named(const std::vector<Row>& rows, const std::string& name) {
  const auto found = std::ranges::find(rows, name, &Row::name);
  return found == rows.end() ? nullptr : &*found;
}

FilterInputs inputs_of_filter(const KernelFile& file, const Problem& given) {
  const Filter* filter = filter_of(file);
  if (filter == nullptr) return {};
  Problem problem = given;
  problem.params = resolve(filter->params, given.params);
  FilterInputs inputs = filter->supply != nullptr ? filter->supply(problem) : FilterInputs{};
  for (const auto& [name, value] : problem.params.values) {
    if (inputs.bytes.contains(name)) continue;
    if (const auto* whole = std::get_if<int>(&value)) inputs.add_whole(name, *whole);
    if (const auto* real = std::get_if<double>(&value)) inputs.add_real(name, *real);
  }
  return inputs;
}

void add_slider(Filter& filter, const std::string& name, const NumberValue& number) {
  if (!number.range || named(filter.params, name) != nullptr) return;
  const Number start = *number.expression.literal();
  filter.params.push_back({name, name, "The kernel's " + name,
                           start.is_whole ? Value(static_cast<int>(start.value)) : start.value,
                           number.range->least.value, number.range->most.value});
}

void add_kernel(Filter& filter, KernelFile file) {
  const Directives& lines = file.directives;
  for (const auto& [name, line] : lines.defines) add_slider(filter, name, line.value);
  for (const auto& [name, line] : lines.args) {
    if (const auto* number = std::get_if<NumberValue>(&line.value))
      add_slider(filter, name, *number);
  }
  Variant variant{std::filesystem::path(file.source.name).stem().string(), lines.note("idea"),
                  lines.note("spoils")};
  if (!variant.spoils.empty()) variant.name.erase(0, std::string_view("mistake_").size());
  std::ranges::replace(variant.name, '_', '-');
  variant.file = std::make_shared<KernelFile>(std::move(file));
  (variant.spoils.empty() ? filter.variants : filter.mistakes).push_back(variant);
}

std::vector<Filter> read_filters() {
  std::map<std::string, std::vector<KernelFile>> folders;
  for (const EmbeddedFile& file : built_in_files()) {
    const std::filesystem::path path = file.name;
    if (path.extension() != ".cu" || path.parent_path().parent_path() != "filters") continue;
    folders[path.parent_path().filename().string()].push_back(built_in_kernel_file(path.string()));
  }
  const std::vector<Filter> described = filters_with_host_logic();
  std::vector<Filter> filters;
  for (auto& [name, files] : folders) {
    const Filter* filter = named(described, name);
    filters.push_back(with_kernels(filter != nullptr ? *filter : Filter{name}, std::move(files)));
  }
  std::ranges::stable_sort(filters, {}, &Filter::rank);
  return filters;
}

}  // namespace

bool Variant::takes_block() const {
  const auto& block = file->directives.all.block;
  return !block || !block->value.is_fixed;
}

std::string Variant::why_fixed() const {
  const std::string why = file->directives.note("why-fixed");
  return why.empty() ? "picks its own block" : why;
}

Filter with_kernels(Filter filter, std::vector<KernelFile> files) {
  std::erase_if(files, [](const KernelFile& file) { return file.directives.note("rung").empty(); });
  std::ranges::sort(files, {},
                    [](const KernelFile& file) { return std::stoi(file.directives.note("rung")); });
  for (KernelFile& file : files) add_kernel(filter, std::move(file));
  if (filter.title.empty()) {
    filter.title = filter.name;
    filter.title.front() = static_cast<char>(std::toupper(filter.title.front()));
  }
  if (filter.help.empty()) filter.help = filter.variants.at(0).idea;
  if (filter.window_variant.empty()) filter.window_variant = filter.variants.at(0).name;
  if (filter.render_variant.empty()) filter.render_variant = filter.variants.back().name;
  return filter;
}

const std::vector<Filter>& all_filters() {
  static const std::vector<Filter> filters = read_filters();
  return filters;
}

const Filter* find_filter(const std::string& name) {
  return named(all_filters(), name);
}

const Variant* find_variant(const Filter& filter, const std::string& name) {
  return named(filter.variants, name);
}

std::pair<const Filter*, const Variant*> find_mistake(const std::string& name) {
  for (const Filter& filter : all_filters()) {
    if (const Variant* mistake = named(filter.mistakes, name)) return {&filter, mistake};
  }
  return {};
}

const Filter* filter_of(const KernelFile& file) {
  return find_filter(file.directives.note("filter"));
}

KernelFile kernel_file(SourceFile source, const std::filesystem::path& folder,
                       const Overrides& overrides) {
  KernelFile file{std::move(source), folder.empty() ? "." : folder};
  file.directives = read_directives(file.source, overrides);
  const auto& notes = file.directives.notes;
  if (const auto line = notes.find("filter"); line != notes.end() && filter_of(file) == nullptr) {
    throw file.directives.error(line->second.line, "filter",
                                "use " + either(names_of(all_filters())));
  }
  file.filter_inputs = inputs_of_filter;
  return file;
}

KernelFile built_in_kernel_file(const std::string& name) {
  KernelFile file{.source = {std::filesystem::path(name).filename().string(),
                             std::string(embedded_text(built_in_files(), name))},
                  .built_in = name};
  file.directives = read_directives(file.source);
  file.filter_inputs = inputs_of_filter;
  return file;
}

}  // namespace wg
