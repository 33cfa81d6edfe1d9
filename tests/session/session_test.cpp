#include "session/session.hpp"

#include <gmock/gmock.h>

#include <future>
#include <random>

#include "engine/injection.hpp"
#include "filters/cpu_rows.hpp"
#include "scene/fields.hpp"
#include "session/fakes.hpp"
#include "support/jobs.hpp"
#include "support/reference.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string invert = R"(
__global__ void invert(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = 1 - in[y * width + x];
})";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class SessionTest : public testing::Test {
 protected:
  void start(Injection injection = Injection::None) {
    session.emplace(
        screen, ImageLimits{}, [=, this] { return inject(open_fake(ledger), injection); }, [] {});
  }

  template <class Condition>
  const Results& until(const Condition& condition) {
    const auto start = Clock::now();
    do {
      session->update(scene, requested);
      const SessionProblems met = session->take_problems();
      met.restore_pictures(scene);
      std::ranges::copy(met.messages, std::back_inserter(problems));
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } while (!condition(session->results()) && ms_since(start) < 120'000);
    EXPECT_TRUE(condition(session->results()));
    return session->results();
  }
  const Results& settle() {
    return until([](const Results& results) { return results.settled; });
  }

  void expect_gray(reference::Rgb weights = reference::bt601) {
    const Picture& picture = *session->results().job()->picture;
    const reference::Bytes rgba(picture.rgba(), picture.rgba() + 4 * picture.size().area());
    const std::vector<Texel>& shown = screen.pixels.at(Layer::Result);
    ASSERT_EQ(std::ssize(shown), picture.size().area());
    for (std::size_t i = 0; i < shown.size(); ++i) {
      ASSERT_NEAR(shown[i] & 255U, reference::luminance(rgba, i, weights), 0.51);
    }
  }

  Ledger ledger;
  std::vector<std::string> problems;
  FakeScreen screen;
  std::optional<Session> session;
  Scene scene{setup_of("grayscale", "pixel", {76, 62})};
  RequestedResults requested{.last_visible = {79, 63}};
};

TEST_F(SessionTest, BothRoutesAndEveryEngineGiveThePicture) {
  start();
  EXPECT_TRUE(settle().shown->interop);
  expect_gray();
  scene.setup.route = Route::HostCopy;
  EXPECT_STREQ(route_name(*settle().shown), "host-copy");
  expect_gray();
  scene.setup.engine = EngineChoice::Cpu;
  EXPECT_EQ(settle().times->engine, EngineKind::Cpu);
  expect_gray();
  scene.setup.engine = EngineChoice::Emulator;
  EXPECT_FALSE(settle().times);
  expect_gray();
}

TEST_F(SessionTest, EachChangeIsDeliveredOnce) {
  start();
  settle();
  scene.setup.block = {4, 3};
  settle();
  EXPECT_EQ(screen.deliveries, 2);
}

TEST_F(SessionTest, ALowClockIsNoticed) {
  start();
  EXPECT_FALSE(settle().times->clock.is_low());
  ledger.clock_mhz = 300;
  scene.setup.block = {4, 3};
  const Results& results =
      until([](const Results& now) { return now.times && now.times->clock.is_low(); });
  EXPECT_THAT(results.times->clock.warning(), HasSubstr("300 of 1000 MHz"));
}

TEST_F(SessionTest, TheNewestSceneWinsAfterAStormOfChanges) {
  start();
  std::mt19937 random(4);
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  for (int change = 0; change < 300; ++change) {
    scene.setup = setup_of(std::array{"log", "grayscale", "circles", "average"}.at(pick(4)), "",
                           {1 + pick(40), 1 + pick(40)}, {1 + pick(48), 1 + pick(32)},
                           {{{"kernel-size", 3}}});
    scene.setup.engine = static_cast<EngineChoice>(pick(4));
    scene.view = {.compare = static_cast<Compare>(pick(3)),
                  .grid = pick(2) == 0,
                  .overlay = static_cast<Overlay>(pick(4)),
                  .pixel = Point{pick(50), pick(50)}};
    if (pick(6) == 0) scene.setup.kernel = {"test.cu", invert};
    for (bool* wish :
         {&requested.wants_counts, &requested.wants_counts_of_a, &requested.wants_sm_map,
          &requested.wants_curve, &requested.wants_block_sweep, &requested.wants_variant_sweep}) {
      *wish = pick(8) == 0;
    }
    if (pick(9) == 0) scene.a = pick(2) == 0 ? std::optional(scene.setup) : std::nullopt;
    requested.paused = pick(5) == 0;
    for (int frames = pick(4); frames >= 0; --frames) until([](const Results&) { return true; });
  }
  requested = {};
  scene = {
      setup_of("grayscale", "grid-stride", {33, 9}, {4, 3}, {{{"weights", std::string("bt709")}}})};
  settle();
  expect_gray({0.2126, 0.7152, 0.0722});
  EXPECT_FALSE(screen.pixels.contains(Layer::Before));
}

TEST_F(SessionTest, NothingIsSettledWhileCudaStarts) {
  std::promise<void> started;
  session.emplace(
      screen, ImageLimits{},
      [&] {
        started.get_future().wait();
        return open_fake(ledger);
      },
      [] {});
  session->update(scene, requested);
  EXPECT_FALSE(session->results().settled);
  started.set_value();
  EXPECT_TRUE(settle().shown);
}

TEST_F(SessionTest, AnIllegalLaunchLeavesTheLastGoodPicture) {
  start();
  settle();
  scene.setup.block = {64, 32};
  EXPECT_THAT(settle().wanted->plan.refusal, HasSubstr("2048 threads"));
  EXPECT_EQ(session->results().job()->plan.block, (Dim3{16, 16}));
  expect_gray();
}

TEST_F(SessionTest, ABadFileLeavesThePictureAndTheScene) {
  start();
  settle();
  const Scene before = scene;
  scene.setup.source.image = "/no/such/photo.png";
  settle();
  EXPECT_THAT(std::exchange(problems, {}), ElementsAre(HasSubstr("photo.png")));
  EXPECT_TRUE(scene == before);
  expect_gray();
}

TEST_F(SessionTest, GpuFailuresAreToldOnceAndTheCpuGoesOn) {
  for (const auto& [injection, words] :
       {std::pair{Injection::OutOfMemory, "too little free memory"},
        {Injection::Fatal, "an illegal access"}}) {
    const Scene before = scene;
    start(injection);
    until([](const Results& results) {
      return results.settled && results.times->engine == EngineKind::Cpu;
    });
    EXPECT_TRUE(scene == before);
    scene.setup.block->x += 1;
    settle();
    EXPECT_THAT(std::exchange(problems, {}), ElementsAre(HasSubstr(words)));
    expect_gray();
  }
}

TEST_F(SessionTest, AFailureThatCudaSurvivesLastsUntilTheNextChange) {
  requested.paused = true;
  start();
  const std::pair<void (*)(), const char*> failures[] = {
      {[] { throw GpuError(GpuError::Kind::OutOfMemory, "full"); }, "too little free memory"},
      {[] { throw GpuError(GpuError::Kind::Other, "an invalid value"); }, "an invalid value"},
      {[] { throw GpuError(GpuError::Kind::OutOfMemory, "full"); }, "too little free memory"}};
  for (const auto& [fail, words] : failures) {
    ledger.before_run = fail;
    scene.setup.block = {8, 8};
    EXPECT_EQ(settle().shown->rendered.engine, EngineKind::Cpu);
    EXPECT_THAT(std::exchange(problems, {}), ElementsAre(HasSubstr(words)));
    ledger.before_run = nullptr;
    for (const int side : {4, 8, 4}) {
      scene.setup.block = {side, side};
      EXPECT_EQ(settle().shown->rendered.engine, EngineKind::Gpu);
    }
    expect_gray();
  }
}

TEST_F(SessionTest, HostCopyGoesOnWhereMemoryCannotBePinned) {
  ledger.pins = false;
  scene.setup.route = Route::HostCopy;
  start();
  EXPECT_EQ(settle().times->engine, EngineKind::Gpu);
  EXPECT_FALSE(session->results().times->transfers);
  EXPECT_THAT(problems, ElementsAre());
  expect_gray();
}

TEST_F(SessionTest, AnExceptionOnTheWorkerBecomesAMessage) {
  session.emplace(
      screen, ImageLimits{}, []() -> OpenedDevice { throw std::logic_error("odd"); }, [] {});
  EXPECT_THAT(settle().why_no_gpu, HasSubstr("odd"));
  expect_gray();

  requested.paused = true;
  start();
  settle();
  ledger.before_run = [] { throw std::logic_error("odder"); };
  requested.paused = false;
  until([&](const Results&) { return !problems.empty(); });
  EXPECT_THAT(problems, ElementsAre(HasSubstr("odder")));
  ledger.before_run = [] { throw 7; };
  scene.setup.block = {4, 4};
  EXPECT_THAT(settle().held_back->failure, HasSubstr("unknown kind"));
}

TEST(CpuRows, AnExceptionLeavesTheParallelLoop) {
  const auto row = [](int y) {
    if (y % 40 == 39) throw std::bad_alloc();
  };
  EXPECT_THROW(for_each_row({1, 200}, {.threads = 3}, row), std::bad_alloc);
}

TEST(SharedMemory, AKernelOptsInUpToItsCardsLimit) {
  const auto job_with = [](const std::string& bytes, const std::optional<Card>& card = {}) {
    return job_of(setup_of_text("//@ shared-bytes: " + bytes + R"(
      //@ block: 1
      //@ blocks: 1
      //@ arg out: result [1]
      __global__ void far(int* out) {
        extern __shared__ volatile int words[];
        words[16000] = 7;
        *out = words[16000];
      })"),
                  card);
  };
  EXPECT_THAT(job_with("65536")->plan.refusal,
              testing::AllOf(HasSubstr("default"), HasSubstr("opt-in")));
  const JobPtr job = job_with("227 * 1024 opt-in");
  EXPECT_EQ(job->plan.refusal, "");
  EXPECT_THAT(job->plan.texts[0].host_code, HasSubstr("cudaFuncSetAttribute"));
  const Rendered result = Machine({}).compute(*job);
  EXPECT_TRUE(result.faults.empty());
  EXPECT_EQ(result.elements->front(), std::byte{7});
  EXPECT_THAT(job_with("227 * 1024 + 4 opt-in")->plan.refusal, HasSubstr("is 227 KiB"));
  Ledger ledger;
  const Card small = FakeDevice(ledger).card();
  EXPECT_EQ(job_with("65536 opt-in", small)->plan.refusal, "");
  EXPECT_THAT(job_with("65540 opt-in", small)->plan.refusal, HasSubstr("fake is 64 KiB"));
}

TEST_F(SessionTest, ASlowLaunchWaitsForConsent) {
  ledger.runs_kernels = false;
  // 2^15 warps of 63 x 63 products, on two SMs at 1 GHz: at least 65 ms for each instruction in
  // one.
  scene.setup = setup_of("log", "naive", {1024, 1024}, {16, 16}, {{{"kernel-size", 63}}});
  requested.paused = true;
  start();
  const double expected_ms = settle().held_back->job->trial.expected_ms;
  EXPECT_TRUE(expected_ms > 3 * 65 && expected_ms < 20 * 65) << expected_ms;
  EXPECT_FALSE(session->results().shown);
  session->allow_slow();
  EXPECT_TRUE(settle().shown);
}

TEST_F(SessionTest, AParameterChangeAllocatesAndCopiesNothingAndAPauseRunsNothing) {
  scene.setup = setup_of("log", "tuned", {76, 62});
  requested.paused = true;
  start();
  settle();
  const int allocations = ledger.allocations;
  const int copies = ledger.copies;
  for (const double sigma : {0.5, 1.0, 2.0}) {
    scene.setup.params.values["sigma"] = sigma;
    settle();
  }
  for (int i = 0; i < 100; ++i) settle();
  EXPECT_EQ(ledger.allocations, allocations);
  EXPECT_EQ(ledger.copies, copies);
  EXPECT_EQ(ledger.runs, 4);
}

TEST_F(SessionTest, TheOverlayMapAndTheInspectorNameTheSameThread) {
  scene.view = {.grid = true, .overlay = Overlay::Divergence, .pixel = Point{34, 19}};
  start();
  const Results& results = settle();
  EXPECT_EQ(results.inspection->trace->block, (Index3{2, 1, 0}));
  EXPECT_EQ(results.inspection->thread_index(), (Index3{2, 3, 0}));
  EXPECT_EQ(results.overlay->at({34, 19})->thread, 50);
  std::map<Cell::State, int> states;
  for (const Cell& cell : results.overlay->cells) ++states[cell.state];
  EXPECT_EQ(states[Cell::Traced], 76 * 62);
  EXPECT_EQ(states[Cell::IdleRight], 4 * 62);
  EXPECT_EQ(states[Cell::IdleBottom], 76 * 2);
  EXPECT_EQ(states[Cell::IdleCorner], 4 * 2);
}

TEST_F(SessionTest, AUsersKernelRunsInTheChildAndACompileErrorLeavesItsPicture) {
  scene.setup = setup_of_text(invert);
  start();
  const Results& results = settle();
  EXPECT_EQ(results.times->engine, EngineKind::Gpu);
  EXPECT_TRUE(ledger.child_runs > 0 && ledger.runs == 0);
  const std::vector<Texel> good = screen.pixels.at(Layer::Result);
  const std::uint8_t* rgba = results.job()->picture->rgba();
  EXPECT_NEAR(good[5] & 255U, 255 - reference::luminance({rgba, rgba + 24}, 5), 0.51);
  EXPECT_THAT(results.check->faults, testing::IsEmpty());

  scene.setup.kernel.text = replaced(invert, "1 - in", "one - in");
  settle();
  EXPECT_EQ(results.job_error->diagnostics.at(0).line, 5);
  EXPECT_FALSE(results.is_current);
  EXPECT_EQ(screen.pixels.at(Layer::Result), good);
  scene.setup.kernel.text = invert;
  EXPECT_FALSE(settle().job_error);
}

TEST_F(SessionTest, AKernelWithABadAccessAtAnEdgeNeverReachesTheGpu) {
  scene.setup = setup_of_text(replaced(invert, "x < width && y < height", "x < width"));
  start();
  const Results& results = settle();
  EXPECT_EQ(results.shown->rendered.engine, EngineKind::Emulator);
  EXPECT_THAT(results.why_no_gpu, HasSubstr("test.cu:5"));
  EXPECT_EQ(results.check->faults.at(0).kind, FindingKind::OutOfBounds);
  EXPECT_EQ(ledger.child_runs, 0);
}

TEST_F(SessionTest, ACrashedChildCostsOneMessageAndTheGpuGoesOn) {
  ledger.child_crashes = true;
  scene.setup = setup_of_text(invert);
  start();
  EXPECT_THAT(settle().held_back->failure, HasSubstr("trapped"));
  EXPECT_EQ(ledger.child_runs, 1);
  scene.setup = setup_of("grayscale", "pixel", {76, 62});
  EXPECT_EQ(settle().shown->rendered.engine, EngineKind::Gpu);
  EXPECT_FALSE(session->results().held_back);
  expect_gray();
}

TEST_F(SessionTest, WhatTheEmulatorLacksWaitsForConsent) {
  ledger.runs_kernels = false;
  scene.setup = setup_of_text(R"(
__global__ void sample(long long texture, int* out) {
  asm("txq.width.b32 %0, [%1];" : "=r"(out[threadIdx.x]) : "l"(texture));
})");
  start();
  const Results& results = settle();
  EXPECT_THAT(results.held_back->failure,
              testing::AllOf(HasSubstr("test.cu:3"), HasSubstr("exture")));
  EXPECT_EQ(ledger.child_runs, 0);
  session->allow_unchecked();
  requested.wants_counts = true;
  EXPECT_EQ(settle().shown->rendered.engine, EngineKind::Gpu);
  EXPECT_THAT(results.trace_failure, HasSubstr("exture"));
}

TEST_F(SessionTest, IdleThreadsAreThoseThatStoreNothing) {
  choose_mistake(scene.setup, "swapped-xy");
  start();
  EXPECT_EQ(settle().idle->count, 80 * 64 - 64 * 62);
}

TEST(OverlayLattice, DoesNotGrowWithThePicture) {
  for (const Extent size : {Extent{3840, 2160}, {12032, 9024}, {32768, 4096}, {1, 32768}}) {
    const Lattice lattice = lattice_over({-50, -50}, {size.width - 1, size.height - 1}, size);
    EXPECT_LE(lattice.cells.area(), 2'600'000);
    EXPECT_GE(lattice.cells.width * lattice.stride, size.width);
    EXPECT_GE(lattice.cells.height * lattice.stride, size.height);
  }
}

}  // namespace
}  // namespace wg
