#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "platform/file_error.hpp"
#include "platform/temporary_name.hpp"
#include "platform/unique_fd.hpp"

namespace wg {

/// Collects bytes in a hidden file that takes the place of `path` at commit(), or else is removed.
/// A device or a pipe is written directly. Errors give the cause only: see naming_file().
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);

  void write(const void* bytes, std::size_t count);
  void write(std::string_view text) { write(text.data(), text.size()); }
  void commit();

 private:
  void open_directly(const std::string& path);
  void open_temporary();

  std::optional<TemporaryName> temporary_;
  UniqueFd file_;
  std::string target_;
  bool is_nameless_ = false;
  std::uint64_t allowed_bytes_ = UINT64_MAX;
};

/// Replaces the file whole, or throws FileError and leaves it as it was.
inline void write_file_atomically(const std::string& path, std::string_view bytes) {
  naming_file("save", path, [&] {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
  });
}

}  // namespace wg
