#include "c/c_scene.hpp"

#include <algorithm>

namespace tactus::c {
namespace {

template <class Item>
tactus_result give_position(std::span<const Item> all, const Item* found, std::uint32_t* out) {
  present(out, "out");
  if (found == nullptr) return TACTUS_NONE;
  *out = static_cast<std::uint32_t>(found - all.data());
  return TACTUS_OK;
}

}  // namespace

void LentScene::lend(const Scene& scene, Texts texts) {
  slot_.open(*this);
  scene_ = &scene;
  frame_ = nullptr;
  texts_ = texts;
  copies_in_use_ = 0;
}

void LentScene::lend(const Frame& frame) {
  lend(frame.scene());
  frame_ = &frame;
}

LentScene& LentScene::of(const tactus_scene* handle) {
  auto& lent = object_of<LentScene>(handle, "scene");
  if (item_in(handle) != 0) throw std::invalid_argument{"the scene is the handle of a record"};
  return lent;
}

const Frame& LentScene::frame() const {
  if (frame_ == nullptr) throw std::invalid_argument{"the scene is a prediction's, and has no frame"};
  return *frame_;
}

std::string_view LentScene::lasting(std::string_view text) {
  if (texts_ == Texts::stay) return text;
  if (copies_in_use_ == copies_.size()) copies_.emplace_back();
  return copies_[copies_in_use_++] = text;
}

LentRecord LentRecord::of(const tactus_record* handle) {
  auto& lent = object_of<LentScene>(handle, "record");
  const auto item = item_in(handle);
  if (item >= LentScene::first_entity_item) return {&lent, &lent.entity(item - LentScene::first_entity_item), true};
  if (item >= LentScene::first_player_item)
    return {&lent, &item_of(lent.scene().players(), item - LentScene::first_player_item, "player"), false};
  if (item == LentScene::room_item) return {&lent, &lent.scene().room(), false};
  throw std::invalid_argument{"the record is the handle of a scene"};
}

}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_scene_contents(const tactus_scene* scene, tactus_contents* out) {
  return guarded([&] {
    const auto& lent = LentScene::of(scene);
    Sized{out, "out"}.write({.entity_count = count_of(lent.scene().entities()),
                             .player_count = count_of(lent.scene().players()),
                             .room = lent.record_handle(LentScene::room_item)});
  });
}

tactus_result tactus_scene_entity(const tactus_scene* scene, uint32_t position, tactus_entity* out) {
  return guarded([&] {
    const Sized filled{out, "out"};
    const auto& lent = LentScene::of(scene);
    const auto& entity = lent.entity(position);
    filled.write({.index = entity.id.index,
                  .generation = entity.id.generation,
                  .kind = static_cast<std::uint32_t>(entity.kind),
                  .owner = entity.owner ? std::int32_t{*entity.owner} : -1,
                  .teleports = entity.teleports,
                  .record = lent.record_handle(LentScene::first_entity_item + position)});
  });
}

tactus_result tactus_scene_player(const tactus_scene* scene, uint32_t position, tactus_player* out) {
  return guarded([&] {
    const Sized filled{out, "out"};
    const auto& lent = LentScene::of(scene);
    const auto& player = item_of(lent.scene().players(), position, "player");
    filled.write({.id = player.id,
                  .away = player.away,
                  .name = bytes_of(player.name),
                  .record = lent.record_handle(LentScene::first_player_item + position)});
  });
}

tactus_result tactus_scene_entity_world(const tactus_scene* scene, uint32_t position, double out_xyz[3],
                                        double out_xyzw[4]) {
  return guarded([&] {
    const auto [place, turn] = LentScene::of(scene).entity(position).world();
    std::ranges::copy(std::array{place.x, place.y, place.z}, present(out_xyz, "out_xyz"));
    std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, present(out_xyzw, "out_xyzw"));
  });
}

tactus_result tactus_scene_find_entity(const tactus_scene* scene, tactus_id id, uint32_t* out) {
  return guarded([&] {
    const auto& all = LentScene::of(scene).scene();
    return give_position(all.entities(), all.entity({id.index, id.generation}), out);
  });
}

tactus_result tactus_scene_find_owned(const tactus_scene* scene, int32_t player, int32_t kind, uint32_t* out) {
  return guarded([&] {
    const auto all = LentScene::of(scene).scene().entities();
    const auto owner = given_player(player);
    const auto found = std::ranges::find_if(all, [&](const Entity& one) {
      return owner && one.owner == owner && (kind == -1 || std::cmp_equal(one.kind, kind));
    });
    return give_position(all, found != all.end() ? &*found : nullptr, out);
  });
}

tactus_result tactus_scene_find_parent(const tactus_scene* scene, uint32_t position, uint32_t* out) {
  return guarded([&] {
    const auto& lent = LentScene::of(scene);
    return give_position(lent.scene().entities(), lent.entity(position).parent(), out);
  });
}

tactus_result tactus_scene_find_player(const tactus_scene* scene, int32_t player, uint32_t* out) {
  return guarded([&] {
    const auto& all = LentScene::of(scene).scene();
    return give_position(all.players(), all.player(given_player(player).value_or(spectators)), out);
  });
}

tactus_result tactus_scene_find(const tactus_scene* scene, int32_t list, const char* name, uint32_t* out) {
  return guarded([&] {
    const auto& schema = LentScene::of(scene).scene().schema();
    switch (list) {
      case TACTUS_AXES: return find_name<Field>(schema.axes, name, out);
      case TACTUS_BUTTONS: return find_name<std::string>(schema.buttons, name, out);
      case TACTUS_KINDS: return find_name<Kind>(schema.kinds, name, out);
      case TACTUS_ROOM_FIELDS: return find_name<Field>(schema.room, name, out);
      case TACTUS_PLAYER_FIELDS: return find_name<Field>(schema.player, name, out);
      case TACTUS_COMMANDS: return find_name<Kind>(schema.commands, name, out);
      case TACTUS_EVENTS: return find_name<Kind>(schema.events, name, out);
      default: throw std::out_of_range{"the schema has no list " + std::to_string(list)};
    }
  });
}

tactus_result tactus_scene_find_field(const tactus_scene* scene, uint32_t kind, const char* name, uint32_t* out) {
  return guarded([&] {
    return find_name<Field>(item_of(LentScene::of(scene).scene().schema().kinds, kind, "kind").fields, name, out);
  });
}
