#include "runtime/device/host.hpp"

namespace wg::runtime {

void Host::read_bytes(Address from, std::span<std::byte> to) {
  link_.put(Order::Read, from, std::uint64_t{to.size()});
  link_.flush();
  link_.read(to.data(), to.size());
}

void Host::write_bytes(Address to, std::span<const std::byte> from) {
  link_.put(Order::Write, to, std::uint64_t{from.size()});
  link_.write(from.data(), from.size());
}

Address Host::not_null(Address address) {
  if (address == 0) {
    refuse(cudaErrorInvalidValue,
           "It was given a null pointer where it needs the address of a variable. Put `&` before "
           "the variable's name.");
  }
  return address;
}

void Host::print(std::string_view text, Order where) {
  link_.put(where);
  link_.put_text(text);
}

bool Host::map(Address address, std::uint64_t bytes, std::uint64_t offset, bool replaces) {
  link_.put(Order::Map, address, bytes, offset, replaces);
  link_.flush();
  return link_.get<std::uint8_t>() != 0;
}

void Host::protect(Address address, std::uint64_t bytes, PageAccess access) {
  link_.put(Order::Protect, address, bytes, access);
}

void Host::run_function(Address function, Address data, std::optional<Address> stream) {
  link_.put(stream ? Order::RunCallback : Order::RunFunction, function, data);
  if (stream) link_.put(*stream);
  link_.flush();
  link_.get<std::uint8_t>();
}

}  // namespace wg::runtime
