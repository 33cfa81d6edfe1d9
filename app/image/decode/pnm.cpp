// PBM, PGM and PPM, as text (P1 to P3) or binary (P4 to P6).
#include "image/decode/decoders.hpp"
#include "image/pixels.hpp"

namespace wg {
namespace {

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

int read_first_digit(Source& source) {
  for (;;) {
    skip_comment(source);
    const int byte = source.next();
    if (is_digit(byte)) return byte - '0';
    if (!is_space(byte)) throw damaged("PNM", "a number is missing");
  }
}

std::int64_t read_number(Source& source) {
  constexpr std::int64_t ceiling = 999'999'999'999;
  std::int64_t value = read_first_digit(source);
  while (source.remaining() > 0 && is_digit(source.peek())) {
    value = std::min(10 * value + (source.next() - '0'), ceiling);
  }
  return value;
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

void read_samples(Source& source, const PnmHeader& header, std::span<std::uint16_t> samples) {
  if (header.text) {
    // The digits of a PBM need no space between them.
    for (std::uint16_t& sample : samples) {
      sample = std::min<std::int64_t>(
          header.bilevel ? read_first_digit(source) : read_number(source), header.maxval);
    }
    return;
  }
  const std::vector<std::uint8_t> bytes = source.read(header.least_row_bytes());
  if (header.bilevel) {
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = bytes[i / 8] >> (7 - i % 8) & 1;
  } else if (header.maxval > 255) {
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = big_endian(bytes, 2 * i, 2);
  } else {
    std::ranges::copy(bytes, samples.begin());
  }
}

/// The byte for every sample that the file can hold. Those above maxval are white.
std::vector<std::uint8_t> levels_of(const PnmHeader& header) {
  if (header.bilevel) return {255, 0};
  std::vector<std::uint8_t> levels(header.maxval > 255 ? 65536 : 256, 255);
  for (int sample = 0; sample < header.maxval; ++sample) {
    levels[sample] = (255 * sample + header.maxval / 2) / header.maxval;
  }
  return levels;
}

}  // namespace

bool looks_like_pnm(Bytes start) {
  return start.size() >= 3 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
         (is_space(start[2]) || start[2] == '#');
}

StoredImage decode_pnm(Source& source) {
  const PnmHeader header = read_header(source);
  const std::vector<std::uint8_t> levels = levels_of(header);
  const int next_channel = header.channels == 3 ? 1 : 0;
  std::vector<std::uint16_t> samples(header.row_samples());
  Image image = blank_image(header.size);
  for (int y = 0; y < header.size.height; ++y) {
    source.report(y, header.size.height);
    read_samples(source, header, samples);
    std::uint8_t* row = row_of(image, y);
    for (int x = 0; x < header.size.width; ++x) {
      const std::uint16_t* red = &samples[x * header.channels];
      store(row, x, opaque(levels[*red], levels[red[next_channel]], levels[red[2 * next_channel]]));
    }
  }
  return {std::move(image)};
}

}  // namespace wg
