#pragma once

#include <memory>

#include "image/load.hpp"
#include "planning/kernel_file.hpp"
#include "planning/picture_data.hpp"
#include "scene/scene.hpp"

namespace wg {

/// Who asks for the job. It settles what a setup leaves unset.
enum class Purpose { Window, Render, Trace };

/// For `Purpose::Trace`, where nothing else gives a size.
constexpr Extent default_check_size{512, 512};

/// A `PictureSource` with its defaults filled in. With no image and no pattern it is only a size.
struct PictureRequest {
  std::string image;
  std::optional<Pattern> pattern;
  Extent size;
  bool stretch = false;

  bool is_blank() const { return image.empty() && !pattern; }
  bool operator==(const PictureRequest&) const = default;
};

/// `file` is the kernel that will run on it.
PictureRequest picture_request(const Setup& setup, const KernelFile& file, Purpose purpose);

/// An input that never changes.
class Picture {
 public:
  Picture(PictureRequest request, Image image, ImageRemark remark = {});

  const PictureRequest& request() const { return request_; }
  Extent size() const { return image_->size; }
  const std::uint8_t* rgba() const { return image_->rgba.data(); }
  const PictureData& data() const { return data_; }
  const ImageRemark& remark() const { return remark_; }
  /// The file's name with no folder, or the pattern's.
  std::string name() const;

 private:
  PictureRequest request_;
  std::shared_ptr<const Image> image_;
  PictureData data_;
  ImageRemark remark_;
};

using PicturePtr = std::shared_ptr<const Picture>;

/// Loads or generates. Throws `FileError`.
PicturePtr make_picture(const PictureRequest& request, const LoadOptions& options = {});

}  // namespace wg
