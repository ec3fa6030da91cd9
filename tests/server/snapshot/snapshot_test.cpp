#include <gtest/gtest.h>

#include <map>

#include <tactus/random.hpp>

#include "scene/scene_builder.hpp"
#include "script.hpp"
#include "snapshot/replica.hpp"
#include "snapshot/snapshot_encoder.hpp"

namespace tactus::testing {
namespace {

// An entity's generation, then its state.
using Truth = std::map<EntityKey, std::vector<Word>>;

std::vector<Word> describe(std::uint32_t generation, Words state) {
  std::vector<Word> words{generation};
  std::ranges::copy(state, std::back_inserter(words));
  return words;
}

// The second kind has only numbers.
Schema schema_of_two_kinds() {
  auto schema = Script::schema();
  const auto& fields = schema.kinds[0].fields;
  schema.kinds.push_back({"point", {fields[position], fields[heading]}});
  return schema;
}

// A server and a client with nothing between them but the snapshot codec.
struct Codec {
  struct Packet {
    PacketNumber number;
    std::int64_t tick;
    Buffer bytes;
  };

  template <class Fill>
  std::vector<Packet> publish(Fill fill, std::int64_t budget_bytes = 100'000) {
    SceneBuilder::clear(scene);
    fill(scene);
    source.record(++tick, scene);
    auto& truth = truths[tick];
    for (const auto& seen : source.seen_by(0)) {
      const auto& entry = source.log().entries()[seen.entry];
      truth[entry.key] = describe(entry.generation, {source.log().newest() + entry.offset, entry.table->state_words()});
    }

    encoder.begin(source, 0, budget_bytes, format.history_ticks());
    std::vector<Packet> packets;
    for (bool done = false; !done;) {
      Buffer bytes(700);
      BitWriter out{bytes};
      done = encoder.write(out, next_packet, false);
      bytes.resize(out.finish().size());
      packets.push_back({next_packet++, tick, bytes});
    }
    return packets;
  }

  bool decode(const Packet& packet) {
    BitReader in{packet.bytes};
    replica.read(in, packet.tick);
    return in.ok();
  }

  void deliver(const std::vector<Packet>& packets) {
    for (const auto& packet : packets) {
      ASSERT_TRUE(decode(packet));
      encoder.on_acked(packet.number);
    }
  }

  // What the client believes now; with `only_news`, just what it was sent for that tick.
  [[nodiscard]] Truth belief(std::int64_t at, bool only_news = false) const {
    Truth believed;
    for (const auto& life : replica.lives()) {
      const auto index = life.states.find(at);
      if (!index || at >= life.end || (only_news && life.states.tick(*index) != at)) continue;
      believed[life.id.key] = describe(life.generation, life.states.state(*index).first(life.table->state_words()));
    }
    return believed;
  }

  Schema schema = schema_of_two_kinds();
  SnapshotFormat format{schema, Rate{60}, Rate{60}};
  Scene scene{schema};
  SnapshotSource source{format, Rate{60}, 690};
  SnapshotEncoder encoder;
  Replica replica{format};
  std::int64_t tick = 0;
  PacketNumber next_packet = 0;
  std::map<std::int64_t, Truth> truths;
};

// Entities that come, go, move, rest, jump and are replaced at random.
struct Crowd {
  struct Thing {
    bool present = false;
    bool moving = false;
    bool hidden = false;
    std::uint32_t generation = 0;
    std::uint8_t teleports = 0;
    double place = 0;
  };

  void change() {
    if (random.chance(0.02)) shows_hidden = !shows_hidden;
    for (auto& thing : things) {
      if (random.chance(0.03)) thing.present = !thing.present;
      if (random.chance(0.01)) ++thing.generation;
      if (random.chance(0.01)) ++thing.teleports;
      if (random.chance(0.01)) thing.hidden = !thing.hidden;
      if (random.chance(0.05)) thing.moving = !thing.moving;
      if (thing.moving) thing.place += random.between(-1, 1);
    }
  }

  void operator()(Scene& scene) const {
    for (auto index = static_cast<std::uint32_t>(things.size()); index-- > 0;) {
      const auto& thing = things[index];
      if (!thing.present) continue;
      const EntityId id{index % 5 < 3 ? index : index * 40'000'000U, thing.generation};
      if (shows_hidden) scene.show(id, 0);
      const std::size_t kind = (index + thing.generation) % 4 == 0 ? 0 : 1;
      auto record = scene.add(kind, id, {.teleports = thing.teleports, .hidden = thing.hidden});
      record.set(position, thing.place).set(heading, thing.place);
      if (kind == 0) record.set(label, std::to_string(static_cast<int>(thing.place)));
    }
  }

  Random random;
  std::vector<Thing> things = std::vector<Thing>(100);
  bool shows_hidden = false;
};

TEST(Snapshots, DecodeToTheServersStateWhateverIsLostOrReordered) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Codec codec;
    // The smaller crowds are mostly in step, and the largest falls in and out of it.
    Crowd crowd{Random{seed}, std::vector<Crowd::Thing>(5 + seed % 5 * seed % 5 * 30)};
    Random network{seed + 100};
    const auto max_delay = 1 + network.below(25);
    std::multimap<std::int64_t, Codec::Packet> packets;
    std::multimap<std::int64_t, PacketNumber> acks;

    for (int step = 0; step < 500; ++step) {
      if (step < 350) crowd.change();
      const bool outage = seed % 2 == 1 && step >= 100 && step < 200;
      const auto budget = seed % 3 == 0 && step < 350 && network.chance(0.2) ? network.below(100) : 100'000;
      for (const auto& packet : codec.publish(crowd, budget)) {
        if (!outage && !network.chance(0.25)) packets.emplace(codec.tick + network.below(max_delay), packet);
      }
      for (; !packets.empty() && packets.begin()->first <= codec.tick; packets.erase(packets.begin())) {
        const auto& packet = packets.begin()->second;
        ASSERT_TRUE(codec.decode(packet)) << "seed " << seed << ", tick " << packet.tick;
        if (!network.chance(0.25)) acks.emplace(codec.tick + network.below(max_delay), packet.number);
      }
      for (; !acks.empty() && acks.begin()->first <= codec.tick; acks.erase(acks.begin()))
        codec.encoder.on_acked(acks.begin()->second);

      for (const auto& [key, state] : codec.belief(codec.tick, /*only_news=*/true)) {
        ASSERT_EQ(state, codec.truths[codec.tick][key]) << "seed " << seed << ", tick " << codec.tick;
      }
    }
    ASSERT_EQ(codec.belief(codec.tick), codec.truths[codec.tick]) << "seed " << seed;
    EXPECT_LE(codec.replica.lives().size(), codec.truths[codec.tick].size() + 10) << "what went is forgotten";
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
    Crowd crowd{Random{seed}, std::vector<Crowd::Thing>(4 + seed)};
    Random chance{seed + 100};
    SceneInterpolator reused{codec.schema};
    for (int step = 0; step < 300; ++step) {
      crowd.change();
      const auto packets = codec.publish(crowd);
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
  Crowd crowd{Random{1}};
  for (int step = 0; step < 50; ++step) crowd.change();
  for (int step = 0; step < 5; ++step) codec.deliver(codec.publish(crowd));
  const auto packets = codec.publish(crowd);
  ASSERT_EQ(packets.size(), 1U);
  EXPECT_EQ(packets[0].bytes.size(), 1U);
}

TEST(Snapshots, TakeTurnsWhenTheSceneIsLargerThanAStepMaySend) {
  Codec codec;
  const auto all_moving = [&](Scene& scene) {
    for (std::uint32_t index = 0; index < 2000; ++index)
      scene.add(0, {index}).set(position, static_cast<double>(codec.tick));
  };
  for (int step = 0; step < 100; ++step) codec.deliver(codec.publish(all_moving, /*budget_bytes=*/2000));

  const auto belief = codec.belief(codec.tick);
  ASSERT_EQ(belief.size(), 2001U);
  for (const auto& life : codec.replica.lives()) {
    if (space_of(life.id.key) != Space::entity) continue;
    ASSERT_GT(life.states.tick(life.states.size() - 1), codec.tick - 10) << "entity " << life.id.key << " is starved";
  }
}

TEST(Snapshots, AreRefusedOrTakenButNeverTrustedWhenDamaged) {
  Codec codec;
  Crowd crowd{Random{1}};
  Random damage{2};
  int refused = 0;
  for (int step = 0; step < 300; ++step) {
    crowd.change();
    for (auto packet : codec.publish(crowd)) {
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
  EXPECT_EQ(codec.belief(codec.tick), codec.truths[codec.tick]);
}

}  // namespace
}  // namespace tactus::testing
