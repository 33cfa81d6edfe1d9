#include "runtime/device/launch_watcher.hpp"

#include <driver_types.h>
#include <fmt/core.h>

namespace wg::runtime {
namespace {

/// Several times what a card keeps of one launch.
constexpr std::size_t most_printed_by_launch = std::size_t{32} << 20;
/// A card maps memory in pages of this size, so a nearer stray access usually goes unnoticed.
constexpr std::int64_t card_page_bytes = std::int64_t{2} << 20;

int error_of(const RunFault& fault) {
  switch (fault.kind) {
    case RunFault::Kind::OutOfBounds:
    case RunFault::Kind::Freed:
    case RunFault::Kind::HostPointer: {
      const bool is_far = fault.region == nullptr || fault.offset < -card_page_bytes ||
                          fault.offset > fault.region->bytes + card_page_bytes;
      return fault.is_illegal_address || is_far ? cudaErrorIllegalAddress : cudaSuccess;
    }
    case RunFault::Kind::BadFree:
    case RunFault::Kind::BadShuffle:
    case RunFault::Kind::LongPrintf:
    case RunFault::Kind::PastRow:
      return cudaSuccess;
    case RunFault::Kind::Texture:
      return fault.is_illegal_address ? cudaErrorIllegalAddress : cudaSuccess;
    case RunFault::Kind::Stack:
      return cudaErrorIllegalAddress;
    case RunFault::Kind::Misaligned:
      return cudaErrorMisalignedAddress;
    case RunFault::Kind::Assert:
      return cudaErrorAssert;
    default:
      return cudaErrorLaunchFailure;
  }
}

}  // namespace

void LaunchWatcher::merge(LaunchWatcher& other) {
  printed_.merge(other.printed_);
  if (error_ != 0) return;
  error_ = other.error_;
  message_ = other.message_;
}

std::string LaunchWatcher::printed() const {
  std::string all;
  for (const auto& [block, text] : printed_) all += text;
  return all;
}

void LaunchWatcher::on_fault(const RunFault& fault) {
  if (error_ != 0) return;
  error_ = error_of(fault);
  if (error_ == 0) return;
  halt_.request_stop();
  if (fault.kind != RunFault::Kind::Assert) return;
  const Index3 thread = launch_->launch().block.place_of(fault.thread);
  message_ =
      fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                  launch_->plan().program(0).files.at(fault.place.file).name, fault.place.line,
                  launch_->launch().kernel, fault.block.x, fault.block.y, fault.block.z, thread.x,
                  thread.y, thread.z, fault.text);
}

void LaunchWatcher::on_print(std::string_view text) {
  printed_bytes_ += text.size();
  if (printed_bytes_ <= most_printed_by_launch) printed_[block_] += text;
}

}  // namespace wg::runtime
