#pragma once

#include <deque>

#include <tactus/frame.hpp>

#include "c/c_handles.hpp"

namespace tactus::c {

// A scene that C may read for now: a frame's, a prediction's or a message's. Its records' handles end with its own.
class LentScene {
 public:
  static constexpr HandleType handle_type{"scene or record"};

  // The item of each record in a handle. The scene itself is 0.
  static constexpr std::uint32_t room_item = 1;
  static constexpr std::uint32_t first_player_item = 2;
  static constexpr std::uint32_t first_entity_item = first_player_item + max_room_size;
  static_assert(first_entity_item + max_entities <= max_items);

  // An edit can move a scene's texts, so those of a prediction's scene are copied as they are read.
  enum class Texts : std::uint8_t { stay, may_move };

  // Each ends the one before.
  void lend(const Scene& scene, Texts texts = Texts::stay);
  void lend(const Frame& frame);
  void end() noexcept { slot_.close(); }

  [[nodiscard]] static LentScene& of(const tactus_scene* handle);

  [[nodiscard]] const tactus_scene* handle() const noexcept { return slot_.handle<tactus_scene>(); }
  [[nodiscard]] const tactus_record* record_handle(std::uint32_t item) const noexcept {
    return slot_.handle<tactus_record>(item);
  }
  [[nodiscard]] const Scene& scene() const noexcept { return *scene_; }
  // Throws std::invalid_argument unless it is a frame's.
  [[nodiscard]] const Frame& frame() const;
  [[nodiscard]] const Entity& entity(std::uint32_t position) const {
    return item_of(scene_->entities(), position, "entity");
  }
  // -1 for null.
  [[nodiscard]] std::int32_t position_of(const Entity* entity) const noexcept {
    return entity != nullptr ? static_cast<std::int32_t>(entity - scene_->entities().data()) : -1;
  }
  // The text of one of its records, to last as long as the scene.
  [[nodiscard]] std::string_view lasting(std::string_view text);

  // Kept from one scene to the next, so that a warm frame allocates nothing.
  struct Scratch {
    std::vector<const Record*> rows;
    std::vector<std::uint32_t> spawned;
    std::vector<std::uint32_t> changed;
    std::vector<tactus_despawned> despawned;
  } scratch;

 private:
  HandleSlot slot_;
  const Scene* scene_ = nullptr;
  const Frame* frame_ = nullptr;
  Texts texts_ = Texts::stay;
  std::deque<std::string> copies_;
  std::size_t copies_in_use_ = 0;
};

// What a record's handle stands for.
struct LentRecord {
  [[nodiscard]] static LentRecord of(const tactus_record* handle);

  LentScene* scene;
  const Record* record;
  bool is_entity;
};

// What tactus_element_field makes has this bit. Below it are the list's 7 bits, the member's 8 and the index's 16.
inline constexpr std::uint32_t element_bit = 1U << 31U;

// The record or the writer that has the field, which may be a list's element, and the field's position there.
template <class Fields>
std::pair<Fields, std::uint32_t> locate(Fields fields, std::uint32_t field) {
  if (field < element_bit) return {fields, field};
  return {fields.element((field - element_bit) >> 24U, field & 0xFFFFU), field >> 16U & 0xFFU};
}

inline tactus_id id_of(std::optional<EntityId> id) noexcept {
  return id ? tactus_id{id->index, id->generation} : tactus_id{UINT32_MAX, 0};
}

// Gives the position of a name among a schema's kinds, fields or buttons.
template <class Named>
tactus_result find_name(std::span<const Named> list, const char* name, std::uint32_t* out) {
  const std::string_view wanted = present(name, "name");
  present(out, "out");
  const auto found = std::ranges::find_if(list, [&](const Named& entry) {
    if constexpr (std::same_as<Named, std::string>) {
      return entry == wanted;
    } else {
      return entry.name == wanted;
    }
  });
  if (found == list.end()) return TACTUS_NONE;
  *out = static_cast<std::uint32_t>(found - list.begin());
  return TACTUS_OK;
}

}  // namespace tactus::c
