// A long history is packed, and must lose nothing by that.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "checking.hpp"
#include "observers/check/chunk.hpp"

namespace wg::test {
namespace {

/// The marks go in runs of random lengths and slopes.
check::Chunk random_chunk(std::mt19937_64& random, const std::vector<std::byte>& memory,
                          unsigned cell_bytes) {
  check::Chunk chunk{.number = 1};
  for (int plane = 0; plane < check::PlaneCount; ++plane) {
    const std::array<std::uint64_t, 4> choices{0, ~std::uint64_t{0}, random(), random() << 17};
    check::Chunk::Page& page = chunk.mark(plane, choices.at(random() % choices.size()));
    for (auto* words : {&page.latest, &page.second}) {
      for (unsigned cell = 0; cell < check::Chunk::cell_count;) {
        const auto first = static_cast<check::Mark>(random());
        const unsigned shift = random() % 8;
        for (unsigned i = 0, length = 1 + random() % (1 + random() % 64);
             i < length && cell < check::Chunk::cell_count; ++i) {
          (*words)[cell++] = first + (i >> shift);
        }
      }
    }
    const unsigned changed = random() % (2 * check::Chunk::cell_count);
    for (unsigned cell = 0; plane == check::Writers && cell < check::Chunk::cell_count; ++cell) {
      page.second[cell] = 0;
      std::memcpy(&page.second[cell], &memory[(check::Chunk::cell_count + cell) * cell_bytes],
                  cell_bytes);
      page.second[cell] ^= cell == changed ? 1 : 0;
    }
  }
  return chunk;
}

TEST(History, AChunkComesBackAsItWasPacked) {
  std::mt19937_64 random(1);
  std::vector<std::byte> memory(512);
  for (std::byte& byte : memory) byte = static_cast<std::byte>(random());
  for (int round = 0; round < 3000; ++round) {
    const check::Cells cells{1U << round % 3, round % 2 == 0 ? memory.data() : nullptr};
    const check::Chunk chunk = random_chunk(random, memory, cells.bytes);
    check::Chunk back = random_chunk(random, memory, cells.bytes);
    check::PackedChunk(chunk, cells).unpack(back, cells);
    ASSERT_EQ(back.marked, chunk.marked);
    for (int plane = 0; plane < check::PlaneCount; ++plane) {
      for (unsigned cell = 0; cell < check::Chunk::cell_count; ++cell) {
        ASSERT_EQ(back.latest(plane, cell), chunk.latest(plane, cell));
        ASSERT_EQ(back.second(plane, cell), chunk.second(plane, cell));
      }
    }
  }
}

/// Thread 0 of the last block does `last`, long after thread 77 of block 0 has stored 5 to `a[77]`.
std::string faults_long_after(const std::string& type, const std::string& last) {
  const KernelPlan plan = plan_on_noise(kernel_file({"own.cu", fmt::format(R"(//@ block: 256
    //@ blocks: 1200
    //@ arg a: zeros [307200]
    //@ arg out: result zeros [1]
    __global__ void k({}* a, int* out) {{
      a[blockIdx.x * 256 + threadIdx.x] = 5;
      if (blockIdx.x == 1199 && threadIdx.x == 0) {}
    }})",
                                                                           type, last)},
                                                    {}));
  DeviceMemory memory(plan);
  return listed(check_plan(plan, memory).faults);
}

TEST(History, RemembersWhoStoredWhatLongAgo) {
  for (const char* type : {"unsigned char", "short", "int"}) {
    EXPECT_EQ(faults_long_after(type, "a[77] = 5;"), "") << type;
    for (const char* last : {"a[77] = 6;", "*out = a[77];", "*(char*)(a + 77) = 6;"}) {
      EXPECT_THAT(faults_long_after(type, last), testing::HasSubstr("thread 77 of block 0"))
          << type << last;
    }
  }
}

// Each of the two races lies in another slice of the memory.
TEST(History, ThatIsTooLongIsCheckedInSlices) {
  const KernelPlan plan = plan_on_noise(kernel_file({"own.cu", R"(//@ block: 256
    //@ blocks: 8192
    //@ arg a: zeros [2097152]
    //@ arg out: result zeros [1]
    __global__ void scatter(unsigned char* a, int* out) {
      unsigned i = blockIdx.x * 256 + threadIdx.x;
      a[i * 40503 % 2097152] += 1;
      if (i == 2097151) *out = a[0];
      if (i == 2097150) a[40503] = 9;
      if (i == 77) a[-1] = 0;
    })"},
                                                    {}));
  int runs = 0;
  const auto count_runs = [&](int threads, const std::stop_source& /*halt*/) {
    ++runs;
    return std::vector<std::vector<Observer*>>(threads);
  };
  DeviceMemory memory(plan);
  const CheckReport sliced = check_plan(plan, memory, {.listeners = count_runs});
  DeviceMemory other(plan);
  EXPECT_EQ(listed(sliced.faults), listed(check_plan(plan, other, {.runs_once = true}).faults));
  EXPECT_THAT(listed(sliced.faults),
              testing::AllOf(testing::HasSubstr("`a[0]`"), testing::HasSubstr("`a[40503]`"),
                             testing::HasSubstr("`a[-1]`")));
  EXPECT_GT(runs, 4);
  EXPECT_TRUE(std::ranges::equal(memory.buffer(0), other.buffer(0)));
}

}  // namespace
}  // namespace wg::test
