// Which thread stores where: the list of a block's stores, and the slice that finds them quickly.
#include <set>

#include "counters/counting.hpp"
#include "observers/writers.hpp"
#include "ptx/analysis.hpp"

namespace wg {
namespace {

using ModulePtr = std::shared_ptr<const ptx::Module>;

/// Each global store and atomic of a launch: its block, thread, instruction, region and offset.
class StoreLog final : public Observer {
 public:
  std::vector<std::array<std::int64_t, 5>> stores;

  unsigned wants() const override { return Accesses; }
  void on_block_end() override { ++block_; }
  void on_fault(const RunFault& fault) override {
    ADD_FAILURE() << "a fault on line " << fault.place.line;
  }
  void on_access(const Access& access) override {
    if (access.kind == AccessKind::Load || access.region->space != ptx::Space::Global) return;
    for (int lane = 0; lane < warp_size; ++lane) {
      if (!has_lane(access.lanes, lane)) continue;
      stores.push_back({block_, access.warp * warp_size + lane, access.instruction->id,
                        access.region->buffer, access.offsets[lane]});
    }
  }

 private:
  int block_ = 0;
};

ModulePtr slice_of(const Plan& plan, int pass = 0) {
  const ModulePtr whole = ptx::module_of(plan.programs[plan.launches[pass].program]);
  auto slice = ptx::slice_for_stores(*whole, plan.signature(pass).symbol);
  return slice ? std::make_shared<ptx::Module>(std::move(*slice)) : nullptr;
}

auto stores_of(const Plan& plan, int pass, const ModulePtr& module) {
  DeviceMemory memory(plan);
  StoreLog log;
  Observer* const observer = &log;
  EXPECT_TRUE(run_launch(PreparedLaunch(plan, pass, memory, module), {&observer, 1}));
  std::ranges::sort(log.stores);
  return std::move(log.stores);
}

void expect_same_stores(const Plan& plan) {
  for (int pass = 0; pass < plan.passes(); ++pass) {
    const ModulePtr slice = slice_of(plan, pass);
    ASSERT_NE(slice, nullptr);
    const auto whole = stores_of(plan, pass, nullptr);
    EXPECT_FALSE(whole.empty());
    EXPECT_TRUE(stores_of(plan, pass, slice) == whole);
  }
}

/// Two blocks run `body`.
KernelPlan plan_of_body(const std::string& body, const std::string& helpers = "") {
  return plan_of(file_of_text(R"(//@ block: 64 fixed
//@ blocks: 2
//@ arg in: ramp [1000]
//@ arg out: result zeros [1000]
//@ arg n: 50
)" + helpers + R"(
__global__ void k(const int* in, int* out, int n) {
  const int t = threadIdx.x;
)" + body + "\n}\n"));
}

TEST(Slice, SoundKernelsStoreToTheSamePlaces) {
  for (const auto& entry : std::filesystem::directory_iterator("data/kernels/sound")) {
    if (entry.path().extension() != ".cu") continue;
    SCOPED_TRACE(entry.path());
    const KernelFile file = file_at(entry.path());
    const bool needs_whole_tiles = file.directives.size->width % 32 == 0;
    const Plan plan = plan_of(file, needs_whole_tiles ? Extent{64, 64} : Extent{45, 45});
    expect_same_stores(plan);
    expect_same_stores(*as_written(plan));
  }
}

TEST(Slice, BuiltInKernelsStoreToTheSamePlaces) {
  for (const Filter& filter : all_filters()) {
    for (const Variant& variant : filter.variants) {
      SCOPED_TRACE(filter.name + " " + variant.name);
      const Plan plan =
          plan_of(*variant.file, Extent{77, 19}, Dim3{33, 7}, {{{"kernel-size", 3}, {"work", 1}}});
      // Whether these store a bin depends on their own atomics.
      if (filter.name == "histogram" && variant.name != "global-atomics") {
        EXPECT_EQ(slice_of(plan), nullptr);
      } else {
        expect_same_stores(plan);
      }
    }
  }
}

TEST(Slice, AConvolutionLosesItsLoopsAndItsTile) {
  const KernelPlan plan = plan_of(file_of_variant("log", "shared-tile"), Extent{16, 16},
                                  Dim3{16, 16}, {{{"kernel-size", 63}}});
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory, slice_of(plan));
  Counter counter(launch);
  EXPECT_LT(BlockRunner(launch).run({0, 0, 0}, counter).instructions, 8 * 40);
  EXPECT_EQ(counter.counts().total(Action::SharedStore).requests, 0);
  EXPECT_EQ(counter.counts().total(Action::GlobalStore).lanes, 256);
}

TEST(Slice, KeepsTheSharedMemoryLocalsShufflesAndCallsThatDecideAnAddress) {
  const Plan plan = plan_of_body(R"(
  __shared__ int places[64];
  places[t] = in[3 * t];
  __syncthreads();
  int steps[] = {1, 2, 5};
  int place = __shfl_xor_sync(~0u, places[63 - t], 1) + steps[t % 3];
  while (place % 7 != 0) ++place;
  put(out, next(place), in[t]);
  put(out, 500 + t, t);)",
                                 R"(
__noinline__ __device__ int next(int place) { return place % 2 ? place + 1 : 2 * place; }
__noinline__ __device__ void put(int* to, int at, int value) { if (at > 30) to[at] = value; })");
  expect_same_stores(plan);
  expect_same_stores(*as_written(plan));
}

TEST(Slice, GivesUpWhereAPlaceDependsOnWhatTheKernelStores) {
  EXPECT_EQ(slice_of(plan_of_body("out[1 + atomicAdd(out, 1)] = t;")), nullptr);
  EXPECT_EQ(slice_of(plan_of_body(
                "out[t] = in[t];\n__syncthreads();\nif (out[63 - t] > n) out[t + 64] = 1;")),
            nullptr);
}

std::vector<ElementStore> listed_stores(const Plan& plan, Index3 block) {
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory);
  Writers writers(launch, plan.result);
  BlockRunner runner(launch);
  runner.run({0, 0, 0}, writers);
  runner.run(block, writers);
  return {writers.stores().begin(), writers.stores().end()};
}

TEST(Writers, WideAndNarrowStoresCountWholeElements) {
  const KernelPlan plan = plan_of_body(R"(
  if (t == 33) ((int4*)out)[2 + blockIdx.x] = make_int4(1, 2, 3, in[0]);
  if (t == 2) ((char*)out)[401] = 1;
  if (t == 5) atomicAdd(out + 7, 1);)");
  EXPECT_THAT(listed_stores(plan, {1, 0, 0}),
              testing::UnorderedElementsAre(ElementStore{12, 4, 33}, ElementStore{100, 1, 2},
                                            ElementStore{7, 1, 5}));
}

TEST(Writers, RepeatedStoresDoNotGrowTheList) {
  const auto stores = listed_stores(
      plan_of_body("for (int i = 0; i < 100 * n; ++i) atomicAdd(out + t + i % 2 * 64, 1);"),
      {1, 0, 0});
  EXPECT_LT(stores.size(), 64U * 5000 / 4);
  EXPECT_EQ(std::set(stores.begin(), stores.end()).size(), 128U);
}

TEST(Writers, ATiledWarpIsAnEightByFourPatch) {
  const KernelPlan plan =
      plan_of(file_of_variant("circles", "tiled"), Extent{100, 50}, Dim3{256, 1});
  std::set<std::int64_t> columns;
  std::set<std::int64_t> rows;
  for (const ElementStore& store : listed_stores(plan, {0, 0, 0})) {
    if (store.thread / warp_size != 3) continue;
    columns.insert(store.first % 100);
    rows.insert(store.first / 100);
  }
  EXPECT_THAT(columns, testing::ElementsAre(8, 9, 10, 11, 12, 13, 14, 15));
  EXPECT_THAT(rows, testing::ElementsAre(4, 5, 6, 7));
}

}  // namespace
}  // namespace wg
