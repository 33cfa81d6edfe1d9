// PBM, PGM and PPM, as text (P1 to P3) or binary (P4 to P6).
#include <array>

#include "image/decode/decoders.hpp"
#include "image/pixels.hpp"

namespace wg {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

struct PnmHeader {
  Extent size;
  bool text = false;
  bool bilevel = false;
  int channels = 1;
  int maxval = 1;

  std::int64_t row_samples() const { return std::int64_t{size.width} * channels; }
  std::int64_t least_row_bytes() const {
    if (text) return row_samples();
    return bilevel ? (row_samples() + 7) / 8 : row_samples() * (maxval > 255 ? 2 : 1);
  }
};

bool is_space(int byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

bool is_digit(int byte) {
  return byte >= '0' && byte <= '9';
}

/// Stops before the end of the line.
void skip_comment(Source& source) {
  if (source.peek() != '#') return;
  while (source.peek() != '\n' && source.peek() != '\r') source.next();
}

void skip_white_space(Source& source) {
  for (skip_comment(source); is_space(source.peek()); skip_comment(source)) source.next();
}

/// None where the next word is not all digits. A PBM's digits need no space between them.
std::optional<std::int64_t> read_digits(Source& source, bool only_one = false) {
  constexpr std::int64_t ceiling = 999'999'999'999;
  if (!is_digit(source.peek())) return {};
  std::int64_t value = source.next() - '0';
  while (!only_one && source.remaining() > 0 && source.peek() > ' ' && source.peek() != '#') {
    if (!is_digit(source.peek())) return {};
    value = std::min(10 * value + (source.next() - '0'), ceiling);
  }
  return value;
}

std::int64_t read_number(Source& source) {
  skip_white_space(source);
  if (const auto number = read_digits(source)) return *number;
  throw damaged("PNM", "its header lacks a number");
}

/// One white-space byte ends a binary file's header, but Windows programs write CR LF. That LF
/// could also be the first sample: the first line's ending or the file's length tells which.
void skip_header_end(Source& source, bool first_line_has_crlf, std::int64_t raster_bytes) {
  skip_comment(source);
  const int byte = source.next();
  if (!is_space(byte)) throw damaged("PNM", "its header does not end in white space");
  if (byte != '\r' || source.peek() != '\n') return;
  if (first_line_has_crlf || source.remaining() > raster_bytes) source.next();
}

PnmHeader read_header(Source& source) {
  if (source.peek() != 'P') source.skip(std::ssize(byte_order_mark));
  const int kind = source.read(2)[1] - '0';
  const bool crlf = has_text(source.peek_up_to(2), 0, "\r\n");
  PnmHeader header{.text = kind <= 3, .bilevel = kind % 3 == 1, .channels = kind % 3 == 0 ? 3 : 1};
  const std::int64_t width = read_number(source);
  const std::int64_t height = read_number(source);
  source.require(1);
  header.size = source.checked_size(width, height);
  const std::int64_t maxval = header.bilevel ? 1 : read_number(source);
  if (maxval < 1 || maxval > 65535) throw damaged("PNM", "maxval is not within 1 to 65535");
  header.maxval = static_cast<int>(maxval);

  const std::int64_t raster_bytes = header.least_row_bytes() * height;
  if (!header.text) skip_header_end(source, crlf, raster_bytes);
  source.require(raster_bytes);
  return header;
}

/// `"-3" on line 7, the red of pixel (2, 1)`, for the word at `start`. It leaves the position
/// alone.
std::string describe_sample(Source& source, std::int64_t start, const PnmHeader& header, int y,
                            int index) {
  const std::int64_t position = source.position();
  std::int64_t line = 1;
  for (source.seek(0); source.position() < start;) line += source.next() == '\n' ? 1 : 0;
  std::string word;
  for (const std::uint8_t byte : source.peek_up_to(header.bilevel ? 1 : 20)) {
    if (is_space(byte)) break;
    word.push_back(byte > ' ' && byte <= '~' ? static_cast<char>(byte) : '?');
  }
  source.seek(position);
  constexpr std::array colours{"the red of ", "the green of ", "the blue of "};
  return '"' + word + "\" on line " + std::to_string(line) + ", " +
         (header.channels == 3 ? colours.at(index % 3) : "") + "pixel (" +
         std::to_string(index / header.channels) + ", " + std::to_string(y) + ")";
}

/// `remark` names the first sample that is above maxval.
void read_text_samples(Source& source, const PnmHeader& header, int y,
                       std::span<std::uint16_t> samples, std::string& remark) {
  for (int i = 0; i < std::ssize(samples); ++i) {
    skip_white_space(source);
    const std::int64_t start = source.position();
    const auto sample = read_digits(source, header.bilevel);
    if (!sample) {
      throw FileError("the sample " + describe_sample(source, start, header, y, i) +
                      ", is not a whole number from 0 to " + std::to_string(header.maxval));
    }
    if (*sample > header.maxval && remark.empty()) {
      remark = "Samples above " + std::to_string(header.maxval) +
               " are cut down to that; the first is " +
               describe_sample(source, start, header, y, i) + ".";
    }
    samples[i] = std::min<std::int64_t>(*sample, header.maxval);
  }
}

void read_binary_samples(Source& source, const PnmHeader& header,
                         std::span<std::uint16_t> samples) {
  const std::vector<std::uint8_t> bytes = source.read(header.least_row_bytes());
  if (header.bilevel) {
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = bytes[i / 8] >> (7 - i % 8) & 1;
  } else if (header.maxval > 255) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[i] = std::min<int>(bytes[2 * i] << 8 | bytes[2 * i + 1], header.maxval);
    }
  } else {
    std::ranges::copy(bytes, samples.begin());
  }
}

/// The byte for every sample of up to 8 bits. Those above maxval are white.
std::vector<std::uint8_t> levels_of(const PnmHeader& header) {
  if (header.bilevel) return {255, 0};
  std::vector<std::uint8_t> levels(256, 255);
  for (int sample = 0; sample < std::min(header.maxval, 256); ++sample) {
    levels[sample] = (255 * sample + header.maxval / 2) / header.maxval;
  }
  return levels;
}

}  // namespace

bool looks_like_pnm(Bytes start) {
  if (has_text(start, 0, byte_order_mark)) start = start.subspan(byte_order_mark.size());
  return start.size() >= 3 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
         (is_space(start[2]) || start[2] == '#');
}

StoredImage decode_pnm(Source& source) {
  const PnmHeader header = read_header(source);
  const std::vector<std::uint8_t> levels = levels_of(header);
  const bool is_deep = header.maxval > 255;
  if (is_deep) source.levels().declare(header.maxval);
  const auto level = [&](int sample) {
    return is_deep ? source.levels().byte_of(sample) : levels[sample];
  };
  std::string remark;
  const int next_channel = header.channels == 3 ? 1 : 0;
  std::vector<std::uint16_t> samples(header.row_samples());
  Image image = blank_image(header.size);
  for (int y = 0; y < header.size.height; ++y) {
    source.report(y, header.size.height);
    header.text ? read_text_samples(source, header, y, samples, remark)
                : read_binary_samples(source, header, samples);
    std::uint8_t* row = row_of(image, y);
    for (int x = 0; x < header.size.width; ++x) {
      const std::uint16_t* red = &samples[x * header.channels];
      store(row, x, opaque(level(*red), level(red[next_channel]), level(red[2 * next_channel])));
    }
  }
  return {std::move(image), Orientation::upright, remark};
}

}  // namespace wg
