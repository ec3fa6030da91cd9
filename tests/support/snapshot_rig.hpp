#pragma once

#include <map>

#include <tactus/random.hpp>

#include "scene/scene_builder.hpp"
#include "script.hpp"
#include "snapshot/replica.hpp"
#include "snapshot/snapshot_encoder.hpp"

// A room and its clients, with nothing between them but the snapshot codec.
namespace tactus::testing {

// An entity's generation, then its state.
using Truth = std::map<EntityKey, std::vector<Word>>;

inline std::vector<Word> describe(std::uint32_t generation, Words state) {
  std::vector<Word> words{generation};
  std::ranges::copy(state, std::back_inserter(words));
  return words;
}

struct RigRoom {
  // The second kind has only numbers.
  static Schema schema_of_two_kinds() {
    auto schema = Script::schema();
    const auto& fields = schema.kinds[0].fields;
    schema.kinds.push_back({"point", {fields[position], fields[heading]}});
    return schema;
  }

  template <class Fill>
  void record(const Fill& fill) {
    SceneBuilder::clear(scene);
    for (PlayerId player = 0; player < players; ++player) SceneBuilder::add_player(scene, player, "a", false);
    fill(scene);
    source.record(++tick, scene);
  }

  [[nodiscard]] Truth truth(PlayerId viewer = 0) {
    Truth truth;
    for (const auto& seen : source.seen_by(viewer)) {
      const auto& entry = source.log().entries()[seen.entry];
      truth[entry.key] = describe(entry.generation, {source.log().newest_state(entry), entry.table->state_words()});
    }
    return truth;
  }

  PlayerId players = 0;
  Schema schema = schema_of_two_kinds();
  SnapshotFormat format{schema, Rate{60}, Rate{60}};
  Scene scene{schema};
  SnapshotSource source{format, Rate{60}, 690, std::size_t{1} << 17U};
  std::int64_t tick = 0;
};

struct RigClient {
  struct Packet {
    PacketNumber number;
    std::int64_t tick;
    Buffer bytes;
  };

  explicit RigClient(RigRoom& its_room, PlayerId its_player = 0) : room{&its_room}, player{its_player} {}

  std::vector<Packet> send(std::int64_t budget_bytes) {
    encoder.begin(room->source, player, budget_bytes, room->format.history_ticks());
    std::vector<Packet> packets;
    for (bool done = false; !done;) {
      Buffer bytes(700);
      BitWriter out{bytes};
      done = encoder.write(out, next_packet, false);
      bytes.resize(out.finish().size());
      packets.push_back({next_packet++, room->tick, bytes});
    }
    return packets;
  }

  bool decode(const Packet& packet) {
    BitReader in{packet.bytes};
    replica.read(in, packet.tick);
    return in.ok();
  }

  // What the client believes now; with `only_news`, just what it was sent for the newest tick.
  [[nodiscard]] Truth belief(bool only_news = false) const {
    Truth believed;
    for (const auto& life : replica.lives()) {
      const auto index = life.states.find(room->tick);
      if (!index || room->tick >= life.end || (only_news && life.states.tick(*index) != room->tick)) continue;
      believed[life.id.key] = describe(life.generation, life.states.state(*index).first(life.table->state_words()));
    }
    return believed;
  }

  RigRoom* room;
  PlayerId player;
  SnapshotEncoder encoder;
  Replica replica{room->format};
  PacketNumber next_packet = 0;
};

// Delays, reorders and loses a client's packets and acknowledgements.
struct RigLink {
  // Once a tick, with what was sent. False if the client refuses a packet.
  [[nodiscard]] bool carry(RigClient& client, const std::vector<RigClient::Packet>& sent) {
    const auto now = client.room->tick;
    for (const auto& packet : sent) {
      if (!random.chance(loss)) packets.emplace(now + least_delay + random.below(jitter), packet);
    }
    for (; !packets.empty() && packets.begin()->first <= now; packets.erase(packets.begin())) {
      const auto& packet = packets.begin()->second;
      if (decodes && !client.decode(packet)) return false;
      if (!random.chance(loss)) acks.emplace(now + random.below(jitter), packet.number);
    }
    for (; !acks.empty() && acks.begin()->first <= now; acks.erase(acks.begin()))
      client.encoder.on_acked(acks.begin()->second);
    return true;
  }

  Random random;
  double loss = 0;
  std::uint32_t jitter = 1;  // in ticks, as the next
  std::int64_t least_delay = 0;
  bool decodes = true;
  std::multimap<std::int64_t, RigClient::Packet> packets;
  std::multimap<std::int64_t, PacketNumber> acks;
};

// Entities that come, go, move, rest, jump and are replaced at random.
struct Churn {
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

}  // namespace tactus::testing
