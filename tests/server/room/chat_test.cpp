#include <tactus/offline.hpp>

#include "typed_script.hpp"

namespace tactus::testing {
namespace {

// Its filter depends on its state, and throws for a player whom it does not know.
struct Tavern final : Game {
  explicit Tavern(const RoomSetup& /*setup*/) {}
  static Schema schema() { return {}; }

  void step(Tick& tick) override {
    for (const auto& join : tick.joins()) names[join.player] = join.name;
    for (const auto& leave : tick.leaves()) names.erase(leave.player);
  }
  void publish(Scene& /*scene*/) const override {}
  void filter_chat(ChatMessage& message, std::vector<PlayerId>& recipients) const {
    std::erase_if(recipients, [&](PlayerId player) { return player == spectators || names.at(player).empty(); });
    message.text = names.at(message.from) + ": " + message.text;
  }

  std::map<PlayerId, std::string> names;
};

TEST(ChatFilter, IsAskedOnlyAboutPlayersWhomItsGameKnows) {
  Harness harness{GameType::of<Tavern>(), {.server = {.chat_per_minute = 600}}};
  std::vector<std::string> heard;
  const auto listen = [&](Client&, const Frame& frame, TimePoint) {
    for (const auto& message : frame.chat()) heard.push_back(message.text);
  };
  auto& host = join_and_play(harness, {.client = {.name = "host"}, .on_frame = listen}).client();
  for (int round = 0; round < 20; ++round) {
    auto& guest = harness.join({.client = {.name = "guest"}}).client();
    harness.run_for(round * 2ms);
    ASSERT_EQ(host.send_chat({"welcome"}), SendResult::queued);
    harness.run_for(500ms);
    ASSERT_EQ(guest.send_chat({"bye"}), SendResult::queued);
    guest.leave();
    harness.run_for(500ms);
  }
  EXPECT_EQ(std::ranges::count(heard, "host: welcome"), 20);
  EXPECT_EQ(std::ranges::count(heard, "guest: bye"), 20);
}

struct Chat : InBothModes {
  // Channel 1 is for seats of the sender's parity. One word is replaced, and another stops the message.
  Chat() {
    script.step = [this](Tick& tick) {
      commands += tick.commands().size();
      if (pauses) tick.set_paused(true);
    };
    game.features = {GameFeature::pause};
    game.filter_chat = [](const Game&, ChatMessage& message, std::vector<PlayerId>& recipients) {
      if (message.channel == 1)
        std::erase_if(recipients, [&](PlayerId one) { return one == spectators || one % 2 != message.from % 2; });
      if (message.text == "spam") recipients.clear();
      if (message.text == "darn") message.text = std::string(600, '*');
      if (message.text == "crash") throw std::runtime_error{"no"};
    };
  }

  Client& join(bool spectates = false) {
    auto& log = logs.emplace_back();
    const auto look = [&log](const Frame& frame) {
      for (const auto& message : frame.chat()) log.push_back(std::to_string(message.from) + ' ' + message.text);
    };
    return watch(look, {.client = {.spectate = spectates}, .link = Link::wifi()}).client();
  }

  void say(Client& client, const ChatMessage& message) {
    EXPECT_EQ(client.send_chat(message), SendResult::queued);
    harness->run_for(1s);
  }

  [[nodiscard]] double count(const char* outcome) const {
    return harness->metrics().value("tactus_chat_messages_total", outcome);
  }

  std::deque<std::vector<std::string>> logs;
  std::size_t commands = 0;
  bool pauses = false;
};
INSTANTIATE_TEST_SUITE_P(Each, Chat, both_modes, mode_name);

TEST_P(Chat, ReachesThoseWhomTheGameLetsItWithoutAnyStepSeeingIt) {
  start({}, options());
  const std::array clients{&join(), &join(), &join(), &join(/*spectates=*/true)};
  say(*clients[0], {.text = "all", .from = 2});
  say(*clients[0], {.text = "team", .channel = 1});
  say(*clients[1], {.text = "whisper", .to = 2});
  say(*clients[1], {.text = "nobody", .to = 9});
  say(*clients[2], {"spam"});
  say(*clients[2], {"darn"});

  const auto stars = "2 " + std::string(max_chat_bytes, '*');
  EXPECT_THAT(logs[0], ElementsAre("0 all", "0 team", stars));
  EXPECT_THAT(logs[1], ElementsAre("0 all", "1 whisper", stars));
  EXPECT_THAT(logs[2], ElementsAre("0 all", "0 team", "1 whisper", stars));
  EXPECT_THAT(logs[3], ElementsAre("0 all", stars));
  EXPECT_EQ(commands, 0U);
  EXPECT_EQ(std::pair(count("relayed"), count("filtered")), std::pair(4.0, 2.0));
  EXPECT_EQ(clients[3]->send_chat({"psst"}), SendResult::not_playing);
  EXPECT_EQ(clients[0]->send_chat({std::string(max_chat_bytes + 1, 'x')}), SendResult::too_large);
}

TEST_P(Chat, IsHeldToItsRateWhileOthersAreStillHeard) {
  start({}, options());
  auto& flooder = join();
  auto& other = join();
  for (int round = 0; round < 100; ++round) {
    for (int count = 0; count < 5; ++count) ASSERT_EQ(flooder.send_chat({"buy gold"}), SendResult::queued);
    harness->run_for(100ms);
  }
  say(other, {"hello"});
  EXPECT_NEAR(static_cast<double>(logs[1].size()), 5 + 10 + 1, 1);
  EXPECT_EQ(logs[1].back(), "1 hello");
  EXPECT_EQ(count("rate_limited") + count("relayed"), 501);
  EXPECT_EQ(flooder.state(), ClientState::playing);
}

TEST_P(Chat, GoesOnInAPauseAndAfterAHandOver) {
  pauses = true;
  start({}, options());
  auto& client = join();
  say(client, {"before"});
  harness->hand_over_server(harness->add_server());
  ASSERT_TRUE(harness->run_until([&] { return client.stats().hand_overs == 1; }));
  say(client, {"after"});
  EXPECT_THAT(logs[0], ElementsAre("0 before", "0 after"));
}

TEST_P(Chat, IsNotOfferedWithoutAFilterOrAtARateOfZero) {
  start({}, {.server = {.mode = GetParam(), .chat_per_minute = 0}});
  EXPECT_EQ(join().send_chat({"hello"}), SendResult::not_offered);
  game.filter_chat = nullptr;
  start({}, options());
  EXPECT_EQ(join().send_chat({"hello"}), SendResult::not_offered);
}

TEST_P(Chat, ClosesOnlyItsRoomIfTheFilterThrows) {
  start({}, options());
  auto& client = join();
  say(client, {"crash"});
  EXPECT_EQ(client.ending().reason, Reason::room_crashed);
}

TEST_P(Chat, IsFilteredOfflineToo) {
  TimePoint now;
  OfflineRoom room{game, {.clock = [&] { return now; }}};
  std::array clients{room.join(), room.join()};
  for (auto& client : clients) client.frame(now += 50ms);
  ASSERT_EQ(clients[1].send_chat({.text = "team", .channel = 1}), SendResult::queued);
  EXPECT_TRUE(clients[0].frame(now).chat().empty());
  EXPECT_THAT(clients[1].frame(now).chat(), ElementsAre(ChatMessage{"team", {}, 1, 1}));
}

}  // namespace
}  // namespace tactus::testing
