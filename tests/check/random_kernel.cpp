#include "random_kernel.hpp"

#include <fmt/core.h>

#include <random>

namespace wg::test {
namespace {

struct AccessType {
  const char* name;
  const char* loaded;  ///< these two are registers
  const char* stored;
  int bytes;
};

constexpr std::array<AccessType, 10> access_types{
    {{"u8", "%r1", "%value", 1},
     {"s8", "%r1", "%value", 1},
     {"u16", "%r1", "%value", 2},
     {"u32", "%r1", "%value", 4},
     {"f32", "%r1", "%value", 4},
     {"u64", "%rd1", "%wide", 8},
     {"v4.u8", "{%r1, %r2, %r3, %r4}", "{%value, %t, %value, %g}", 4},
     {"v2.u16", "{%r1, %r2}", "{%value, %t}", 4},
     {"v2.u32", "{%r1, %r2}", "{%value, %t}", 8},
     {"v4.u32", "{%r1, %r2, %r3, %r4}", "{%value, %t, %value, %g}", 16}}};

constexpr int widest = 16;
constexpr int tile_bytes = 8192;
constexpr int own_bytes = 64;

class KernelWriter {
 public:
  KernelWriter(unsigned seed, RandomKernelKind kind)
      : random_(seed), kind_(kind), threads_(pick({32, 64, 96, 77, 256})) {}

  Plan plan() {
    const int all = threads_ * kind_.blocks;
    add("mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mad.lo.u32 %g, %b, {}, %t; mov.u32 %sum, 0;",
        threads_);
    for (int step = 0, steps = kind_.is_tame ? 1 + below(5) : 8; step < steps; ++step) {
      add_step(step);
    }
    add("mul.wide.u32 %rd2, %g, 4; add.u64 %rd2, %sums, %rd2; st.global.u32 [%rd2], %sum;");

    Program program{.files = {{"random.cu", ""}}};
    program.ptx = fmt::format(
        ".entry k(.param .u64 data, .param .u64 sums) {{ .shared .align 16 .b8 tile[{}];"
        ".local .align 16 .b8 own[{}]; .reg .b64 %data, %sums, %wide, %rd<5>, %a<9>;"
        ".reg .b32 %t, %b, %g, %sum, %value, %r<6>, %i<9>, %s<9>, %j<9>, %k<9>, %m<9>, %n<9>, "
        "%u<9>, %v<9>, %w<9>; .reg .pred %p, %q<9>;"
        "ld.param.u64 %data, [data]; ld.param.u64 %sums, [sums];\n{}}}",
        tile_bytes, own_bytes, text_);
    program.kernels.push_back(
        {.name = "k", .symbol = "k", .parameters = {{.is_pointer = true}, {.is_pointer = true}}});
    Plan plan{.programs = {std::make_shared<const Program>(std::move(program))},
              .launches = {{0, "k", {kind_.blocks}, {threads_}, 0, {{0}, {1}}}}};
    for (const int bytes : {(all + 40) * widest, all * 4}) {
      const auto fill = [](std::span<std::byte> to) {
        std::minstd_rand noise(1);
        for (std::byte& byte : to) byte = static_cast<std::byte>(noise() >> 8);
      };
      plan.buffers.push_back({.name = plan.buffers.empty() ? "data" : "sums",
                              .columns = bytes,
                              .contents = std::make_shared<Contents>(bytes, fill)});
      plan.buffers.back().is_written = true;
    }
    return plan;
  }

 private:
  int below(int count) { return static_cast<int>(random_() % count); }
  int pick(std::initializer_list<int> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...) + "\n";
  }

  /// Into `%i`, which each step has for itself.
  void add_index(int step, const std::string& space) {
    if (kind_.is_tame) {
      const char* from = space == "global" && below(8) != 0 ? "%g" : "%t";
      return add("{}.u32 %i{}, {}, {};", below(12) == 0 ? "shr" : "add", step, from,
                 pick({0, 0, 0, 0, 0, 0, 1, 32}));
    }
    const int width = pick({32, 32, 16, 8, 8, 5});
    const int across = space == "local" ? pick({0, 0, 1}) : pick({1, 1, 1, 1, 0, 0, 2, 3, -1});
    const int down = space == "local" ? 0 : pick({width * across, width * across, 0, 1, 40, -8});
    // A register that is written once can be worked out ahead; `%r2` cannot.
    add("div.u32 %j{0}, %t, {1}; rem.u32 %k{0}, %t, {1}; mul.lo.s32 %m{0}, %j{0}, {2};"
        "mad.lo.s32 %n{0}, %k{0}, {3}, %m{0};",
        step, width, down, across);
    std::string sum = fmt::format("%n{}", step);
    if (below(3) == 0) {
      add("setp.eq.u32 %p, %t, {}; mov.u32 %r2, {}; @%p add.u32 %r2, %r2, 1;", below(128), sum);
      sum = "%r2";
    }
    add("mad.lo.s32 %u{0}, {1}, {2}, {3}; {4}.b32 %v{0}, %u{0}{5}; sub.s32 %w{0}, %v{0}, {1};"
        "add.s32 %i{0}, %w{0}, {6};",
        step, below(3) != 0 ? "%b" : "0", 1 + below(3), sum, step % 4 == 0 ? "shl" : "mov",
        step % 4 == 0 ? ", 1" : "",
        pick({0, 0, 0, 1, 3, 40, 40, -1, 500, 0x7fff'fff0, -0x7fff'fff0}));
  }

  /// Returns the register that holds the address.
  std::string add_address(int step, const std::string& space, int bytes, bool is_generic) {
    const char* sign = below(2) ? "s" : "u";
    if (space == "shared" && !is_generic && below(2)) {
      add("mov.u32 %r2, tile; mad.lo.u32 %s{0}, %i{0}, {1}, %r2;", step, bytes);
      return fmt::format("%s{}", step);
    }
    if (below(2)) {
      add("mul.wide.{}32 %rd2, %i{}, {};", sign, step, bytes);
    } else {
      add("cvt.{0}64.{0}32 %rd3, %i{1}; shl.b64 %rd2, %rd3, {2};", sign, step,
          std::countr_zero(static_cast<unsigned>(bytes)));
    }
    const char* base = space == "global" ? "%data" : "%rd4";
    if (space != "global") add("mov.u64 %rd4, {};", space == "shared" ? "tile" : "own");
    if (space != "global" && is_generic) add("cvta.{}.u64 %rd4, %rd4;", space);
    below(2) ? add("add.u64 %a{}, {}, %rd2;", step, base)
             : add("add.u64 %a{}, %rd2, {};", step, base);
    if (below(4) == 0) add("add.u32 %i{0}, %i{0}, 1;", step);
    return fmt::format("%a{}", step);
  }

  void add_step(int step) {
    const std::string space = below(2) ? "global" : kind_.is_tame || below(3) ? "shared" : "local";
    const bool is_atomic = space != "local" && below(6) == 0;
    const AccessType& type = access_types.at(is_atomic ? 3 : below(access_types.size()));
    const bool is_generic = below(4) == 0;
    const int scale = kind_.is_tame && below(4) != 0 ? pick({widest, widest, 4}) : type.bytes;
    add_index(step, space);
    const std::string address = add_address(step, space, std::max(scale, type.bytes), is_generic);

    // Each lane takes part by a bit of a mask, through a branch or through a guard.
    const unsigned mask = pick({-1, -1, -1, 0xffff, 0xff00, 1, static_cast<int>(random_())});
    add("and.b32 %r2, %t, 31; shr.u32 %r2, {}, %r2; and.b32 %r2, %r2, 1; setp.ne.u32 %p, %r2, 0;",
        mask);
    if (kind_.has_odd_block && below(2)) {
      add("setp.eq.and.u32 %p, %b, {}, %p;", kind_.blocks - 1 - below(2));
    }
    // Or it takes part by a comparison of its index.
    constexpr std::array tests{"lt.s32", "lt.u32", "ge.s32", "gt.u32",
                               "le.s32", "ne.s32", "eq.u32"};
    const bool branches = below(2);
    const bool compares = !kind_.is_tame && below(3) == 0;
    if (compares) {
      add("setp.{} {}, %i{}, {};", tests.at(below(tests.size())),
          branches ? fmt::format("%q{}", step) : "%p", step,
          pick({0, 1, 31, 32, 70, 300, -1, 0x7fff'ffff}));
    }
    if (branches) add("@!{} bra past{};", compares ? fmt::format("%q{}", step) : "%p", step);
    for (int nth = 0, count = 1 + below(3); nth < count; ++nth) {
      const int offset =
          kind_.is_tame ? 0 : pick({0, 0, type.bytes, 8 * type.bytes, -type.bytes, 1});
      const std::string head = fmt::format("{}.{}", is_generic ? "" : "." + space, type.name);
      const char* guard = branches ? "" : "@%p ";
      add("mad.lo.u32 %value, %g, 40503, {}; cvt.u64.u32 %wide, %value;", 7 * step + nth + 1);
      if (is_atomic) {
        add("{}red{}.add.u32 [{}+{}], %value;", guard, is_generic ? "" : "." + space, address,
            offset);
      } else if (below(2)) {
        add("{}st{} [{}+{}], {};", guard, head, address, offset, type.stored);
      } else {
        add("mov.u32 %r1, 0; mov.u32 %r2, 0; mov.u32 %r3, 0; mov.u32 %r4, 0; mov.u64 %rd1, 0;"
            "{}ld{} {}, [{}+{}]; mov.b64 {{%r0, %r5}}, %rd1;",
            guard, head, type.loaded, address, offset);
        for (int k = 0; k < 6; ++k) add("mad.lo.u32 %sum, %sum, 31, %r{};", k);
      }
    }
    if (branches) add("past{}:", step);
    if (below(3) == 0) add("bar.sync 0;");
  }

  std::mt19937 random_;
  RandomKernelKind kind_;
  int threads_;
  std::string text_;
};

}  // namespace

Plan random_kernel(unsigned seed, RandomKernelKind kind) {
  return KernelWriter(seed, kind).plan();
}

}  // namespace wg::test
