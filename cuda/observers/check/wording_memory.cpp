// The words for faults of memory accesses.
#include <fmt/format.h>

#include "observers/check/names.hpp"
#include "observers/check/wording.hpp"

namespace wg::check {
namespace {

const char* verb_of(AccessKind access) {
  if (access == AccessKind::Atomic) return "atomically updates";
  return access == AccessKind::Load ? "reads" : "writes";
}

/// "thread 3 of block 0 reads in[7]".
std::string access_text(const Fault& fault, const PreparedLaunch& launch, const ArrayView& array) {
  return fmt::format("{} {} {}", thread_name(launch.launch(), fault.party),
                     verb_of(fault.party.access), array.element_at(fault.offset));
}

constexpr const char* report_of_illegal_address =
    "Nothing at the launch. The next call that waits for the GPU returns "
    "cudaErrorIllegalAddress, and CUDA is lost to the process.";

std::string bounds_cure(const Fault& fault, const ArrayView& array, bool is_from_program) {
  const Region& region = *fault.region;
  if (array.is_dynamic_shared && fault.offset >= 0 && is_from_program) {
    return fmt::format(
        "The launch gives {} of dynamic shared memory. The third number in <<<>>> counts bytes, "
        "so multiply the number of elements by {}.",
        counted(region.bytes, "byte"), array.element_bytes);
  }
  if (array.is_dynamic_shared && fault.offset >= 0) {
    return fmt::format(
        "The launch gives {} of dynamic shared memory. Ask for enough, in bytes, with a line such "
        "as `//@ shared-bytes: {} * block.x * block.y`, which is the third number in <<<>>>.",
        counted(region.bytes, "byte"), array.element_bytes);
  }
  if (fault.offset / array.element_bytes > INT32_MAX) {
    return "An unsigned index below 0 wraps round like that: use an int, and test it against 0.";
  }
  if (fault.offset < 0) {
    return "The index is negative: clamp it, or skip the neighbours that lie beyond the edge.";
  }
  if (region.space == ptx::Space::Shared) {
    return fmt::format(
        "Make the array large enough for the block and any halo, and index it by threadIdx, not "
        "by the place in the grid.{}",
        is_from_program ? "" : " If it is made for another block, say which with `//@ block:`.");
  }
  if (region.allocation != nullptr && region.allocation->kind != MemoryKind::Variable &&
      (is_from_program || region.buffer < 0)) {
    return "Test the index against the size first: a grid that is rounded up has threads beyond "
           "the data. If the index is right, check the size of the allocation, which counts bytes.";
  }
  if (region.space != ptx::Space::Global || region.buffer < 0 || is_from_program) {
    return "Check the index, and the loop's last turn, against the declared size.";
  }
  return fmt::format(
      "Test the index against the size first: a grid that is rounded up has threads beyond the "
      "data, and the last element has no neighbour. If `{0}` should have more elements, say so "
      "with "
      "`//@ arg {0}: [count]`.",
      array.name);
}

std::string bounds_report(const Region& region) {
  if (region.space == ptx::Space::Global) {
    return "Nothing at the launch, and often nothing at all: the stray bytes may belong to another "
           "allocation. Where they do not, the next call that waits for the GPU returns "
           "cudaErrorIllegalAddress and CUDA is lost to the process. compute-sanitizer finds "
           "accesses outside an allocation, but not the ones into the next row.";
  }
  return "Nothing at the launch, and nothing at all while the stray bytes belong to a neighbouring "
         "array. Further out, the next call that waits for the GPU may return "
         "cudaErrorIllegalAddress, and then CUDA is lost to the process.";
}

template <class Test>
bool has_instruction(const PreparedLaunch& launch, Test test) {
  return std::ranges::any_of(launch.functions(), [&](const ptx::Function* function) {
    return std::ranges::any_of(function->instructions, test);
  });
}

bool has_atomic(const PreparedLaunch& launch, std::string_view operation) {
  return has_instruction(launch, [&](const ptx::Instruction& instruction) {
    return instruction.opcode == "atom" && instruction.has(operation);
  });
}

bool has_barrier_between(const PreparedLaunch& launch, Place first, Place last) {
  return has_instruction(launch, [&](const ptx::Instruction& instruction) {
    return instruction.opcode.starts_with("bar") && !instruction.has("warp") &&
           first < instruction.place && instruction.place < last;
  });
}

std::string race_cure(const Fault& fault, const PreparedLaunch& launch) {
  const Party& one = fault.party;
  const Party& other = fault.other;
  const bool is_shared = fault.region->space == ptx::Space::Shared;
  if (fault.lacks_scope) {
    return "An atomic such as atomicAdd_block() is atomic only among the threads of one block. Use "
           "the one without `_block`.";
  }
  if (has_atomic(launch, "cas") && has_atomic(launch, "exch")) {
    return "If a lock should keep them apart, it needs __threadfence() after it is taken and "
           "before it is given back.";
  }
  if (one.access == AccessKind::Store && other.access == AccessKind::Store &&
      one.place.line == other.place.line) {
    return "Give each element to one thread (does the index use every part of threadIdx and "
           "blockIdx that it should?), or combine the values with an atomic.";
  }
  if (one.place.line == other.place.line ||
      (!is_shared && one.access == AccessKind::Load && one.place < other.place)) {
    return fmt::format(
        "If several threads update one element, use an atomic such as atomicAdd(). If a thread "
        "reads its neighbours' elements, {}.",
        is_shared ? "read into a variable, call __syncthreads(), and then write"
                  : "write the results to a second buffer");
  }
  if (one.block != other.block) {
    const bool has_ticket = one.access == AccessKind::Load && other.access == AccessKind::Store &&
                            (has_atomic(launch, "add") || has_atomic(launch, "inc"));
    return fmt::format(
        "__syncthreads() cannot order two blocks: split the work into two launches, or {}.",
        has_ticket ? "if an atomic counts the finished blocks, call __threadfence() before it"
                   : "use atomics for both accesses");
  }
  const auto [first, last] = std::minmax(one.place, other.place);
  if (has_barrier_between(launch, first, last)) {
    return fmt::format(
        "A loop needs a second __syncthreads(), after line {}, so that no thread "
        "starts the next turn too soon.",
        last.line);
  }
  const bool in_one_warp = one.thread / warp_size == other.thread / warp_size;
  return fmt::format(
      "Put __syncthreads() between lines {} and {}, where every thread of the block comes to it.{}",
      first.line, last.line,
      in_one_warp ? " Even the lanes of one warp need that, or __syncwarp()." : "");
}

}  // namespace

Wording word_bad_access(const Fault& fault, const PreparedLaunch& launch) {
  if (fault.region == nullptr && launch.plan().is_from_program && emu::is_near_null(fault.offset)) {
    return {FindingKind::OutOfBounds,
            fmt::format("{} {} memory through a null pointer",
                        thread_name(launch.launch(), fault.party), verb_of(fault.party.access)),
            "Allocate the memory before the launch, and check that the allocation succeeded.",
            report_of_illegal_address};
  }
  if (fault.region == nullptr) {
    return {FindingKind::OutOfBounds,
            fmt::format("{} {} memory that belongs to no buffer",
                        thread_name(launch.launch(), fault.party), verb_of(fault.party.access)),
            "The pointer is null or unset, or the index is far out: an unsigned index below 0 "
            "wraps round to about four billion.",
            report_of_illegal_address};
  }
  const ArrayView array = view_of(launch, *fault.region, fault.bytes);
  const std::string access = access_text(fault, launch, array);
  if (fault.region->space == ptx::Space::Local && fault.cause == Cause::OutOfBounds) {
    return {FindingKind::OutOfBounds,
            fmt::format("{} {} element {} of a local array, which has {}",
                        thread_name(launch.launch(), fault.party), verb_of(fault.party.access),
                        fault.offset / array.element_bytes, array.size_text()),
            bounds_cure(fault, array, launch.plan().is_from_program), bounds_report(*fault.region)};
  }
  if (!fault.text.empty()) {
    return {FindingKind::OutOfBounds, fmt::format("{}, but {}", access, fault.text),
            "Only the host can set constant memory: write to a buffer instead.",
            bounds_report(*fault.region)};
  }
  if (fault.cause == Cause::Misaligned) {
    return {FindingKind::Misaligned,
            fmt::format("{0} as {1} bytes at once, but byte {2} is not a multiple of {1}", access,
                        fault.bytes, fault.offset),
            "Cast a pointer to a wider type only where the index is a multiple of that width, or "
            "access the elements one by one.",
            "Nothing at the launch. The next call that waits for the GPU returns "
            "cudaErrorMisalignedAddress, and CUDA is lost to the process."};
  }
  const bool starts_inside = fault.offset >= 0 && fault.offset < fault.region->bytes;
  return {FindingKind::OutOfBounds,
          fmt::format("{}{}, but {} has {}", access,
                      starts_inside ? fmt::format(" as {} bytes at once", fault.bytes) : "",
                      array.with_origin(), array.size_text()),
          bounds_cure(fault, array, launch.plan().is_from_program), bounds_report(*fault.region)};
}

Wording word_bad_pointer(const Fault& fault, const PreparedLaunch& launch) {
  const std::string thread = thread_name(launch.launch(), fault.party);
  if (fault.cause == Cause::HostPointer) {
    return {
        FindingKind::HostPointer,
        fmt::format("{} {} ordinary host memory", thread, verb_of(fault.party.access)),
        "A kernel cannot use memory from the host's malloc(), new or stack. Pass it a copy that "
        "cudaMalloc() allocated, or use cudaMallocManaged(). The same goes for pointers inside "
        "a struct, and for references.",
        report_of_illegal_address};
  }
  constexpr const char* report_of_heap =
      "Often nothing: the memory may belong to another thread by now, and the heap may be damaged.";
  if (fault.cause == Cause::BadFree && (fault.region == nullptr || fault.text.empty())) {
    return {FindingKind::Freed,
            thread + " frees a pointer that malloc() or new in a kernel did not return",
            "Free the very pointer that you were given. Memory from cudaMalloc() is freed by the "
            "host, with cudaFree().",
            report_of_heap};
  }
  const ArrayView array = view_of(launch, *fault.region, fault.bytes);
  const std::string freed = fault.text.empty() ? "freed" : "freed " + at_line(fault.text);
  if (fault.cause == Cause::BadFree) {
    return {FindingKind::Freed,
            fmt::format("{} frees {}, which was already {}", thread, array.with_origin(), freed),
            "Let one thread free it, once.", report_of_heap};
  }
  const bool is_on_heap = fault.region->allocation->kind == MemoryKind::KernelHeap;
  return {FindingKind::Freed,
          fmt::format("{}, but {} was {}", access_text(fault, launch, array), array.with_origin(),
                      freed),
          is_on_heap ? "Free it only after every thread has finished with it."
                     : "Free it only after the last launch that uses it.",
          is_on_heap ? report_of_heap : report_of_illegal_address};
}

Wording word_past_row(const Fault& fault, const PreparedLaunch& launch) {
  const ArrayView array = view_of(launch, *fault.region, fault.bytes);
  return {
      FindingKind::OutOfBounds,
      fmt::format("{} {} column {} of {}, but its rows have {}",
                  thread_name(launch.launch(), fault.party), verb_of(fault.party.access),
                  fault.offset / array.element_bytes, array.quoted(),
                  counted(fault.row_bytes / array.element_bytes, "element")),
      "That element belongs to another row. Make the rows long enough for any halo, or test the "
      "column first.",
      "Nothing, at any time: the access is still inside the array."};
}

Wording word_old_value(const Fault& fault, const PreparedLaunch& launch) {
  const std::string access =
      access_text(fault, launch, view_of(launch, *fault.region, fault.bytes));
  const std::string other = thread_name(launch.launch(), fault.other);
  constexpr const char* report = "Nothing, at any time. On a GPU the load may get the old value.";
  if (fault.cause == Cause::CopyNotAwaited) {
    return {
        FindingKind::Race,
        fmt::format("{}, but {} has not yet waited for its asynchronous copy to there on line {}",
                    access, other, fault.other.place.line),
        "Commit the copy and wait for it first, as with __pipeline_wait_prior(). If another "
        "thread reads it, call __syncthreads() after that wait.",
        report};
  }
  return {
      FindingKind::Race,
      fmt::format("{} through the read-only cache, but {} writes it on line {}", access, other,
                  fault.other.place.line),
      "__ldg() and `const __restrict__` are only for memory that the launch does not write. Use "
      "a plain load.",
      report};
}

Wording word_unset_memory(const Fault& fault, const PreparedLaunch& launch) {
  const Region& region = *fault.region;
  if (region.space == ptx::Space::Local) {
    return {FindingKind::Uninitialised,
            thread_name(launch.launch(), fault.party) +
                " reads a local array or variable before it has written it",
            "Give it a value where it is declared, such as `= {}`.",
            "Nothing, at any time: it holds whatever the thread's registers or stack held."};
  }
  const ArrayView array = view_of(launch, region, fault.bytes);
  const std::string what = fmt::format(
      "{}, which {} has written{}", access_text(fault, launch, array),
      launch.plan().is_from_program && region.allocation != nullptr ? "nothing" : "no thread",
      array.is_scalar ? "" : fmt::format("; {} has {}", array.with_origin(), array.size_text()));
  if (region.space == ptx::Space::Global) {
    const bool is_on_heap = region.allocation->kind == MemoryKind::KernelHeap;
    return {FindingKind::Uninitialised, what,
            is_on_heap ? "malloc() and new do not clear memory. Write the element first."
            : launch.plan().is_from_program
                ? "cudaMalloc() does not clear memory. Fill it with cudaMemcpy() or cudaMemset() "
                  "before the launch, or write the element first."
                : fmt::format(
                      "cudaMalloc() does not clear memory. Write the element first, or sum in a "
                      "variable and store that. If the host clears `{0}`, say so with "
                      "`//@ arg {0}: {1}zeros`.",
                      array.name, region.buffer == launch.plan().result ? "result " : ""),
            "Nothing, at any time. Fresh memory often holds zeros, so the first run may look "
            "right. compute-sanitizer --tool initcheck reports it."};
  }
  return {FindingKind::Uninitialised, what,
          fault.missed_barrier_line != 0
              ? fmt::format("Some threads exit before the barrier on line {}, and so store "
                            "nothing: let them fill their part, and return after the barrier.",
                            fault.missed_barrier_line)
              : "Shared memory does not start as zeros. Write every element that is read, in a "
                "loop if there are more elements than threads, and then call __syncthreads().",
          "Nothing, at any time: every access is in bounds. Unset shared memory holds whatever an "
          "earlier block left."};
}

Wording word_race(const Fault& fault, const PreparedLaunch& launch) {
  const ArrayView array = view_of(launch, *fault.region, fault.bytes);
  const bool in_one_block = fault.party.block == fault.other.block;
  const bool both_store =
      fault.party.access == AccessKind::Store && fault.other.access == AccessKind::Store;
  const std::string origin =
      array.origin.empty() ? "" : fmt::format(" (allocated {})", at_line(array.origin));
  return {
      FindingKind::Race,
      fmt::format("{}{}, and {} {} it{} on line {}, with {}", access_text(fault, launch, array),
                  origin,
                  in_one_block ? thread_name(launch.launch(), fault.other.thread)
                               : thread_name(launch.launch(), fault.other),
                  verb_of(fault.other.access), both_store ? " with another value" : "",
                  fault.other.place.line,
                  in_one_block ? "no barrier between" : "nothing to order the two blocks"),
      race_cure(fault, launch),
      fmt::format("Nothing, at any time. On a GPU the result depends on which {} runs first, so it "
                  "may differ from run to run, or even look right. {}",
                  in_one_block ? "warp" : "block",
                  fault.region->space == ptx::Space::Shared
                      ? "compute-sanitizer --tool racecheck reports it."
                      : "compute-sanitizer does not look for races in global memory.")};
}

Wording word_stored_twice(const Fault& fault, const PreparedLaunch& launch) {
  const ArrayView array = view_of(launch, *fault.region, fault.bytes);
  return {FindingKind::Overwritten,
          fmt::format("{}, to which {} has written the same value on line {}",
                      access_text(fault, launch, array), thread_name(launch.launch(), fault.other),
                      fault.other.place.line),
          "That is work done twice. A thread beyond the right edge lands in the next row, unless x "
          "is tested against the width.",
          "Nothing, at any time."};
}

}  // namespace wg::check
