#include <gtest/gtest.h>

#include "links/delay_line.hpp"
#include "links/link_model.hpp"
#include "session/path_validator.hpp"
#include "simulation/seeded_entropy.hpp"
#include "transport/connection.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// A connection with a reliable stream each way, and nothing else in its packets.
struct End {
  End(bool first, PacketNumber sequence)
      : connection{{.id = 7,
                    .keys = first ? SessionKeys{{1}, {2}} : SessionKeys{{2}, {1}},
                    .first_sequence = sequence}},
        outbox{sequence},
        inbox{sequence} {}

  Buffer send(TimePoint now) {
    DatagramBuffer buffer;
    auto out = connection.begin(buffer, now);
    outbox.write(out, connection.sent().next(), now, now - connection.sent().round_trip().resend_timeout(), 0);
    const auto datagram = connection.seal(buffer, out, now);
    return {datagram.begin(), datagram.end()};
  }

  std::optional<Drop> receive(Bytes datagram, TimePoint arrival = {}) {
    DatagramBuffer buffer;
    auto opened = connection.open(datagram, buffer, arrival);
    if (const auto* drop = std::get_if<Drop>(&opened)) return *drop;
    auto& packet = std::get<Incoming>(opened);
    for (const auto acked : connection.sent().just_acked()) outbox.on_acked(acked);
    inbox.read(packet.body);
    if (!packet.body.ok()) return Drop::malformed;
    connection.accept(packet.number, arrival);
    while (const auto message = inbox.next()) messages.emplace_back(as_text(message->body));
    return std::nullopt;
  }

  Connection connection;
  ReliableSender outbox;
  ReliableReceiver inbox;
  std::vector<std::string> messages;
};

struct Pair : ::testing::Test {
  End client{true, 0};
  End server{false, 0};
};

TEST_F(Pair, TakesAPacketOnceAndInAnyOrder) {
  const auto first = client.send({});
  const auto second = client.send({});
  EXPECT_EQ(server.receive(second), std::nullopt);
  EXPECT_EQ(server.receive(first), std::nullopt);
  EXPECT_EQ(server.receive(first), Drop::replayed);
  EXPECT_EQ(server.receive(second), Drop::replayed);
  EXPECT_EQ(client.receive(first), Drop::unauthenticated);
}

TEST_F(Pair, DropsAPacketWithAnyBitChangedAndStillTakesTheOriginal) {
  const auto packet = client.send({});
  for (std::size_t bit = 0; bit < 8 * packet.size(); ++bit) {
    auto changed = packet;
    changed[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
    ASSERT_NE(server.receive(changed), std::nullopt) << "bit " << bit;
  }
  EXPECT_EQ(server.receive(packet), std::nullopt);
}

TEST_F(Pair, DropsAPacketOlderThanTheReplayWindow) {
  const auto old = client.send({});
  for (int count = 0; count < 1100; ++count) client.send({});
  ASSERT_EQ(server.receive(client.send({})), std::nullopt);
  EXPECT_EQ(server.receive(old), Drop::replayed);
}

TEST_F(Pair, StopsSendingBeforeATruncatedNumberCouldBeMisread) {
  Buffer last;
  while (client.connection.sent().has_room()) last = client.send({});
  EXPECT_EQ(client.connection.sent().next(), (1 << 15) - 1);
  ASSERT_EQ(server.receive(last), std::nullopt);
  ASSERT_EQ(client.receive(server.send({})), std::nullopt);
  EXPECT_TRUE(client.connection.sent().has_room());
}

TEST_F(Pair, AcknowledgesExactlyWhatArrivedAndLeavesTheHoldOutOfTheRoundTrip) {
  for (int number = 0; number < 6; ++number) {
    const auto packet = client.send(TimePoint{0ms});
    if (number != 1 && number != 4) server.receive(packet, TimePoint{20ms});
  }
  ASSERT_EQ(client.receive(server.send(TimePoint{35ms}), TimePoint{55ms}), std::nullopt);
  const auto acked = client.connection.sent().just_acked();
  EXPECT_EQ(std::vector(acked.begin(), acked.end()), (std::vector<PacketNumber>{0, 2, 3, 5}));
  EXPECT_EQ(client.connection.sent().round_trip().smoothed(), 40ms);
}

TEST(Nonce, IsAllOfAPacketsNumberAndNotOnlyWhatTheHeaderShows) {
  const auto packet = End{true, 5}.send({});
  EXPECT_EQ(End(false, 5).receive(packet), std::nullopt);
  for (const unsigned bit : {16U, 32U, 47U}) {
    EXPECT_EQ(End(false, 5 + (PacketNumber{1} << bit)).receive(packet), Drop::unauthenticated) << bit;
  }
}

TEST(ReliableChannel, DeliversEveryMessageOnceAndInOrderOverAHostileLink) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random{seed};
    const Link link{.latency = 60ms, .jitter = 55ms, .loss = 0.3, .mean_burst = 2, .duplication = 0.1};
    const PacketNumber first = (1 << 24) - 500;
    std::array ends{End{true, first}, End{false, first}};
    std::array links{LinkModel{link, random.next()}, LinkModel{link, random.next()}};
    std::array<DelayLine, 2> lines;

    std::vector<std::string> sent;
    for (int count = 0; count < 200; ++count) {
      auto& text = sent.emplace_back(random.below(random.chance(0.1) ? 16'000 : 40), '\0');
      for (auto& letter : text) letter = static_cast<char>(random.next());
      ends[0].outbox.push(MessageType::command, {as_bytes(text)});
    }
    for (TimePoint now; now < TimePoint{60s} && ends[0].outbox.backlog_bytes() > 0; now += 5ms) {
      for (std::size_t side = 0; side < 2; ++side) {
        while (const auto datagram = lines[side].pop(now))
          ASSERT_NE(ends[side].receive(datagram->bytes, now), Drop::malformed);
        const auto packet = ends[side].send(now);
        ASSERT_LE(packet.size(), largest_datagram_bytes);
        links[side].carry(
            now, {}, [&](TimePoint arrival, Bytes) { lines[1 - side].push({.arrival = arrival, .bytes = packet}); });
      }
    }
    ASSERT_TRUE(ends[1].messages == sent) << "seed " << seed;
    ASSERT_EQ(ends[0].outbox.backlog_bytes(), 0U);
  }
}

TEST(ReliableChannel, RefusesAFragmentFarBeyondItsWindow) {
  Buffer packet(16);
  BitWriter out{packet};
  out.flag(true);
  out.bits(1 << 20, 24);
  out.bits(1, 10);
  out.bits(0, 9);
  BitReader in{out.finish()};
  ReliableReceiver{0}.read(in);
  EXPECT_FALSE(in.ok());
}

TEST(PathValidator, MovesOnlyForTheNewestPacketAndThenOnlyOnAnEcho) {
  const Route old_route{.port = 1};
  const Buffer bytes(40);
  const Datagram moved{.route = {.port = 2}, .bytes = bytes};
  const auto entropy = seeded_entropy(1);
  PathValidator path{old_route};

  path.observe(moved, /*newest=*/false, std::nullopt, entropy);
  EXPECT_FALSE(path.probe());
  path.observe(moved, /*newest=*/true, Challenge{}, entropy);
  EXPECT_EQ(path.route(), old_route);
  EXPECT_EQ(path.probe().value().credit_bytes, 40U);

  path.observe(moved, /*newest=*/true, path.probe()->challenge, entropy);
  EXPECT_EQ(path.route(), moved.route);
}

}  // namespace
}  // namespace tactus
