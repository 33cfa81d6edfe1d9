#include "image/decode/recognise.hpp"

namespace wg {
namespace {

using namespace std::string_view_literals;

struct Readable {
  std::string_view signature;
  Decoder decoder;
};

constexpr Readable readable[] = {
    {"\x89PNG", decode_png},  {"\xff\xd8\xff", decode_jpeg}, {"GIF87a", decode_gif},
    {"GIF89a", decode_gif},   {"II*\0"sv, decode_tiff},      {"MM\0*"sv, decode_tiff},
    {"II+\0"sv, decode_tiff}, {"MM\0+"sv, decode_tiff},
};

struct Foreign {
  std::size_t offset;
  std::string_view signature;
  const char* kind;
  const char* cure = "convert it to PNG or JPEG";
};

constexpr const char* write_bytes =
    "PowerShell's > makes that of a program's output, so have the program write the file itself";
constexpr const char* unpack = "unpack it and open a picture inside";
constexpr const char* save_frame = "save one frame as PNG or JPEG";
constexpr const char* save_from_browser = "save the picture itself from the browser";

/// The first match counts.
constexpr Foreign foreign[] = {
    {0, "%PDF-", "a PDF document", "export a page as PNG (pdftoppm -png does that)"},
    {0, "%!PS", "a PostScript document"},
    {0, "\xff\x0a", "a JPEG XL picture"},
    {4, "JXL ", "a JPEG XL picture"},
    {4, "jP  ", "a JPEG 2000 picture"},
    {0, "8BPS", "a Photoshop document"},
    {0, "gimp xcf", "a GIMP document"},
    {0, "v/1\x01", "an OpenEXR picture"},
    {0, "#?RADIANCE", "a Radiance HDR picture"},
    {0, "\xff\xfe", "UTF-16 text", write_bytes},
    {0, "\xfe\xff", "UTF-16 text", write_bytes},
    {0, "P7\n", "a PAM picture"},
    {0, "qoif", "a QOI picture"},
    {0, "\0\0\1\0"sv, "a Windows icon"},
    {128, "DICM", "a DICOM picture"},
    {0, "FUJIFILM", "a camera raw file"},
    {4, "ftypcrx ", "a camera raw file"},
    {4, "ftyp", "a video", save_frame},
    {8, "AVI ", "a video", save_frame},
    {0, "\x1a\x45\xdf\xa3", "a video", save_frame},
    {0, "PK\3\4", "a ZIP archive or an office document", unpack},
    {0, "\x1f\x8b", "a gzip archive", unpack},
    {0, "<!DOCTYPE html", "a web page", save_from_browser},
    {0, "<!doctype html", "a web page", save_from_browser},
    {0, "<html", "a web page", save_from_browser},
    {0, "version https://git-lfs", "a Git LFS pointer", "fetch the picture with git lfs pull"},
};

[[noreturn]] void refuse(Bytes start) {
  for (const Foreign& format : foreign) {
    if (has_text(start, format.offset, format.signature)) {
      throw unsupported(format.kind, format.cure);
    }
  }
  if (!std::ranges::search(start, "<svg"sv).empty()) {
    throw unsupported("an SVG drawing", "export it as PNG");
  }
  throw FileError(
      "it is in no known image format; use PNG, JPEG, HEIC, AVIF, WebP, TIFF, BMP, GIF, TGA, PNM "
      "or PFM");
}

}  // namespace

Decoder recognise(Source& source) {
  const std::vector<std::uint8_t> start = source.peek_up_to(512);
  for (const Readable& format : readable) {
    if (has_text(start, 0, format.signature)) return format.decoder;
  }
  if (has_text(start, 0, "RIFF") && has_text(start, 8, "WEBP")) return decode_webp;
  if (looks_like_bmp(start)) return decode_bmp;
  if (looks_like_heif(start)) return decode_heif;
  if (looks_like_pfm(start)) return decode_pfm;
  if (looks_like_pnm(start)) return decode_pnm;
  if (looks_like_tga(start)) return decode_tga;
  refuse(start);
}

}  // namespace wg
