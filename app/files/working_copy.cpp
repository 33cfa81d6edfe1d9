#include "files/working_copy.hpp"

#include "compile/compile.hpp"
#include "files/line_ends.hpp"
#include "platform/atomic_file.hpp"

namespace wg {
namespace {

/// Zero bytes mean UTF-16, or no text at all: neither would come through editing whole.
std::optional<std::string> editable_bytes(const std::string& path) {
  auto bytes = file_bytes(path, max_source_bytes);
  return bytes && bytes->find('\0') == std::string::npos ? bytes : std::nullopt;
}

}  // namespace

std::optional<WorkingCopy> WorkingCopy::open(const std::string& path,
                                             const std::filesystem::path& home) {
  auto bytes = editable_bytes(path);
  if (!bytes) return {};
  WorkingCopy copy(std::filesystem::absolute(path).string(), home);
  copy.rest_on(std::move(*bytes));
  copy.text_ = copy.saved_text_;
  return copy;
}

WorkingCopy WorkingCopy::draft(const std::string& path, std::string text,
                               const std::filesystem::path& home) {
  WorkingCopy copy(std::filesystem::absolute(path).string(), home);
  copy.text_ = copy.saved_text_ = std::move(text);
  return copy;
}

std::vector<WorkingCopy> WorkingCopy::recover(const std::filesystem::path& home) {
  std::vector<WorkingCopy> copies;
  for (RecoveryCopy& orphan : RecoveryCopy::take_orphans(home)) {
    const auto contents = orphan.read();
    if (!contents) continue;
    WorkingCopy copy(contents->path, home);
    if (contents->saved) copy.rest_on(*contents->saved);
    copy.text_ = contents->text;
    copy.recovery_ = std::move(orphan);
    copy.look_at_file();
    copy.is_dirty() ? copies.push_back(std::move(copy)) : copy.discard();
  }
  return copies;
}

void WorkingCopy::rest_on(std::string bytes) {
  saved_text_ = editable_text(bytes);
  saved_ = std::move(bytes);
  theirs_.reset();
}

/// With `afresh`, the path or the saved bytes have changed too. An old copy goes only once there is
/// a new one.
void WorkingCopy::update_recovery(bool afresh) {
  try {
    if (is_dirty() && recovery_ && !afresh && recovery_problem_.empty()) {
      return recovery_->write(text_);
    }
    std::optional<RecoveryCopy> next;
    if (is_dirty()) next.emplace(home_, RecoveryCopy::Contents{path_, saved_, text_});
    if (recovery_) recovery_->remove();
    recovery_ = std::move(next);
    recovery_problem_.clear();
  } catch (const std::system_error& error) {
    recovery_problem_ = error.what();
  }
}

void WorkingCopy::edit(std::string text) {
  text_ = std::move(text);
  update_recovery(false);
}

void WorkingCopy::look_at_file() {
  const auto bytes = is_draft() ? std::nullopt : editable_bytes(path_);
  if (!bytes) return;
  theirs_ = bytes != saved_ ? bytes : std::nullopt;
  if (!theirs_) return;
  const std::string their_text = editable_text(*bytes);
  if (!is_dirty() || their_text == text_) {
    take_theirs();
  } else if (their_text == saved_text_) {
    keep_mine();  // only its line ends have changed
  }
}

void WorkingCopy::take_theirs() {
  rest_on(*theirs_);
  discard();
}

void WorkingCopy::keep_mine() {
  rest_on(*theirs_);
  update_recovery(true);
}

bool WorkingCopy::save() {
  look_at_file();
  if (has_conflict()) return false;
  if (std::filesystem::exists(path_) && !editable_bytes(path_)) {
    throw std::runtime_error(path_ + " has been replaced by something that cannot be edited here." +
                             " Use Save as.");
  }
  save_as(path_);
  return true;
}

void WorkingCopy::save_as(const std::string& path) {
  std::string bytes = bytes_like(saved_.value_or(""), text_);
  if (bytes.size() > max_source_bytes) {
    throw std::runtime_error("The text is longer than 1 MiB, the most that a kernel file may be.");
  }
  write_file_atomically(path, bytes);
  path_ = std::filesystem::absolute(path).string();
  rest_on(std::move(bytes));
  update_recovery(true);
}

}  // namespace wg
