// What a file's comments and strings must not change.
#include <gmock/gmock.h>

#include "support/plans.hpp"

namespace wg {

namespace {

std::string refusal_with_host_code(const std::string& host_code) {
  return plan_of(file_of_text("__global__ void big(float* out) { *out = 1; }\n"
                              "__global__ void other(float* out) { *out = 2; }\n"
                              "//@ shared-bytes: 65536\n"
                              "int main() {\n" +
                              host_code + "\n}\n"))
      .refusal;
}

TEST(HostCode, OptsInToMoreSharedMemoryOnlyByARealCall) {
  const auto call = [](const std::string& kernel) {
    return "cudaFuncSetAttribute(" + kernel +
           ", cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);";
  };
  EXPECT_EQ(refusal_with_host_code(call("big")), "");
  EXPECT_EQ(refusal_with_host_code("#define ALLOW(k) " + call("k") + "\nALLOW(big)"), "");
  EXPECT_EQ(refusal_with_host_code("auto* kernel = big; " + call("kernel")), "");
  for (const std::string& idle :
       {"// " + call("big"), "puts(\"" + call("big") + "\");", "#if 0\n" + call("big") + "\n#endif",
        "#define NEVER_USED " + call("big"), call("other")}) {
    EXPECT_THAT(refusal_with_host_code(idle), testing::HasSubstr("opt-in")) << idle;
  }
}

TEST(HostCode, OnlyALineOfItsOwnAsksForANewerCard) {
  EXPECT_EQ(file_of_text("//@ needs-arch: 80\n").directives.least_arch, 80);
  EXPECT_EQ(file_of_text("// Do not write //@ needs-arch: 80 here.\n").directives.least_arch, 0);
  EXPECT_THROW(file_of_text("//@ needs-arch: new\n"), KernelError);
}

}  // namespace

}  // namespace wg
