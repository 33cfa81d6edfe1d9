#include "image/decode/decoders.hpp"
#include "image/decode/tiff_file.hpp"
#include "image/pixels.hpp"

namespace wg {
namespace {

/// Most raw formats are TIFF files whose first page is only a preview.
bool is_camera_raw(const TiffFile& file, Bytes start) {
  std::uint16_t count = 0;
  const void* values = nullptr;
  const bool preview = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE;
  return (preview && TIFFGetField(file.get(), TIFFTAG_SUBIFD, &count, &values)) ||
         TIFFGetField(file.get(), TIFFTAG_DNGVERSION, &values) || has_text(start, 8, "CR\2");
}

void require_all_pieces(const TiffFile& file, const Source& source) {
  TIFF* tiff = file.get();
  const std::uint32_t pieces =
      TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  const std::uint64_t size = source.size();
  for (std::uint32_t piece = 0; piece < pieces; ++piece) {
    const std::uint64_t offset = TIFFGetStrileOffset(tiff, piece);
    const std::uint64_t count = TIFFGetStrileByteCount(tiff, piece);
    if (count == 0) throw damaged("TIFF", "part of the picture is missing");
    if (offset > size || count > size - offset) throw truncated();
  }
}

/// libtiff would multiply straight alpha into the colours, and lose them. Labelled as multiplied
/// already, they pass unchanged. Returns whether they really are.
bool relabel_alpha(TIFF* tiff) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  if (!TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) || count == 0) return false;
  if (kinds[0] != EXTRASAMPLE_UNASSALPHA) return kinds[0] == EXTRASAMPLE_ASSOCALPHA;
  std::vector<std::uint16_t> labels(kinds, kinds + count);
  labels[0] = EXTRASAMPLE_ASSOCALPHA;
  TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, count, labels.data());
  return false;
}

void divide_by_alpha(std::uint8_t* pixel, const std::uint8_t* end) {
  for (; pixel != end; pixel += 4) {
    const int alpha = pixel[3];
    if (alpha == 0 || alpha == 255) continue;
    for (int i = 0; i < 3; ++i) pixel[i] = std::min((255 * pixel[i] + alpha / 2) / alpha, 255);
  }
}

/// Stands in for libtiff's routine for 16-bit gray, which drops alpha.
void put_deep_gray_with_alpha(TIFFRGBAImage* reader, std::uint32_t* to, std::uint32_t,
                              std::uint32_t, std::uint32_t width, std::uint32_t height,
                              std::int32_t from_skew, std::int32_t to_skew, unsigned char* from) {
  const int pixel_bytes = 2 * reader->samplesperpixel;
  const int flip = reader->photometric == PHOTOMETRIC_MINISWHITE ? 255 : 0;
  for (std::int64_t y = 0; y < height; ++y) {
    for (std::int64_t x = 0; x < width; ++x) {
      const unsigned char* pixel = from + (y * (width + from_skew) + x) * pixel_bytes;
      to[y * (std::int64_t{width} + to_skew) + x] = (pixel[1] ^ flip) * 0x10101U | Texel{pixel[3]}
                                                                                       << 24;
    }
  }
}

/// Converts rows of any colour model to RGBA, in the order in which they are stored.
struct RgbaReader : TIFFRGBAImage {
  explicit RgbaReader(const TiffFile& file) : TIFFRGBAImage{} {
    char reason[1024] = "";
    const bool known = TIFFRGBAImageBegin(this, file.get(), 1, reason);
    if (!known) throw unsupported("an unusual kind of TIFF (" + std::string(reason) + ")");
    req_orientation = orientation;
    if (isContig && alpha && bitspersample == 16 && samplesperpixel > 1 &&
        photometric <= PHOTOMETRIC_MINISBLACK) {
      put.contig = put_deep_gray_with_alpha;
    }
  }
  RgbaReader(const RgbaReader&) = delete;
  ~RgbaReader() { TIFFRGBAImageEnd(this); }
};

/// Whole strips or tiles, since libtiff decodes one from its start each time it is asked.
int band_rows(const TiffFile& file, int height) {
  const std::uint32_t tag = TIFFIsTiled(file.get()) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP;
  const int rows = std::clamp<std::uint32_t>(file.field<std::uint32_t>(tag, height), 1, height);
  return rows * divide_up(32, rows);
}

}  // namespace

StoredImage decode_tiff(Source& source) {
  const std::vector<std::uint8_t> start = source.peek_up_to(12);
  const TiffFile file(source);
  if (is_camera_raw(file, start)) throw unsupported("a camera raw file");
  const Extent size = source.checked_size(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                          file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
  require_all_pieces(file, source);
  const bool premultiplied = relabel_alpha(file.get());
  RgbaReader reader(file);

  Image image = blank_image(size);
  const int band = band_rows(file, size.height);
  for (int top = 0; top < size.height; top += band) {
    source.report(top, size.height);
    const int rows = std::min(band, size.height - top);
    reader.row_offset = top;
    file.check(
        TIFFRGBAImageGet(&reader, reinterpret_cast<Texel*>(row_of(image, top)), size.width, rows));
    if (premultiplied) divide_by_alpha(row_of(image, top), row_of(image, top + rows));
  }
  return {std::move(image), orientation_from(reader.orientation)};
}

}  // namespace wg
