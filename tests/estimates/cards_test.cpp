#include "model/cards.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

namespace wg {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Cards, AreFoundInAnyCaseAndSpacing) {
  EXPECT_EQ(known_cards().front().name, "H100 SXM");
  for (const char* name : {"h100", "H100", "H100 SXM", "h100-sxm"})
    EXPECT_EQ(find_card(name).name, "H100 SXM");
  for (const char* name : {"rtx4090", "RTX 4090", "rtx 4090"}) EXPECT_EQ(find_card(name).sms, 128);
  for (const Card& card : known_cards()) EXPECT_EQ(find_card(card.name).name, card.name);
  for (const char* name : {"h10", "", "rtx"})
    EXPECT_THAT([&] { find_card(name); }, ThrowsMessage<CardError>(HasSubstr("h100, h200, a100")));
}

TEST(Cards, SayWhetherTheyWereMeasured) {
  for (const Card& card : known_cards()) {
    EXPECT_EQ(card.origin, card.major == 9 ? RateOrigin::Measured : RateOrigin::Published);
  }
  EXPECT_THAT(origin_text(find_card("t4")), HasSubstr("not measured"));
}

TEST(Cards, PublishedOnesHaveTheirPublishedPeaks) {
  const auto tflops = [](const char* name, double CardRates::* cycles) {
    const Card card = find_card(name);
    return 2.0 * 32 * card.sms * card.clock_mhz / card.rates.*cycles / 1e6;
  };
  EXPECT_NEAR(tflops("a100", &CardRates::float_cycles), 19.49, 0.01);
  EXPECT_NEAR(tflops("a100", &CardRates::double_cycles), 9.746, 0.01);
  EXPECT_NEAR(tflops("rtx4090", &CardRates::float_cycles), 82.58, 0.01);
  EXPECT_NEAR(tflops("rtx4090", &CardRates::double_cycles), 1.290, 0.01);
  EXPECT_NEAR(tflops("rtx3060", &CardRates::float_cycles), 12.74, 0.01);
  EXPECT_NEAR(tflops("t4", &CardRates::float_cycles), 8.141, 0.01);
  EXPECT_NEAR(tflops("t4", &CardRates::double_cycles), 0.254, 0.01);
}

TEST(Cards, AGpuTakesTheRatesOfItsModelOrOfASimilarOne) {
  const Card h200 =
      with_rates({"NVIDIA H200", 9, 0, 132, 2048, 32, 233472, 1024, 65536, 60 << 20, 1980});
  EXPECT_EQ(h200.origin, RateOrigin::Measured);
  EXPECT_EQ(h200.rates.dram_gb_per_s, find_card("h200").rates.dram_gb_per_s);

  const Card half =
      with_rates({"Unknown", 8, 9, 64, 1536, 24, 102400, 1024, 65536, 36 << 20, 2520});
  EXPECT_EQ(half.origin, RateOrigin::Scaled);
  EXPECT_DOUBLE_EQ(half.rates.dram_gb_per_s, find_card("rtx4090").rates.dram_gb_per_s / 2);
  EXPECT_EQ(half.rates.double_cycles, 16);

  // A laptop's RTX 4060 has under a fifth of a 4090's SMs, and a quarter of its 1,008 GB/s.
  Card laptop{"RTX 4060 Laptop", 8, 9, 24, 1536, 24, 102400, 1024, 65536, 32 << 20, 1890};
  laptop.peak_dram_gb_per_s = 256;
  EXPECT_NEAR(with_rates(laptop).rates.dram_gb_per_s,
              find_card("rtx4090").rates.dram_gb_per_s * 256 / 1008, 1e-6);
}

TEST(CardFiles, ReadBackAsWritten) {
  const std::string path = testing::TempDir() + "warpglass card.JSON";
  for (const Card& card : known_cards()) {
    std::ofstream(path) << card_file_text(card);
    const Card read = find_card(path);
    EXPECT_EQ(card_file_text(read), card_file_text(card));
    EXPECT_NEAR(read.rates.dram_gb_per_s / card.rates.dram_gb_per_s, 1, 1e-3);
  }
  std::filesystem::remove(path);
  EXPECT_THAT([&] { find_card(path); }, ThrowsMessage<CardError>(HasSubstr("No such file")));
}

TEST(CardFiles, NameWhatIsWrongWithThem) {
  const auto expect_refusal = [](const std::string& from, const std::string& to, const char* why) {
    std::string text = card_file_text(known_cards().front());
    text.replace(text.find(from), from.size(), to);
    EXPECT_THAT([&] { parse_card_file(text); }, ThrowsMessage<CardError>(HasSubstr(why)));
  };
  expect_refusal("{", "", "not JSON");
  expect_refusal("warpglass_card", "scene", "no card file");
  expect_refusal("card\": 1", "card\": 2", "version 1");
  expect_refusal("\"H100 SXM\"", "7", "\"name\" must be text");
  expect_refusal("\"measured\"", "\"none\"", "\"origin\" must be");
  expect_refusal("\"sms\": 132", "\"sms\": 0", "\"sms\" must be a number from 1");
  expect_refusal("\"sms\": 132", "\"sms\": \"many\"", "\"sms\" must be a number");
  expect_refusal("\"dram_gb_per_s\": ", "\"dram_gb_per_s\": -", "\"dram_gb_per_s\" must be");
  expect_refusal("l2_latency", "l3_latency", "\"l2_latency\" is missing");
  EXPECT_THROW(parse_card_file("[1]"), CardError);
}

}  // namespace
}  // namespace wg
