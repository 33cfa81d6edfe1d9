#include "platform/program/link.hpp"

#include <algorithm>
#include <cstring>

namespace wg {
namespace {

constexpr std::size_t link_buffer_bytes = std::size_t{128} << 10;
}  // namespace

Link::Link(UniqueFd socket) : socket_(std::move(socket)), incoming_(link_buffer_bytes) {
  outgoing_.reserve(link_buffer_bytes);
}

void Link::write(const void* from, std::size_t bytes) {
  for (const char* next = static_cast<const char*>(from); bytes > 0;) {
    if (outgoing_.size() == link_buffer_bytes) flush();
    const std::size_t part = std::min(bytes, link_buffer_bytes - outgoing_.size());
    outgoing_.insert(outgoing_.end(), next, next + part);
    next += part;
    bytes -= part;
  }
}

void Link::read(void* to, std::size_t bytes) {
  for (char* next = static_cast<char*>(to); bytes > 0;) {
    while (!wait(-1, std::chrono::minutes(1))) continue;
    const std::size_t part = std::min(bytes, unread_.size());
    std::memcpy(next, unread_.data(), part);
    unread_ = unread_.subspan(part);
    next += part;
    bytes -= part;
  }
}

void Link::put_text(std::string_view text) {
  put(std::uint64_t{text.size()});
  write(text.data(), text.size());
}

std::string Link::get_text(std::size_t max_bytes) {
  const auto size = get<std::uint64_t>();
  if (size > max_bytes) throw LinkClosed();
  std::string text(size, '\0');
  read(text.data(), size);
  return text;
}

}  // namespace wg
