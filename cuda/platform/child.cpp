#include "platform/child.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wg {

Child::~Child() {
  if (!failure_) reap();
}

Message Child::ask(const Message& request, std::chrono::milliseconds patience,
                   const std::stop_token& stop) {
  if (failure_) throw ChildError(*failure_);
  patience = std::min<std::chrono::milliseconds>(patience, std::chrono::years(1));
  try {
    return exchange(request, std::chrono::steady_clock::now() + patience, stop);
  } catch (const ChildError& error) {
    std::string how = reap();
    if (error.kind == ChildError::Kind::Stopped) how = "was stopped";
    if (error.kind == ChildError::Kind::TimedOut) {
      how = fmt::format("gave no answer in {:g} s", static_cast<double>(patience.count()) / 1000);
    }
    failure_.emplace(error.kind, how);
    throw ChildError(*failure_);
  }
}

}  // namespace wg
