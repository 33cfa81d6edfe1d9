#include "image/decode/bmp_header.hpp"
#include "image/pixels.hpp"

namespace wg {
namespace {

enum Escape { end_of_row, end_of_picture, jump };

/// Paints palette colours from left to right, in the file's order of rows.
class Pen {
 public:
  Pen(const BmpHeader& header, Image& image) : header_(header), image_(image) {}

  std::int64_t y() const { return y_; }
  bool finished() const {
    return y_ >= header_.size.height || (y_ == header_.size.height - 1 && x_ >= header_.size.width);
  }

  /// At four bits a pixel, the byte's halves alternate. Writers pad rows, so the excess is dropped.
  void paint(int byte, int count) {
    const bool halves = header_.bits == 4;
    const Texel colours[] = {header_.palette[halves ? byte >> 4 : byte],
                             header_.palette[halves ? byte & 15 : byte]};
    std::uint8_t* row = row_of(image_, header_.top_down ? y_ : header_.size.height - 1 - y_);
    for (int i = 0; i < count && x_ < header_.size.width; ++i) store(row, x_++, colours[i % 2]);
  }

  void move(int right, int rows) {
    x_ += right;
    y_ += rows;
  }

  void next_row() {
    x_ = 0;
    ++y_;
  }

 private:
  const BmpHeader& header_;
  Image& image_;
  std::int64_t x_ = 0;
  std::int64_t y_ = 0;
};

void paint_literals(Source& source, Pen& pen, int count, int pixels_per_byte) {
  const int bytes = divide_up(count, pixels_per_byte);
  for (; count > 0; count -= pixels_per_byte) {
    pen.paint(source.next(), std::min(count, pixels_per_byte));
  }
  source.skip(bytes % 2);
}

}  // namespace

Image read_bmp_runs(Source& source, const BmpHeader& header) {
  // Pixels that the runs skip take the first colour.
  Image image = blank_image(header.size);
  for (std::int64_t i = 0; i < header.size.area(); ++i) {
    store(image.rgba.data(), i, header.palette[0]);
  }

  for (Pen pen(header, image); !pen.finished();) {
    const int count = source.next();
    const int value = source.next();
    if (count > 0) {
      pen.paint(value, count);
    } else if (value == end_of_row) {
      pen.next_row();
      source.report(pen.y(), header.size.height);
    } else if (value == end_of_picture) {
      break;
    } else if (value == jump) {
      const int right = source.next();
      pen.move(right, source.next());
    } else {
      paint_literals(source, pen, value, 8 / header.bits);
    }
  }
  return image;
}

}  // namespace wg
