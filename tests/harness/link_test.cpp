#include <gmock/gmock.h>

#include "bots/quantiles.hpp"
#include "links/link_model.hpp"

namespace tactus {
namespace {

TEST(LinkModel, LosesAndDelaysAsTheBadLinkIsDefined) {
  LinkModel link{Link::bad(), 1};
  constexpr int count = 200'000;
  Quantiles delays;
  double lost = 0;
  double bursts = 0;
  bool previous_arrived = true;
  for (int sent = 0; sent < count; ++sent) {
    bool arrived = false;
    link.carry({}, Buffer(100), [&](TimePoint arrival, Bytes) {
      delays.add(to_seconds(arrival.time_since_epoch()));
      arrived = true;
    });
    lost += arrived ? 0 : 1;
    bursts += !arrived && previous_arrived ? 1 : 0;
    previous_arrived = arrived;
  }
  EXPECT_NEAR(lost / count, 0.1, 0.005);
  EXPECT_NEAR(lost / bursts, 3, 0.1);
  EXPECT_NEAR(delays.at(0.01), 0.051, 0.001);
  EXPECT_NEAR(delays.at(0.5), 0.1, 0.001);
  EXPECT_NEAR(delays.at(1), 0.15, 0.001);
}

// In milliseconds, for datagrams that all enter at one time and fill half a chance each.
std::vector<std::int64_t> departures(std::string_view text, std::chrono::milliseconds entered, std::size_t count) {
  const auto trace = LinkTrace::parse("1", text);
  LinkModel link{{.trace = &trace}, 1};
  std::vector<std::int64_t> times;
  while (times.size() < count) {
    link.carry(TimePoint{entered}, Buffer(750 - udp_header_bytes), [&](TimePoint arrival, Bytes) {
      times.push_back(arrival.time_since_epoch() / std::chrono::milliseconds{1});
    });
  }
  return times;
}

TEST(LinkTrace, SharesEachChanceAndRepeatsHoweverItWasSaved) {
  for (const auto* text : {"5\n5\n20\n",
                           "\xEF\xBB\xBF"
                           "5\r\n\r\n 5\t\r\n20"}) {
    EXPECT_EQ(departures(text, std::chrono::milliseconds{0}, 7), (std::vector<std::int64_t>{5, 5, 5, 5, 20, 20, 25}));
    EXPECT_EQ(departures(text, std::chrono::milliseconds{1006}, 3), (std::vector<std::int64_t>{1020, 1020, 1025}));
  }
}

TEST(LinkTrace, IsRefusedWithTheLineThatIsWrong) {
  for (const auto& [text, fault] : {std::pair{"\n\n", "line 1: it is empty"},
                                    {"1\n\n7\n3", "line 4: 3 follows 7"},
                                    {"1\n2.5", "line 2: \"2.5\" is not"},
                                    {"-1", "line 1"},
                                    {"0\n0\n", "line 2: the last time"}}) {
    EXPECT_THAT([text = text] { static_cast<void>(LinkTrace::parse("1", text)); },
                ::testing::ThrowsMessage<std::invalid_argument>(::testing::HasSubstr(fault)));
  }
}

TEST(Quantiles, NeverUnderstate) {
  Quantiles values;
  EXPECT_EQ(values.at(0.99), 0);
  for (int count = 0; count < 98; ++count) values.add(0);
  values.add(0.25);
  values.add(1e9);
  EXPECT_EQ(values.at(0.98), 0);
  EXPECT_GE(values.at(0.99), 0.25);
  EXPECT_LE(values.at(0.99), 0.25 * 1.005);
}

}  // namespace
}  // namespace tactus
