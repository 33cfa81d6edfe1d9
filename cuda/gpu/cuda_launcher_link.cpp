#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <condition_variable>
#include <thread>

#include "core/text.hpp"
#include "gpu/cuda_launcher_link.hpp"

namespace wg {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// Enough for starting CUDA, a large upload, or the driver's compiling PTX.
constexpr std::chrono::seconds setup_patience{60};

/// Passes a request to stop on, but no sooner than `stop_after_ms` from its own making.
class LateStop {
 public:
  explicit LateStop(const std::stop_token& stop) : on_stop_(stop, [this] { start_timer(); }) {}
  std::stop_token token() const { return late_.get_token(); }

 private:
  void start_timer() try {
    timer_ = std::jthread([this](const std::stop_token& ended) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_until(lock, ended, start_ + Milliseconds(stop_after_ms),
                                               [] { return false; });
      late_.request_stop();
    });
  } catch (const std::system_error&) {  // a stop callback must not throw
    late_.request_stop();
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::stop_source late_;
  std::jthread timer_;
  std::stop_callback<std::function<void()>> on_stop_;
};

LaunchError launcher_lost(const ChildError& error) {
  return LaunchError{fmt::format("The process that runs kernels on the GPU {}.", error.what())};
}

Child start_launcher() {
  try {
    return Child(launcher_role);
  } catch (const ChildError& error) {
    throw launcher_lost(error);
  }
}

void throw_if_failed(const LauncherAnswer& answer, const std::string& printed) {
  if (answer.outcome == LauncherAnswer::Outcome::Done) return;
  if (answer.outcome == LauncherAnswer::Outcome::OutOfMemory) {
    throw GpuError(GpuError::Kind::OutOfMemory, answer.message);
  }
  // The driver prints a line for each thread whose assert failed, with its place and its condition.
  std::string message = answer.message;
  if (const std::size_t found = printed.find(" Assertion `"); found != std::string::npos) {
    const std::size_t start = printed.rfind('\n', found) + 1;
    message += " " + printed.substr(start, printed.find('\n', found) - start);
  }
  LaunchError error(message);
  error.printed = printed;
  throw LaunchError(error);
}

}  // namespace

LauncherLink::LauncherLink() : child_(start_launcher()) {}

LauncherRequest LauncherLink::request_for(LauncherRequest::Kind kind, const Plan& plan) {
  constexpr std::size_t most_programs = 64;
  LauncherRequest request{.kind = kind, .plan = plan};
  for (const ProgramPtr& program : plan.programs) {
    send_program(program);
    request.program_hashes.push_back(program->hash);
  }
  if (kind != LauncherRequest::Kind::Facts) {
    for (const Buffer& buffer : plan.buffers) {
      if (buffer.contents) send_contents(buffer.contents);
      request.contents_ids.push_back(buffer.contents ? buffer.contents->id() : 0);
    }
  }
  while (programs_.size() > std::max(most_programs, plan.programs.size())) {
    request.ended_programs.push_back(programs_.front());
    programs_.erase(programs_.begin());
  }
  return request;
}

LauncherAnswer LauncherLink::ask(LauncherRequest request, int descriptor) {
  if (!printed_.is_open()) begin();
  try {
    LauncherAnswer answer = exchange(std::move(request), descriptor, setup_patience, {});
    throw_if_failed(answer, "");
    return answer;
  } catch (const ChildError& error) {
    throw launcher_lost(error);
  }
}

RunResult LauncherLink::launch(LauncherRequest request, const RunOptions& options, int descriptor) {
  constexpr double longest_patience_ms = 1e12;
  const std::chrono::milliseconds patience(
      std::llround(std::min(options.patience_ms, longest_patience_ms)));
  LauncherAnswer answer{LauncherAnswer::Outcome::Failed};
  try {
    const LateStop stop(options.stop);
    answer = exchange(std::move(request), descriptor, patience, stop.token());
  } catch (const ChildError& error) {
    answer.message =
        error.kind == ChildError::Kind::Ended ? launcher_lost(error).what()
        : error.kind == ChildError::Kind::Stopped
            ? "The launch was stopped."
            : fmt::format(
                  "The kernel was stopped after {} on the GPU. Look for a loop that never "
                  "ends, or try a smaller size.",
                  duration_text(options.patience_ms));
  }
  RunResult result = take_printed();
  throw_if_failed(answer, result.printed);
  result.kernel_ms = answer.kernel_ms;
  return result;
}

void LauncherLink::begin() {
  // The pipe never blocks, so its capacity is the bound on what a kernel prints.
  const UniqueFd writing_end = printed_.open(4 * max_printed_bytes);
  if (!writing_end) {
    throw LaunchError("The process that runs kernels on the GPU could not be given a pipe.");
  }
  ask({.kind = LauncherRequest::Kind::Begin}, writing_end.get());
}

void LauncherLink::send_program(const ProgramPtr& program) {
  if (std::erase(programs_, program->hash) == 0) {
    ask({.kind = LauncherRequest::Kind::AddProgram, .program = *program});
    has_news_ = true;
  }
  programs_.push_back(program->hash);
}

void LauncherLink::send_contents(const ContentsPtr& contents) {
  if (contents_.contains(contents->id())) return;
  ask({.kind = LauncherRequest::Kind::AddContents,
       .bytes = contents->size(),
       .contents_ids = {contents->id()}},
      contents->descriptor());
  contents_[contents->id()] = contents;
  has_news_ = true;
}

LauncherAnswer LauncherLink::exchange(LauncherRequest request, int descriptor,
                                      std::chrono::milliseconds patience,
                                      const std::stop_token& stop) {
  for (const auto& [id, contents] : contents_) {
    if (contents.expired()) request.ended_contents.push_back(id);
  }
  for (const std::uint64_t id : request.ended_contents) contents_.erase(id);
  Message message{to_bytes(request)};
  if (descriptor >= 0) message.descriptors.push_back(descriptor);
  is_usable_ = false;  // unless it answers
  LauncherAnswer answer = answer_from(child_.ask(message, patience, stop).bytes);
  is_usable_ = answer.is_usable;
  return answer;
}

RunResult LauncherLink::take_printed() {
  RunResult result;
  result.printed = printed_.take();
  result.printed_too_much = result.printed.size() > max_printed_bytes;
  if (result.printed_too_much) result.printed.resize(max_printed_bytes);
  return result;
}

}  // namespace wg
