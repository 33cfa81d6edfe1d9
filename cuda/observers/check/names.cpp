#include "observers/check/names.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <utility>

#include "core/text.hpp"
#include "platform/system.hpp"

namespace wg::check {
namespace {

using Words = std::vector<std::string_view>;

/// Names and numbers, and every other mark by itself.
Words words_of(std::string_view text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  Words words;
  for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
    while (in_word(text[at]) && end < text.size() && in_word(text[end])) ++end;
    if (static_cast<unsigned char>(text[at]) > ' ') words.push_back(text.substr(at, end - at));
  }
  return words;
}

/// The `__shared__` statement that declares `name`, from its start to its `;`.
Words shared_declaration(const Program& program, int last_line, std::string_view name) {
  Words found;
  for (const SourceFile& file : program.files) {
    const std::string_view text = file.text;
    for (std::size_t at = 0; (at = text.find("__shared__", at)) != std::string_view::npos; ++at) {
      const std::size_t start = text.find_last_of(";{}\n", at) + 1;
      const std::size_t end = text.find_first_of(";\n", at);
      Words words = words_of(text.substr(start, end - start));
      if (std::ranges::find(words, name) == words.end()) continue;
      // Several kernels may use one name. The last one before this kernel's end is its own.
      const auto line = std::ranges::count(text.substr(0, at), '\n');
      if (found.empty() || line < last_line) found = std::move(words);
    }
  }
  return found;
}

/// 0 where the words name no number or vector type.
int bytes_of_declared_type(std::span<const std::string_view> words) {
  static constexpr std::array<std::pair<std::string_view, int>, 20> types{
      {{"char", 1},     {"uchar", 1},  {"bool", 1},   {"int8_t", 1},   {"uint8_t", 1},
       {"short", 2},    {"ushort", 2}, {"half", 2},   {"__half", 2},   {"int16_t", 2},
       {"uint16_t", 2}, {"long", 8},   {"double", 8}, {"int64_t", 8},  {"uint64_t", 8},
       {"float", 4},    {"int", 4},    {"uint", 4},   {"unsigned", 4}, {"uint32_t", 4}}};
  for (const auto& [type, usual] : types) {
    const int bytes = type == "long" && std::ranges::count(words, type) < 2 ? long_bytes : usual;
    for (const std::string_view word : words) {
      if (word == type) return bytes;
      const bool is_vector = word.size() == type.size() + 1 && word.starts_with(type) &&
                             word.back() >= '1' && word.back() <= '4';
      if (is_vector) return bytes * (word.back() - '0');
    }
  }
  return 0;
}

void take_declaration(const Words& words, const Program& program, ArrayView& view) {
  const auto name = std::ranges::find(words, view.name);
  if (name == words.end()) return;
  view.is_dynamic_shared = std::ranges::find(words.begin(), name, "extern") != name;
  const auto type_end = std::ranges::find(words.begin(), name, "[");
  const int bytes = bytes_of_declared_type({words.begin(), type_end});
  if (bytes == 0) return;
  view.element_bytes = view.column_bytes = bytes;
  const Words sides(name + 1, std::ranges::find(name, words.end(), ","));
  view.is_scalar = sides.empty();
  if (std::ranges::count(sides, "[") != 2) return;
  const auto first = std::find(sides.begin() + 1, sides.end(), "[") + 1;
  view.row_bytes = bytes * declared_side({first, std::find(first, sides.end(), "]")}, program);
  view.has_two_indices = view.row_bytes > 0;
}

std::int64_t divide_down(std::int64_t value, std::int64_t step) {
  return value / step - (value % step < 0 ? 1 : 0);
}

std::string index_text(Index3 place, Dim3 size) {
  return size.y == 1 && size.z == 1 ? std::to_string(place.x) : place_text(place);
}

}  // namespace

Finding finding_at(FindingKind kind, const Plan& plan, int pass, Place place) {
  if (place.line == 0) place = plan.signature(pass).start;
  return {.kind = kind,
          .pass = pass,
          .file = plan.program(pass).files.at(place.file).name,
          .line = place.line,
          .column = place.column};
}

std::string thread_name(const Launch& launch, int thread) {
  return "thread " + index_text(launch.block.place_of(thread), launch.block);
}

std::string thread_name(const Launch& launch, const Party& party) {
  return thread_name(launch, party.thread) + " of block " + index_text(party.block, launch.grid);
}

std::string at_line(const std::string& line) {
  return (line.starts_with("line ") ? "on " : "at ") + line;
}

std::string ArrayView::quoted() const {
  return name.empty() ? "the buffer" : "`" + name + "`";
}

std::string ArrayView::with_origin() const {
  return origin.empty() ? quoted() : fmt::format("{} (allocated {})", quoted(), at_line(origin));
}

std::string ArrayView::element_at(std::int64_t offset) const {
  if (is_scalar && offset == 0) return quoted();
  const std::int64_t index = divide_down(offset, element_bytes);
  if (name.empty()) return fmt::format("element {} of a buffer", index);
  std::string element = fmt::format("`{}[{}]`", name, index);
  if (row_bytes == 0 || offset > max_buffer_bytes) return element;
  const std::int64_t row = divide_down(offset, row_bytes);
  const std::int64_t column = (offset - row * row_bytes) / column_bytes;
  return has_two_indices ? fmt::format("`{}[{}][{}]`", name, row, column)
                         : fmt::format("{} (row {}, column {})", element, row, column);
}

std::string ArrayView::size_text() const {
  std::string elements = counted(count, "element");
  if (row_bytes == 0) return elements;
  return fmt::format("{} ({} of {})", elements, counted(count * element_bytes / row_bytes, "row"),
                     row_bytes / column_bytes);
}

ArrayView view_of(const Buffer& buffer) {
  return {.name = buffer.name,
          .element_bytes = buffer.type_bytes,
          .count = buffer.bytes() / buffer.type_bytes,
          .row_bytes = buffer.rows == 0 ? 0 : buffer.columns * buffer.element.bytes(),
          .column_bytes = buffer.element.bytes()};
}

ArrayView view_of(const PreparedLaunch& launch, const Region& region, unsigned access_bytes) {
  const Plan& plan = launch.plan();
  const Program& program = plan.program(launch.pass());
  ArrayView view{.name = region.name, .element_bytes = std::max(access_bytes, 1U)};
  if (region.buffer >= 0 && !plan.buffers.empty()) {
    view = view_of(plan.buffers.at(region.buffer));
  } else if (region.space == ptx::Space::Shared) {
    const int last_line = plan.signature(launch.pass()).last_line;
    take_declaration(shared_declaration(program, last_line, region.name), program, view);
  } else if (region.allocation != nullptr && !region.allocation->origin.empty()) {
    if (region.allocation->element_bytes > 0) view.element_bytes = region.allocation->element_bytes;
    view.origin = region.allocation->origin;
  } else if (const auto variable =
                 std::ranges::find(program.variables, region.name, &Variable::name);
             variable != program.variables.end()) {
    view.element_bytes = view.column_bytes = variable->type.bytes();
    view.is_scalar = variable->sides.empty();
    view.has_two_indices = variable->sides.size() == 2;
    if (view.has_two_indices) view.row_bytes = variable->sides[1] * view.element_bytes;
  } else if (region.allocation != nullptr && region.allocation->element_bytes > 0) {
    view.element_bytes = region.allocation->element_bytes;
  }
  view.count = region.bytes / view.element_bytes;
  return view;
}

Words declaration_of(const PreparedLaunch& launch, const Region& region) {
  const int last_line = launch.plan().signature(launch.pass()).last_line;
  return shared_declaration(launch.plan().program(launch.pass()), last_line, region.name);
}

std::int64_t declared_side(std::span<const std::string_view> words, const Program& program) {
  std::int64_t sum = 0;
  std::int64_t product = 1;
  for (std::string_view word : words) {
    if (word == "+") sum += std::exchange(product, 1);
    if (word == "+" || word == "*") continue;
    for (const auto* macros : {&program.defines, &program.macros}) {
      if (const auto macro = macros->find(std::string(word)); macro != macros->end()) {
        word = macro->second;
      }
    }
    std::uint16_t number = 0;
    std::from_chars(word.begin(), word.end(), number);
    product *= number;
    if (product == 0 || product > INT32_MAX) return 0;
  }
  return words.empty() ? 0 : sum + product;
}

int declared_sides(const PreparedLaunch& launch, const Region& region) {
  const Words words = declaration_of(launch, region);
  const auto name = std::ranges::find(words, region.name);
  return static_cast<int>(std::count(name, std::find(name, words.end(), ","), "["));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

}  // namespace wg::check
