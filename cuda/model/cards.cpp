#include "model/cards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <tuple>

#include "core/embedded_file.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

namespace wg {

std::span<const EmbeddedFile> card_files();

namespace {

/// The share of its memory's peak rate that a card reaches, as measured on an H100.
double reached_dram_share(const Card& h100) {
  constexpr double h100_peak_gb_per_s = 3350;
  return h100.rates.dram_gb_per_s / h100_peak_gb_per_s;
}

/// `card` with the rates of `model`: the same in cycles for an SM, and in step with the SMs and
/// the clock for the whole card.
Card scaled_from(const Card& model, Card card) {
  if (card.clock_mhz == 0) card.clock_mhz = model.clock_mhz;
  if (card.l2_bytes == 0) card.l2_bytes = model.l2_bytes;
  const double slower_clock = static_cast<double>(model.clock_mhz) / card.clock_mhz;
  const double slower_card = slower_clock * model.sms / card.sms;
  card.origin = RateOrigin::Scaled;
  CardRates& rates = card.rates = model.rates;
  for (double* time :
       {&rates.block_start_ns, &rates.same_line_atomic_ns, &rates.same_float_atomic_ns})
    *time *= slower_clock;
  for (double* time : {&rates.line_load_ps, &rates.word_load_ps, &rates.line_store_ps,
                       &rates.word_store_ps, &rates.line_atomic_ps, &rates.word_atomic_ps})
    *time *= slower_card;
  rates.l2_holds_bytes *= static_cast<double>(card.l2_bytes) / model.l2_bytes;
  rates.dram_gb_per_s /= slower_card;
  return card;
}

struct DataSheet {
  Card card;
  double dram_gb_per_s;
  int float_units;  ///< this and the next: per SM
  int double_units;
};

Card published(const Card& h100, const DataSheet& sheet) {
  Card card = scaled_from(h100, sheet.card);
  card.origin = RateOrigin::Published;
  card.rates.dram_gb_per_s = sheet.dram_gb_per_s * reached_dram_share(h100);
  card.rates.float_cycles = static_cast<double>(warp_size) / sheet.float_units;
  card.rates.double_cycles = static_cast<double>(warp_size) / sheet.double_units;
  return card;
}

std::vector<Card> make_known_cards() {
  constexpr int kib = 1024;
  constexpr int mib = kib * kib;
  std::vector<Card> cards{parse_card_file(embedded_text(card_files(), "h100.json")),
                          parse_card_file(embedded_text(card_files(), "h200.json"))};
  const DataSheet sheets[] = {
      {{"A100", 8, 0, 108, 2048, 32, 164 * kib, kib, 65536, 40 * mib, 1410}, 1555, 64, 32},
      {{"RTX 4090", 8, 9, 128, 1536, 24, 100 * kib, kib, 65536, 72 * mib, 2520}, 1008, 128, 2},
      {{"RTX 3060", 8, 6, 28, 1536, 16, 100 * kib, kib, 65536, 3 * mib, 1777}, 360, 128, 2},
      {{"T4", 7, 5, 40, 1024, 16, 64 * kib, 0, 65536, 4 * mib, 1590}, 320, 64, 2},
  };
  for (const DataSheet& sheet : sheets) cards.push_back(published(cards.front(), sheet));
  return cards;
}

/// "h100" for "H100 SXM".
std::string short_name(const Card& card) {
  return bare_letters(card.name.substr(0, card.name.find_last_of("0123456789") + 1));
}

Card read_card_file(const std::string& path) {
  std::string text(std::size_t{1} << 16, '\0');  // far more than any card takes
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), std::ssize(text));
  if (!file && !file.eof()) throw CardError(fmt::format("{}: {}", path, std::strerror(errno)));
  text.resize(file.gcount());
  try {
    return parse_card_file(text);
  } catch (const CardError& error) {
    throw CardError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace

const std::vector<Card>& known_cards() {
  static const std::vector<Card> cards = make_known_cards();
  return cards;
}

std::string card_choices() {
  std::vector<std::string> choices;
  for (const Card& card : known_cards()) choices.push_back(short_name(card));
  choices.emplace_back("a .json file from `warpglass calibrate`");
  return either(choices);
}

bool is_card_path(const std::string& name) {
  return lower_case(name).ends_with(".json");
}

Card find_card(const std::string& name) {
  if (is_card_path(name)) return read_card_file(name);
  for (const Card& card : known_cards()) {
    if (bare_letters(name) == bare_letters(card.name) || bare_letters(name) == short_name(card))
      return card;
  }
  throw CardError(fmt::format("there is no card \"{}\"; use {}", name, card_choices()));
}

bool is_model_of(const Card& card, const std::string& gpu_name) {
  return !short_name(card).empty() &&
         bare_letters(gpu_name).find(short_name(card)) != std::string::npos;
}

Card with_rates(Card card) {
  const auto is_named = [&](const Card& known) { return is_model_of(known, card.name); };
  // Within a generation, the cards for data centres have the minor number 0.
  const Card& model = *std::ranges::min_element(known_cards(), {}, [&](const Card& known) {
    const auto has_fast_doubles = [](const Card& it) { return it.minor == 0 && it.major <= 10; };
    return std::tuple(has_fast_doubles(known) != has_fast_doubles(card),
                      std::abs(known.arch() - card.arch()), !is_named(known));
  });
  card = scaled_from(model, std::move(card));
  if (is_named(model) && card.sms == model.sms && card.clock_mhz == model.clock_mhz) {
    card.origin = model.origin;
  } else if (card.peak_dram_gb_per_s > 0) {
    card.rates.dram_gb_per_s = card.peak_dram_gb_per_s * reached_dram_share(known_cards().front());
  }
  return card;
}

std::string origin_text(const Card& card) {
  constexpr std::array texts{"no rates", "measured on such a card",
                             "from published figures, not measured",
                             "scaled from another card, not measured"};
  return texts.at(static_cast<std::size_t>(card.origin));
}

}  // namespace wg
