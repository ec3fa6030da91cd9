#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/detail/record_layout.hpp>
#include <tactus/entity_id.hpp>
#include <tactus/fields.hpp>
#include <tactus/input.hpp>
#include <tactus/schema.hpp>
#include <tactus/vector.hpp>

namespace tactus {

class Scene;

namespace detail {

// A Record or a RecordWriter that a struct has been found to match, so that its numbers need no check each.
template <class Fields>
struct Matched : Fields {
  [[nodiscard]] double number(std::size_t field) const noexcept { return cell(field); }
  void set(std::size_t field, double value) noexcept { cell(field) = value; }
  void set(std::size_t field, const auto& other) { Fields::set(field, other); }
  [[nodiscard]] auto& cell(std::size_t field) const noexcept { return this->cells()[this->layout_->slots[field].cell]; }
};

}  // namespace detail

// The fields of the room, a player or an entity, by position in the schema. A field never set is 0, empty or unrotated.
// Asking for a field that does not exist, or as the wrong type, throws std::logic_error.
class Record {
 public:
  // All at once, as a struct whose fields are the first of these. It is blank for a frame's room before the join.
  template <detail::Declared T>
  [[nodiscard]] T read() const {
    if (layout_->field_count == 0) return T{};
    layout_->require_fields_of<T>();
    return detail::read_struct<T>(detail::Matched<Record>{*this});
  }

  // A scalar, a real, an angle, an integer, a boolean or an enumeration.
  [[nodiscard]] double number(std::size_t field) const;
  [[nodiscard]] std::int64_t integer(std::size_t field) const { return std::llround(number(field)); }
  [[nodiscard]] Rotation rotation(std::size_t field) const;
  // A text or bytes.
  [[nodiscard]] std::string_view text(std::size_t field) const;
  // With two components, z is 0.
  [[nodiscard]] Vector3 vector(std::size_t field) const;
  // A reference or a parent. In a scene that a player sees, it is none unless that scene has the entity.
  [[nodiscard]] std::optional<EntityId> reference(std::size_t field) const;
  // Of a list.
  [[nodiscard]] std::size_t size(std::size_t field) const;
  [[nodiscard]] Record element(std::size_t field, std::size_t index) const;

 private:
  template <class>
  friend struct detail::Matched;
  friend struct Entity;
  friend class Scene;
  friend class SceneBuilder;
  using Access = detail::RecordLayout::Access;

  [[nodiscard]] const double* cells() const noexcept;

  const Scene* scene_ = nullptr;
  const detail::RecordLayout* layout_ = &detail::no_fields;
  std::size_t first_cell_ = 0;
};

struct Entity : Record {
  // Whether its kind has the struct's name.
  template <detail::Named T>
  [[nodiscard]] bool is() const noexcept {
    return layout_->kind_name == T::name;
  }
  // If so, it is read.
  template <detail::Named T>
  [[nodiscard]] std::optional<T> as() const {
    return is<T>() ? std::optional{read<T>()} : std::nullopt;
  }

  // Null if it has none.
  [[nodiscard]] const Entity* parent() const noexcept;
  // Its position is its first vector, and its rotation is its first rotation, or else its first angle about z. A
  // child's are from its parent, so this puts them together with those of its ancestors.
  [[nodiscard]] Transform world() const;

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

// Sets fields. A number outside its field's range, or not finite, reaches clients clamped. A list or bytes over their
// bound throw std::length_error.
class RecordWriter {
 public:
  // All at once. Throws std::invalid_argument unless the struct's fields are the first of these.
  template <detail::Declared T>
  RecordWriter& set(const T& value) {
    layout_->require_fields_of<T>();
    detail::write_struct(value, detail::Matched<RecordWriter>{*this});
    return *this;
  }

  RecordWriter& set(std::size_t field, double value);
  RecordWriter& set(std::size_t field, const Rotation& value);
  RecordWriter& set(std::size_t field, std::string_view value);
  RecordWriter& set_vector(std::size_t field, const Vector3& value);
  RecordWriter& set_reference(std::size_t field, std::optional<EntityId> value);
  // Of a list. New elements are blank.
  RecordWriter& resize(std::size_t field, std::size_t size);
  [[nodiscard]] RecordWriter element(std::size_t field, std::size_t index);

 private:
  template <class>
  friend struct detail::Matched;
  friend class Scene;
  friend class SceneBuilder;
  using Access = detail::RecordLayout::Access;

  RecordWriter(Scene& scene, const detail::RecordLayout& layout, std::size_t first_cell)
      : scene_{&scene}, layout_{&layout}, first_cell_{first_cell} {}
  [[nodiscard]] double* cells() const noexcept;

  Scene* scene_;
  const detail::RecordLayout* layout_;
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

  // Each adds an entity, and throws std::logic_error for a kind that is not in the schema, or past max_entities.
  template <detail::Named T>
  void publish(EntityId id, const T& entity, const EntityTraits& traits = {}) {
    add(kind_of<T>(), id, traits).set(entity);
  }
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
  // The position of the struct's kind in the schema. Throws std::invalid_argument if it is not there.
  template <detail::Named T>
  [[nodiscard]] std::size_t kind_of() const {
    for (std::size_t kind = 0; kind < kind_count_; ++kind) {
      if (layouts_[kind]->kind_name == T::name) return kind;
    }
    refuse_kind(T::name);
  }
  [[nodiscard]] std::span<const Entity> entities() const noexcept { return entities_; }
  [[nodiscard]] const Record& room() const noexcept { return room_; }
  // In order of id.
  [[nodiscard]] std::span<const Player> players() const noexcept { return players_; }

  // Each is null when there is none.
  [[nodiscard]] const Entity* entity(EntityId id) const noexcept;
  [[nodiscard]] const Entity* entity_of(PlayerId owner) const noexcept;
  // The player's first of one kind.
  template <detail::Named T>
  [[nodiscard]] const Entity* owned(PlayerId owner) const noexcept {
    const auto found =
        std::ranges::find_if(entities_, [&](auto& one) { return one.owner == owner && one.template is<T>(); });
    return found == entities_.end() ? nullptr : &*found;
  }
  [[nodiscard]] const Player* player(PlayerId id) const noexcept;

 private:
  friend class Ancestry;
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

  [[noreturn]] static void refuse_kind(std::string_view name);
  void clear();
  void clear_all_but_entities();
  // Only while there are no players, whose cells come after the entities'.
  void drop_entities_from(std::size_t place);
  RecordWriter edit(const Record& record) { return {*this, *record.layout_, record.first_cell_}; }
  RecordWriter add_player(PlayerId id, std::string_view name, bool away);
  RecordWriter begin_record(Record& record, const detail::RecordLayout& layout);

  const Schema* schema_;
  std::size_t kind_count_;
  std::vector<std::unique_ptr<detail::RecordLayout>> layouts_;  // of each kind, then of a player and of the room
  bool is_seen_ = false;  // it is what a player sees, with its entities in order of index
  Record room_;
  std::vector<Player> players_;
  std::vector<Entity> entities_;
  std::vector<std::size_t> hidden_;    // places among the entities
  std::vector<std::size_t> withheld_;  // those of them whose owners cannot see an ancestor
  std::vector<Sighting> sightings_;
  std::vector<Placed> placed_;
  std::vector<View> views_;
  // That of a rotation or a text has its place in the lists below, where 0 is the default.
  std::vector<double> cells_;  // those after the used ones are 0
  std::size_t used_cells_ = 0;
  std::vector<Rotation> rotations_;
  std::vector<TextSpan> texts_;
  std::string characters_;
};

// These run for every field of every entity, in each tick and in each frame.

inline const double* Record::cells() const noexcept { return scene_->cells_.data() + first_cell_; }
inline double* RecordWriter::cells() const noexcept { return scene_->cells_.data() + first_cell_; }

inline double Record::number(std::size_t field) const {
  const auto cell = layout_->cell_of(field, Access::number);
  return cells()[cell];
}

inline Vector3 Record::vector(std::size_t field) const {
  const auto cell = layout_->cell_of(field, Access::vector);
  return {cells()[cell], cells()[cell + 1], layout_->fields[field].size == 3 ? cells()[cell + 2] : 0};
}

inline RecordWriter& RecordWriter::set(std::size_t field, double value) {
  cells()[layout_->cell_of(field, Access::number)] = value;
  return *this;
}

inline RecordWriter& RecordWriter::set_vector(std::size_t field, const Vector3& value) {
  auto* cell = cells() + layout_->cell_of(field, Access::vector);
  cell[0] = value.x;
  cell[1] = value.y;
  if (layout_->fields[field].size == 3) cell[2] = value.z;
  return *this;
}

}  // namespace tactus
