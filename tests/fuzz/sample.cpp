#include "sample.hpp"

#include <cmath>

#include "arena.hpp"
#include "input/frame_codec.hpp"
#include "sim/simulation.hpp"
#include "skirmish.hpp"
#include "snapshot/snapshot_encoder.hpp"
#include "swarm.hpp"
#include "tape.hpp"

namespace tactus::fuzz {
namespace {

constexpr std::int64_t sample_steps = 4;

GameType kept_small(GameType type) {
  for (auto& option : type.options) {
    if (option.name == "wanderers" || option.name == "resting" || option.name == "units") {
      option = GameOption::integer(option.name, 4, 1, 20, "");
    }
    if (option.name.ends_with("_ms")) option.max = 0;
  }
  return type;
}

Buffer copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

Sample play(const GameType& type) {
  Sample made{.seating = {.room = "room",
                          .schema = type.schema,
                          .game = type.name,
                          .game_version = type.version,
                          .origin = Origin{.seed = 1, .room_size = 4}}};
  Simulation simulation{type, room_setup(type, made.seating), {}, 0};
  made.first_state = simulation.save();

  const InputFormat inputs{type.schema};
  const SnapshotFormat format{type.schema, Rate{60}, Rate{60}};
  FrameEncoder frames{inputs};
  SnapshotSource source{format, Rate{60}, 1000};
  SnapshotEncoder snapshots;
  Scene scene{type.schema};
  for (InputFrame frame; frame.tick < sample_steps;) {
    frame.advance(1, 0);
    if (frame.tick == 1) frame.joins = {{0, "ada", "{}"}, {1, "bo"}};
    if (frame.tick == 2) frame.commands = {{1, "10 10 20 20"}};
    frame.inputs = {{.player = 0, .axes = inputs.axis_values(inputs.quantise({{1, 1}}, {}))}, {.player = 1}};
    frame.inputs[0].presses[0] = frame.tick == 3 && !type.schema.buttons.empty() ? 1 : 0;
    simulation.step(frame);
    simulation.publish(scene);
    source.record(frame.tick, scene);

    DatagramBuffer buffer;
    BitWriter out{buffer};
    snapshots.begin(source, 0, 1000, format.history_ticks());
    snapshots.write(out, frame.tick, true);
    snapshots.on_acked(frame.tick);
    made.steps.push_back({copy_of(frames.encode(frame)), copy_of(out.finish()), simulation.save()});
  }
  return made;
}

void inspect_record(const Record& record, const std::vector<Field>& fields) {
  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (fields[field].type == Field::Type::text) {
      require(record.text(field).size() <= max_name_bytes, "a text fits");
    } else if (fields[field].type == Field::Type::rotation) {
      const auto [x, y, z, w] = record.rotation(field);
      require(std::abs(x * x + y * y + z * z + w * w - 1) < 1e-6, "a rotation has length 1");
    } else {
      require(std::isfinite(record.number(field)), "a number is finite");
    }
  }
}

}  // namespace

const std::vector<GameType>& games() {
  static const std::vector all{kept_small(GameType::of<arena::Arena>()), kept_small(GameType::of<swarm::Swarm>()),
                               kept_small(GameType::of<skirmish::Skirmish>())};
  return all;
}

const Sample& sample(std::size_t game) {
  static const std::array all{play(games()[0]), play(games()[1]), play(games()[2])};
  return all[game % all.size()];
}

void inspect(const Scene& scene) {
  const auto& schema = scene.schema();
  inspect_record(scene.room(), schema.room);
  for (const auto& player : scene.players()) inspect_record(player, schema.player);
  for (const auto& entity : scene.entities()) inspect_record(entity, schema.kinds.at(entity.kind).fields);
}

}  // namespace tactus::fuzz
