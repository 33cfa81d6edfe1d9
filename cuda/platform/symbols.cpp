#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "platform/system.hpp"

namespace wg {

std::string demangled_symbol(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;  // or else "f" would be taken for the type float
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

}  // namespace wg
