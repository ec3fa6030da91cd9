#include <gmock/gmock.h>

#include "quic_caller.hpp"

namespace tactus::testing {
namespace {

struct Quic : ::testing::Test {
  GatewayBench bench;
  QuicCaller caller{bench};
};

TEST_F(Quic, CarriesTheLargestDatagramBothWaysAlsoAfterAChangeOfAddress) {
  ASSERT_EQ(caller.open_session(), "200");
  const Buffer largest(largest_web_datagram_bytes, 0);
  for (int round = 0; round < 2; ++round, ++caller.route.port) {
    caller.send_datagram(largest);
    const auto taken = bench.channels[0].to_thread.pop().value();
    EXPECT_EQ(std::tuple(ip_address_text(taken.route.remote), taken.route.carrier, taken.bytes.size()),
              std::tuple("192.0.2.1", Carrier::webtransport, largest.size()));
    caller.exchange();
    ASSERT_TRUE(bench.channels[1].to_gateway.push(taken));
    caller.exchange();
    EXPECT_THAT(std::exchange(caller.received, {}), ::testing::ElementsAre(largest));
  }
}

TEST_F(Quic, CarriesAnEmptyDatagramBothWays) {
  ASSERT_EQ(caller.open_session(), "200");
  caller.send_datagram({});
  ASSERT_TRUE(bench.channels[1].to_gateway.push(bench.channels[0].to_thread.pop().value()));
  caller.exchange();
  EXPECT_THAT(caller.received, ::testing::ElementsAre(Buffer{}));
}

TEST_F(Quic, KeepsNothingForAnAddressThatHasNotAnsweredAndForgetsOneThatOpensNoSession) {
  caller.exchange(1);
  EXPECT_TRUE(caller.is_forgotten());
  caller.exchange();
  EXPECT_FALSE(caller.is_forgotten());
  bench.now += max_web_handshake_time;
  caller.exchange();
  EXPECT_TRUE(caller.is_forgotten() && caller.has_ended());
}

TEST_F(Quic, RefusesAnotherSitesPage) {
  EXPECT_EQ(caller.open_session("https://elsewhere.example"), "403");
  caller.send_datagram(Buffer(40, 0));
  EXPECT_TRUE(bench.channels[0].to_thread.empty());
}

// QUIC forbids it, and ngtcp2 would abort the process.
TEST(QuicKeyUpdate, InTlsEndsOnlyItsConnection) {
  for (const auto level : {NGTCP2_CRYPTO_LEVEL_HANDSHAKE, NGTCP2_CRYPTO_LEVEL_APPLICATION}) {
    GatewayBench bench;
    QuicCaller caller{bench};
    caller.exchange(level == NGTCP2_CRYPTO_LEVEL_HANDSHAKE ? 2 : 6);
    caller.send_tls_message(Buffer{24, 0, 0, 1, 0}, level);
    caller.exchange();
    EXPECT_TRUE(caller.has_ended() || level == NGTCP2_CRYPTO_LEVEL_HANDSHAKE);
    EXPECT_EQ(QuicCaller{bench}.open_session(), "200");
  }
}

}  // namespace
}  // namespace tactus::testing
