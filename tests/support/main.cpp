// Every test program's main(). Like the product, each is also its own child process.
#include <gmock/gmock.h>

#include "compile/compile.hpp"
#include "gpu/runner.hpp"
#include "platform/child.hpp"
#include "platform/system.hpp"

namespace wg {
// Null in a program that has no roles of its own.
[[gnu::weak]] int serve_test_role(const std::string& role);
}  // namespace wg

int main(int argc, char** argv) {
  wg::prepare_console();
  const std::string role = wg::child_role(argc, argv);
  if (role == wg::compiler_role) return wg::serve_compiler();
  if (role == wg::launcher_role) return wg::serve_launcher();
  if (!role.empty()) return wg::serve_test_role != nullptr ? wg::serve_test_role(role) : 2;
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
