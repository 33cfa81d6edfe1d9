#include "image/load.hpp"

#include "image/decode/orientation.hpp"
#include "image/decode/recognise.hpp"
#include "platform/file_error.hpp"

namespace wg {

LoadedImage load_image(const std::string& path, const LoadOptions& options) {
  return naming_file("open", path, [&] {
    Source source(path, options);
    const Decoder decode = recognise(source);
    StoredImage stored = decode(source);
    Levels& levels = source.levels();
    if (levels.needs_second_pass()) {
      stored = {};
      levels.stretch();
      source.seek(0);
      stored = decode(source);
    }
    const std::string of_levels = levels.remark();
    const char* gap = stored.remark.empty() || of_levels.empty() ? "" : " ";
    LoadedImage image{stand_upright(std::move(stored.image), stored.orientation, options.stop),
                      {stored.remark + gap + of_levels, levels.is_narrow()}};
    if (options.progress) options.progress(1);
    return image;
  });
}

}  // namespace wg
