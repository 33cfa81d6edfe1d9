#include "image/load.hpp"

#include "image/decode/orientation.hpp"
#include "image/decode/recognise.hpp"
#include "image/file_error.hpp"

namespace wg {

Image load_image(const std::string& path, const LoadOptions& options) {
  return naming_file("open", path, [&] {
    Source source(path, options);
    auto [stored, orientation] = recognise(source)(source);
    Image image = stand_upright(std::move(stored), orientation, options.stop);
    if (options.progress) options.progress(1);
    return image;
  });
}

}  // namespace wg
