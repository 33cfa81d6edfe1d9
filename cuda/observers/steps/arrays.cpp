#include "observers/steps/arrays.hpp"

#include <cmath>
#include <utility>

#include "model/requests.hpp"
#include "observers/check/names.hpp"
#include "platform/system.hpp"

namespace wg::steps {
namespace {

using Words = std::span<const std::string_view>;

std::optional<ElementType> declared_type(Words words) {
  static constexpr std::array<std::pair<std::string_view, Scalar>, 23> types{
      {{"char", Scalar::I8},      {"uchar", Scalar::U8},           {"bool", Scalar::Bool},
       {"int8_t", Scalar::I8},    {"uint8_t", Scalar::U8},         {"short", Scalar::I16},
       {"ushort", Scalar::U16},   {"int16_t", Scalar::I16},        {"uint16_t", Scalar::U16},
       {"half", Scalar::F16},     {"__half", Scalar::F16},         {"double", Scalar::F64},
       {"long", Scalar::I64},     {"int64_t", Scalar::I64},        {"uint64_t", Scalar::U64},
       {"size_t", Scalar::U64},   {"__nv_bfloat16", Scalar::BF16}, {"float", Scalar::F32},
       {"int", Scalar::I32},      {"int32_t", Scalar::I32},        {"uint", Scalar::U32},
       {"uint32_t", Scalar::U32}, {"unsigned", Scalar::I32}}};
  const bool is_unsigned = std::ranges::find(words, "unsigned") != words.end();
  const bool is_narrow_long = long_bytes == 4 && std::ranges::count(words, "long") < 2;
  for (const auto& [type, usual] : types) {
    const Scalar scalar = type == "long" && is_narrow_long ? Scalar::I32 : usual;
    for (const std::string_view word : words) {
      if (!word.starts_with(type) || word.size() > type.size() + 1) continue;
      const int channels = word == type ? 1 : word.back() - '0';
      if (channels < 1 || channels > 4) continue;
      // Each signed type has its unsigned one after it.
      return ElementType{"", static_cast<Scalar>(static_cast<int>(scalar) + (is_unsigned ? 1 : 0)),
                         channels};
    }
  }
  return std::nullopt;
}

void set_element(Array& array, const Region& region, int bytes) {
  array.element_bytes = array.cell_bytes = bytes;
  array.cells = divide_up(region.bytes, bytes);
}

void take_declaration(const PreparedLaunch& launch, const Region& region, Array& array) {
  const std::vector<std::string_view> words = check::declaration_of(launch, region);
  const auto name = std::ranges::find(words, region.name);
  if (name == words.end()) return;
  std::vector<Words> sides;
  for (auto open = name + 1; open != words.end() && *open == "[";) {
    const auto close = std::ranges::find(open, words.end(), "]");
    if (close == words.end()) break;
    sides.emplace_back(open + 1, close);
    open = close + 1;
  }
  const Program& program = launch.plan().program(launch.pass());
  const std::int64_t rows = sides.size() == 2 ? check::declared_side(sides[0], program) : 0;
  if (sides.size() >= 2) array.columns = check::declared_side(sides.back(), program);
  array.has_two_indices = sides.size() == 2;

  const auto type = declared_type({words.begin(), std::ranges::find(words.begin(), name, "[")});
  if (!type) {
    if (rows * array.columns > 0) array.cell_bytes = region.bytes / (rows * array.columns);
    return;
  }
  array.scalar = type->scalar;
  set_element(array, region, type->bytes());
  if (array.columns == 0 && rows > 0) array.columns = array.cells / rows;
  if (array.columns == 0 && sides.size() == 2 && std::ranges::equal(sides[0], sides[1])) {
    array.columns = std::lround(std::sqrt(array.cells));
  }
}

Array array_of(const PreparedLaunch& launch, const Region& region) {
  Array array{
      .name = region.name.empty() && region.allocation != nullptr ? "allocation" : region.name,
      .space = region.space,
      .buffer = region.buffer,
      .element_bytes = 0,
      .cell_bytes = 0,
      .start = region.start,
      .address = region.allocation != nullptr ? region.allocation->address : 0};
  const std::vector<Variable>& variables = launch.plan().program(launch.pass()).variables;
  const auto variable = std::ranges::find(variables, region.name, &Variable::name);
  if (region.buffer >= 0) {
    const Buffer& buffer = launch.plan().buffers.at(region.buffer);
    array.scalar = buffer.element.scalar;
    array.element_bytes = buffer.type_bytes;
    array.cell_bytes = buffer.element.bytes();
    array.cells = buffer.count();
    array.columns = buffer.rows == 0 ? 0 : buffer.columns;
  } else if (region.space == ptx::Space::Shared) {
    take_declaration(launch, region, array);
  } else if (variable != variables.end()) {
    array.scalar = variable->type.scalar;
    set_element(array, region, variable->type.bytes());
  }
  if (!array.is_shared() && variable != variables.end() && variable->sides.size() == 2) {
    array.columns = variable->sides[1];
    array.has_two_indices = true;
  }
  return array;
}

std::optional<std::int64_t> first_cell_of_thread(const Recording& recording, int array,
                                                 AccessKind kind, int thread) {
  for (const Step& step : recording.steps) {
    if (step.warp != thread / warp_size) continue;
    for (const Touch& touch : recording.touches_of(step)) {
      if (touch.array == array && touch.kind == kind && has_lane(touch.lanes, thread % warp_size)) {
        return touch.offsets[thread % warp_size] / recording.arrays[array].cell_bytes;
      }
    }
  }
  return std::nullopt;
}

/// A flat tile's width shows in how far apart the block's first two rows of threads start on it.
/// Loads say more than stores, since a tile is often filled as a flat list. 0 if neither tells.
std::int64_t width_in_use(const Recording& recording, int array) {
  const std::int64_t cells = recording.arrays[array].cells;
  if (recording.launch.block.y == 1) return 0;
  for (const AccessKind kind : {AccessKind::Load, AccessKind::Store}) {
    const auto upper = first_cell_of_thread(recording, array, kind, 0);
    const auto lower = first_cell_of_thread(recording, array, kind, recording.launch.block.x);
    const std::int64_t width = upper && lower ? std::abs(*lower - *upper) : 0;
    if (width > 1 && cells % width == 0) return width;
  }
  return 0;
}

}  // namespace

void add_arrays(const PreparedLaunch& launch, std::vector<Array>& arrays) {
  const std::vector<const Region*> regions = launch.regions();
  while (arrays.size() < regions.size())
    arrays.push_back(array_of(launch, *regions[arrays.size()]));
}

void take_type_from(const Access& access, Array& array) {
  static constexpr std::array<std::pair<std::string_view, Scalar>, 11> suffixes{
      {{"f32", Scalar::F32},
       {"f64", Scalar::F64},
       {"u64", Scalar::I64},
       {"b64", Scalar::I64},
       {"s64", Scalar::I64},
       {"u32", Scalar::I32},
       {"b32", Scalar::I32},
       {"s32", Scalar::I32},
       {"u16", Scalar::U16},
       {"s16", Scalar::I16},
       {"s8", Scalar::I8}}};
  for (const auto& [suffix, scalar] : suffixes) {
    if (access.instruction->has(suffix)) array.scalar = scalar;
  }
  set_element(array, *access.region,
              array.cell_bytes > 0 ? array.cell_bytes : static_cast<int>(access.bytes));
}

void measure_arrays(Recording& recording) {
  for (const Touch& touch : recording.touches) {
    Array& array = recording.arrays[touch.array];
    const auto [lowest, highest] = std::ranges::minmax(touch.offsets);
    const std::int64_t first = lowest / array.cell_bytes;
    array.first_reached = array.is_reached() ? std::min(array.first_reached, first) : first;
    array.end_reached = std::max(array.end_reached,
                                 divide_up(std::int64_t{highest} + touch.bytes, array.cell_bytes));
    if (!array.is_shared() || touch.kind == AccessKind::Load) continue;
    for (int lane = 0; lane < warp_size; ++lane) {
      const double value = read_scalar(touch.scalar, recording.bytes_of(touch, lane).data());
      if (!std::isfinite(value)) continue;
      array.least = std::min(array.least, value);
      array.greatest = std::max(array.greatest, value);
    }
  }
  for (int i = 0; i < std::ssize(recording.arrays); ++i) {
    Array& array = recording.arrays[i];
    if (!array.is_shared() || !array.is_reached() || array.columns > 0) continue;
    array.columns = width_in_use(recording, i);
    if (array.columns > 0) continue;
    array.columns = std::min<std::int64_t>(array.cells, bank_count);
    array.has_two_indices = false;
  }
}

}  // namespace wg::steps
