// Shuffles, votes, matches and reductions.
#include "emulator/ops/exchange.hpp"
#include "emulator/ops/lanewise.hpp"

namespace wg::emu {
namespace {

enum class Shuffle : std::uint8_t { Up, Down, Butterfly, Index };

constexpr U32 truth(bool holds) {
  return holds ? ~0U : 0U;
}

void give_all(Exchange& exchange, LaneMask callers, U32 value, bool holds = false) {
  for (const int lane : LanesOf{callers}) {
    exchange.out[0][lane] = value;
    exchange.out[1][lane] = truth(holds);
  }
}

/// CUDA's functions pass 32 less the width from bit 8 up, and 0 or 31 below that. CUB puts the last
/// lane that has data there instead, which is -1 for a warp with none.
std::optional<int> bad_width_in(U32 control) {
  const U32 last_lane = control & 0xff;
  const int width = warp_size - (static_cast<S32>(control) >> 8);
  const bool is_good = width >= 1 && width <= warp_size && (width & (width - 1)) == 0;
  if (is_good || (last_lane != 0 && last_lane != warp_size - 1)) return {};
  return width;
}

template <Shuffle Mode>
void shuffle(Exchange& exchange, LaneMask callers, LaneMask members) {
  exchange.bad_width = bad_width_in(exchange.in[3][std::countr_zero(callers)]);
  for (const int lane : LanesOf{callers}) {
    const auto operand = static_cast<int>(exchange.in[2][lane] & 31);
    const auto clamp = static_cast<int>(exchange.in[3][lane] & 31);
    const auto group = static_cast<int>(exchange.in[3][lane] >> 8 & 31);
    const int bound = (lane & group) | (clamp & ~group);
    const int wanted = Mode == Shuffle::Up          ? lane - operand
                       : Mode == Shuffle::Down      ? lane + operand
                       : Mode == Shuffle::Butterfly ? lane ^ operand
                                                    : (lane & group) | (operand & ~group);
    const bool in_range = Mode == Shuffle::Up ? wanted >= bound : wanted <= bound;
    const int source = in_range ? wanted : lane;
    exchange.sources[lane] = source;
    if (!has_lane(members, source)) exchange.reading_absent |= lane_bits[lane];
    exchange.out[0][lane] = has_lane(exchange.lanes, source) ? exchange.in[1][source] : 0;
    exchange.out[1][lane] = truth(in_range);
  }
}

template <class Verdict>
void vote(Exchange& exchange, LaneMask callers, LaneMask members) {
  LaneMask ayes = 0;
  for (const int lane : LanesOf{members}) ayes |= exchange.in[1][lane] & lane_bits[lane];
  give_all(exchange, callers, Verdict{}(ayes, members));
}

/// A value comes as two halves.
LaneMask matching(const Exchange& exchange, int lane, LaneMask members) {
  LaneMask same = 0;
  for (const int other : LanesOf{members}) {
    const bool is_same = exchange.in[1][other] == exchange.in[1][lane] &&
                         exchange.in[2][other] == exchange.in[2][lane];
    same |= truth(is_same) & lane_bits[other];
  }
  return same;
}

void match_any(Exchange& exchange, LaneMask callers, LaneMask members) {
  for (const int lane : LanesOf{callers}) exchange.out[0][lane] = matching(exchange, lane, members);
}

void match_all(Exchange& exchange, LaneMask callers, LaneMask members) {
  const bool all = matching(exchange, std::countr_zero(callers), members) == members;
  give_all(exchange, callers, all ? members : 0, all);
}

/// Picks the lowest lane.
void elect(Exchange& exchange, LaneMask callers, LaneMask members) {
  const int leader = std::countr_zero(members);
  for (const int lane : LanesOf{callers}) {
    exchange.out[0][lane] = leader;
    exchange.out[1][lane] = truth(lane == leader);
  }
}

template <class T, class Function>
void reduce(Exchange& exchange, LaneMask callers, LaneMask members) {
  std::optional<T> result;
  for (const int lane : LanesOf{members}) {
    const auto value = static_cast<T>(exchange.in[1][lane]);
    result = result ? Function{}(*result, value) : value;
  }
  give_all(exchange, callers, static_cast<U32>(result.value_or(0)));
}

}  // namespace

Collective find_collective(std::string_view name) {
  using Least = decltype([](auto a, auto b) { return std::min(a, b); });
  using Most = decltype([](auto a, auto b) { return std::max(a, b); });
  static const std::map<std::string_view, Collective> collectives{
      {"bar", [](Exchange&, LaneMask, LaneMask) {}},
      {"shfl.up", shuffle<Shuffle::Up>},
      {"shfl.down", shuffle<Shuffle::Down>},
      {"shfl.bfly", shuffle<Shuffle::Butterfly>},
      {"shfl.idx", shuffle<Shuffle::Index>},
      {"vote.ballot", vote<decltype([](U32 ayes, U32) { return ayes; })>},
      {"vote.any", vote<decltype([](U32 ayes, U32) { return truth(ayes != 0); })>},
      {"vote.all", vote<decltype([](U32 ayes, U32 all) { return truth(ayes == all); })>},
      {"vote.uni",
       vote<decltype([](U32 ayes, U32 all) { return truth(ayes == all || ayes == 0); })>},
      {"elect", elect},
      {"match.any", match_any},
      {"match.all", match_all},
      {"redux.add", reduce<U32, std::plus<>>},
      {"redux.and", reduce<U32, std::bit_and<>>},
      {"redux.or", reduce<U32, std::bit_or<>>},
      {"redux.xor", reduce<U32, std::bit_xor<>>},
      {"redux.min", reduce<U32, Least>},
      {"redux.max", reduce<U32, Most>},
      {"redux.min.signed", reduce<S32, Least>},
      {"redux.max.signed", reduce<S32, Most>},
  };
  const auto found = collectives.find(name);
  return found == collectives.end() ? nullptr : found->second;
}

}  // namespace wg::emu
