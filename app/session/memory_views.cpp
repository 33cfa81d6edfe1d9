#include "session/memory_views.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "drawing/palette.hpp"
#include "scene/program_choice.hpp"

namespace wg {
namespace {

/// A drawing has at most this many texels each way, and a plot at most this many runs.
constexpr std::int64_t most_drawn_side = 768;

/// The whole elements that the snapshot holds.
std::int64_t elements_in(const Buffer& form, const Snapshot& snapshot) {
  return std::ssize(snapshot.bytes) / form.element.bytes();
}

double channel_of(const Buffer& form, const Snapshot& snapshot, std::int64_t element, int channel) {
  const Scalar scalar = form.element.scalar;
  return read_scalar(
      scalar, &snapshot.bytes[(element * form.element.channels + channel) * bytes_of(scalar)]);
}

Texel texel_of(const Buffer& form, MemoryDrawing drawing, const MemoryImages& scale,
               const Snapshot& snapshot, std::int64_t element) {
  if (!is_written(form, snapshot, element)) return palette::purple;
  const double first = channel_of(form, snapshot, element, 0);
  if (!std::isfinite(first)) return palette::not_finite;
  if (drawing == MemoryDrawing::HeatMap) {
    const double range = scale.greatest - scale.least;
    return heat_colour(range > 0 ? (first - scale.least) / range : 0.5);
  }
  // A picture's real numbers end at 1 or, where some are larger, at 255 as its bytes do.
  const double white = is_real(form.element.scalar) && scale.greatest <= 1.5 ? 1 : 255;
  const auto level = [&](int channel) {
    const double value =
        channel_of(form, snapshot, element, form.element.channels >= 3 ? channel : 0);
    return value > 0 ? static_cast<unsigned>(std::lround(std::min(value / white, 1.0) * 255)) : 0U;
  };
  return opaque(level(0), level(1), level(2));
}

void plot_runs(const Buffer& form, const Snapshot& snapshot, MemoryImage& image) {
  const std::int64_t count = elements_in(form, snapshot);
  image.step = std::max<std::int64_t>(divide_up(count, most_drawn_side), 1);
  image.lows.assign(divide_up(count, image.step), NAN);
  image.highs = image.lows;
  for (std::int64_t element = 0; element < count; ++element) {
    const double value = channel_of(form, snapshot, element, 0);
    if (!is_written(form, snapshot, element) || !std::isfinite(value)) continue;
    const std::int64_t run = element / image.step;
    image.lows[run] = std::fmin(image.lows[run], value);
    image.highs[run] = std::fmax(image.highs[run], value);
  }
}

}  // namespace

bool is_written(const Buffer& form, const Snapshot& snapshot, std::int64_t element) {
  return snapshot.written.empty() ||
         snapshot.written[element * form.element.bytes()] != std::byte{0};
}

std::vector<std::string> labels_of(const std::vector<MemoryBlock>& blocks) {
  std::vector<std::string> labels;
  std::map<std::string, int> uses;
  for (const MemoryBlock& block : blocks) {
    std::string label = block.name;
    if (label.empty() && block.site != nullptr && block.site->line != 0)
      label = fmt::format("line {}", block.site->line);
    if (label.empty()) label = block.is_on_host() ? "host array" : "allocation";
    const int nth = ++uses[label];
    labels.push_back(nth == 1 ? label : fmt::format("{} ({})", label, nth));
  }
  return labels;
}

Buffer form_of(const MemoryBlock& block, const MemoryFormat& format) {
  const auto chosen = std::ranges::find(element_types(), format.type, &ElementType::name);
  Buffer form{.name = block.name,
              .element = chosen != element_types().end() ? *chosen
                         : block.type.name.empty()       ? ElementType{"unsigned char"}
                                                         : block.type};
  const std::int64_t count = block.bytes / form.element.bytes();
  // Rows keep their length in bytes when the user changes only the type.
  const std::int64_t width =
      format.width ? *format.width : block.width * block.type.bytes() / form.element.bytes();
  form.columns = width > 0 ? std::min(width, count) : count;
  form.rows = width > 0 && count > 0 ? divide_up(count, form.columns) : 0;
  return form;
}

MemoryDrawing drawing_of(const Buffer& form, const MemoryFormat& format) {
  if (format.drawing != MemoryDrawing::Auto) return format.drawing;
  if (form.rows == 0) return MemoryDrawing::Plot;
  const bool has_pixels = form.element.scalar == Scalar::U8 && form.element.channels <= 4;
  return has_pixels ? MemoryDrawing::Picture : MemoryDrawing::HeatMap;
}

std::int64_t drawn_columns(const Buffer& form) {
  const auto folded = static_cast<std::int64_t>(std::ceil(std::sqrt(form.count())));
  return std::max<std::int64_t>(form.rows > 0 ? form.columns : folded, 1);
}

MemoryImages draw_memory(const Buffer& form, MemoryDrawing drawing, const Snapshot& before,
                         const Snapshot& after) {
  const std::array snapshots{&before, &after};
  const std::int64_t count = std::min(elements_in(form, before), elements_in(form, after));
  const std::size_t bytes = form.element.bytes();
  MemoryImages images{.least = INFINITY, .greatest = -INFINITY};
  for (std::int64_t element = 0; element < count; ++element) {
    for (std::size_t i = 0; i < snapshots.size(); ++i) {
      const double value = channel_of(form, *snapshots[i], element, 0);
      if (!is_written(form, *snapshots[i], element)) {
        ++images.moments[i].unwritten;
      } else if (std::isfinite(value)) {
        images.least = std::min(images.least, value);
        images.greatest = std::max(images.greatest, value);
      }
    }
    const bool differs =
        is_written(form, before, element) != is_written(form, after, element) ||
        std::memcmp(&before.bytes[element * bytes], &after.bytes[element * bytes], bytes) != 0;
    images.changed += differs ? 1 : 0;
  }
  if (images.least > images.greatest) images.least = images.greatest = 0;

  const std::int64_t columns = drawn_columns(form);
  const std::int64_t rows = std::max<std::int64_t>(divide_up(count, columns), 1);
  for (std::size_t i = 0; i < snapshots.size(); ++i) {
    MemoryImage& image = images.moments[i];
    if (drawing == MemoryDrawing::Plot) {
      plot_runs(form, *snapshots[i], image);
      continue;
    }
    image.step = divide_up(std::max(columns, rows), most_drawn_side);
    image.size = {static_cast<int>(divide_up(columns, image.step)),
                  static_cast<int>(divide_up(rows, image.step))};
    for (std::int64_t row = 0; row < rows; row += image.step) {
      for (std::int64_t column = 0; column < columns; column += image.step) {
        const std::int64_t element = row * columns + column;
        image.texels.push_back(
            element < count ? texel_of(form, drawing, images, *snapshots[i], element) : 0);
      }
    }
  }
  return images;
}

std::string element_text(const Buffer& form, const Snapshot& snapshot, std::int64_t element) {
  constexpr int most_channels = 8;
  if (element < 0 || element >= elements_in(form, snapshot)) return "past the end";
  if (!is_written(form, snapshot, element)) return "not written";
  std::string text;
  for (int channel = 0; channel < std::min(form.element.channels, most_channels); ++channel) {
    const double value = channel_of(form, snapshot, element, channel);
    text += channel == 0 ? "" : ", ";
    text += form.element.scalar == Scalar::F32 ? fmt::format("{}", static_cast<float>(value))
                                               : fmt::format("{}", value);
  }
  if (form.element.channels > most_channels) text += ", …";
  return form.element.channels > 1 ? "(" + text + ")" : text;
}

}  // namespace wg
