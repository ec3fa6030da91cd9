#include <nlohmann/json.hpp>

#include "play.hpp"

namespace tactus::testing {
namespace {

struct StatusRoutes : ::testing::Test {
  void SetUp() override {
    for (const auto* room : {"calm", "frozen", "quiet"}) join_and_play(harness, {.client = {.room = room}});
    harness.run_for(10s);
  }
  [[nodiscard]] nlohmann::json get(std::string target) const {
    return nlohmann::json::parse(harness.admin_page(std::move(target)));
  }
  void freeze(Duration span) {
    harness.set_room_step_cost("frozen", span);
    harness.run_for(20ms);
    harness.set_room_step_cost("frozen", 0s);
  }

  Script script;
  Harness harness{script.type(), {.server = {.room_size = 50, .client_timeout = 5s}}};
};

TEST_F(StatusRoutes, TellWhenWhereHowLongAndWhyLongAfterAFreeze) {
  EXPECT_TRUE(get("/incidents")["incidents"].empty());
  freeze(2s);
  harness.run_for(5min);

  const auto incidents = get("/incidents")["incidents"];
  ASSERT_EQ(incidents.size(), 1U);
  const auto& incident = incidents[0];
  EXPECT_THAT(incident["time"], ::testing::StartsWith("2001-09-09T01:46:50."));
  EXPECT_EQ(incident["room"], "frozen");
  EXPECT_EQ(incident["cause"], "game");
  EXPECT_NEAR(incident["seconds"].get<double>(), 2, 0.05);
  EXPECT_NEAR(incident["longest_stall_seconds"].get<double>(), 2, 0.05);
  EXPECT_NEAR(incident["lost_seconds"].get<double>(), harness.metrics().value("tactus_lost_seconds_total"), 1e-3);
  EXPECT_EQ(incident["rooms"].size(), 3U);
  EXPECT_THAT(harness.admin_page(incident["trace"]), HasSubstr(R"("name":"frozen","ts")"));
  EXPECT_THAT(harness.admin_page(incident["trace"]), HasSubstr(R"("dur":2000000)"));

  double lost = 0;
  for (const auto& sample : get("/history").at("samples").get<std::vector<nlohmann::json>>())
    lost += sample["lost_seconds"].value("game", 0.0);
  EXPECT_NEAR(lost, 1.92, 0.05);
}

TEST_F(StatusRoutes, BlameNoRoomForAStoppedProcessAndListACrash) {
  harness.stall_server(3s);
  harness.run_for(10s);
  script.step = [](Tick& tick) {
    if (!tick.joins().empty()) throw std::runtime_error{"no"};
  };
  harness.join({.client = {.room = "doomed"}});
  harness.run_for(1s);
  const auto incidents = get("/incidents")["incidents"];
  ASSERT_EQ(incidents.size(), 2U);
  EXPECT_EQ(incidents[0]["cause"], "suspended");
  EXPECT_NEAR(incidents[0]["seconds"].get<double>(), 3, 0.05);
  EXPECT_EQ(std::pair(incidents[1]["cause"], incidents[1]["room"]),
            std::pair(nlohmann::json("crash"), nlohmann::json("doomed")));
}

TEST_F(StatusRoutes, KeepTenMinutesAndFiftyIncidents) {
  for (int count = 0; count < 70; ++count, harness.run_for(10s)) freeze(200ms);
  const auto samples = get("/history")["samples"];
  EXPECT_EQ(samples.size(), 600U);
  EXPECT_EQ(get("/history?after=" + samples[597]["number"].dump())["samples"].size(), 2U);
  EXPECT_EQ(get("/incidents")["incidents"].size(), 50U);
  EXPECT_THROW(static_cast<void>(get("/trace?incident=1")), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(get("/history?after=x")), std::invalid_argument);
}

TEST_F(StatusRoutes, ShowARoomsRecentSpeedAndADrain) {
  harness.run_for(5min);
  harness.set_room_step_cost("frozen", 50ms);
  harness.run_for(8s);
  harness.drain_server(1min);
  const auto status = get("/status");
  EXPECT_EQ(status["rooms"][1]["name"], "frozen");
  EXPECT_NEAR(status["rooms"][1]["speed"].get<double>(), 0.35, 0.1);
  EXPECT_TRUE(status["drain_ends"].is_string());
}

TEST_F(StatusRoutes, PutThePlayerOnTheBadLinkFirstAndFindOneByName) {
  for (int count = 0; count < 50; ++count) {
    harness.join({.client = {.name = "Player " + std::to_string(count), .room = "big room"},
                  .link = count == 31 ? Link::bad() : Link::wifi()});
  }
  harness.run_for(20s);
  const auto players = get("/players?room=big+room")["players"];
  ASSERT_EQ(players.size(), 50U);
  EXPECT_EQ(players[0]["name"], "Player 31");
  EXPECT_GE(players[0]["trouble"], 1);
  EXPECT_LT(players[1]["trouble"], 1);
  EXPECT_NEAR(players[1]["round_trip_seconds"].get<double>(), 2 * to_seconds(Link::wifi().latency), 0.04);
  EXPECT_GT(players[1]["bytes_per_second"], 1000);
  EXPECT_EQ(get("/players?name=player%204&limit=2")["count"], 11);
}

TEST_F(StatusRoutes, ShowRefusalsAndTimeoutsByReason) {
  harness.join({.client = {.game = "another"}});
  join_and_play(harness).set_link(dead_link());
  harness.run_for(7s);
  EXPECT_EQ(get("/players")["players"][0]["state"], "away");
  EXPECT_THAT(harness.admin_page("/history"), ::testing::AllOf(HasSubstr(R"("refusals":{"wrong_game":1})"),
                                                               HasSubstr(R"("disconnects":{"timed_out":1})")));
}

}  // namespace
}  // namespace tactus::testing
