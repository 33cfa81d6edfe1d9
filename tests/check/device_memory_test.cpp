#include <set>

#include "check/programs.hpp"
#include "model/cards.hpp"
#include "observers/estimator.hpp"
#include "support/environment.hpp"

namespace wg {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr const char* pointer_kernels = R"(
struct Node { Node* next; int value; };
struct Pair { const int* from; int* to; };
__device__ int calls;
__constant__ int step = 3;
__global__ void copy_at(int* out, const int* in, long long at) { out[threadIdx.x] = in[at]; }
__global__ void walk(int* out, const Node* node) {
  int sum = 0;
  for (; node != nullptr; node = node->next) sum += node->value;
  *out = sum;
}
__global__ void shift(const Pair* pair) { pair->to[threadIdx.x] = pair->from[threadIdx.x + 32]; }
__global__ void leave_pointers(const int** out) { out[0] = &calls, out[1] = &step, ++calls; }
__global__ void follow(int* out, const int** in) {
  out[0] = *in[0], out[1] = *in[1], out[2] = __isGlobal(in[0]), out[3] = __isGlobal(in[1]);
  out[4] = __isConstant(in[1]), out[5] = __isShared(in[0]);
}
__global__ void unset_sum(int* out) {
  int sum;
  for (int i = 0; i < calls; ++i) sum += i;
  out[blockIdx.x] = sum;
}
)";

TEST(LocalPointers, DoNotOutliveTheirLaunch) {
  ProgramRig rig(R"(__global__ void relay(int** slot, int* out, int is_first) {
    int own[4] = {};
    own[threadIdx.x % 4] = 7;
    if (is_first) *slot = own; else *out = **slot;
  })");
  const std::uint64_t slot = rig.unwritten("slot", 1, 8).address;
  const std::uint64_t out = rig.unwritten("out", 1).address;
  EXPECT_EQ(faults_in(rig.check("relay", 1, 1, slot, out, 1)).size(), 0);
  EXPECT_THAT(faults_in(rig.check("relay", 1, 1, slot, out, 0)),
              testing::ElementsAre(testing::HasSubstr("a local variable of an earlier launch")));
}

TEST(DeviceMemory, HoldsManyAllocationsOfEachKind) {
  if (!runs_programs) GTEST_SKIP() << "only whole programs have managed memory";
  DeviceMemory memory;
  std::set<std::uint64_t> addresses;
  for (const MemoryKind kind : {MemoryKind::Device, MemoryKind::Managed, MemoryKind::KernelHeap}) {
    for (int i = 0; i < 100'000; ++i) {
      Allocation* allocation = memory.allocate(24, kind);
      ASSERT_NE(allocation, nullptr);
      ASSERT_EQ(allocation->address % 512, 0);
      ASSERT_EQ(allocation->address - host_visible_base < host_visible_bytes,
                kind == MemoryKind::Managed);
      ASSERT_EQ(memory.find(allocation->address + 30), allocation);
      addresses.insert(allocation->address);
    }
  }
  EXPECT_EQ(addresses.size(), 300'000);
  EXPECT_LT(*addresses.rbegin(), device_only_base + device_only_bytes);
  EXPECT_EQ(memory.live_bytes(), 300'000 * 24);
  EXPECT_EQ(memory.allocate(max_buffer_bytes + 1, MemoryKind::Device), nullptr);
}

TEST(DeviceMemory, UsesAFreedAddressAgainOnlyMuchLater) {
  DeviceMemory memory;
  std::map<std::uint64_t, int> last_use;
  for (int turn = 0; turn < 100'000; ++turn) {
    Allocation& allocation = *memory.allocate(100, MemoryKind::Device);
    const auto [known, is_new] = last_use.try_emplace(allocation.address, turn);
    ASSERT_TRUE(is_new || turn - std::exchange(known->second, turn) > 10'000);
    memory.free(allocation);
    ASSERT_TRUE(memory.find(allocation.address)->is_freed);
  }
  EXPECT_LT(last_use.size(), 20'000);
  EXPECT_EQ(memory.live_bytes(), 0);
}

TEST(DeviceMemory, SharesManagedMemoryThroughItsFile) {
  if (!runs_programs) GTEST_SKIP() << "only whole programs have managed memory";
  DeviceMemory memory;
  Allocation& managed = *memory.allocate(5000, MemoryKind::Managed);
  const Mapping file = Mapping::shared(memory.host_visible_file(), host_visible_bytes);
  std::byte& theirs = file.bytes()[managed.address - host_visible_base + 4999];
  theirs = std::byte{7};
  EXPECT_EQ(managed.bytes[4999], std::byte{7});
  memory.free(managed);
  EXPECT_EQ(theirs, std::byte{0});
}

TEST(DeviceMemory, CopiesWhichBytesAreWritten) {
  DeviceMemory memory;
  Allocation& from = *memory.allocate(16, MemoryKind::Device);
  Allocation& to = *memory.allocate(16, MemoryKind::Device);
  from.mark_written(4, 4);
  to.mark_written(0, 16);
  to.copy_written(8, from, 0, 8);
  EXPECT_FALSE(to.is_unwritten(7, 1));
  EXPECT_TRUE(to.is_unwritten(8, 4));
  EXPECT_FALSE(to.is_unwritten(11, 2));
}

TEST(ProgramLaunch, BlamesAFarIndexOnItsOwnBuffer) {
  ProgramRig rig(pointer_kernels);
  const Allocation& in = rig.holding("d_in", std::vector<int>(1000));
  const Allocation& out = rig.unwritten("d_out", 1);
  for (const std::int64_t at : {-1'000'000'000LL, 1000LL, 4'294'967'295LL}) {
    EXPECT_THAT(
        faults_in(rig.check("copy_at", 1, 1, out.address, in.address, at)),
        ElementsAre(AllOf(
            StartsWith("out-of-bounds: thread 0 of block 0 reads `d_in[" + std::to_string(at) +
                       "]`, but `d_in` (allocated on line 12) has 1,000 elements."),
            Not(HasSubstr("//@")))));
  }
}

TEST(ProgramLaunch, TellsNullHostAndFreedPointersApart) {
  ProgramRig rig(pointer_kernels);
  Allocation& freed = rig.unwritten("d_old", 8);
  freed.freed_at = "util.cu:30";
  rig.memory.free(freed);
  const Allocation& out = rig.unwritten("d_out", 1);
  const auto read = [&](std::uint64_t pointer) {
    const CheckReport report = rig.check("copy_at", 2, 1, out.address, pointer, std::int64_t{5});
    EXPECT_TRUE(report.cut_short);
    return faults_in(report);
  };
  EXPECT_THAT(read(0), ElementsAre(AllOf(StartsWith("out-of-bounds"), HasSubstr("null"))));
  EXPECT_THAT(read(0x7ffc'1234'5678), ElementsAre(StartsWith("host-pointer")));
  EXPECT_THAT(read(freed.address),
              ElementsAre(StartsWith("freed: thread 0 of block 0 reads `d_old[5]`, but `d_old` "
                                     "(allocated on line 12) was freed at util.cu:30.")));
}

TEST(ProgramLaunch, ReachesRegisteredMemoryAndAliases) {
  ProgramRig rig(pointer_kernels);
  constexpr std::uint64_t registered = 0x5555'0000'1004;
  constexpr std::uint64_t alias = 0x5555'0000'9000;
  rig.memory.adopt(registered, 40);
  rig.memory.on_registered_use = [](Allocation& used) { used.bytes[36] = std::byte{9}; };
  Allocation& out = rig.unwritten("out", 2);
  rig.memory.add_alias(alias, out);
  EXPECT_THAT(faults_in(rig.check("copy_at", 1, 2, alias, registered, std::int64_t{9})), IsEmpty());
  EXPECT_THAT(values_in<int>(out), ElementsAre(9, 9));
  EXPECT_THAT(faults_in(rig.check("copy_at", 1, 1, alias, registered, std::int64_t{10})),
              ElementsAre(StartsWith("host-pointer")));
}

TEST(ProgramLaunch, WalksAListOfAllocationsAndSavesIt) {
  ProgramRig rig(pointer_kernels);
  std::uint64_t head = 0;
  for (std::uint64_t value = 1; value <= 300; ++value) {
    head = rig.holding("node", std::vector{head, value}).address;
  }
  rig.holding("unused", std::vector<int>(8));
  const Allocation& out = rig.holding("out", std::vector{-1});
  Plan plan = rig.plan("walk", 1, 1, out.address, head);

  DeviceMemory scratch = rig.memory.scratch_copy();
  EXPECT_THAT(faults_in(check_launch(PreparedLaunch(plan, 0, scratch))), IsEmpty());
  EXPECT_THAT(values_in<int>(*scratch.find(out.address)), ElementsAre(45'150));
  EXPECT_GT(estimate_time(plan, rig.memory, find_card("h100")).value().time_ms, 0);
  EXPECT_THAT(values_in<int>(out), ElementsAre(-1));

  plan.buffers = scratch.copied_buffers();
  EXPECT_EQ(plan.buffers.size(), 301);
  DeviceMemory saved(plan);
  EXPECT_THAT(values_in<int>(*saved.find(out.address)), ElementsAre(-1));
  EXPECT_THAT(faults_in(check_plan(plan, saved)), IsEmpty());
  EXPECT_THAT(values_in<int>(*saved.find(out.address)), ElementsAre(45'150));
}

TEST(ProgramLaunch, FindsARaceBehindStoredPointers) {
  ProgramRig rig(pointer_kernels);
  // The second warp stores what the first has loaded, and nothing loads after a store.
  const Allocation& data = rig.holding("data", std::vector<int>(96, 1));
  const Allocation& other = rig.unwritten("other", 64);
  const auto shift = [&](std::uint64_t to) {
    return faults_in(
        rig.check("shift", 1, 64, rig.holding("pair", std::vector{data.address, to}).address));
  };
  EXPECT_THAT(shift(other.address), IsEmpty());
  EXPECT_THAT(shift(data.address), ElementsAre(StartsWith("race")));
}

TEST(ProgramLaunch, PassesPointersToVariablesBetweenModules) {
  ProgramRig rig(pointer_kernels);
  const Allocation& pointers = rig.unwritten("pointers", 2, 8);
  const Allocation& out = rig.unwritten("out", 6);
  for (int i = 0; i < 2; ++i) rig.check("leave_pointers", 1, 1, pointers.address);
  rig.program = ProgramRig(pointer_kernels, true).program;
  EXPECT_THAT(faults_in(rig.check("follow", 1, 1, out.address, pointers.address)), IsEmpty());
  EXPECT_THAT(values_in<int>(out), ElementsAre(2, 3, 1, 0, 1, 0));
}

TEST(ProgramLaunch, ChecksTheUnoptimizedBuildOnACopy) {
  ProgramRig rig(pointer_kernels);
  const Allocation& out = rig.holding("out", std::vector<int>(100'000, 5));
  rig.memory.variable(rig.program, "calls")->bytes[0] = std::byte{4};
  Plan plan = rig.plan("unset_sum", 100'000, 1, out.address);
  plan.programs = {ProgramRig(pointer_kernels, true).program};
  EXPECT_THAT(faults_in(check_unoptimized(plan, rig.program, rig.memory)),
              ElementsAre(StartsWith("uninitialised")));
  EXPECT_THAT(values_in<int>(out), Each(5));
}

}  // namespace
}  // namespace wg
