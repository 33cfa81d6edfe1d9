#include "platform/scratch_folder.hpp"

#include "platform/files.hpp"
#include "platform/process.hpp"

namespace wg {

namespace fs = std::filesystem;

/// No other process watches over the folder, so a killed program leaves it among the temporary
/// files.
class Supervisor {
 public:
  explicit Supervisor(fs::path folder) : folder_(std::move(folder)) {}
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

 private:
  fs::path folder_;
};

ScratchFolder::ScratchFolder() {
  try {
    path_ = make_unique_folder(fs::temp_directory_path());
  } catch (const std::system_error& error) {
    throw ProcessError(std::string(error.what()) + ". Set TMP to a folder that you can write to.");
  }
  remover_ = std::make_unique<Supervisor>(path_);
}

ScratchFolder::ScratchFolder(ScratchFolder&&) noexcept = default;
ScratchFolder& ScratchFolder::operator=(ScratchFolder&&) noexcept = default;
ScratchFolder::~ScratchFolder() = default;

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void ScratchFolder::show_files_of(const fs::path& /*folder*/) {
  throw ProcessError(why_not_confinable());
}

}  // namespace wg
