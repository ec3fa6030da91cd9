#include <gmock/gmock.h>

#include <tactus/random.hpp>

#include "gateway_bench.hpp"
#include "quic/http3.hpp"
#include "web/crowding.hpp"

namespace tactus::testing {
namespace {

using Caller = GatewayBench::Caller;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Buffer datagram_for(Lane lane, std::uint8_t mark = 0, std::size_t size = 40) {
  Buffer datagram(size, mark);
  BitWriter{datagram}.bits(session_id(lane, 1), 32);
  datagram[4] = mark;
  return datagram;
}

// Opens its WebSocket, and returns the route by which the threads know it.
Route plug_in(Caller& caller, const std::string& more_headers = {}) {
  EXPECT_THAT(caller.ask(websocket_request + more_headers), StartsWith("HTTP/1.1 101 "));
  caller.send(datagram_for(0));
  return caller.bench->channels[0].to_thread.pop().value().route;
}

std::string status_for(GatewayBench& bench, const std::string& head) { return Caller{bench}.ask(head).substr(9, 3); }

TEST(DatagramQueue, KeepsOrderAndBytesAcrossItsEndAndRefusesWhatDoesNotFit) {
  DatagramQueue queue{4000};
  std::deque<Buffer> expected;
  Random random{1};
  std::size_t refused = 0;
  for (int round = 0; round < 20'000; ++round) {
    const Buffer bytes(random.below(largest_datagram_bytes + 1), static_cast<std::uint8_t>(round));
    queue.push({{}, {}, bytes}) ? expected.push_back(bytes) : void(++refused);
    if (random.chance(0.4)) continue;
    const auto taken = queue.pop();
    ASSERT_EQ(taken.has_value(), !expected.empty());
    if (!taken) continue;
    // What has been taken stays whole while more is pushed.
    if (queue.push({{}, {}, bytes})) expected.push_back(bytes);
    ASSERT_TRUE(std::ranges::equal(taken->bytes, expected.front()));
    expected.pop_front();
  }
  EXPECT_GT(refused, 1000U);
  EXPECT_FALSE(DatagramQueue{4000}.push({{}, {}, Buffer(largest_datagram_bytes + 1)}));
}

TEST(Gateway, AnswersTheHandshakeOfTheWebSocketStandard) {
  GatewayBench bench;
  EXPECT_THAT(Caller{bench}.ask(websocket_request),
              HasSubstr("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
  EXPECT_EQ(status_for(bench, "GET /tactus/play HTTP/1.1\r\nHost: localhost\r\n"), "400");
  EXPECT_EQ(status_for(bench, websocket_request + "Cookie: " + std::string(9000, 'x') + "\r\n"), "431");
}

TEST(Gateway, GivesEachDatagramToTheThreadOfItsLaneAlsoAfterAMove) {
  GatewayBench bench;
  Caller caller{bench};
  const auto route = plug_in(caller);
  EXPECT_EQ(ip_address_text(route.remote), "192.0.2.1");

  bench.now += 5ms;
  bench.channels[2].thread_bell.arm();
  for (int count = 0; count < 2; ++count) caller.send(datagram_for(2));
  const auto taken = bench.channels[2].to_thread.pop().value();
  EXPECT_EQ(std::tuple(taken.route, taken.arrival, bench.wakes), std::tuple(route, bench.now, 1));

  EXPECT_TRUE(bench.channels[1].to_thread.empty());
  bench.lanes.move(2, 0);
  bench.switchboard.steer(bench.lanes);
  caller.send(datagram_for(2));
  EXPECT_FALSE(bench.channels[1].to_thread.empty());
}

TEST(Gateway, SendsASlowReaderTheNewestAndHoldsNoMoreForIt) {
  GatewayBench bench;
  Caller caller{bench};
  const auto route = plug_in(caller);
  for (std::uint8_t tick = 1; tick <= 250; ++tick) {
    bench.now += 16ms;
    ASSERT_TRUE(bench.channels[1].to_gateway.push({route, {}, datagram_for(1, tick, 1000)}));
    EXPECT_FALSE(bench.switchboard.collect(bench.now));
    ASSERT_LT(caller.session.outgoing().size(), 1100U);
  }
  caller.read();
  std::vector<int> ticks;
  for (const auto& datagram : caller.received) ticks.push_back(datagram[4]);
  EXPECT_THAT(ticks, ::testing::ElementsAre(1, 244, 245, 246, 247, 248, 249, 250));
  EXPECT_EQ(bench.switchboard.counters().by_carrier[Carrier::websocket].stale, 242U);
}

TEST(Gateway, SendsNothingOfAClosedConnectionToALaterOne) {
  GatewayBench bench;
  const auto old_route = [&] {
    Caller first{bench};
    return plug_in(first);
  }();
  Caller second{bench};
  plug_in(second);
  ASSERT_TRUE(bench.channels[1].to_gateway.push({old_route, {}, datagram_for(1)}));
  EXPECT_FALSE(bench.switchboard.collect(bench.now));
  EXPECT_TRUE(second.session.outgoing().empty());
}

TEST(Gateway, LimitsConnectionsInAllAndForEachNetwork) {
  GatewayBench bench{{.web = {.max_connections = 4, .connections_per_address = 2}}};
  std::deque<Caller> callers;
  std::vector<std::string> statuses;
  for (const auto* address : {"2001:db8::1", "2001:db8::2", "2001:db8::3", "192.0.2.1", "192.0.2.2", "192.0.2.3"})
    statuses.push_back(callers.emplace_back(bench, address).ask(websocket_request).substr(9, 3));
  EXPECT_THAT(statuses, ::testing::ElementsAre("101", "101", "429", "101", "101", "503"));
  callers.pop_front();
  EXPECT_THAT(Caller(bench, "2001:db8::4").ask(websocket_request), StartsWith("HTTP/1.1 101 "));

  int allowed = 0;
  for (int count = 0; count < 1000; ++count) allowed += bench.switchboard.may_connect({1}, bench.now) ? 1 : 0;
  EXPECT_NEAR(allowed, 200, 1);
  EXPECT_TRUE(bench.switchboard.may_connect({2}, bench.now));
}

TEST(Gateway, EndsAConnectionThatFloodsIsTooLargeOrGetsNoSeat) {
  GatewayBench bench;
  const auto& refusals = bench.switchboard.counters().refusals;
  std::deque<Caller> callers;
  std::vector<Route> routes(4);
  for (auto& route : routes) route = plug_in(callers.emplace_back(bench));

  callers[0].send(datagram_for(1, 0, largest_datagram_bytes + 1));
  const auto flood = [&] {
    int passed = 0;
    for (int count = 0; count < 1000; ++count) callers[1].send(datagram_for(1));
    while (bench.channels[1].to_thread.pop()) ++passed;
    return passed;
  };
  EXPECT_NEAR(flood(), 30, 1);
  ASSERT_TRUE(bench.channels[1].to_gateway.push({routes[1], {}, datagram_for(1)}));
  EXPECT_FALSE(bench.switchboard.collect(bench.now));
  EXPECT_NEAR(flood(), bench.settings.packets_per_second() / 4, 2);
  Buffer pongs;
  for (int count = 0; count < 200; ++count) pongs.insert(pongs.end(), {0x8a, 0x80, 0, 0, 0, 0});
  for (int count = 0; count < 2; ++count) callers[1].session.receive(pongs, bench.now);

  bench.now += 9s;
  ASSERT_TRUE(bench.channels[0].to_gateway.push({routes[2], {}, datagram_for(0)}));
  ASSERT_TRUE(bench.channels[1].to_gateway.push({routes[3], {}, datagram_for(1)}));
  EXPECT_FALSE(bench.switchboard.collect(bench.now));
  bench.switchboard.sweep(bench.now + 2s);
  for (const auto why : {WebRefusal::too_large, WebRefusal::flood, WebRefusal::timed_out}) EXPECT_EQ(refusals[why], 1U);
  EXPECT_EQ(callers[3].session.stage(), HttpSession::Stage::playing);
  EXPECT_EQ(bench.switchboard.counters().by_carrier[Carrier::websocket].connections, 1U);
}

TEST(Gateway, MakesRoomAtTheCostOfTheAddressThatHoldsTheMost) {
  const auto closed_among = [](const std::vector<std::string>& addresses) {
    return first_of_most_crowded(addresses, parse_ip_address) - addresses.begin();
  };
  EXPECT_EQ(closed_among({"192.0.2.9", "2001:db8::1", "192.0.2.1", "2001:db8::2", "", "", ""}), 1);
  EXPECT_EQ(closed_among({"", "192.0.2.9", "192.0.2.1", "192.0.2.99"}), 1);
}

TEST(Gateway, LetsOnlyItsOwnPagesAndTheListedOnesPlay) {
  GatewayBench bench{{.web = {.url = "https://play.example/game", .origins = {"HTTPS://Studio.example:443/"}}}};
  const auto from = [&](const std::string& origin) {
    return status_for(bench, websocket_request + "Origin: " + origin + "\r\n");
  };
  for (const auto* origin :
       {"http://localhost:8080", "https://localhost:8080", "https://play.example", "https://studio.example"})
    EXPECT_EQ(from(origin), "101") << origin;
  for (const auto* origin :
       {"http://localhost:8081", "http://studio.example", "https://studio.example.evil", "null", ""})
    EXPECT_EQ(from(origin), "403") << origin;
  EXPECT_THAT(Caller{bench}.ask("GET /tactus/info HTTP/1.1\r\nHost: play.example\r\nOrigin: http://play.example\r\n"),
              HasSubstr(R"("allows_origin":false)"));
  EXPECT_THAT(Caller{bench}.ask("GET /game/tactus/info HTTP/1.1\r\nHost: localhost\r\nOrigin: null\r\n"),
              HasSubstr(R"("needs_token":false,"allows_origin":false)"));
}

TEST(Gateway, LetsAnyPageFollowItsRoomToAnHeirAndMarksIt) {
  auto following = websocket_request + "Origin: https://giver.example\r\n";
  following.insert(following.find(" HTTP"), "?moved=1");
  GatewayBench plain{{.keys = {test_key}}};
  EXPECT_EQ(status_for(plain, following), "403");

  GatewayBench heir{{.keys = {test_key}, .accept_rooms = true}};
  EXPECT_EQ(status_for(heir, websocket_request + "Origin: https://giver.example\r\n"), "403");
  Caller caller{heir};
  EXPECT_THAT(caller.ask(following), StartsWith("HTTP/1.1 101 "));
  caller.send(datagram_for(0));
  EXPECT_TRUE(heir.channels[0].to_thread.pop().value().route.has_foreign_origin);
}

TEST(Gateway, WithoutKeysOnLoopbackAnswersToNoOtherName) {
  GatewayBench open{{.web = {.url = "https://play.example"}}};
  GatewayBench locked{{.keys = {test_key}}};
  const auto to = [](const std::string& host) { return "GET /tactus/info HTTP/1.1\r\nHost: " + host + "\r\n"; };
  for (const auto* host : {"localhost", "LOCALHOST:1", "127.0.0.2:8080", "[::1]:8080", "play.example"})
    EXPECT_EQ(status_for(open, to(host)), "200") << host;
  for (const auto* host : {"evil.example:8080", "localhost.evil.example", "127.0.0.1.evil.example", "192.0.2.1", ""}) {
    EXPECT_EQ(status_for(open, to(host)), "403") << host;
    EXPECT_EQ(status_for(locked, to(host)), "200") << host;
  }
}

TEST(Gateway, BelievesAForwardedAddressOnlyFromItsProxies) {
  GatewayBench bench{{.web = {.proxies = {"10.0.0.0/9", "fd00::1"}}}};
  const auto seen_as = [&](const char* peer, const std::string& chain) {
    Caller caller{bench, peer};
    return ip_address_text(plug_in(caller, "X-Forwarded-For: " + chain + "\r\n").remote);
  };
  EXPECT_EQ(seen_as("10.127.0.1", "192.0.2.9"), "192.0.2.9");
  EXPECT_EQ(seen_as("10.128.0.1", "192.0.2.9"), "10.128.0.1");
  EXPECT_EQ(seen_as("fd00::1", "192.0.2.66, 2001:db8::7 ,10.0.0.2"), "2001:db8::7");
  EXPECT_EQ(seen_as("fd00::1", "192.0.2.66\r\nX-Forwarded-For: 192.0.2.9"), "192.0.2.9");
  EXPECT_EQ(seen_as("10.0.0.1", "192.0.2.66, unknown"), "10.0.0.1");
}

TEST(Gateway, KeepsEveryDatagramWithinWhatQuicCanCarry) {
  EXPECT_EQ(GatewayBench{}.settings.options.max_datagram_bytes, 1150U);
  EXPECT_EQ(GatewayBench{{.max_datagram_bytes = 900}}.settings.options.max_datagram_bytes, 900U);
  EXPECT_EQ(Settings(Script{}.type(), {}).options.max_datagram_bytes, 1200U);
}

TEST(Http3, ReadsARequestOnceItIsWholeAndSkipsFramesThatItDoesNotKnow) {
  // A reserved frame, then CONNECT from the static table, and two literals with its names.
  Buffer stream{0x21, 1, 0, 1, 11, 0, 0, 0xcf, 0x50, 2, 'a', 'b', 0x51, 2, '/', 'x'};
  for (std::size_t size = 0; size < stream.size(); ++size) EXPECT_FALSE(http3::read_request(Bytes{stream}.first(size)));
  const auto request = http3::read_request(stream).value();
  EXPECT_EQ(std::tuple(request.method, request.header("host"), request.target), std::tuple("CONNECT", "ab", "/x"));

  stream[7] = 0x80;  // of a dynamic table
  EXPECT_EQ(http3::read_request(stream).value().fault.value().status, 400);
  EXPECT_EQ(http3::read_request(Buffer{1, 0x80, 1, 0, 0}).value().fault.value().status, 431);
  EXPECT_EQ(http3::read_request(http3::reply(403)).value().header(":status"), "403");
}

}  // namespace
}  // namespace tactus::testing
