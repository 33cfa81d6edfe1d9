#include "runtime/device/registered_memory.hpp"

namespace wg::runtime {

RegisteredMemory::RegisteredMemory(Device& device) : device_(device) {
  device.allocations.memory().on_registered_use = [this](Allocation& used) {
    if (fetched_.contains(&used)) return;
    device_.host.read_bytes(used.address, used.bytes);
    fetched_[&used].assign(used.bytes.begin(), used.bytes.end());
  };
}

void RegisteredMemory::write_back() const {
  for (const auto& [allocation, before] : fetched_) {
    const std::span<std::byte> now = allocation->bytes;
    for (std::size_t begin = 0, end = 0; begin < now.size(); begin = end + 1) {
      for (end = begin; end < now.size() && now[end] != before[end];) ++end;
      if (end > begin)
        device_.host.write_bytes(allocation->address + begin, now.subspan(begin, end - begin));
    }
  }
}

}  // namespace wg::runtime
