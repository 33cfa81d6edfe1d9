#include "ui/editor/editing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compile/source_file.hpp"
#include "scene/fields.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

/// Short against the compiler's time. A compile that the next key overtakes is stopped.
constexpr std::chrono::milliseconds typing_pause{120};

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool has_path(const OpenKernel& kernel, const std::string& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal() ==
         fs::absolute(kernel.copy.path(), ignored).lexically_normal();
}

}  // namespace

std::string OpenKernel::source_text() const {
  try {
    return source_from_bytes(name(), copy.text()).text;
  } catch (const KernelError&) {
    return copy.text();  // the job meets the same error, and shows it
  }
}

Editing::Editing(fs::path recovery_folder, std::function<void()> wake)
    : recovery_folder_(std::move(recovery_folder)), wake_(std::move(wake)) {
  for (WorkingCopy& copy : WorkingCopy::recover(recovery_folder_))
    aside_.emplace_front(std::move(copy));
}

void Editing::take_typing() {
  OpenKernel* kernel = current();
  if (kernel == nullptr) return;
  const TextModel& model = kernel->editor.model();
  if (std::exchange(kernel->revision, model.revision()) == model.revision()) return;
  kernel->copy.edit(model.text());
  typed_at_ = std::chrono::steady_clock::now();
}

double Editing::patience_s(double otherwise_s) const {
  if (!typed_at_) return otherwise_s;
  const std::chrono::duration<double> left =
      *typed_at_ + typing_pause - std::chrono::steady_clock::now();
  return std::clamp(left.count(), 0.0, otherwise_s < 0 ? 1 : otherwise_s);
}

void Editing::close_current() {
  take_typing();
  if (current() != nullptr && current()->copy.is_dirty()) {
    news_.push_back(fmt::format("Your unsaved changes to {} are kept in the Source panel (K).",
                                current()->name()));
    current()->editor.set_focus(false);
    aside_.splice(aside_.begin(), open_);
  }
  open_.clear();
  typed_at_.reset();
}

/// A scene that holds its own text opens as a draft, unless that is a text that we have already.
void Editing::follow(const KernelChoice& kernel) {
  const auto is_wanted = [&](const OpenKernel& each) {
    return has_path(each, kernel.path) &&
           (kernel.text ? kernel.text == each.source_text() : !each.copy.is_draft());
  };
  if (current() != nullptr && is_wanted(*current())) return;
  close_current();
  if (kernel.path.empty()) return;
  if (const auto kept = std::ranges::find_if(aside_, is_wanted);
      kernel.text && kept != aside_.end())
    return open_.splice(open_.end(), aside_, kept);
  if (auto copy = WorkingCopy::open(kernel.path, recovery_folder_)) {
    if (!is_wanted(open_.emplace_back(std::move(*copy)))) open_.clear();
  }
  if (open_.empty() && kernel.text)
    open_.emplace_back(WorkingCopy::draft(kernel.path, *kernel.text, recovery_folder_));
}

void Editing::give(Setup& setup) {
  typed_at_.reset();
  if (current() != nullptr) {
    if (!has_path(*current(), setup.kernel.path)) setup.kernel.path = current()->copy.path();
    setup.kernel.text = current()->source_text();
  }
  given_ = setup.kernel;
}

void Editing::with_copy(Setup& setup, const std::function<void(WorkingCopy&)>& act) {
  take_typing();
  OpenKernel& kernel = open_.front();
  const auto show_copy = [&] {
    TextModel& model = kernel.editor.model();
    if (model.text() != kernel.copy.text()) model.replace_all(kernel.copy.text());
    kernel.revision = model.revision();
    give(setup);
  };
  try {
    act(kernel.copy);
  } catch (const std::runtime_error&) {
    show_copy();
    throw;
  }
  show_copy();
}

/// True where a new watch starts.
bool Editing::watch(const std::string& path, std::vector<std::string> includes) {
  includes.push_back(path);
  if (watch_ && watch_->paths() == includes) return false;
  path.empty() ? watch_.reset() : void(watch_.emplace(std::move(includes), wake_));
  return watch_.has_value();
}

bool Editing::update(Setup& setup, const std::vector<std::string>& includes) {
  take_typing();
  const bool files_changed = watch_ && watch_->take_change();
  const bool moved = setup.kernel.path != given_.path || setup.kernel.text != given_.text;
  // The file is looked at after each new watch starts, so that no save falls between two.
  const bool rewatches = watch(setup.kernel.path, includes);
  if (moved || (files_changed && current() == nullptr)) follow(setup.kernel);
  const std::optional<std::string> text_before = setup.kernel.text;
  if (current() != nullptr && (moved || files_changed || rewatches)) {
    const bool had_conflict = current()->copy.has_conflict();
    with_copy(setup, &WorkingCopy::look_at_file);
    if (current()->copy.has_conflict() && !had_conflict) {
      news_.push_back(
          fmt::format("{} has changed on disk, and here too. Choose between the two "
                      "in the Source panel (K).",
                      current()->name()));
    }
  } else if (moved || patience_s(-1) == 0) {
    give(setup);
  }
  return files_changed && setup.kernel.text == text_before;
}

void Editing::start_draft(Setup& setup, const std::string& stem, std::string text) {
  close_current();
  std::error_code ignored;
  std::string path;
  const auto is_taken = [&](const OpenKernel& each) { return has_path(each, path); };
  for (int n = 1; path.empty() || is_there(path) || std::ranges::any_of(aside_, is_taken); ++n)
    path = (fs::current_path(ignored) / (n == 1 ? stem + ".cu" : fmt::format("{}_{}.cu", stem, n)))
               .string();
  open_.emplace_back(WorkingCopy::draft(path, std::move(text), recovery_folder_));
  setup.kernel = {};
  choose_kernel(setup, path);
  give(setup);
}

void Editing::restore(Setup& setup, int index) {
  const auto kept = std::next(aside_.begin(), index);
  close_current();
  open_.splice(open_.end(), aside_, kept);
  if (!has_path(*kept, setup.kernel.path)) choose_kernel(setup, kept->copy.path());
  with_copy(setup, &WorkingCopy::look_at_file);
}

void Editing::retry_recovery() {
  take_typing();
  for (std::list<OpenKernel>* kernels : {&open_, &aside_}) {
    for (OpenKernel& kernel : *kernels) kernel.copy.retry_recovery();
  }
}

const OpenKernel* Editing::kernel_at_risk() const {
  for (const std::list<OpenKernel>* kernels : {&open_, &aside_}) {
    for (const OpenKernel& kernel : *kernels) {
      if (kernel.copy.is_dirty() && !kernel.copy.recovery_problem().empty()) return &kernel;
    }
  }
  return nullptr;
}

void Editing::discard(int index) {
  const auto kept = std::next(aside_.begin(), index);
  kept->copy.discard();
  aside_.erase(kept);
}

}  // namespace wg
