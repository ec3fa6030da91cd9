#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/input.hpp>
#include <tactus/schema.hpp>

namespace tactus {

class Scene;

// Chosen by the game. An index is unique within a scene; raise the generation when you give it to something new.
struct EntityId {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  bool operator==(const EntityId&) const = default;
};

struct Rotation {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;
};

// The fields of the room, a player or an entity, by position in the schema. A field never set is 0, empty or unrotated.
// Asking for a field that does not exist, or as the wrong type, throws std::logic_error.
class Record {
 public:
  // A scalar, an angle or an integer.
  [[nodiscard]] double number(std::size_t field) const;
  [[nodiscard]] std::int64_t integer(std::size_t field) const;
  [[nodiscard]] Rotation rotation(std::size_t field) const;
  [[nodiscard]] std::string_view text(std::size_t field) const;

 private:
  friend class Scene;
  friend class RecordWriter;
  friend class SceneBuilder;

  // Scalars, angles and integers are all read and set as numbers.
  [[nodiscard]] static constexpr Field::Type storage_of(Field::Type type) noexcept {
    return type == Field::Type::angle || type == Field::Type::integer ? Field::Type::scalar : type;
  }
  [[nodiscard]] static std::size_t checked(std::span<const Field> fields, std::size_t field, Field::Type type) {
    if (field >= fields.size() || storage_of(fields[field].type) != type) refuse(fields, field);
    return field;
  }
  [[noreturn]] static void refuse(std::span<const Field> fields, std::size_t field);

  const Scene* scene_ = nullptr;
  std::span<const Field> fields_;
  std::size_t first_cell_ = 0;
};

struct Entity : Record {
  EntityId id;
  std::size_t kind = 0;
  std::optional<PlayerId> owner;
  std::uint8_t teleports = 0;
};

struct Player : Record {
  PlayerId id = 0;
  std::string_view name;  // as the player or their token gave it: treat it as untrusted text
  bool away = false;      // the connection is gone, and the seat is being held
};

// Sets fields. A number outside its field's range, or not finite, reaches clients clamped.
class RecordWriter {
 public:
  RecordWriter& set(std::size_t field, double value);
  RecordWriter& set(std::size_t field, const Rotation& value);
  RecordWriter& set(std::size_t field, std::string_view value);

 private:
  friend class Scene;
  friend class SceneBuilder;
  RecordWriter(Scene& scene, std::span<const Field> fields, std::size_t first_cell)
      : scene_{&scene}, fields_{fields}, first_cell_{first_cell} {}

  Scene* scene_;
  std::span<const Field> fields_;
  std::size_t first_cell_;
};

// A point on the ground, in the game's own units.
struct Place {
  double x = 0;
  double y = 0;
};

struct EntityTraits {
  // The player whose own entity this is.
  std::optional<PlayerId> owner;
  // How often the entity has jumped; it may wrap. Clients never interpolate across a change.
  std::uint8_t teleports = 0;
  // Seen only by its owner and by those named to `Scene::show`. In snapshot mode, nothing about it reaches the others.
  bool hidden = false;
  // With one, the entity is sent only to its owner and to those who have it in view.
  std::optional<Place> place;
  // When a player's budget cannot carry all that has changed, how often this goes against others. From 0.01 to 100.
  float priority = 1;
};

// What exists at one moment. A game fills one in `publish`; a client reads one from each frame.
class Scene {
 public:
  // The schema must outlive the scene.
  explicit Scene(const Schema& schema);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene() = default;

  // Throws std::logic_error for a kind that is not in the schema, or past max_entities.
  RecordWriter add(std::size_t kind, EntityId id, const EntityTraits& traits = {});
  // Lets a player, or the spectators, see a hidden entity in this scene. An id of another generation shows nothing.
  // Throws std::length_error past max_sightings.
  void show(EntityId id, PlayerId viewer);
  // In snapshot mode, sends a player or the spectators only the entities within this radius, the nearer the more often.
  // Those that they have stay until they are a tenth further.
  void set_view(PlayerId viewer, Place centre, double radius);
  RecordWriter edit_room();
  // What is set for a player who is not in the room goes nowhere.
  RecordWriter edit_player(PlayerId id);

  [[nodiscard]] const Schema& schema() const noexcept { return *schema_; }
  [[nodiscard]] std::span<const Entity> entities() const noexcept { return entities_; }
  [[nodiscard]] const Record& room() const noexcept { return room_; }
  // In order of id.
  [[nodiscard]] std::span<const Player> players() const noexcept { return players_; }

  // Each is null when there is none.
  [[nodiscard]] const Entity* entity(EntityId id) const noexcept;
  [[nodiscard]] const Entity* entity_of(PlayerId owner) const noexcept;
  [[nodiscard]] const Player* player(PlayerId id) const noexcept;

 private:
  friend class Record;
  friend class RecordWriter;
  friend class SceneBuilder;

  struct TextSpan {
    std::size_t offset;
    std::size_t size;
  };

  struct Sighting {
    EntityId id;
    PlayerId viewer = 0;
  };

  struct Placed {
    Place place;
    std::uint32_t entity = 0;
    float priority = 1;
    bool has_place = false;
  };
  struct View {
    PlayerId viewer = 0;
    Place centre;
    double radius = 0;
  };

  void clear();
  void clear_all_but_entities();
  // Only while there are no players, whose cells come after the entities'.
  void drop_entities_from(std::size_t place);
  RecordWriter edit(const Record& record) { return {*this, record.fields_, record.first_cell_}; }
  RecordWriter add_player(PlayerId id, std::string_view name, bool away);
  RecordWriter begin_record(Record& record, std::span<const Field> fields);

  const Schema* schema_;
  Record room_;
  std::vector<Player> players_;
  std::vector<Entity> entities_;
  std::vector<std::size_t> hidden_;  // places among the entities
  std::vector<Sighting> sightings_;
  std::vector<Placed> placed_;
  std::vector<View> views_;
  // One cell a field: its number, or for a rotation or a text its place in the lists below, where 0 is the default.
  std::vector<double> cells_;  // those after the used ones are 0
  std::size_t used_cells_ = 0;
  std::vector<Rotation> rotations_;
  std::vector<TextSpan> texts_;
  std::string characters_;
};

// These two run for every field of every entity, in each tick and in each frame.
inline double Record::number(std::size_t field) const {
  const auto index = first_cell_ + checked(fields_, field, Field::Type::scalar);
  return scene_->cells_[index];
}

inline RecordWriter& RecordWriter::set(std::size_t field, double value) {
  scene_->cells_[first_cell_ + Record::checked(fields_, field, Field::Type::scalar)] = value;
  return *this;
}

}  // namespace tactus
