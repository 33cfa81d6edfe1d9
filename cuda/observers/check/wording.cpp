#include "observers/check/wording.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "observers/check/names.hpp"

namespace wg::check {
namespace {

constexpr const char* report_of_hang =
    "Nothing: the next call that waits for the GPU never returns. On a card that drives a display, "
    "it returns cudaErrorLaunchTimeout after a few seconds, and CUDA is lost to the process.";

constexpr const char* report_of_crash =
    "Nothing at the launch. The next call that waits for the GPU returns an error such as "
    "cudaErrorLaunchFailure, and CUDA is lost to the process.";

Wording word_barrier(const Fault& fault, const Launch& launch) {
  const std::string waits = thread_name(launch, fault.party) + " waits at this barrier";
  const std::string other = thread_name(launch, fault.other.thread);
  const int other_line = fault.other.place.line;
  Wording words{FindingKind::Barrier, "",
                "Every thread of a block must come to the same __syncthreads(): move it out of the "
                "`if`, or give the loop the same number of turns in every thread.",
                "Nothing, as a rule. The behaviour is undefined: the kernel may hang, or go on "
                "before the data are ready. compute-sanitizer --tool synccheck finds some cases."};
  if (fault.cause == Cause::DifferentBarriers) {
    words.what = fmt::format("{}, while {} waits at another on line {}", waits, other, other_line);
  } else if (fault.cause == Cause::DifferentCalls) {
    words.what =
        fmt::format("{} in the call on line {}, while {} waits at it in the call on line {}", waits,
                    fault.text, other, other_line);
    words.cure =
        "Each call has a barrier of its own. Let every thread of the block make the same "
        "call, and choose its arguments by the condition instead.";
  } else if (fault.cause == Cause::DifferentTurns) {
    words.what = fmt::format("{}, while {} waits at it on another turn of the loop on line {}",
                             waits, other, other_line);
  } else if (fault.cause == Cause::SkippedBarrier) {
    words.what =
        fmt::format("{}, but {} goes round it and on to line {}", waits, other, other_line);
  } else if (fault.cause == Cause::StoreMissesBarrier) {
    words.what = fmt::format(
        "{} and then reads {}, but {}, which writes that on line {}, never "
        "comes to the barrier",
        waits, fault.region->name, other, other_line);
  } else if (fault.cause == Cause::BarrierDeadlock) {
    words.what = waits + (fault.text.empty() ? " for threads that wait elsewhere, so none can go on"
                                             : " for ever: " + fault.text);
    words.cure = "Every thread that a barrier is for must come to it, equally often.";
    words.cuda_reports = report_of_hang;
  } else {
    words.what = fmt::format("{}, but {} has exited", waits, other);
    words.cure = fmt::format(
        "{} Keep every thread until the last __syncthreads(), and guard the "
        "loads and stores instead.",
        fault.is_advice ? "Current cards tolerate that." : "Shared memory is then read unset.");
    words.cuda_reports =
        "Nothing, at any time: current cards do not wait for a thread that has exited.";
  }
  return words;
}

Wording word_warp_mask(const Fault& fault, const Launch& launch) {
  const std::string thread = fmt::format("{}, which is lane {},", thread_name(launch, fault.party),
                                         fault.party.thread % warp_size);
  Wording words{FindingKind::WarpMask, "",
                "The mask must name exactly the lanes that make the call. Let the whole warp make "
                "it with 0xffffffff, and give idle lanes a neutral value; or take the mask from "
                "__ballot_sync() before the branch.",
                "Nothing, as a rule: the values are undefined, and may look right on one card. "
                "compute-sanitizer --tool synccheck finds a lane that its own mask leaves out."};
  if (fault.cause == Cause::LaneNotInMask) {
    words.what =
        fmt::format("{} takes part, but the mask {:#010x} leaves it out", thread, fault.mask);
  } else if (fault.cause == Cause::MaskNamesAbsentLane && !fault.text.empty()) {
    words.what = fmt::format("{} uses `{}`, but lane {} does not", thread, fault.text,
                             fault.other.thread % warp_size);
    words.cure =
        "All 32 threads of a warp hold a matrix together, so all must make the call. Give the "
        "block whole warps, and let only a warp's index decide whether the call is made.";
  } else if (fault.cause == Cause::MaskNamesAbsentLane) {
    words.what = fmt::format("{} gives the mask {:#010x}, but lane {} does not make this call",
                             thread, fault.mask, fault.other.thread % warp_size);
  } else if (fault.cause == Cause::ShuffleFromAbsentLane) {
    words.what = fmt::format(
        "{} shuffles from a lane that takes no part, and {} uses that "
        "undefined value on line {}",
        thread, thread_name(launch, fault.other.thread), fault.other.place.line);
    words.cure =
        "A lane that has returned, or that the mask leaves out, gives no value. Keep the "
        "whole warp until the last shuffle, and give idle lanes a neutral value such as 0.";
  } else {
    words.what = thread + " waits for lanes that its mask names, but they wait elsewhere";
    words.cuda_reports = report_of_hang;
  }
  return words;
}

Wording word_fault(const Fault& fault, const PreparedLaunch& launch) {
  const std::string thread = thread_name(launch.launch(), fault.party);
  switch (fault.cause) {
    case Cause::OutOfBounds:
    case Cause::Misaligned:
      return word_bad_access(fault, launch);
    case Cause::Texture:
      return {FindingKind::OutOfBounds, fmt::format("{} {}", thread, fault.text),
              "Check how the object was made, and the coordinates. A surface counts x in bytes, so "
              "multiply the column by the element's size.",
              "A texture gives zeros, with no error. After a bad access to a surface, the next "
              "call that waits for the GPU fails, and CUDA is lost to the process."};
    case Cause::HostPointer:
    case Cause::Freed:
    case Cause::BadFree:
      return word_bad_pointer(fault, launch);
    case Cause::PastRow:
      return word_past_row(fault, launch);
    case Cause::CopyNotAwaited:
    case Cause::StaleLoad:
      return word_old_value(fault, launch);
    case Cause::LongPrintf:
      return {
          FindingKind::OutOfBounds,
          fmt::format("{} calls printf() with more than {} values", thread, max_printf_arguments),
          "A kernel's printf() takes no more than that. Split it into several calls.",
          "Nothing, at any time: the further values are not printed, or are printed wrongly."};
    case Cause::ForeignLocal:
      return {
          FindingKind::OutOfBounds,
          fmt::format("{} passes on a pointer to its own local variable, and {} uses it on line {}",
                      thread, thread_name(launch.launch(), fault.other), fault.other.place.line),
          "No thread can reach another's local memory. Put the variable in shared or global "
          "memory.",
          "Nothing, as a rule: the pointer leads each thread to its own local memory, so the "
          "values are wrong."};
    case Cause::StaleLocal:
      return {
          FindingKind::OutOfBounds,
          fmt::format("{} loads a pointer to a local variable of an earlier launch, and uses it "
                      "on line {}",
                      thread, fault.other.place.line),
          "A local variable ends with its thread. Put the value in global memory.",
          "Nothing, as a rule: the pointer leads each thread to its own local memory, so the "
          "values are wrong."};
    case Cause::BadShuffle:
      return {FindingKind::WarpMask,
              fmt::format("{} shuffles with a width of {}", thread, fault.offset),
              "The width must be 1, 2, 4, 8, 16 or 32. Round it up to a power of two, and give the "
              "spare lanes a neutral value such as 0.",
              "Nothing, at any time: the values are undefined."};
    case Cause::Stack:
      return {FindingKind::Stack, fmt::format("in {}, {}", thread, fault.text),
              "Check that the recursion has a case that ends it. If it must go that deep, use a "
              "loop, or raise the limit with cudaDeviceSetLimit(cudaLimitStackSize, bytes).",
              report_of_crash};
    case Cause::UnsetMemory:
      return word_unset_memory(fault, launch);
    case Cause::Race:
      return word_race(fault, launch);
    case Cause::StoredTwice:
      return word_stored_twice(fault, launch);
    case Cause::UnsetVariable:
      return {
          FindingKind::Uninitialised,
          fmt::format("{} reads a variable that has no value yet, and uses the outcome on line {}",
                      thread, fault.other.place.line),
          "Give it one where it is declared, such as `float sum = 0.0f`.",
          "Nothing when it runs, though the compiler may warn. The optimizer takes any value "
          "that suits it, so the result may change with the compiler's options."};
    case Cause::Endless:
      if (!fault.text.empty()) {
        return {FindingKind::Endless, fmt::format("in {}, {}", thread, fault.text),
                "Check that the recursion has a case that ends it, and comes nearer to that case.",
                report_of_crash};
      }
      return {FindingKind::Endless,
              thread + " is still running here after the most instructions that a block may take",
              "Check that the loop's variable changes, that its step is not 0 (as an integer "
              "division may be), and that its condition can become false.",
              report_of_hang};
    case Cause::Assert:
      return {FindingKind::Assert, fmt::format("{} fails assert({})", thread, fault.text),
              "The launch ends there.",
              "Nothing at the launch. The next call that waits for the GPU prints the condition "
              "and returns cudaErrorAssert, and CUDA is lost to the process."};
    case Cause::Trap:
      return {FindingKind::Assert,
              fmt::format("{} traps{}{}", thread, fault.text.empty() ? "" : " at ", fault.text),
              "That is what __trap() does, and code that the compiler knows to be undefined.",
              report_of_crash};
    case Cause::WarpDeadlock:
    case Cause::LaneNotInMask:
    case Cause::MaskNamesAbsentLane:
    case Cause::ShuffleFromAbsentLane:
      return word_warp_mask(fault, launch.launch());
    case Cause::BarrierDeadlock:
    case Cause::DifferentBarriers:
    case Cause::DifferentCalls:
    case Cause::DifferentTurns:
    case Cause::SkippedBarrier:
    case Cause::StoreMissesBarrier:
    case Cause::ExitBeforeBarrier:
      break;
  }
  return word_barrier(fault, launch.launch());
}

}  // namespace

Finding describe(const Fault& fault, const PreparedLaunch& launch) {
  Wording words = word_fault(fault, launch);
  Finding finding = finding_at(words.kind, launch.plan(), launch.pass(), fault.party.place);
  finding.other_line = fault.other.place.line;
  if (fault.region != nullptr && fault.region->space != ptx::Space::Local) {
    finding.buffer = fault.region->name;
    if (fault.row_bytes == 0) finding.offset = fault.offset;
  }
  finding.block = fault.party.block;
  finding.thread = launch.launch().block.place_of(fault.party.thread);
  finding.count = fault.count;
  finding.message = fmt::format(
      "{}{}. {}", words.what,
      fault.count > 1 ? fmt::format("; {} such cases", grouped(fault.count)) : "", words.cure);
  finding.cuda_reports = std::move(words.cuda_reports);
  return finding;
}

}  // namespace wg::check

namespace wg {

Finding finding_of(const Unsupported& lack, const Plan& plan, int pass) {
  Finding finding = check::finding_at(FindingKind::Unsupported, plan, pass, lack.place);
  finding.message =
      fmt::format("the emulator cannot run {}. The kernel cannot be checked, but may run on a GPU.",
                  lack.what());
  finding.cuda_reports = "Nothing: this is a limit of the emulator, not of CUDA.";
  return finding;
}

}  // namespace wg
