#include <gtest/gtest.h>

#include "snapshot_rig.hpp"

namespace tactus::testing {
namespace {

struct Codec : RigRoom, RigClient {
  Codec() : RigClient{static_cast<RigRoom&>(*this)} {}

  template <class Fill>
  std::vector<Packet> publish(const Fill& fill, std::int64_t budget_bytes = 100'000) {
    record(fill);
    return send(budget_bytes);
  }

  void deliver(const std::vector<Packet>& packets) {
    for (const auto& packet : packets) {
      ASSERT_TRUE(decode(packet));
      encoder.on_acked(packet.number);
    }
  }
};

TEST(Snapshots, DecodeToTheServersStateWhateverIsLostOrReordered) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Codec codec;
    // The smaller scenes are mostly in step, and the largest falls in and out of it.
    Churn churn{Random{seed}, std::vector<Churn::Thing>(5 + seed % 5 * seed % 5 * 30)};
    Random chance{seed + 100};
    RigLink link{.random = Random{seed + 200}, .loss = 0.25, .jitter = 1 + chance.below(25)};

    for (int step = 0; step < 500; ++step) {
      if (step < 350) churn.change();
      const bool outage = seed % 2 == 1 && step >= 100 && step < 200;
      const auto budget = seed % 3 == 0 && step < 350 && chance.chance(0.2) ? chance.below(100) : 100'000;
      auto packets = codec.publish(churn, budget);
      if (outage) packets.clear();
      ASSERT_TRUE(link.carry(codec, packets)) << "seed " << seed << ", tick " << codec.tick;

      auto truth = codec.truth();
      for (const auto& [key, state] : codec.belief(/*only_news=*/true))
        ASSERT_EQ(state, truth[key]) << "seed " << seed << ", tick " << codec.tick;
    }
    ASSERT_EQ(codec.belief(), codec.truth()) << "seed " << seed;
    EXPECT_LE(codec.replica.lives().size(), codec.truth().size() + 10) << "what went is forgotten";
  }
}

TEST(Snapshots, MixTheSameOverAnEarlierSceneAsOverNone) {
  const auto contents = [](const Scene& scene) {
    std::vector<std::tuple<std::uint32_t, std::uint32_t, int, double, std::string>> all;
    for (const auto& entity : scene.entities()) {
      all.emplace_back(entity.id.index, entity.id.generation, entity.teleports, entity.number(position),
                       entity.kind == 0 ? entity.text(label) : "none");
    }
    return all;
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Codec codec;
    Churn churn{Random{seed}, std::vector<Churn::Thing>(4 + seed)};
    Random chance{seed + 100};
    SceneInterpolator reused{codec.schema};
    for (int step = 0; step < 300; ++step) {
      churn.change();
      const auto packets = codec.publish(churn);
      if (!chance.chance(0.2)) codec.deliver(packets);

      const auto tick = static_cast<double>(codec.tick) + chance.between(-4, 1);
      SceneInterpolator fresh{codec.schema};
      for (auto* interpolator : {&fresh, &reused}) codec.replica.interpolate(tick, 2, *interpolator);
      ASSERT_EQ(contents(reused.scene()), contents(fresh.scene())) << "seed " << seed << ", step " << step;

      for (const auto& entity : reused.scene().entities()) {
        if (chance.chance(0.05)) reused.edit(entity).set(position, 999);
        if (chance.chance(0.05)) reused.set_teleports(entity, 99);
      }
    }
  }
}

TEST(Snapshots, CostOneByteOnceAllIsAtRestAndAcknowledged) {
  Codec codec;
  Churn churn{Random{1}};
  for (int step = 0; step < 50; ++step) churn.change();
  for (int step = 0; step < 5; ++step) codec.deliver(codec.publish(churn));
  const auto packets = codec.publish(churn);
  ASSERT_EQ(packets.size(), 1U);
  EXPECT_EQ(packets[0].bytes.size(), 1U);
}

TEST(Snapshots, KeepTheirBaselinesThroughAGapOfNearlyHalfASecondThatBeginsOnAnyTick) {
  for (int start = 20; start < 52; ++start) {
    RigRoom room;
    RigClient client{room};
    for (int step = 0; step < start + 25; ++step) {
      room.record([&](Scene& scene) {
        for (std::uint32_t index = 0; index < 50; ++index) scene.add(1, {index}).set(position, 1.0 * step + index);
      });
      const auto packet = client.send(100'000).at(0);
      ASSERT_TRUE(step < 10 || packet.bytes.size() < 60) << packet.bytes.size() << " bytes at " << step;
      ASSERT_TRUE(client.decode(packet));
      ASSERT_EQ(client.belief(), room.truth());
      if (step >= start) continue;
      client.encoder.on_acked(packet.number);
      ASSERT_EQ(room.source.log().frame_at(room.tick - 16), nullptr) << "a prompt client needs no more scenes";
    }
  }
}

TEST(Snapshots, TakeTurnsWhenTheSceneIsLargerThanAStepMaySend) {
  Codec codec;
  const auto all_moving = [&](Scene& scene) {
    for (std::uint32_t index = 0; index < 2000; ++index)
      scene.add(0, {index}).set(position, static_cast<double>(codec.tick));
  };
  for (int step = 0; step < 100; ++step) codec.deliver(codec.publish(all_moving, /*budget_bytes=*/2000));

  const auto belief = codec.belief();
  ASSERT_EQ(belief.size(), 2001U);
  for (const auto& life : codec.replica.lives()) {
    if (space_of(life.id.key) != Space::entity) continue;
    ASSERT_GT(life.states.tick(life.states.size() - 1), codec.tick - 10) << "entity " << life.id.key << " is starved";
  }
}

TEST(Snapshots, AreRefusedOrTakenButNeverTrustedWhenDamaged) {
  Codec codec;
  Churn churn{Random{1}};
  Random damage{2};
  int refused = 0;
  for (int step = 0; step < 300; ++step) {
    churn.change();
    for (auto packet : codec.publish(churn)) {
      if (codec.decode(packet)) codec.encoder.on_acked(packet.number);
      packet.bytes[damage.below(static_cast<std::uint32_t>(packet.bytes.size()))] ^=
          static_cast<std::uint8_t>(1 + damage.below(255));
      refused += codec.decode(packet) ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 50);
  for (const auto& life : codec.replica.lives()) {
    for (std::size_t index = 0; index < life.states.size(); ++index) {
      for (std::size_t word = 0; word < life.table->words.size(); ++word) {
        ASSERT_LT(life.states.state(index)[first_field_word + word], life.table->words[word].levels);
      }
    }
  }
}

TEST(Snapshots, ARestThatArrivesAfterTheWakingFromItIsStillTheBaseline) {
  Codec codec;
  double own = 100;
  double others = 1;
  const auto fill = [&](Scene& scene) {
    scene.add(0, {0}, {.owner = 0}).set(position, own);
    for (std::uint32_t index = 1; index < 40; ++index) scene.add(0, {index}).set(position, others * index);
  };
  for (int count = 0; count < 20; ++count) codec.deliver(codec.publish(fill));
  own = 150;
  for (int lost = 0; lost < 3; ++lost) codec.publish(fill);
  const auto rest = codec.publish(fill).at(0);
  codec.publish(fill);
  own = 151;
  others = 7;
  const auto waking = codec.publish(fill, 40).at(0);
  ASSERT_TRUE(codec.encoder.deferred());

  ASSERT_TRUE(codec.decode(waking) && codec.decode(rest));
  codec.encoder.on_acked(rest.number);
  codec.encoder.on_acked(waking.number);
  for (int count = 0; count < 10; ++count) codec.deliver(codec.publish(fill));
  EXPECT_EQ(codec.belief(), codec.truth());
}

}  // namespace
}  // namespace tactus::testing
