#include "handshake/join_checks.hpp"
#include "typed_script.hpp"

namespace tactus::testing {
namespace {

struct FieldTypes : InBothModes {};
INSTANTIATE_TEST_SUITE_P(Each, FieldTypes, both_modes, mode_name);

// A little of it changes on every fourth tick.
Everything everything_at(std::int64_t tick) {
  auto value = Everything::sample();
  const auto phase = static_cast<std::size_t>(tick / 4);
  value.level = static_cast<std::int16_t>(phase);
  value.lit = phase % 2 == 0;
  value.blob.resize(phase % 10, static_cast<std::uint8_t>(phase));
  value.stacks.resize(phase / 3 % 4, {Colour::blue, static_cast<int>(1 + phase % 99), std::to_string(phase)});
  return value;
}

TEST_P(FieldTypes, AllReachAClientWholeOverALossyLink) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.publish({1}, everything_at(tick));
    scene.publish({7, 2}, Rider{});
    scene.edit_room().set(everything_at(tick));
    scene.edit_player(0).set(everything_at(tick));
  };
  start({.kinds = kinds_of<Everything, Rider>(), .room = fields_of<Everything>(), .player = fields_of<Everything>()},
        options());
  std::set<int> phases;
  watch(
      [&](const Frame& frame) {
        for (const Record& record : {Record{frame.entities()[0]}, frame.room(), Record{frame.players()[0]}}) {
          const auto shown = record.read<Everything>();
          ASSERT_EQ(shown, everything_at(std::int64_t{4} * shown.level));
          phases.insert(shown.level);
        }
      },
      {.link = Link::bad()});
  harness->run_for(20s);
  EXPECT_GT(phases.size(), 250U);
  EXPECT_EQ(harness->metrics().value("tactus_clamped_values_total"), 0);
}

TEST_P(FieldTypes, AReferenceToAnUnseenEntityReadsAsNone) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.publish({1}, Everything::sample());
    scene.publish({7, tick < 120 ? 2U : 3U}, Rider{}, {.owner = 0, .hidden = true});
  };
  start({.kinds = kinds_of<Everything, Rider>()}, options());
  int changes = 0;
  auto& owner = watch([&](const Frame& frame) { changes += static_cast<int>(frame.changed().size()); });
  auto& other = join_and_play(*harness);
  const auto target_for = [&](HarnessPlayer& player) {
    return frame_of(player).entities()[0].read<Everything>().target;
  };

  EXPECT_EQ(target_for(owner), (EntityId{7, 2}));
  EXPECT_EQ(target_for(other), std::nullopt);
  harness->run_for(3s);
  EXPECT_EQ(target_for(owner), std::nullopt) << "its index is now another's";
  EXPECT_EQ(changes, 1);
}

struct Purse {
  static auto fields(auto& self) {
    return std::tuple{field::integer("rank", self.rank), field::text("password", self.password, 8).owner_only()};
  }

  std::uint8_t rank = 0;
  std::string password;
};

TEST_P(FieldTypes, OwnerOnlyFieldsFollowTheirOwnerAndAreBlankForOthers) {
  const auto owner_at = [](std::int64_t tick) { return static_cast<PlayerId>(tick / 90 % 3); };
  script.publish = [&](Scene& scene, std::int64_t tick) {
    scene.publish({0}, Rider{.gold = 1000U + owner_at(tick)}, {.owner = owner_at(tick)});
    scene.publish({1}, Rider{.gold = 5});
    for (const auto& player : scene.players())
      scene.edit_player(player.id).set(Purse{3, "of " + std::to_string(player.id)});
  };
  start({.kinds = kinds_of<Rider>(), .player = fields_of<Purse>()}, options());
  std::map<PlayerId, std::set<std::uint32_t>> gold_seen;
  for (const PlayerId self : {PlayerId{0}, PlayerId{1}, spectators}) {
    const auto look = [&, self](const Frame& frame) {
      const auto& prize = frame.entities()[0];
      ASSERT_EQ(prize.read<Rider>().gold, prize.owner == self ? 1000U + self : 0);
      ASSERT_EQ(frame.entities()[1].read<Rider>().gold, 0U);
      gold_seen[self].insert(prize.read<Rider>().gold);
      for (const auto& player : frame.players()) {
        ASSERT_EQ(player.read<Purse>().rank, 3);
        ASSERT_EQ(player.read<Purse>().password, player.id == self ? "of " + std::to_string(self) : "");
      }
    };
    watch(look, {.client = {.spectate = self == spectators}, .link = Link::wifi()});
  }
  harness->run_for(20s);
  EXPECT_THAT(gold_seen[0], ElementsAre(0, 1000));
  EXPECT_THAT(gold_seen[1], ElementsAre(0, 1001));
  EXPECT_THAT(gold_seen[spectators], ElementsAre(0));
}

TEST_P(FieldTypes, OwnerOnlyFieldsStayWhileOtherEntitiesComeAndGo) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    for (std::uint32_t index = 0; index < (tick / 10 % 2) * 6; ++index) scene.publish({index}, Rider{});
    scene.publish({10}, Rider{.gold = 5}, {.owner = 0});
  };
  start({.kinds = kinds_of<Rider>()}, options());
  std::set<std::uint32_t> gold_seen;
  watch([&](const Frame& frame) { gold_seen.insert(frame.own_entity()->read<Rider>().gold); });
  harness->run_for(2s);
  EXPECT_THAT(gold_seen, ElementsAre(5));
}

TEST_P(FieldTypes, AnEntityThatIsHiddenNowAndThenMovesOnEvenlyForItsOwner) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.publish({0}, Rider{{static_cast<double>(tick * tick) / 1000, 0}}, {.owner = 0, .hidden = tick / 60 % 2 == 1});
  };
  auto wanted = options();
  wanted.server.send_rate = Rate{20};
  start({.kinds = kinds_of<Rider>()}, wanted);
  double worst = 0;
  watch([&](const Frame& frame) {
    const auto x = frame.own_entity()->read<Rider>().position.x;
    if (frame.render_tick() > 30) worst = std::max(worst, std::abs(x - std::pow(frame.render_tick(), 2) / 1000));
  });
  std::set<std::size_t> counts;
  watch([&](const Frame& frame) { counts.insert(frame.entities().size()); });
  harness->run_for(8s);
  EXPECT_LT(worst, 0.004);
  EXPECT_THAT(counts, ElementsAre(0, 1));
}

TEST_P(FieldTypes, LagCompensationShowsAShooterNoSecretOfAnothers) {
  std::set<std::uint32_t> gold_seen;
  script.step = [&](Tick& tick) {
    for (const auto& input : tick.inputs()) {
      for (const auto& entity : tick.seen_by(input).entities()) gold_seen.insert(entity.read<Rider>().gold);
    }
  };
  script.publish = [](Scene& scene, std::int64_t) {
    scene.publish({0}, Rider{.gold = 10}, {.owner = 0});
    scene.publish({1}, Rider{.gold = 11}, {.owner = 1});
  };
  join_and_play(start({.kinds = kinds_of<Rider>(), .max_rewind = 200ms}, options()));
  harness->run_for(1s);
  EXPECT_THAT(gold_seen, ElementsAre(0, 10));
}

using SnapshotBytes = TypedScript;

TEST_F(SnapshotBytes, DoNotDependOnHowManyMoreElementsAListCouldHold) {
  const auto bytes_received = [&](std::uint32_t bound) {
    script.publish = [](Scene& scene, std::int64_t tick) {
      scene.add(0, {0, static_cast<std::uint32_t>(tick)}).resize(0, 1).element(0, 0).set(0, 3);
    };
    auto& player =
        join_and_play(start({.kinds = {{"bag", {Field::list("items", bound, {Field::integer("charge", -9, 9)})}}}}));
    harness->run_for(2s);
    return static_cast<double>(player.client().stats().bytes_received);
  };
  EXPECT_NEAR(bytes_received(127), bytes_received(64), 10);
}

// Of the two, only the secret differs.
TEST_F(SnapshotBytes, OfOthersAndOfSpectatorsDoNotDependOnAnOwnerOnlyField) {
  const auto bytes_received = [&](bool secret_changes) {
    script.publish = [=](Scene& scene, std::int64_t tick) {
      const auto gold =
          secret_changes ? static_cast<std::uint32_t>(Random{static_cast<std::uint64_t>(tick)}.next()) : 0;
      scene.publish({0}, Rider{.gold = gold}, {.owner = 0});
    };
    start({.kinds = kinds_of<Rider>()});
    const std::array players{&join_and_play(*harness), &join_and_play(*harness),
                             &join_and_play(*harness, {.client = {.spectate = true}})};
    harness->run_for(5s);
    std::array<std::uint64_t, 3> bytes{};
    std::ranges::transform(players, bytes.begin(),
                           [](auto* player) { return player->client().stats().bytes_received; });
    return bytes;
  };
  const auto [quiet, busy] = std::pair{bytes_received(false), bytes_received(true)};
  EXPECT_GT(busy[0], quiet[0] + 1000);
  EXPECT_EQ(busy[1], quiet[1]);
  EXPECT_EQ(busy[2], quiet[2]);
}

struct Scores {
  static constexpr std::string_view name = "scores";
  static auto fields(auto& self) {
    return std::tuple{field::list("all", self.all, 100, [](auto& one) { return field::integer("score", one); })};
  }

  std::array<std::uint32_t, 100> all{};
};

// It is the worst case: the entity is otherwise at rest, so the change pays for its heading too, and has all 32 bits.
TEST_F(SnapshotBytes, GrowByUnderTenForOneChangedElementOfAListOfAHundred) {
  for (const std::size_t element : {0U, 50U, 99U}) {
    const auto datagram_sizes = [&](bool changes) {
      script.publish = [=](Scene& scene, std::int64_t tick) {
        Scores scores;
        Random random{1};
        for (auto& one : scores.all) one = static_cast<std::uint32_t>(random.next());
        if (changes && tick >= 300) scores.all[element] = ~scores.all[element];
        scene.publish({0}, scores);
      };
      std::vector<std::ptrdiff_t> sizes;
      const auto note = [&](Direction direction, std::string_view datagram) {
        if (direction == Direction::to_client) sizes.push_back(std::ssize(datagram));
      };
      join_and_play(start({.kinds = kinds_of<Scores>()}, {.on_datagram = note}), {.link = Link::broadband()});
      harness->run_for(10s);
      harness.reset();
      return sizes;
    };
    auto growth = datagram_sizes(true);
    const auto unchanged = datagram_sizes(false);
    ASSERT_EQ(growth.size(), unchanged.size());
    std::ranges::transform(growth, unchanged, growth.begin(), std::minus{});
    RecordProperty("most_bytes_" + std::to_string(element), static_cast<int>(std::ranges::max(growth)));
    EXPECT_GT(std::ranges::max(growth), 3);
    EXPECT_LT(std::ranges::max(growth), 10);
  }
}

TEST_F(SnapshotBytes, HoldTheLargestRecordsThatASchemaAllowsInTheSmallestDatagram) {
  const auto list = Field::list("bits", 1020, {Field::boolean("bit")});
  script.publish = [](Scene& scene, std::int64_t tick) {
    for (auto record : {scene.add(0, {0}), scene.add(1, {1}, {.owner = 0}), scene.edit_player(0)}) {
      record.resize(0, 1020);
      for (std::size_t index = 0; index < 1020; index += 2)
        record.element(0, index).set(0, tick < 100 && tick % 2 == 0 ? 0 : 1);
    }
  };
  start({.kinds = {{"open", {list}}, {"secret", {list.owner_only()}}}, .player = {list}},
        {.server = {.max_datagram_bytes = 900}});
  auto& player = join_and_play(*harness, {.client = {.name = std::string(64, 'n')}});
  harness->run_for(3s);
  const auto& frame = frame_of(player);
  for (const Record& record : {Record{frame.entities()[0]}, Record{frame.entities()[1]}, Record{frame.players()[0]}})
    EXPECT_EQ(record.element(0, 1018).integer(0), 1);
}

TEST_F(TypedScript, AListOverItsBoundClosesItsRoomWithTheFieldsName) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.publish({0}, Everything{.laps = std::vector<double>(tick < 60 ? 4 : 5)});
  };
  std::string error;
  start({.kinds = kinds_of<Everything>()},
        {.server = {.on_room_closed = [&](const ClosedRoom& room) { error = room.error; }}});
  EXPECT_EQ(run_until_closed(*harness, join_and_play(*harness)).reason, Reason::room_crashed);
  EXPECT_THAT(error, HasSubstr("\"laps\" holds at most 4"));
}

TEST(FirstReleaseClient, IsRefusedOnlyByASchemaThatItCouldNotRead) {
  const auto refusal_for = [](const Schema& schema) {
    auto game = Script{}.type();
    game.schema = schema;
    const auto goodbye = check_request({game, {}}, {});
    EXPECT_TRUE(!goodbye || goodbye->reason == Reason::wrong_protocol);
    return goodbye ? goodbye->text : "";
  };
  const auto height = Field::scalar("height", 0, 1, 0.1);
  EXPECT_EQ(refusal_for({.room = {height.curved_by("speed"), Field::scalar("speed", 0, 1, 0.1).stepped()},
                         .commands = kinds_of<Everything>(),
                         .events = kinds_of<Everything>()}),
            "");
  EXPECT_EQ(refusal_for({.room = {Field::boolean("open")}}), "its game needs a newer client, for field_types");
  EXPECT_EQ(refusal_for({.player = {height.owner_only()}}), "its game needs a newer client, for owner_only_fields");
}

}  // namespace
}  // namespace tactus::testing
