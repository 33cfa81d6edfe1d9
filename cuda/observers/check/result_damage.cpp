#include "observers/check/result_damage.hpp"

namespace wg::check {
namespace {

/// A struct of unlike members is known only as bytes, and some of those need never be written.
bool may_have_padding(const Buffer& buffer) {
  return buffer.element.scalar == Scalar::U8 && buffer.type_bytes >= 4 &&
         buffer.element.name != "uchar4";
}

}  // namespace

void ResultDamage::mark(Damage damage, std::uint32_t offset, unsigned bytes) {
  const Buffer& result = plan_.result_buffer();
  const std::size_t size = result.element.bytes();
  const std::scoped_lock lock(marks_.mutex);
  std::vector<Damage>& elements = marks_.elements;
  elements.resize(result.count());
  const std::size_t end = std::min(divide_up<std::size_t>(offset + bytes, size), elements.size());
  for (std::size_t i = offset / size; i < end; ++i) {
    if (elements[i] != Damage::Overwritten) elements[i] = damage;
  }
}

void ResultDamage::on_access(const Access& access) {
  if (access.kind == AccessKind::Load || !is_result_of(plan_, *access.region)) return;
  first_store_.note(block_, access.instruction->place);
  for_each_lane(access.lanes & suspects_[access.warp],
                [&](int lane) { mark(Damage::Raced, access.offsets[lane], access.bytes); });
}

std::int64_t mark_unwritten(const Buffer& result, std::span<const std::byte> written,
                            CheckReport& report) {
  if (written.empty() || std::memchr(written.data(), 0, written.size()) == nullptr) return 0;
  const int size = result.element.bytes();
  const int needed = may_have_padding(result) ? 1 : size;
  std::int64_t count = 0;
  report.damage.resize(result.count());
  for (std::int64_t i = 0; i < result.count(); ++i) {
    if (std::ranges::count(written.subspan(i * size, size), std::byte{1}) >= needed) continue;
    report.damage[i] = Damage::Unwritten;
    ++count;
  }
  return count;
}

}  // namespace wg::check
