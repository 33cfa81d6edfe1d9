#pragma once

#include <driver_types.h>

#include <optional>
#include <string>

#include "core/finding.hpp"

namespace wg::runtime {

/// Thrown by a call's handler. The call returns `code`, and the finding has the call's line.
struct CallError {
  int code = cudaErrorInvalidValue;
  std::string cause;  ///< whole sentences; empty where this only follows from an earlier fault
  FindingKind kind = FindingKind::Api;
  std::string buffer;
  std::string code_name;  ///< where `code` is a library's own status, and no `cudaError_t`
};

[[noreturn]] inline void refuse(int code, std::string cause, FindingKind kind = FindingKind::Api) {
  throw CallError{code, std::move(cause), kind};
}

/// For a call that works on a card.
[[noreturn]] inline void refuse_as_unsupported(std::string cause) {
  refuse(cudaErrorNotSupported, std::move(cause), FindingKind::Unsupported);
}

}  // namespace wg::runtime
