#include "sample.hpp"

#include <cmath>

#include "arena.hpp"
#include "capture.hpp"
#include "everything.hpp"
#include "input/frame_codec.hpp"
#include "packets/unreliable_event.hpp"
#include "scene/scene_builder.hpp"
#include "schema/schema_rules.hpp"
#include "sim/simulation.hpp"
#include "skirmish.hpp"
#include "snapshot/owner_source.hpp"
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

// For player 0, who acknowledges each.
class SnapshotMaker {
 public:
  explicit SnapshotMaker(const Schema& schema) : schema_{&schema} {}

  Buffer next(const Scene& scene) {
    source_.record(++tick_, scene);
    owners_.record(tick_, scene);
    DatagramBuffer buffer;
    BitWriter out{buffer};
    if (has_owner_only_fields(*schema_)) {
      own_.begin(owners_.source(), 0, 8000, format_.history_ticks());
      own_.write(owners_.source(), out, tick_, 0);
      own_.on_acked(tick_);
    }
    encoder_.begin(source_, 0, 1000, format_.history_ticks());
    encoder_.write(out, tick_, true);
    encoder_.on_acked(tick_);
    if (tick_ == 2) write_unreliable_event(out, {1, "spark"}, tick_);
    return copy_of(out.finish());
  }

 private:
  const Schema* schema_;
  SnapshotFormat format_{*schema_, Rate{60}, Rate{60}, FieldSet::for_everybody};
  SnapshotFormat owner_format_{*schema_, Rate{60}, Rate{60}, FieldSet::for_owner};
  SnapshotSource source_{format_, Rate{60}, 1000};
  OwnerSource owners_{*schema_, owner_format_, Rate{60}};
  SnapshotEncoder encoder_;
  EntityBaselines own_;
  std::int64_t tick_ = 0;
};

Sample play_with_every_type() {
  Sample made{.seating = {.schema = {.kinds = kinds_of<testing::Everything, testing::Rider>(),
                                     .player = fields_of<testing::Stack>(),
                                     .events = kinds_of<testing::Everything>()}}};
  auto& schema = made.seating.schema;
  schema.kinds[0].fields[1].velocity = "drift";
  schema.kinds[0].fields.insert(schema.kinds[0].fields.end(),
                                {Field::vector2("drift", -9, 9, 0.1), Field::rotation("fine", 24).stepped(),
                                 Field::integer("all", INT32_MIN, INT32_MAX)});
  SnapshotMaker snapshots{schema};
  Scene scene{schema};
  for (auto value = testing::Everything::sample(); std::ssize(made.steps) < sample_steps;
       value.laps.resize(made.steps.size(), 2)) {
    SceneBuilder::clear(scene);
    scene.publish({7, 2}, value);
    scene.publish({8}, testing::Rider{{1, 2}, 3, EntityId{7, 2}, static_cast<std::uint32_t>(made.steps.size())},
                  {.owner = 0});
    made.steps.push_back({.snapshot = snapshots.next(scene)});
  }
  return made;
}

Sample play(const GameType& type, Features features = {}) {
  Sample made{.seating = {.room = "room",
                          .schema = type.schema,
                          .game = type.name,
                          .game_version = type.version,
                          .origin = Origin{.seed = 1, .room_size = 4}}};
  Simulation simulation{type, room_setup(type, made.seating), features, 0};
  made.first_state = simulation.save();

  const InputFormat inputs{type.schema};
  FrameEncoder frames{inputs};
  SnapshotMaker snapshots{type.schema};
  Scene scene{type.schema};
  for (InputFrame frame; frame.tick < sample_steps;) {
    frame.advance(1, 0);
    if (frame.tick == 1) frame.joins = {{0, "ada", "{}"}, {1, "bo"}};
    if (frame.tick == 2) frame.commands = {{1, "10 10 20 20"}};
    frame.inputs = {{.player = 0, .axes = inputs.axis_values(inputs.quantise({{1, 1}}, {}))}, {.player = 1}};
    frame.inputs[0].presses[0] = frame.tick == 3 && !type.schema.buttons.empty() ? 1 : 0;
    simulation.step(frame);
    simulation.publish(scene);
    made.steps.push_back({copy_of(frames.encode(frame)), snapshots.next(scene), simulation.save()});
  }
  return made;
}

// Takes a record's values as a RecordWriter would.
struct Inspector {
  void set(std::size_t field, double value) const {
    const auto& names = fields[field].names;
    require(std::isfinite(value), "a number is finite");
    require(fields[field].type != Field::Type::enumeration || (value >= 0 && value < static_cast<double>(names.size())),
            "an enumeration's value has a name");
  }
  static void set(std::size_t /*field*/, const Rotation& value) {
    const auto [x, y, z, w] = value;
    require(std::abs(x * x + y * y + z * z + w * w - 1) < 1e-6, "a rotation has length 1");
  }
  void set(std::size_t field, std::string_view value) const {
    require(value.size() <= fields[field].size + 3, "a text fits its words");
  }
  static void set_vector(std::size_t /*field*/, const Vector3& value) {
    require(!std::isnan(value.length()), "a vector is finite");
  }
  static void set_reference(std::size_t /*field*/, std::optional<EntityId> /*value*/) {}
  void resize(std::size_t field, std::size_t size) const {
    require(size <= fields[field].size, "a list is within its bound");
  }
  [[nodiscard]] Inspector element(std::size_t field, std::size_t /*index*/) const { return {fields[field].element}; }

  std::span<const Field> fields;
};

void inspect_record(const Record& record, const std::vector<Field>& fields) {
  copy_fields(fields, record, Inspector{fields});
}

}  // namespace

const std::vector<GameType>& games() {
  static const std::vector all{kept_small(GameType::of<arena::Arena>()), kept_small(GameType::of<swarm::Swarm>()),
                               kept_small(GameType::of<skirmish::Skirmish>()), GameType::of<capture::Capture>()};
  return all;
}

const Sample& sample(std::size_t game) {
  static const std::array all{play(games()[0]), play(games()[1]), play(games()[2]), play(games()[3])};
  return all[game % all.size()];
}

Buffer last_state_with(Features features, std::size_t game) {
  return play(fuzz::game(game), features).steps.back().state;
}

const Sample& sample_of_every_type() {
  static const auto made = play_with_every_type();
  return made;
}

void inspect(const Scene& scene) {
  const auto& schema = scene.schema();
  inspect_record(scene.room(), schema.room);
  for (const auto& player : scene.players()) inspect_record(player, schema.player);
  for (const auto& entity : scene.entities()) {
    inspect_record(entity, schema.kinds.at(entity.kind).fields);
    require(entity.parent() != nullptr || !SceneBuilder::parent_id(entity), "a child has its parent");
    require(!std::isnan(entity.world().position.x), "a child has a place");
  }
}

}  // namespace tactus::fuzz
