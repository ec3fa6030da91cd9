// Who sees what: hidden entities and spectators.
#include <set>

#include "arena.hpp"
#include "play.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

PlayerOptions spectator(std::string room = {}) { return {.client = {.room = std::move(room), .spectate = true}}; }

// What a player is sent, in a match that differs from another only in what is hidden from them.
std::vector<std::string> datagrams_with(int secrets) {
  Script script;
  script.publish = [=](Scene& scene, std::int64_t tick) {
    scene.add(0, {50}).set(position, static_cast<double>(tick));
    for (std::uint32_t index = 0; index < tick % 7 * secrets; ++index) {
      scene.add(0, {index, static_cast<std::uint32_t>(tick / 20)}, {.owner = 1, .hidden = true})
          .set(position, static_cast<double>(tick * secrets));
      scene.show({index}, 2);
      scene.show({index}, spectators);
    }
  };
  std::vector<std::string> sent;
  Harness harness{script.type(), {.on_datagram = [&](Direction direction, std::string_view bytes) {
                    if (direction == Direction::to_client) sent.emplace_back(bytes);
                  }}};
  join_and_play(harness, {.link = Link::wifi()});
  harness.run_for(5s);
  return sent;
}

TEST(Visibility, NoByteAboutAHiddenEntityReachesAPlayer) {
  const auto plain = datagrams_with(0);
  EXPECT_GT(plain.size(), 300U);
  EXPECT_EQ(datagrams_with(5), plain);
}

// Each player owns a hidden thing. Player 0's is shown to player 1 in every second second, and always to spectators.
class Peekaboo final : public Game {
 public:
  static Schema schema() { return Script::schema(); }
  explicit Peekaboo(const RoomSetup& /*setup*/) {}

  void step(Tick& tick) override { number_ = tick.number(); }
  void publish(Scene& scene) const override {
    for (PlayerId player = 0; player < 2; ++player) {
      scene.add(0, {player}, {.owner = player, .hidden = true}).set(position, static_cast<double>(number_));
    }
    if (number_ / 60 % 2 == 1) scene.show({0}, 1);
    scene.show({0}, spectators);
  }
  void save(Writer& out) const override {
    out.part("tick");
    out.write(number_);
  }
  void load(Reader& in) override {
    in.part("tick");
    in.read(number_);
  }

 private:
  std::int64_t number_ = 0;
};

class Audience : public ::testing::TestWithParam<Mode> {
 protected:
  [[nodiscard]] static HarnessOptions with(ServerOptions server) {
    server.mode = GetParam();
    return {.server = std::move(server)};
  }
};
INSTANTIATE_TEST_SUITE_P(InEachMode, Audience, ::testing::Values(Mode::snapshot, Mode::lockstep),
                         [](const auto& test) { return test.param == Mode::snapshot ? "snapshot" : "lockstep"; });

TEST_P(Audience, SeesAHiddenEntityFromTheTickThatItIsShownUntilTheTickThatItIsNot) {
  Harness harness{GameType::of<Peekaboo>(), with({})};
  int frames = 0;
  const auto check = [&](Client& client, const Frame& frame, TimePoint) {
    if (frame.render_tick() < 100) return;
    ++frames;
    const auto viewer = client.match()->player;
    const bool peeks = static_cast<int>(frame.render_tick()) / 60 % 2 == 1;
    ASSERT_EQ(frame.scene().entity({0}) != nullptr, viewer != 1 || peeks) << viewer << " at " << frame.render_tick();
    ASSERT_EQ(frame.scene().entity({1}) != nullptr, viewer == 1);
    for (const auto& entity : frame.entities()) ASSERT_NEAR(entity.number(position), frame.render_tick(), 1);
  };
  join_and_play(harness, {.on_frame = check});
  join_and_play(harness, {.display_hz = 144, .on_frame = check});
  join_and_play(harness, {.client = {.spectate = true}, .on_frame = check});
  harness.run_for(10s);
  EXPECT_GT(frames, 2000);
}

TEST_P(Audience, SpectatorsTakeNoSeatSendNothingAndHaveACapOfTheirOwn) {
  Harness harness{GameType::of<Tally>(), with({.room_size = 1, .max_spectators = 2})};
  auto& player = join_and_play(harness, {.client = {.room = "a"}}).client();
  harness.run_for(1s);

  std::vector<std::string> events;
  Watcher watcher;
  auto options = spectator("a");
  options.link = Link::wifi();
  options.on_frame = [&](Client& client, const Frame& frame, TimePoint present) {
    watcher.on_frame()(client, frame, present);
    for (const auto& event : frame.events()) events.emplace_back(event.data);
    ASSERT_EQ(frame.own_entity(), nullptr);
    ASSERT_LE(frame.players().size(), 1U);
  };
  auto& first = join_and_play(harness, options).client();
  auto& second = join_and_play(harness, spectator("a")).client();
  const auto& refusal = run_until_closed(harness, harness.join(spectator("a")));
  EXPECT_EQ(refusal.reason, Reason::room_full);
  EXPECT_THAT(refusal.text, HasSubstr("spectators"));

  EXPECT_EQ(first.match()->player, spectators);
  first.set_input({.axes = {1}, .buttons = 1});
  EXPECT_EQ(first.send_command("end"), SendResult::not_playing);
  EXPECT_EQ(player.send_command("for all"), SendResult::queued);
  harness.run_for(20s);
  EXPECT_THAT(events, ElementsAre("for all"));
  watcher.expect_smooth();
  EXPECT_EQ(harness.metrics().value("tactus_clients"), 1);
  EXPECT_EQ(harness.metrics().value("tactus_spectators"), 2);
  EXPECT_EQ(harness.metrics().value("tactus_desyncs_total"), 0);

  second.leave();
  harness.run_for(100ms);
  EXPECT_EQ(harness.rooms().at(0).spectators, 1U);
  EXPECT_THAT(harness.game<Tally>()->log, ElementsAre());
  player.leave();
  harness.run_for(1s);
  EXPECT_EQ(first.ending().reason, Reason::room_empty);
}

TEST(Spectators, OpenNoRoomAndFindANamedOneOnlyByItsName) {
  Harness harness{GameType::of<Tally>()};
  join_and_play(harness, {.client = {.room = "private"}});
  EXPECT_EQ(run_until_closed(harness, harness.join(spectator())).reason, Reason::no_such_room);
  EXPECT_EQ(run_until_closed(harness, harness.join(spectator("other"))).reason, Reason::no_such_room);
  EXPECT_EQ(harness.rooms().size(), 1U);
}

TEST(Spectators, AreAdmittedByTheirTokenWhichHoldsOnePlaceAndTakesOverNoSeat) {
  Harness harness{GameType::of<Tally>(), {.server = {.keys = {test_key}, .client_timeout = 2s}}};
  auto& player = join_and_play(harness, with_token({.player = "ada", .room = "a"}));
  const auto watching = with_token({.player = "ada", .room = "a", .spectator = true});
  auto& first = join_and_play(harness, watching);
  auto& second = join_and_play(harness, watching);
  EXPECT_EQ(run_until_closed(harness, first).reason, Reason::replaced);
  EXPECT_EQ(player.client().state(), ClientState::playing);

  second.pause(1h);
  harness.run_for(3s);
  EXPECT_EQ(harness.metrics().value("tactus_spectators"), 0);
  EXPECT_THROW(with_token({.player = "ada", .claims = R"({"spectator": "yes"})"}), std::invalid_argument);
}

TEST(Arena, HidesFightersBehindPillarsFromPlayersButNotFromSpectators) {
  Harness harness{GameType::of<arena::Arena>()};
  const auto counting_into = [](std::set<std::size_t>& counts) {
    return [&counts](Client&, const Frame& frame, TimePoint) {
      if (frame.players().size() == 6) counts.insert(frame.entities().size() - 12);
    };
  };
  std::set<std::size_t> played;
  std::set<std::size_t> watched;
  join_and_play(harness, {.bot = true, .on_frame = counting_into(played)});
  for (int bot = 1; bot < 6; ++bot) join_and_play(harness, {.bot = true});
  join_and_play(harness, {.client = {.spectate = true}, .on_frame = counting_into(watched)});
  harness.run_for(20s);
  EXPECT_GE(played.size(), 3U);
  EXPECT_GE(*played.begin(), 1U);
  EXPECT_THAT(watched, ElementsAre(6));
}

}  // namespace
}  // namespace tactus::testing
