#include "emulator/memory/state.hpp"

namespace wg {
namespace {

constexpr std::uint64_t widest_alignment = 16;

/// A card's heap gives out blocks of 16 bytes.
std::int64_t heap_share(MemoryKind kind, std::int64_t bytes) {
  return kind == MemoryKind::KernelHeap ? divide_up<std::int64_t>(bytes + 1, 16) * 16 : 0;
}

bool is_within(std::span<const std::byte> part, std::span<const std::byte> whole) {
  return std::less_equal()(whole.data(), part.data()) &&
         std::less()(part.data(), whole.data() + whole.size());
}

Buffer buffer_of(const Allocation& allocation, const std::string& symbol) {
  const int element_bytes = std::max(allocation.element_bytes, 1);
  Buffer buffer{.name = allocation.region.name,
                .element = {"unsigned char"},
                .columns = allocation.region.bytes,
                .symbol = symbol,
                .type_bytes = element_bytes,
                .is_written = allocation.region.space == ptx::Space::Global,
                .address = allocation.address};
  if (allocation.bytes.empty() || allocation.is_unwritten(0, allocation.region.bytes))
    return buffer;
  buffer.contents = std::make_shared<Contents>(
      allocation.bytes.size(),
      [bytes = std::vector(allocation.bytes.begin(), allocation.bytes.end())](
          std::span<std::byte> to) { std::ranges::copy(bytes, to.begin()); });
  return buffer;
}

}  // namespace

Allocation& DeviceMemory::State::place(std::uint64_t address, std::int64_t bytes, MemoryKind kind) {
  Allocation& allocation = allocations[address] = {};
  const bool is_constant = emu::Address::of(address).area == emu::Area::Constant;
  allocation.serial = ++serials;
  allocation.address = address;
  allocation.kind = kind;
  allocation.region = {.space = is_constant ? ptx::Space::Constant : ptx::Space::Global,
                       .bytes = bytes,
                       .allocation = &allocation};
  allocation.is_all_written_ = kind != MemoryKind::Device && kind != MemoryKind::KernelHeap;
  live_bytes += bytes;
  heap_used += heap_share(kind, bytes);
  return allocation;
}

std::optional<emu::Address> DeviceMemory::State::take_slot(std::int64_t bytes, MemoryKind kind,
                                                           ptx::Space space) {
  return slots.take(bytes, kind, space, [&](std::uint32_t slot) {
    const std::uint64_t address = emu::Address{emu::Area::Global, slot}.bits();
    if (allocations.contains(address)) return true;
    if (original == nullptr) return false;
    const std::scoped_lock lock(original->mutex);
    return original->allocations.contains(address);
  });
}

void DeviceMemory::State::give_own_bytes(Allocation& allocation) {
  // Registered memory may start anywhere, and its atomics must be aligned here as they are there.
  const std::size_t skew = allocation.address % widest_alignment;
  allocation.own_bytes_ = emu::ZeroedBytes(skew + allocation.region.bytes);
  allocation.bytes = allocation.own_bytes_.bytes().subspan(skew);
}

SharedPages& DeviceMemory::State::file() {
  if (!host_visible) host_visible = std::make_unique<SharedPages>(host_visible_bytes);
  return *host_visible;
}

Allocation* DeviceMemory::State::allocate(std::int64_t bytes, MemoryKind kind, ptx::Space space) {
  if (bytes < 0 || bytes > max_buffer_bytes) return nullptr;
  if (kind == MemoryKind::KernelHeap && heap_used + heap_share(kind, bytes) > heap_bytes) {
    return nullptr;
  }
  // Only a program's own memory is shared with it.
  const bool is_shared = (kind == MemoryKind::Pinned || kind == MemoryKind::Managed) &&
                         original == nullptr && buffers.empty();
  const std::optional<emu::Address> slot = take_slot(bytes, kind, space);
  if (!slot) return nullptr;
  emu::ZeroedBytes own;
  std::span<std::byte> shared;
  try {
    if (is_shared) shared = file().take(slot->bits() - host_visible_base, bytes);
    if (!is_shared) own = emu::ZeroedBytes(bytes);
  } catch (const std::bad_alloc&) {
    slots.give_back(slot->index);
    return nullptr;
  }
  Allocation& allocation = place(slot->bits(), bytes, kind);
  allocation.own_bytes_ = std::move(own);
  allocation.bytes = is_shared ? shared : allocation.own_bytes_.bytes();
  return &allocation;
}

std::pair<std::uint64_t, std::uint64_t> DeviceMemory::State::starts_of(std::uint64_t address) {
  if (const emu::Address parts = emu::Address::of(address); parts.has_slot()) {
    return {address - parts.offset, address - parts.offset};
  }
  if (const auto after = host_ranges.upper_bound(address); after != host_ranges.begin()) {
    const auto& [start, range] = *std::prev(after);
    if (address - start < static_cast<std::uint64_t>(range.bytes)) return {range.address, start};
  }
  if (original == nullptr) return {};
  const std::scoped_lock lock(original->mutex);
  return original->starts_of(address);
}

Allocation* DeviceMemory::State::find(std::uint64_t address) {
  const std::uint64_t start = starts_of(address).first;
  if (const auto found = allocations.find(start); found != allocations.end()) return &found->second;
  return original == nullptr || start == 0 ? nullptr : copy_from_original(start);
}

Allocation* DeviceMemory::State::copy_from_original(std::uint64_t address) {
  const std::scoped_lock lock(original->mutex);
  Allocation* from = original->find(address);
  if (from == nullptr) return nullptr;
  if (from->kind == MemoryKind::Registered && on_original_use) on_original_use(*from);

  Allocation& copy = allocations[address];
  copy.serial = from->serial;
  copy.address = address;
  copy.kind = from->kind;
  copy.is_freed = from->is_freed;
  copy.region = from->region;
  copy.region.allocation = &copy;
  copy.origin = from->origin;
  copy.freed_at = from->freed_at;
  copy.element_bytes = from->element_bytes;
  copy.symbol_ = from->symbol_;
  if (from->is_freed) return &copy;
  give_own_bytes(copy);
  std::ranges::copy(from->bytes, copy.bytes.begin());
  copy.copy_written(0, *from, 0, copy.region.bytes);
  copied.push_back(address);
  return &copy;
}

DeviceMemory::DeviceMemory() : state_(std::make_unique<State>()) {}
DeviceMemory::DeviceMemory(DeviceMemory&&) noexcept = default;
DeviceMemory& DeviceMemory::operator=(DeviceMemory&&) noexcept = default;
DeviceMemory::~DeviceMemory() = default;

Allocation* DeviceMemory::allocate(std::int64_t bytes, MemoryKind kind) {
  const std::scoped_lock lock(state_->mutex);
  return state_->allocate(bytes, kind);
}

Allocation* DeviceMemory::adopt(std::uint64_t host_address, std::int64_t bytes) {
  const std::scoped_lock lock(state_->mutex);
  const auto next = state_->host_ranges.lower_bound(host_address);
  if (bytes <= 0 || bytes > max_buffer_bytes || host_address == 0 ||
      state_->starts_of(host_address).first != 0 ||
      (next != state_->host_ranges.end() && next->first < host_address + bytes)) {
    return nullptr;
  }
  Allocation& allocation = state_->place(host_address, bytes, MemoryKind::Registered);
  State::give_own_bytes(allocation);
  state_->host_ranges[host_address] = {bytes, host_address};
  return &allocation;
}

void DeviceMemory::add_alias(std::uint64_t host_address, Allocation& allocation) {
  const std::scoped_lock lock(state_->mutex);
  state_->host_ranges[host_address] = {allocation.region.bytes, allocation.address};
}

void DeviceMemory::free(Allocation& allocation) {
  const std::scoped_lock lock(state_->mutex);
  if (allocation.is_freed) return;
  const std::int64_t bytes = allocation.region.bytes;
  if (state_->host_visible && is_within(allocation.bytes, state_->host_visible->whole())) {
    state_->host_visible->give_back(allocation.bytes);
  }
  allocation.is_freed = true;
  allocation.bytes = {};
  allocation.own_bytes_ = {};
  allocation.own_copy_ = {};
  allocation.marks_ = {};
  allocation.written_prefix_ = 0;
  state_->live_bytes -= bytes;
  state_->heap_used -= heap_share(allocation.kind, bytes);
  if (const emu::Address address = emu::Address::of(allocation.address); address.has_slot()) {
    state_->slots.give_back(address.index);
  } else {
    state_->host_ranges.erase(allocation.address);  // it is ordinary host memory again
  }
}

Allocation* DeviceMemory::find(std::uint64_t address) {
  const std::scoped_lock lock(state_->mutex);
  return state_->find(address);
}

std::uint64_t DeviceMemory::start_of(std::uint64_t address) {
  const std::scoped_lock lock(state_->mutex);
  return state_->starts_of(address).second;
}

void DeviceMemory::note_use(Allocation& allocation) {
  if (allocation.kind != MemoryKind::Registered || !on_registered_use) return;
  const std::scoped_lock lock(state_->mutex);
  on_registered_use(allocation);
}

void DeviceMemory::for_each_live(const std::function<void(Allocation&)>& visit) {
  std::vector<Allocation*> live;
  {
    const std::scoped_lock lock(state_->mutex);
    for (auto& [address, allocation] : state_->allocations) {
      if (!allocation.is_freed) live.push_back(&allocation);
    }
  }
  std::ranges::sort(live, {}, &Allocation::serial);
  for (Allocation* allocation : live) visit(*allocation);
}

std::int64_t DeviceMemory::live_bytes() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->live_bytes;
}

void DeviceMemory::set_heap_bytes(std::int64_t bytes) {
  const std::scoped_lock lock(state_->mutex);
  state_->heap_bytes = bytes;
}

std::int64_t DeviceMemory::heap_bytes() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->heap_bytes;
}

void DeviceMemory::set_stack_bytes(std::int64_t bytes) {
  const std::scoped_lock lock(state_->mutex);
  state_->stack_bytes = bytes;
}

std::int64_t DeviceMemory::stack_bytes() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->stack_bytes;
}

std::uint64_t DeviceMemory::offset_in_host_visible_file(const Allocation& allocation) {
  const std::scoped_lock lock(state_->mutex);
  return allocation.bytes.data() - state_->file().whole().data();
}

int DeviceMemory::host_visible_file() {
  const std::scoped_lock lock(state_->mutex);
  return state_->file().descriptor();
}

DeviceMemory DeviceMemory::scratch_copy() const {
  const std::scoped_lock lock(state_->mutex);
  DeviceMemory copy;
  State& state = *copy.state_;
  state.original = state_.get();
  state.on_original_use = on_registered_use;
  state.slots.continue_after(state_->slots);
  state.buffers = state_->buffers;
  state.serials = state_->serials;
  state.live_bytes = state_->live_bytes;
  state.heap_used = state_->heap_used;
  state.heap_bytes = state_->heap_bytes;
  state.stack_bytes = state_->stack_bytes;
  return copy;
}

std::vector<Buffer> DeviceMemory::copied_buffers() const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<Buffer> buffers;
  for (const std::uint64_t address : state_->copied) {
    const std::scoped_lock original_lock(state_->original->mutex);
    const Allocation* allocation = state_->original->find(address);
    if (allocation != nullptr) buffers.push_back(buffer_of(*allocation, allocation->symbol_));
  }
  return buffers;
}

}  // namespace wg
