#include "engine/picture.hpp"

#include <filesystem>

#include "filters/filter.hpp"
#include "filters/registry.hpp"
#include "image/generate.hpp"

namespace wg {
namespace {

Image generate(const PictureRequest& request) {
  if (request.pattern == Pattern::Gradient) return gradient_image(request.size);
  if (request.pattern == Pattern::Showcase) return showcase_image(request.size);
  if (request.pattern == Pattern::Noise) return noise_image(request.size);
  return {request.size};
}

}  // namespace

PictureRequest picture_request(const Setup& setup, const KernelFile& file, Purpose purpose) {
  const PictureSource& source = setup.source;
  std::optional<Extent> size = source.size ? source.size : file.directives.size;
  if (!size && purpose == Purpose::Trace) size = default_check_size;
  if (const Filter* filter = filter_of(file); filter != nullptr && filter->own_size) {
    return {.size = size.value_or(*filter->own_size)};
  }
  if (!source.image.empty()) return {.image = source.image, .stretch = source.stretch};
  return {.pattern = source.pattern.value_or(size ? Pattern::Gradient : Pattern::Showcase),
          .size = size.value_or(Extent{1920, 1080})};
}

std::string Picture::name() const {
  if (request_.pattern) return pattern_names.at(static_cast<std::size_t>(*request_.pattern));
  if (request_.is_blank()) return "no input";
  return std::filesystem::path(request_.image).filename().string();
}

Picture::Picture(PictureRequest request, Image image, ImageRemark remark)
    : request_(std::move(request)),
      image_(std::make_shared<Image>(std::move(image))),
      data_(image_->size, {image_, image_->rgba.empty() ? nullptr : image_->rgba.data()}),
      remark_(std::move(remark)) {}

PicturePtr make_picture(const PictureRequest& request, const LoadOptions& options) {
  if (!request.image.empty()) {
    LoadOptions with_stretch = options;
    with_stretch.stretch = request.stretch;
    LoadedImage loaded = load_image(request.image, with_stretch);
    return std::make_shared<Picture>(request, Image{loaded.size, std::move(loaded.rgba)},
                                     loaded.remark);
  }
  try {
    check_size(request.size.width, request.size.height, options.limits);
  } catch (const FileError& error) {
    throw FileError(std::string("Cannot make the picture: ") + error.what() + ".");
  }
  return std::make_shared<Picture>(request, generate(request));
}

}  // namespace wg
