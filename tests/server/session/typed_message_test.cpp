#include <tactus/offline.hpp>

#include "typed_script.hpp"

namespace tactus::testing {
namespace {

struct Spark {
  static constexpr std::string_view name = "spark";
  static constexpr auto delivery = Delivery::unreliable;
  static auto fields(auto& self) {
    return std::tuple{field::integer("tick", self.tick), field::bytes("ballast", self.ballast, 500)};
  }

  std::uint32_t tick = 0;
  std::string ballast;
};

struct TypedMessages : InBothModes {
  // Each command is sent back.
  TypedMessages() {
    script.step = [](Tick& tick) {
      for (const auto& command : tick.commands()) tick.send_to(command.player, command.as<Everything>().value());
    };
  }

  Schema schema{.buttons = {"fire"}, .commands = kinds_of<Everything>(), .events = kinds_of<Spark, Everything>()};
};
INSTANTIATE_TEST_SUITE_P(Each, TypedMessages, both_modes, mode_name);

TEST_P(TypedMessages, ReachAStepOnlyIfTheyAreWellFormed) {
  start(schema, options());
  std::vector<Everything> echoes;
  const auto look = [&](const Frame& frame) {
    for (const auto& event : frame.events()) echoes.push_back(event.as<Everything>().value());
  };
  auto& client = watch(look, {.client = {.max_rollback = 200ms}, .link = Link::wifi()}).client();

  const auto whole = to_bytes(Everything::sample());
  ASSERT_EQ(client.send(Everything{}), SendResult::queued);
  for (const auto& bytes : {std::string{"ping"}, std::string{}, whole.substr(0, 20), whole + ' ', to_bytes(Spark{})})
    ASSERT_EQ(client.send_command(bytes), SendResult::queued);
  ASSERT_EQ(client.send(Everything::sample()), SendResult::queued);
  EXPECT_EQ(client.send(Spark{}), SendResult::not_offered);
  harness->run_for(2s);

  EXPECT_THAT(echoes, ElementsAre(Everything{}, Everything::sample()));
  EXPECT_EQ(harness->metrics().value("tactus_malformed_commands_total"), 5);
  EXPECT_EQ(client.stats().commands_confirmed, 7U);
  EXPECT_EQ(client.stats().prediction_errors, 0U);
  EXPECT_EQ(client.state(), ClientState::playing);
}

TEST_P(TypedMessages, AreMadeUpByBotsThatDoNotKnowTheGame) {
  auto& bot = join_and_play(start(schema, options()), {.bot = true});
  harness->run_for(60s);
  EXPECT_GT(bot.client().stats().commands_confirmed, 30U);
  EXPECT_EQ(harness->metrics().value("tactus_malformed_commands_total"), 0);
}

TEST_P(TypedMessages, AreHeardByAGamesOwnBot) {
  std::vector<int> heard;
  game.bot = [&](BotTurn& turn) {
    for (const auto& event : turn.events) heard.push_back(event.as<Everything>()->level);
    if (heard.size() < 3) turn.send(Everything{.level = static_cast<std::int16_t>(heard.size())});
  };
  join_and_play(start(schema, options()), {.bot = true});
  harness->run_for(5s);
  EXPECT_THAT(heard, ElementsAre(0, 1, 2));
}

TEST_P(TypedMessages, ThatTheSchemaLacksCloseTheRoom) {
  schema.events = kinds_of<Spark>();
  std::string error;
  auto wanted = options();
  wanted.server.on_room_closed = [&](const ClosedRoom& room) { error = room.error; };
  auto& player = join_and_play(start(schema, wanted));
  ASSERT_EQ(player.client().send(Everything{}), SendResult::queued);
  run_until_closed(*harness, player);
  EXPECT_THAT(error, HasSubstr("\"everything\" is not among the schema's events"));
}

TEST_P(TypedMessages, AreCheckedOfflineToo) {
  game.schema = schema;
  TimePoint now;
  auto client = OfflineRoom{game, {.clock = [&] { return now; }}}.join();
  client.frame(now += 100ms);
  ASSERT_EQ(client.send_command("ping"), SendResult::queued);
  ASSERT_EQ(client.send(Everything::sample()), SendResult::queued);
  const auto events = client.frame(now += 100ms).events();
  ASSERT_EQ(events.size(), 1U);
  EXPECT_EQ(events[0].as<Everything>(), Everything::sample());
}

struct Pedals {
  static auto fields(auto& self) { return std::tuple{field::button("brake", self.brake)}; }

  bool brake = false;
};

TEST_P(TypedMessages, AndControlsOfAnotherGameAreNotSent) {
  auto& client = start(schema, options()).join().client();
  EXPECT_NO_THROW(client.set_controls(Pedals{})) << "there is no schema yet";
  harness->run_for(1s);
  EXPECT_THROW(client.set_controls(Pedals{}), std::invalid_argument);
}

struct UnreliableEvents : TypedScript {
  // Each step has some sparks, and every tenth a reliable event too. Returns the share of sparks that came.
  double play(const Link& link, std::uint32_t sparks, std::size_t bytes, const ServerOptions& server = {}) {
    script.step = [=](Tick& tick) {
      const auto number = static_cast<std::uint32_t>(tick.number());
      for (std::uint32_t spark = 0; spark < sparks; ++spark)
        tick.send(Spark{number, std::string(bytes, static_cast<char>(spark))});
      if (number % 10 == 0) tick.emit(std::to_string(number));
    };
    start({.kinds = kinds_of<Rider>(), .events = kinds_of<Spark>()}, {.server = server});
    std::set<std::string> came;
    std::vector<int> reliable;
    double first_tick = 0;
    double last_tick = 0;
    const auto look = [&](const Frame& frame) {
      last_tick = frame.render_tick();
      if (first_tick == 0) first_tick = last_tick;
      for (const auto& event : frame.events()) {
        const auto spark = event.as<Spark>();
        EXPECT_LE(event.tick, frame.render_tick());
        EXPECT_EQ(event.tick,
                  spark ? std::int64_t{spark->tick} : reliable.emplace_back(std::stoi(std::string{event.data})));
        EXPECT_TRUE(!spark || came.emplace(event.data).second) << "none comes twice";
      }
    };
    watch(look, {.link = link});
    harness->run_for(20s);
    harness.reset();
    EXPECT_EQ(reliable.back() - reliable.front(), 10 * (std::ssize(reliable) - 1));
    EXPECT_GT(last_tick, 1100);
    return static_cast<double>(came.size()) / sparks / (last_tick - first_tick);
  }
};

TEST_F(UnreliableEvents, AreShownOnTheirTickAndAreNotSentAgain) {
  EXPECT_NEAR(play(Link::lan(), 2, 1, {.send_rate = Rate{20}}), 1, 0.01);
  EXPECT_NEAR(play({.latency = 30ms, .jitter = 20ms, .loss = 0.2, .duplication = 0.2}, 2, 1), 0.8, 0.04);
}

TEST_F(UnreliableEvents, TakeMoreDatagramsIfTheyMustButNoMoreThanThePlayersBudget) {
  EXPECT_NEAR(play(Link::lan(), 4, 500, {.player_bytes_per_second = 200'000}), 1, 0.01);
  EXPECT_NEAR(play(Link::lan(), 4, 500, {.player_bytes_per_second = 32'000}), 0.24, 0.03);
}

TEST_F(UnreliableEvents, HaveAsMuchOfTheBudgetForAPlayerWithAViewOfTheirOwn) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.set_view(0, {}, 10);
    scene.publish({0}, Rider{{std::sin(tick), 0}});
  };
  EXPECT_NEAR(play(Link::lan(), 1, 400, {.player_bytes_per_second = 32'000}), 1, 0.01);
}

TEST_F(UnreliableEvents, HaveASmallerLimit) {
  script.step = [](Tick& tick) {
    tick.emit_unreliable(std::string(max_unreliable_event_bytes + (tick.number() > 60), 'x'));
  };
  auto& player = join_and_play(start({}));
  EXPECT_EQ(run_until_closed(*harness, player).reason, Reason::room_crashed);
}

}  // namespace
}  // namespace tactus::testing
