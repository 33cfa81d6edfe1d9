// A whole program as the window runs it: its history, its launches and its memory.
#include <gmock/gmock.h>

#include <cstring>

#include "core/stored_pointers.hpp"
#include "model/cards.hpp"
#include "session/memory_views.hpp"
#include "session/program_runs.hpp"
#include "support/environment.hpp"
#include "trace/stepping.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using EventKind = TimelineEvent::Kind;

const KernelChoice pipeline_file{"data/programs/pipeline.cu"};

/// Its launches are `transpose`, `add` five times, and `weigh`.
const RanProgramPtr& pipeline() {
  static const RanProgramPtr ran = [] {
    RunHandle handle;
    return std::make_shared<RanProgram>(
        run_ordered_program({pipeline_file,
                             {.is_on = true, .arguments = "4", .input = "30"},
                             std::make_shared<Card>(find_card("h100")),
                             true},
                            handle));
  }();
  return ran;
}

int block_named(const std::string& label) {
  const std::vector<std::string>& labels = pipeline()->labels;
  return static_cast<int>(std::ranges::find(labels, label) - labels.begin());
}

ChosenLaunch launch_of_pipeline(int number) {
  RunHandle handle;
  ChosenLaunch launch = fetch_launch(pipeline(), number, handle);
  make_launch_job(launch, {.kernel = pipeline_file, .program = {.is_on = true}}, {});
  return launch;
}

// One test, since each runs in a process of its own and the program takes seconds to build.
TEST(Program, HasItsOutputTimelineMemoryAndLaunches) {
  if (!runs_programs) GTEST_SKIP() << "whole programs do not run on Windows";
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "TSan leaves no room for the 15 TiB of addresses that pinned memory is given";
#endif
  const ProgramRun& run = pipeline()->run;
  ASSERT_THAT(run.faults, IsEmpty()) << to_text(run.faults[0]);
  EXPECT_EQ(run.output, "total 2134\n");
  ASSERT_EQ(pipeline()->pictures.size(), 1U);
  EXPECT_EQ(pipeline()->pictures[0].name, "turned.pgm");
  EXPECT_EQ(pipeline()->pictures[0].image.size, (Extent{20, 48}));

  const auto& [events, blocks, kept, is_cut] = run.history;
  const auto count = [&events = events](EventKind kind) {
    return std::ranges::count(events, kind, &TimelineEvent::kind);
  };
  EXPECT_THAT(
      (std::array{count(EventKind::Allocate), count(EventKind::Free), count(EventKind::Upload),
                  count(EventKind::Download), count(EventKind::Fill), count(EventKind::Launch)}),
      ElementsAre(6, 6, 4, 2, 1, 7));
  const TimelineEvent& first = *pipeline()->event_of(1);
  const TimelineEvent& back = *std::ranges::find(events, EventKind::Download, &TimelineEvent::kind);
  EXPECT_EQ(std::tuple(first.stream, first.site->line, *first.kernel),
            std::tuple(1, 51, "transpose"));
  EXPECT_EQ(std::tuple(back.from, back.to, back.bytes),
            std::tuple(block_named("d_out"), block_named("h_out"), 3840));
  EXPECT_GE(back.start_ms, first.end_ms - 1e-9);

  // The two halves of `gray` make one array, and types and widths follow the copies.
  const auto shape_of = [&blocks = blocks](const char* label) {
    const MemoryBlock& block = blocks.at(block_named(label));
    return std::tuple(block.kind, block.bytes, block.type.name, block.width);
  };
  using enum MemoryBlock::Kind;
  EXPECT_EQ(shape_of("gray"), std::tuple(Ordinary, 960, "unsigned char", 48));
  EXPECT_EQ(shape_of("d_out"), std::tuple(Device, 3840, "float", 20));
  EXPECT_EQ(shape_of("h_out"), std::tuple(Pinned, 3840, "float", 20));
  EXPECT_EQ(shape_of("d_list"), std::tuple(Device, 128, "int", 0));

  const ChosenLaunch turned = launch_of_pipeline(1);
  EXPECT_EQ(turned.shown_block, block_named("d_out"));
  EXPECT_EQ(turned.job->layout.size, (Extent{20, 48}));
  const Buffer form = form_of(blocks[turned.shown_block], {});
  const Snapshot& before = *turned.kept->before.at(turned.shown_block);
  const Snapshot& after = *turned.kept->after.at(turned.shown_block);
  EXPECT_EQ(element_text(form, before, 7 * 20 + 3), "not written");
  EXPECT_EQ(element_text(form, after, 7 * 20 + 3), "35");
  const MemoryImages images = draw_memory(form, drawing_of(form, {}), before, after);
  EXPECT_EQ(std::tuple(images.least, images.greatest, images.changed, images.moments[0].unwritten),
            std::tuple(0, 235, 960, 960));
  EXPECT_EQ(form_of(blocks[turned.shown_block], {.type = "double"}).columns, 10);

  // Launch 5 is no kernel's first, so the program runs again for it.
  EXPECT_FALSE(kept.contains(5));
  const ChosenLaunch fourth_add = launch_of_pipeline(5);
  const Buffer list = form_of(blocks[block_named("d_list")], {});
  EXPECT_EQ(element_text(list, *fourth_add.kept->before.at(block_named("d_list")), 31), "3");
  EXPECT_EQ(element_text(list, *fourth_add.kept->after.at(block_named("d_list")), 31), "4");

  // A list of nodes gets NVRTC's build, and its pointers can be moved for a GPU.
  const ChosenLaunch weighed = launch_of_pipeline(7);
  EXPECT_EQ(weighed.why_not_on_gpu, "");
  const std::vector<Buffer>& buffers = weighed.job->plan.buffers;
  const Buffer& head = *std::ranges::find(buffers, "d_first", &Buffer::name);
  ASSERT_TRUE(may_hold_pointers(head.element));
  std::vector<std::uint64_t> places(buffers.size(), 0x1000);
  places.at(std::ranges::find(buffers, "d_second", &Buffer::name) - buffers.begin()) = 0x7000;
  std::array<std::uint64_t, 2> node{};
  std::memcpy(node.data(), head.contents->bytes().data(), sizeof node);
  PointerMap(buffers, places).move_pointers_in(std::as_writable_bytes(std::span(node)));
  EXPECT_EQ(std::pair(node[0] & 0xffffffff, node[1]),
            (std::pair<std::uint64_t, std::uint64_t>(100, 0x7000)));

  Stepping stepping;
  record_stepping({weighed.job, 0, {0, 0, 0}}, nullptr,
                  [&](Stepping made) { stepping = std::move(made); }, {});
  ASSERT_TRUE(stepping.recording) << stepping.problem;
  EXPECT_THAT(stepping.recording->faults, IsEmpty());
  const steps::Touch& last = stepping.recording->touches.at(stepping.recording->touches.size() - 2);
  EXPECT_THAT(stepping.recording->values_of(last, 0), ElementsAre(2134));
}

}  // namespace
}  // namespace wg
