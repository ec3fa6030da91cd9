// Rooms with so many players that they must share their snapshots.
#include <deque>
#include <set>

#include "play.hpp"
#include "snapshot_rig.hpp"
#include "swarm.hpp"

namespace tactus::testing {
namespace {

// Each player owns one entity, and all of them keep moving.
struct Marching : ::testing::Test {
  Marching() { room.players = 600; }

  void step() {
    room.record([this](Scene& scene) {
      for (PlayerId player = 0; player < room.players; ++player) {
        const auto angle = static_cast<double>(room.tick) / 30 + player;
        scene.add(1, {player}, {.owner = player}).set(position, 10 * sin(angle)).set(heading, angle);
      }
      if (has_view) scene.set_view(333, {0, 0}, 1);
      if (has_clocks) {
        scene.edit_room().set(clock_field, static_cast<double>(room.tick));
        scene.edit_player(333).set(score_field, static_cast<double>(room.tick % 100));
      }
      if (has_exits) scene.add(1, {static_cast<std::uint32_t>(1000 + room.tick)});
    });
  }

  // Of the last second's datagrams to 200 players, whose times of joining, round trips and losses differ, the share of
  // the bytes that are in one that is unlike any other.
  double share_encoded(std::int64_t budget_bytes, double loss, bool ends_in_outage = false) {
    std::deque<RigClient> clients;
    std::vector<RigLink> links;
    for (PlayerId player = 0; player < 200; ++player) {
      clients.emplace_back(room, 3 * player);
      links.push_back({.random = Random{player}, .loss = loss, .least_delay = 1 + player % 3, .decodes = false});
    }
    constexpr std::size_t joining_ticks = 23;
    std::vector<std::int64_t> credits(clients.size());
    std::set<Buffer> distinct;
    double encoded = 0;
    double sent = 0;
    for (int count = -90; count < 60; ++count) {
      step();
      for (std::size_t index = 0; index < clients.size(); ++index) {
        if (count < -90 + static_cast<int>(index % joining_ticks)) continue;
        if (ends_in_outage && count == -60) links[index].loss = 1;
        auto& credit = credits[index] = std::min(credits[index] + budget_bytes, 2 * budget_bytes);
        const auto packets = clients[index].send(credit);
        EXPECT_TRUE(links[index].carry(clients[index], packets));
        for (const auto& packet : packets) credit -= std::ssize(packet.bytes);
        for (const auto& packet : count >= 0 ? packets : std::vector<RigClient::Packet>{}) {
          if (distinct.insert(packet.bytes).second) encoded += static_cast<double>(packet.bytes.size());
          sent += static_cast<double>(packet.bytes.size());
        }
      }
    }
    return encoded / sent;
  }

  RigRoom room;
  bool has_exits = false;
  bool has_view = false;
  bool has_clocks = false;  // in the room's record and in one player's
};

TEST_F(Marching, PlayersShareEncodingsOfSeveralDatagramsThoughTheirAcknowledgementsDiffer) {
  EXPECT_LT(share_encoded(100'000, 0.03), 0.07);
}

TEST_F(Marching, PlayersShareEncodingsWhenTheBudgetBites) {
  EXPECT_LT(share_encoded(400, 0), 0.2);
  EXPECT_LT(share_encoded(800, 0.03), 0.4);
}

TEST_F(Marching, PlayersShareEncodingsThroughAnOutageThatOutlastsTheirBaselines) {
  has_exits = true;
  EXPECT_LT(share_encoded(100'000, 0, /*ends_in_outage=*/true), 0.05);
  EXPECT_TRUE(room.source.can_share_with({AckedScenes{}, 1}));
}

TEST_F(Marching, APlayerOverBudgetGetsTheirOwnEntityEachTimeAndTheRestInTurn) {
  constexpr std::int64_t budget_bytes = 200;
  RigClient client{room, 333};
  RigLink link{.random = Random{1}};
  std::int64_t credit = 0;
  for (int count = -200; count < 100; ++count) {
    step();
    const auto packets = client.send(credit = std::min(credit + budget_bytes, 2 * budget_bytes));
    for (const auto& packet : packets) credit -= std::ssize(packet.bytes);
    ASSERT_TRUE(link.carry(client, packets));
    if (count < 0) continue;
    ASSERT_TRUE(client.encoder.deferred());
    ASSERT_GT(credit, -budget_bytes);
    ASSERT_TRUE(client.belief(/*only_news=*/true).contains(333)) << "at " << count;
  }
  ASSERT_EQ(client.belief().size(), 2 * room.players + 1U);
  for (const auto& life : client.replica.lives()) {
    if (space_of(life.id.key) != Space::entity) continue;
    ASSERT_GT(life.states.tick(life.states.size() - 1), room.tick - 10) << "entity " << life.id.key << " is starved";
  }
}

TEST_F(Marching, APlayerOverBudgetGetsTheirOwnRecordAndTheRoomsEachTimeThoughTheyShareNothing) {
  has_clocks = true;
  RigClient client{room, 333};
  RigLink link{.random = Random{1}};
  for (int count = 0; count < 200; ++count) {
    // Whoever has had a view keeps baselines of their own for as long as they miss snapshots.
    has_view = count < 10;
    step();
    if (count % 2 == 0) {
      client.encoder.skip(room.source, client.player);
      continue;
    }
    ASSERT_TRUE(link.carry(client, client.send(200)));
    if (has_view) continue;
    const auto news = client.belief(/*only_news=*/true);
    ASSERT_TRUE(client.encoder.deferred());
    ASSERT_TRUE(news.contains(make_key(Space::room, 0))) << "at " << count;
    ASSERT_TRUE(news.contains(make_key(Space::player, client.player))) << "at " << count;
  }
}

TEST_F(Marching, TheTurnsGoOnThoughNothingIsLeftOfTheBudget) {
  RigClient client{room, 333};
  RigLink link{.random = Random{1}};
  for (int count = 0; count < 150; ++count) {
    step();
    ASSERT_TRUE(link.carry(client, client.send(count < 20 ? 100'000 : -100)));
  }
  const auto has_had_a_turn = [&](const Replica::Life& life) {
    return space_of(life.id.key) == Space::entity && life.states.tick(life.states.size() - 1) > 20;
  };
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(client.replica.lives(), has_had_a_turn)), 4 * 130, 64);
}

// Each player's entity moves. Sparks appear on each tick, and lie still until they go.
struct Sparks {
  std::string_view name;
  PlayerId players = 0;
  bool reuses_indices = false;
  std::uint32_t per_tick = 8;
  double loss = 0;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Sparks& sparks, std::ostream* out) { *out << sparks.name; }

struct APlayerFarOverBudget : ::testing::TestWithParam<Sparks> {
  static constexpr std::uint32_t first_spark = 100'000;
  static constexpr std::uint32_t live_sparks = 480;

  void step() {
    room.record([this](Scene& scene) {
      const auto now = static_cast<std::uint32_t>(room.tick) + 1;
      for (PlayerId player = 0; player < room.players; ++player)
        scene.add(1, {player}, {.owner = player}).set(position, 10 * sin(now / 30.0 + player));
      const auto oldest = GetParam().per_tick * now;
      for (auto spark = oldest; spark < oldest + live_sparks; ++spark) {
        const EntityId reused{first_spark + spark % live_sparks, spark / live_sparks};
        scene.add(1, GetParam().reuses_indices ? reused : EntityId{first_spark + spark}).set(position, spark % 900);
      }
    });
  }

  // In ticks: of the oldest state of a player's entity, and of the oldest spark that the client still shows.
  [[nodiscard]] std::int64_t greatest_age() const {
    std::int64_t age = 0;
    for (const auto& life : client.replica.lives()) {
      if (space_of(life.id.key) == Space::entity && life.end == Replica::never)
        age = std::max(age, room.tick - life.states.tick(life.states.size() - 1));
    }
    return age;
  }

  RigRoom room{GetParam().players};
  RigClient client{room, 7};
};

TEST_P(APlayerFarOverBudget, StaysWithinItHasTheirOwnEntityAndSeesNothingFreeze) {
  constexpr std::int64_t budget_bytes = 70;
  constexpr int ticks = 900;
  RigLink link{.random = Random{1}, .loss = GetParam().loss, .least_delay = 0};
  std::int64_t credit = 0;
  std::int64_t spent = 0;
  int own_updates = 0;
  for (int count = -ticks; count < ticks; ++count) {
    step();
    const auto packets = client.send(credit = std::min(credit + budget_bytes, 6 * budget_bytes));
    ASSERT_TRUE(link.carry(client, packets));
    for (const auto& packet : packets) {
      credit = std::max(credit - std::ssize(packet.bytes), -60 * budget_bytes);
      if (count >= 0) spent += std::ssize(packet.bytes);
    }
    if (count < 0) continue;
    own_updates += client.replica.has_news_of({client.player}, room.tick - 2) ? 1 : 0;
    if (count % 30 == 0) {
      ASSERT_LT(greatest_age(), 600) << "at " << count;
    }
  }
  EXPECT_GT(own_updates, 0.95 * ticks);
  EXPECT_NEAR(static_cast<double>(spent) / ticks, budget_bytes, 0.05 * budget_bytes);
}

INSTANTIATE_TEST_SUITE_P(
    With, APlayerFarOverBudget,
    ::testing::Values(Sparks{.name = "ACrowd", .players = 300},
                      Sparks{.name = "ACrowdAndLoss", .players = 300, .loss = 0.1},
                      Sparks{.name = "ACrowdAndReuse", .players = 300, .reuses_indices = true},
                      Sparks{.name = "FewPlayersAndReuse", .players = 30, .reuses_indices = true, .per_tick = 24}),
    ::testing::PrintToStringParamName{});

TEST(ACrowd, DecodesToTheServersStateWhateverIsLostSkippedOrDeferred) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    RigRoom room;
    Churn churn{Random{seed}, std::vector<Churn::Thing>(300)};
    Random chance{seed + 100};
    std::deque<RigClient> clients;
    std::vector<RigLink> links;
    int sliced = 0;

    for (int step = 0; step < 400; ++step) {
      const bool is_calm = step >= 300;
      if (step < 250 && step % 50 < 3) {
        clients.emplace_back(room, clients.size());
        links.push_back(
            {.random = Random{chance.next()}, .loss = 0.05 * chance.below(4), .jitter = 1 + chance.below(6)});
      }
      room.players = seed % 2 == 1 && step % 100 > 90 ? 20 : 330;
      if (!is_calm) churn.change();
      room.record(churn);

      for (auto& client : clients) {
        const auto player = client.player;
        const bool is_away = player % 5 == 1 && step % 120 > 70;
        std::vector<RigClient::Packet> packets;
        if (!is_calm && (is_away || (player % 3 == 2 && chance.chance(0.3)))) {
          client.encoder.skip(room.source, player);
        } else {
          packets = client.send(is_calm || player % 4 == 3 ? 100'000 : 100 + chance.below(900));
          sliced += client.encoder.sends_slices() ? 1 : 0;
        }
        ASSERT_TRUE(links[player].carry(client, packets)) << "seed " << seed << ", step " << step << ", " << player;
        if (step % 10 != player % 10) continue;
        auto truth = room.truth(player);
        for (const auto& [key, state] : client.belief(/*only_news=*/true))
          ASSERT_EQ(state, truth[key]) << "seed " << seed << ", step " << step << ", " << player;
      }
    }
    EXPECT_GT(sliced, 500);
    for (const auto& client : clients) ASSERT_EQ(client.belief(), room.truth(client.player)) << "seed " << seed;
  }
}

TEST(ACrowd, ForgetsNoExitForAPlayerWhoIsAwayForMoreOfThemThanTheLogKeeps) {
  for (const int away_ticks : {50, 200}) {
    RigRoom room;
    room.players = 400;
    RigClient client{room};
    RigLink link{.random = Random{1}};
    for (int step = -20; step < away_ticks + 20; ++step) {
      room.record([&](Scene& scene) {
        for (std::uint32_t index = 0; index < 40; ++index)
          scene.add(1, {40 * static_cast<std::uint32_t>(room.tick) + index});
      });
      if (step >= 0 && step < away_ticks) {
        client.encoder.skip(room.source, 0);
      } else {
        ASSERT_TRUE(link.carry(client, client.send(100'000)));
      }
      ASSERT_LE(room.source.log().exits().size(), 4100U);
    }
    EXPECT_EQ(client.belief(), room.truth()) << "after " << away_ticks;
  }
}

// Each has a view, and so baselines of their own.
TEST(PlayersWhoComeGoChangeAndRest, ReachEveryViewerWhateverIsLostOrSkipped) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    RigRoom room;
    Random chance{seed};
    constexpr PlayerId seats = 70;
    std::array<std::optional<int>, seats> names;
    RigClient client{room, 0};
    RigLink link{.random = Random{seed}, .loss = 0.1 * chance.below(4), .jitter = 1 + chance.below(6)};
    for (int step = 0; step < 400; ++step) {
      const bool is_calm = step % 200 >= 150;
      for (auto& name : names) {
        if (!is_calm && chance.chance(0.03)) name = chance.chance(0.3) ? std::nullopt : std::optional{step};
      }
      room.record([&](Scene& scene) {
        for (PlayerId player = 0; player < seats; ++player) {
          if (names[player]) SceneBuilder::add_player(scene, player, "a", *names[player] % 2 == 0);
        }
        if (seed % 2 == 0 || step % 50 < 30) scene.set_view(0, {0, 0}, 1);
      });
      std::vector<RigClient::Packet> packets;
      if (!is_calm && (step % 200 > 100 ? seed % 3 == 0 : chance.chance(0.2))) {
        client.encoder.skip(room.source, 0);
      } else {
        packets = client.send(is_calm ? 100'000 : 20 + chance.below(100));
      }
      ASSERT_TRUE(link.carry(client, packets)) << "seed " << seed << ", step " << step;
      if (step % 200 < 199) continue;
      const auto truth = room.truth();
      ASSERT_EQ(client.belief(), truth) << "seed " << seed << ", step " << step;
      auto shown = client.encoder.shown_keys(room.source);
      for (const auto& entry : truth)
        ASSERT_TRUE(space_of(entry.first) == Space::room || std::ranges::binary_search(shown, entry.first));
    }
  }
}

TEST(ACrowd, OverItsBudgetIsSeenToMoveByAPlayerWhoJoinsLateAndHasAnOutage) {
  constexpr std::size_t players = 260;
  Harness harness{GameType::of<swarm::Swarm>(),
                  {.server = {.send_rate = Rate{20}, .room_size = players, .player_bytes_per_second = 8000}}};
  std::vector<HarnessPlayer*> others;
  while (others.size() + 1 < players) others.push_back(&harness.join({.display_hz = 0}));
  ASSERT_TRUE(harness.run_until([&] { return others.back()->client().state() == ClientState::playing; }));
  const auto march = [&](double direction) {
    for (auto* other : others) other->client().set_input({.axes = {direction, direction}});
  };

  std::map<std::uint32_t, double> places;
  const auto note_places = [&](Client&, const Frame& frame, TimePoint) {
    for (const auto& entity : frame.entities()) {
      if (entity.kind == swarm::avatar) places[entity.id.index] = entity.number(swarm::x) + entity.number(swarm::y);
    }
  };
  march(1);
  auto& watcher = join_and_play(harness, {.link = Link::wifi(), .on_frame = note_places});
  harness.run_for(100ms);
  EXPECT_EQ(places.size(), players);
  watcher.set_link(dead_link());
  harness.run_for(1500ms);
  watcher.set_link(Link::wifi());
  march(-1);
  harness.run_for(2s);

  const auto before = places;
  const auto snapshots_before = harness.metrics().value("tactus_snapshots_total");
  harness.run_for(500ms);
  EXPECT_EQ(harness.metrics().value("tactus_snapshots_total") - snapshots_before, 10 * players);
  EXPECT_GT(harness.metrics().value("tactus_deferred_snapshots_total"), 10 * players);
  const auto has_moved = [&](const auto& entry) { return entry.second < before.at(entry.first) - 1; };
  EXPECT_GE(std::ranges::count_if(places, has_moved), players - 5) << "but for the watcher, and any in the corner";
  EXPECT_EQ(harness.metrics().value("tactus_disconnects_total"), 0);
}

}  // namespace
}  // namespace tactus::testing
