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
    {0, "Pf\n", "a PFM float map"},
    {0, "PF\n", "a PFM float map"},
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

/// AVIF files often list the general HEIF brand too, so theirs is looked for first.
void refuse_heif(Bytes start) {
  if (!has_text(start, 4, "ftyp")) return;
  const std::size_t box_end = std::min<std::size_t>(big_endian(start, 0, 4), start.size());
  const auto has_brand = [&](std::string_view prefix) {
    for (std::size_t at = 8; at < box_end; at += 4) {
      if (has_text(start, at, prefix)) return true;
    }
    return false;
  };
  if (has_brand("avif") || has_brand("avis")) {
    throw unsupported("an AVIF picture", "convert it to PNG or JPEG (avifdec does that)");
  }
  if (has_brand("hei") || has_brand("hev") || has_brand("mif1") || has_brand("msf1")) {
    throw unsupported("a HEIC photo", "convert it to JPEG (heif-convert does that)");
  }
}

[[noreturn]] void refuse(Bytes start) {
  refuse_heif(start);
  for (const Foreign& format : foreign) {
    if (has_text(start, format.offset, format.signature)) {
      throw unsupported(format.kind, format.cure);
    }
  }
  if (!std::ranges::search(start, "<svg"sv).empty()) {
    throw unsupported("an SVG drawing", "export it as PNG");
  }
  throw ImageError(
      "it is in no known image format; use PNG, JPEG, WebP, TIFF, BMP, GIF, TGA or PNM");
}

}  // namespace

Decoder recognise(Source& source) {
  const std::vector<std::uint8_t> start = source.peek_up_to(512);
  for (const Readable& format : readable) {
    if (has_text(start, 0, format.signature)) return format.decoder;
  }
  if (has_text(start, 0, "RIFF") && has_text(start, 8, "WEBP")) return decode_webp;
  if (looks_like_bmp(start)) return decode_bmp;
  if (looks_like_pnm(start)) return decode_pnm;
  if (looks_like_tga(start)) return decode_tga;
  refuse(start);
}

}  // namespace wg
