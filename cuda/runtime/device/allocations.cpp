#include "runtime/device/allocations.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "emulator/address.hpp"
#include "platform/shared_pages.hpp"
#include "runtime/device/report.hpp"
#include "runtime/device/variable_names.hpp"

namespace wg::runtime {
namespace {

std::string gib_text(std::uint64_t bytes) {
  return rounded(static_cast<double>(bytes) / (1 << 30)) + " GiB";
}

}  // namespace

bool is_shared_with_host(const Allocation& allocation) {
  return allocation.kind == MemoryKind::Pinned || allocation.kind == MemoryKind::Managed;
}

bool is_on_device(const Allocation* allocation) {
  return allocation != nullptr && allocation->kind != MemoryKind::Pinned &&
         allocation->kind != MemoryKind::Registered;
}

std::string name_in_message(const Allocation& allocation) {
  const std::string& name = allocation.region.name;
  if (allocation.origin.empty()) return name.empty() ? "an allocation" : "`" + name + "`";
  return name.empty() ? "the memory allocated on " + allocation.origin
                      : fmt::format("`{}` (allocated on {})", name, allocation.origin);
}

std::string element_in_message(const Allocation& allocation, std::int64_t offset) {
  if (allocation.element_bytes == 0) {
    return fmt::format("byte {} of {}", grouped(offset), name_in_message(allocation));
  }
  return fmt::format("element {} of {}", grouped(offset / allocation.element_bytes),
                     name_in_message(allocation));
}

Allocations::Allocations(Host& host, std::int64_t card_bytes, std::int64_t room_bytes)
    : host_(host), card_bytes_(card_bytes), room_bytes_(room_bytes) {}

void Allocations::add_sources(const std::vector<SourceFile>& files) {
  for (const SourceFile& file : files) {
    const std::string name = std::filesystem::path(file.name).filename().string();
    if (std::ranges::count(sources_, name, &SourceFile::name) == 0) {
      sources_.push_back({name, file.text});
    }
  }
}

std::string Allocations::line_name(const CallSite& site) const {
  return runtime::line_name(site, sources_.empty() ? "" : sources_[0].name);
}

std::string_view Allocations::source_of(const CallSite& site) const {
  const auto source = std::ranges::find(sources_, site.file, &SourceFile::name);
  return source == sources_.end() ? std::string_view() : source->text;
}

void Allocations::require_room(std::uint64_t bytes, MemoryKind kind) const {
  const std::int64_t live = memory_.live_bytes();
  if (bytes > (std::uint64_t{1} << 62)) {
    refuse(cudaErrorMemoryAllocation,
           fmt::format("Its size is {} bytes. A negative size often comes from a product that "
                       "overflows an `int`, so compute it in `size_t`.",
                       static_cast<std::int64_t>(bytes)));
  }
  const auto size = static_cast<std::int64_t>(bytes);
  if (size > card_bytes_ - (kind == MemoryKind::Device ? live : 0)) {
    refuse(cudaErrorMemoryAllocation,
           fmt::format("It asks for {}, and {} of the card's {} are in use. Check the size, and "
                       "free what is no longer needed.",
                       gib_text(bytes), gib_text(live), gib_text(card_bytes_)));
  }
  if (size > max_buffer_bytes || size > room_bytes_ - live) {
    refuse(cudaErrorMemoryAllocation,
           fmt::format("It asks for {}, with {} in use. A card has room for that, but here the "
                       "emulator holds {} in all, and under 2 GiB in one allocation. Use a smaller "
                       "size.",
                       gib_text(bytes), gib_text(live), gib_text(room_bytes_)),
           FindingKind::Unsupported);
  }
}

Allocation& Allocations::note(Allocation& allocation, const CallSite& site) {
  const auto [name, is_new] = names_.try_emplace(&site);
  if (is_new) name->second = variable_allocated_at(site, source_of(site));
  allocation.region.name = name->second;
  allocation.origin = line_name(site);
  records_[allocation.serial] = {
      .allocation = &allocation, .site = &site, .host_address = allocation.address};
  return allocation;
}

Allocation& Allocations::allocate(std::uint64_t bytes, MemoryKind kind, const CallSite& site) {
  require_room(bytes, kind);
  if (kind != MemoryKind::Device && !share_range()) {
    refuse_as_unsupported(
        "Pinned and managed memory need a large range of addresses, which the system refused. "
        "Lift the limit with `ulimit -v unlimited`.");
  }
  Allocation* allocation = memory_.allocate(static_cast<std::int64_t>(bytes), kind);
  if (allocation == nullptr) {
    refuse(cudaErrorMemoryAllocation,
           fmt::format("The emulator has no room beside the {} allocations that are in use. Free "
                       "those that are no longer needed.",
                       grouped(std::ssize(records_))),
           FindingKind::Unsupported);
  }
  if (kind != MemoryKind::Device && !SharedPages::is_image_of_range && bytes > 0 &&
      !host_.map(allocation->address, bytes, memory_.offset_in_host_visible_file(*allocation),
                 false)) {
    memory_.free(*allocation);
    refuse_as_unsupported("The system refused to share this memory with the program.");
  }
  return note(*allocation, site);
}

bool Allocations::share_range() {
  const std::uint64_t offset = SharedPages::is_image_of_range ? 0 : mapped_piecemeal;
  if (!is_mapped_) is_mapped_ = host_.map(host_visible_base, host_visible_bytes, offset, false);
  return is_mapped_;
}

Allocation& Allocations::adopt(Address address, std::uint64_t bytes, const CallSite& site) {
  require_room(bytes, MemoryKind::Registered);
  Allocation* allocation = memory_.adopt(address, static_cast<std::int64_t>(bytes));
  if (allocation == nullptr) refuse(cudaErrorInvalidValue, "That is no ordinary host memory.");
  return note(*allocation, site);
}

bool Allocations::share_variable(Allocation& variable, Address on_host) {
  const std::int64_t bytes = divide_up(variable.region.bytes, guard_page_bytes) * guard_page_bytes;
  if (!host_.map(on_host, bytes, memory_.offset_in_host_visible_file(variable), true)) return false;
  share_range();
  memory_.add_alias(on_host, variable);
  records_[variable.serial] = {.allocation = &variable, .host_address = on_host, .may_stay = true};
  return true;
}

void Allocations::free(Allocation& allocation, const CallSite& site) {
  allocation.freed_at = line_name(site);
  records_.erase(allocation.serial);
  memory_.free(allocation);
}

Location Allocations::locate(Address address) {
  Allocation* allocation = memory_.find(address);
  if (allocation == nullptr) return {address};
  const auto offset = static_cast<std::int64_t>(address - memory_.start_of(address));
  // Beside registered memory lies ordinary host memory, which it becomes again when it is freed.
  const bool is_ordinary =
      allocation->kind == MemoryKind::Registered &&
      (allocation->is_freed || offset < 0 || offset >= allocation->region.bytes);
  return is_ordinary ? Location{address} : Location{address, allocation, offset};
}

Location Allocations::locate(Address address, std::uint64_t bytes, const char* role) {
  if (address < guard_page_bytes) {
    refuse(cudaErrorInvalidValue,
           fmt::format("Its {} is a null pointer. Allocate the memory first, and check that the "
                       "allocation worked.",
                       role));
  }
  const Location found = locate(address);
  const Allocation* allocation = found.allocation;
  if (allocation == nullptr) return found;
  if (allocation->is_freed) {
    throw CallError{cudaErrorInvalidValue,
                    fmt::format("Its {} is {}, which was freed on {}. Free it after its last use.",
                                role, name_in_message(*allocation), allocation->freed_at),
                    FindingKind::Freed, allocation->region.name};
  }
  const std::int64_t size = allocation->region.bytes;
  if (found.offset < 0 || found.offset > size ||
      bytes > static_cast<std::uint64_t>(size - found.offset)) {
    throw CallError{
        cudaErrorInvalidValue,
        fmt::format(
            "It uses {} bytes of its {}{}, but {} has only {}. Sizes are in bytes, so check "
            "the `sizeof` both here and where it is allocated.",
            grouped(static_cast<std::int64_t>(bytes)), role,
            found.offset == 0 ? "" : ", starting at byte " + grouped(found.offset),
            name_in_message(*allocation), grouped(size)),
        FindingKind::OutOfBounds, allocation->region.name};
  }
  return found;
}

Allocations::Record* Allocations::record_of(const Allocation& allocation) {
  const auto found = records_.find(allocation.serial);
  return found == records_.end() ? nullptr : &found->second;
}

}  // namespace wg::runtime
