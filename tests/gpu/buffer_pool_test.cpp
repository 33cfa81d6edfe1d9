#include "gpu/buffer_pool.hpp"

#include "support/gpu.hpp"

namespace wg {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20;

/// A pool over a card that only keeps count.
class Pool : public testing::Test {
 protected:
  static Upload contents(std::uint64_t id) { return {id, {}, std::make_shared<int>()}; }

  GpuAllocation allocate(std::size_t bytes) {
    if (held + bytes > capacity) throw GpuError(GpuError::Kind::OutOfMemory, "full");
    held += bytes;
    ++allocations;
    return {new char, [this, bytes](void* memory) {
              held -= bytes;
              delete static_cast<char*>(memory);
            }};
  }

  std::size_t capacity = 4096 * mib;
  std::size_t held = 0;
  int allocations = 0;
  int uploads = 0;
  BufferPool pool{[this](std::size_t bytes) { return allocate(bytes); },
                  [this](void*, std::span<const std::byte>) { ++uploads; }};
  Upload first = contents(1);
  Upload second = contents(2);
};

TEST_F(Pool, TwoPlansTakeTurnsWithOneUploadEach) {
  for (int turn = 0; turn < 3; ++turn) {
    pool.take({{32 * mib, &first}, {8 * mib}});
    pool.take({{32 * mib, &second}, {8 * mib}});
  }
  EXPECT_EQ(uploads, 2);
  EXPECT_EQ(allocations, 3);
}

TEST_F(Pool, OnlyNeedsWithTheSameContentsShare) {
  const std::vector<void*> memory = pool.take({{mib, &first}, {mib}, {mib, &first}, {mib}});
  EXPECT_EQ(memory[0], memory[2]);
  EXPECT_NE(memory[1], memory[3]);
  EXPECT_EQ(uploads, 1);
  EXPECT_EQ(held, 3 * mib);
}

TEST_F(Pool, EndedContentsLeaveTheirMemoryToNewOnes) {
  for (std::uint64_t id = 10; id < 20; ++id) {
    const Upload table = contents(id);
    pool.take({{1000 * id, &table}});
  }
  EXPECT_EQ(uploads, 10);
  EXPECT_EQ(allocations, 1);
}

TEST_F(Pool, FreesBeforeItAllocates) {
  capacity = 1500 * mib;
  pool.take({{600 * mib, &first}, {600 * mib}});
  pool.take({{700 * mib, &second}, {700 * mib}});
  pool.take({{mib}});
  EXPECT_EQ(held, mib);
}

TEST_F(Pool, SparesGoWhenMemoryRunsOut) {
  capacity = 100 * mib;
  pool.take({{60 * mib, &first}});
  pool.take({{60 * mib, &second}});
  EXPECT_EQ(held, 60 * mib);
  EXPECT_THAT([&] { pool.take({{60 * mib, &second}, {60 * mib}}); }, on_gpu::runs_out_of_memory());
  pool.take({{60 * mib, &second}});
  EXPECT_EQ(uploads, 2);
}

}  // namespace
}  // namespace wg
