// From a kernel and all that it calls to `Code`.
#include <mutex>

#include "emulator/decode/decoder.hpp"
#include "emulator/decode/order.hpp"
#include "emulator/emulator.hpp"

namespace wg::emu {
namespace {

constexpr int segment_steps = 4;
/// As CUDA allows.
constexpr std::int64_t max_argument_bytes = 32 << 10;

void start_segment(Builder& build) {
  build.code.segments.emplace_back().steps = segment_steps;
}

void add_interface(Decoder& decoder, Routine& routine) {
  Builder& build = decoder.build;
  const auto pin_words = [&](const std::vector<ptx::Storage>& parameters, std::vector<Slot>& to) {
    for (const ptx::Storage& parameter : parameters) {
      for (const Value word : decoder.words(parameter)) to.push_back(build.pin(word));
    }
  };
  pin_words(decoder.function.parameters, routine.parameters);
  pin_words(decoder.function.results, routine.results);
  if (routine.is_recursive) routine.level = build.pin(build.fresh(false));
}

/// Returns the last of its segments. Each of the others leads to the one after it.
int decode_block(Decoder& decoder, const ptx::BasicBlock& block, std::int64_t order) {
  Builder& build = decoder.build;
  const std::span<const ptx::Instruction> all = decoder.function.instructions;
  start_segment(build);
  for (int first = block.first, at = first; at < block.end; ++at) {
    if (build.segment().end != Segment::End::Next) {
      build.segment().next = {static_cast<int>(build.code.segments.size()), false,
                              order + at - block.first};
      start_segment(build);
      first = at;
    }
    decoder.decode(all[at]);
    build.segment().instructions = all.subspan(first, at + 1 - first);
    // Observers may do something for each line, even where there is no op.
    build.segment().steps += at > first && all[at].place.line != all[at - 1].place.line ? 2 : 0;
  }
  if (block.successors.empty()) build.segment().end = Segment::End::Return;
  return static_cast<int>(build.code.segments.size()) - 1;
}

void decode_routine(Builder& build, const Symbols& symbols) {
  Code& code = build.code;
  Routine& routine = code.routines[build.routine];
  const ptx::Function& function = *routine.function;
  const Place start = function.instructions.empty() ? Place{} : function.instructions[0].place;
  if (function.cluster_blocks > 1) throw Unsupported(start, "thread block clusters");
  for (const auto* list : {&function.parameters, &function.results}) {
    if (std::ranges::any_of(
            *list, [](const ptx::Storage& each) { return each.bytes > max_argument_bytes; })) {
      throw Unsupported(start, "a parameter of more than 32 KiB");
    }
  }
  Decoder decoder(build, symbols);
  if (build.routine != 0) add_interface(decoder, routine);

  const std::vector<ptx::BasicBlock> blocks = ptx::basic_blocks(function);
  const std::vector<BlockOrder> orders = block_orders(blocks, function);
  std::vector<int> firsts;
  std::vector<int> lasts;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    firsts.push_back(static_cast<int>(code.segments.size()));
    lasts.push_back(decode_block(decoder, blocks[b], orders[b].arriving));
  }
  routine.entry = firsts[0];

  for (std::size_t b = 0; b + 1 < blocks.size(); ++b) {
    const auto edge_to = [&](std::size_t to) {
      const bool goes_back = orders[to].arriving <= orders[b].arriving;
      return Edge{firsts[to], goes_back, goes_back ? orders[to].returning : orders[to].arriving};
    };
    Segment& last = code.segments[lasts[b]];
    const bool jumps = last.end == Segment::End::Jump || last.end == Segment::End::IndexedJump;
    const bool leaves = last.end == Segment::End::Return || last.end == Segment::End::Exit;
    if (last.guard || !(jumps || leaves)) last.next = edge_to(b + 1);
    if (!jumps) continue;
    for (const int target : std::span(blocks[b].successors)
                                .first(blocks[b].successors.size() - (last.guard ? 1 : 0))) {
      last.targets.push_back(edge_to(target));
    }
  }
}

Code decode_kernel(const ptx::Module& module, const ptx::Function& kernel, Shortcuts shortcuts) {
  Code code;
  const Symbols symbols(module, kernel, code);
  Builder build(code);
  for (; build.routine < std::ssize(code.routines); ++build.routine) decode_routine(build, symbols);
  if (shortcuts == Shortcuts::All) simplify(build, module.as_written);
  assign_slots(code, build.registers);
  return code;
}

}  // namespace

std::shared_ptr<const Code> code_of(const std::shared_ptr<const ptx::Module>& module,
                                    const ptx::Function& kernel, Shortcuts shortcuts) {
  if (shortcuts == Shortcuts::None) {
    return std::make_shared<const Code>(decode_kernel(*module, kernel, shortcuts));
  }
  using ByKernel = std::map<const ptx::Function*, std::shared_ptr<const Code>>;
  static std::mutex mutex;
  static std::map<std::weak_ptr<const ptx::Module>, ByKernel, std::owner_less<>> decoded;
  {
    const std::scoped_lock lock(mutex);
    const ByKernel& known = decoded[module];
    if (const auto code = known.find(&kernel); code != known.end()) return code->second;
  }
  auto code = std::make_shared<const Code>(decode_kernel(*module, kernel, shortcuts));
  const std::scoped_lock lock(mutex);
  std::erase_if(decoded, [](const auto& entry) { return entry.first.expired(); });
  return decoded[module].emplace(&kernel, std::move(code)).first->second;
}

}  // namespace wg::emu
