#include <tactus/random.hpp>

#include "play.hpp"

namespace tactus::testing {
namespace {

struct Connections : ::testing::Test {
  Reason refusal(PlayerOptions options, Duration within = 100ms) {
    const auto began = harness.now();
    const auto reason = run_until_closed(harness, harness.join(std::move(options))).reason;
    EXPECT_LE(harness.now() - began, within) << name_of(reason);
    return reason;
  }

  [[nodiscard]] double dropped(const char* reason) const {
    return harness.metrics().value("tactus_datagrams_dropped_total", reason);
  }

  Script script;
  TokenOptions ada{.player = "ada", .audience = "eu-1"};
  std::vector<std::string> sent_up;
  std::vector<std::string> sent_down;
  Harness harness{script.type(),
                  {.server = {.room_size = 2, .keys = {test_key}, .audience = "eu-1"},
                   .on_datagram = [this](Direction direction, std::string_view datagram) {
                     (direction == Direction::to_server ? sent_up : sent_down).emplace_back(datagram);
                   }}};
};

TEST_F(Connections, AreRefusedEachForItsOwnReason) {
  auto other_game = with_token(ada);
  other_game.client.game_version = "2";
  EXPECT_EQ(refusal(other_game), Reason::wrong_game);
  EXPECT_EQ(refusal(with_token({.player = "ada", .audience = "eu-1", .expires = harness.wall_time() - 1s})),
            Reason::token_expired);
  EXPECT_EQ(refusal(with_token({.player = "ada", .audience = "eu-2"})), Reason::wrong_audience);
  EXPECT_EQ(refusal(with_token({.player = "ada"})), Reason::wrong_audience);
  EXPECT_EQ(refusal(with_token({.player = "ada", .audience = "eu-1", .claims = R"({"nbf": 4e9})"})), Reason::bad_token);
  EXPECT_EQ(refusal({.client = {.token = mint_token(generate_key(), ada)}}, 500ms), Reason::wrong_key);
  EXPECT_EQ(refusal({}, 500ms), Reason::wrong_key);
  EXPECT_EQ(refusal(with_token(ada, dead_link()), 5100ms), Reason::unreachable);

  EXPECT_EQ(harness.metrics().value("tactus_joins_refused_total"), 7);
  EXPECT_EQ(harness.metrics().value("tactus_rooms_closed_total"), 0);
}

TEST_F(Connections, DropAndCountWhatIsMalformedReplayedOrForged) {
  auto& player = join_and_play(harness, with_token(ada));
  harness.run_for(1s);
  const auto genuine = sent_up.back();
  harness.run_for(100ms);
  auto forged = genuine;
  forged.back() ^= 1;
  auto stray = genuine;
  stray[3] ^= 1;

  for (const auto& datagram :
       {genuine, forged, stray, genuine.substr(0, 10), genuine + std::string(1200, 'x'), std::string{}})
    harness.inject(datagram);
  harness.run_for(1s);

  EXPECT_EQ(dropped("replayed"), 1);
  EXPECT_EQ(dropped("unauthenticated"), 1);
  EXPECT_EQ(dropped("unknown_session"), 1);
  EXPECT_EQ(dropped("malformed"), 3);
  EXPECT_EQ(player.client().send_command("still here"), SendResult::queued);
  harness.run_for(100ms);
  EXPECT_EQ(player.client().stats().commands_confirmed, 1U);
}

TEST_F(Connections, GiveNoSeatToAReplayedHandshake) {
  join_and_play(harness, with_token(ada)).client().leave();
  harness.run_for(6s);
  for (const auto& datagram : std::vector{sent_up}) harness.inject(datagram);
  harness.run_for(1s);
  EXPECT_EQ(harness.metrics().value("tactus_rooms"), 0);
  EXPECT_EQ(harness.metrics().value("tactus_rooms_closed_total"), 1);
}

TEST_F(Connections, HoldNoSeatForAHandshakeThatIsNeverFinished) {
  for (int count = 0; count < 20; ++count) {
    sent_down.clear();
    auto& player = harness.join(with_token({.player = std::to_string(count), .room = "final", .audience = "eu-1"}));
    ASSERT_TRUE(harness.run_until([&] { return sent_down.size() == 2; }));
    player.pause(1h);
  }
  ada.room = "final";
  EXPECT_EQ(join_and_play(harness, with_token(ada)).client().match()->player, 0);
  harness.run_for(1s);
  EXPECT_EQ(harness.metrics().value("tactus_catch_up_ticks_total"), 0);
}

TEST_F(Connections, FollowAClientToANewAddress) {
  Watcher watcher;
  auto options = with_token(ada, Link::wifi());
  options.on_frame = watcher.on_frame();
  auto& player = join_and_play(harness, options);
  harness.run_for(20s);
  player.change_address();
  harness.run_for(1s);
  watcher.seen = {};
  harness.run_for(30s);

  EXPECT_EQ(player.client().state(), ClientState::playing);
  EXPECT_EQ(harness.metrics().value("tactus_disconnects_total"), 0);
  watcher.expect_smooth();
}

TEST_F(Connections, LimitAClientThatSendsAHundredTimesItsShareAndNoOther) {
  auto greedy = with_token(ada);
  greedy.clock_speed = 100;
  greedy.client.connect_timeout = greedy.client.timeout = 1h;
  join_and_play(harness, greedy);
  auto& modest = join_and_play(harness, with_token({.player = "bo", .audience = "eu-1"}));
  harness.run_for(2s);
  ASSERT_EQ(modest.client().send_command("hello"), SendResult::queued);
  harness.run_for(70ms);

  EXPECT_GT(dropped("rate_limited"), 9000);
  EXPECT_EQ(modest.client().stats().commands_confirmed, 1U);
}

TEST_F(Connections, TimeOutAtBothEnds) {
  auto& player = join_and_play(harness, with_token(ada));
  player.set_link(dead_link());
  harness.run_for(9900ms);
  EXPECT_EQ(harness.metrics().value("tactus_clients"), 1);
  harness.run_for(200ms);
  EXPECT_EQ(harness.metrics().value("tactus_clients"), 0);
  EXPECT_EQ(run_until_closed(harness, player).reason, Reason::timed_out);
}

TEST(Connection, BeginsCleanWhenOneClientObjectLeavesAnOldServerForAFreshOne) {
  const auto showing = [](std::uint32_t index) {
    return Script{.publish = [index](Scene& scene, std::int64_t) { scene.add(0, {index}); }};
  };
  const auto old_script = showing(1);
  const auto fresh_script = showing(2);
  Harness old_server{old_script.type(), {.first_tick = 100'000, .first_sequence = 100'000}};
  Harness fresh_server{fresh_script.type()};
  auto& client = join_and_play(old_server).client();
  ASSERT_EQ(client.send_command("old"), SendResult::queued);
  old_server.run_for(1s);
  client.leave();

  auto& way_in = fresh_server.join();
  way_in.pause(1h);
  std::swap(client, way_in.client());
  for (int frames = 0; frames < 100; ++frames) {
    fresh_server.run_for(10ms);
    client.frame(fresh_server.now());
  }
  const auto& frame = client.frame(fresh_server.now());
  EXPECT_EQ(client.state(), ClientState::playing);
  EXPECT_NEAR(frame.render_tick(), 55, 5);
  ASSERT_EQ(frame.entities().size(), 1U);
  EXPECT_EQ(frame.entities()[0].id.index, 2U);
  EXPECT_EQ(client.stats().commands_sent, 0U);
  std::swap(client, way_in.client());
}

TEST(Connection, CarriesEventsToAClientThatPollsSlowlyWhateverTheLatency) {
  Script script;
  script.step = [](Tick& tick) { tick.emit("tick"); };
  for (auto latency = 5ms; latency < 100ms; latency += 5ms) {
    Harness harness{script.type()};
    std::size_t events = 0;
    harness.join({.link = {.latency = latency, .jitter = 1ms},
                  .display_hz = 10,
                  .on_frame = [&](Client&, const Frame& frame, TimePoint) { events += frame.events().size(); }});
    harness.run_for(20s);
    EXPECT_GT(events, 1100U) << latency.count() << " ms";
  }
}

TEST(Connection, RecoversFromAnOutageThatWouldUseUpItsPacketNumbers) {
  Script script;
  script.publish = [](Scene& scene, std::int64_t tick) {
    Random random{static_cast<std::uint64_t>(tick)};
    for (std::uint32_t index = 0; index < 1000; ++index) scene.add(0, {index}).set(position, random.between(-999, 999));
  };
  std::size_t packets = 0;
  Harness harness{script.type(),
                  {.server = {.tick_rate = Rate{500}}, .on_datagram = [&](Direction direction, std::string_view) {
                     packets += direction == Direction::to_client ? 1 : 0;
                   }}};
  auto& player = join_and_play(harness, {.display_hz = 30});
  player.set_link(dead_link());
  harness.run_for(9s);
  EXPECT_LT(packets, 10'000U);
  player.set_link(Link::lan());
  harness.run_for(200ms);
  EXPECT_GT(player.client().frame(harness.now()).newest_tick(), harness.rooms().at(0).tick - 5);
}

TEST_F(Connections, SpendAtMostEighteenBytesBesidesTheTag) {
  for (const auto* link : {"lan", "broadband", "wifi", "bad"}) {
    auto& player = join_and_play(harness, with_token(ada, Link::named(link).value()));
    harness.run_for(6s);
    sent_up.clear();
    sent_down.clear();
    harness.run_for(10s);
    const auto mean_overhead = [](const std::vector<std::string>& datagrams) {
      double bytes = 0;
      for (const auto& datagram : datagrams) bytes += static_cast<double>(datagram.size() - 16);
      return bytes / static_cast<double>(datagrams.size());
    };
    // With no entity and no change of input, all is overhead but the 22 bits of the controls.
    EXPECT_LE(mean_overhead(sent_down), 18) << link;
    EXPECT_LE(mean_overhead(sent_up) - 22 / 8.0, 18) << link;
    player.client().leave();
  }
}

}  // namespace
}  // namespace tactus::testing
