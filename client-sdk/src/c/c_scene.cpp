// The C API's scenes and predictions. Their handles are the C++ objects themselves.
#include <algorithm>

#include <tactus/prediction.hpp>

#include "c/c_boundary.hpp"

namespace tactus::c {
namespace {

const Scene& scene_of(const tactus_scene* scene) { return *reinterpret_cast<const Scene*>(present(scene, "scene")); }
const Record& record_of(const tactus_record* record) {
  return *reinterpret_cast<const Record*>(present(record, "record"));
}
const tactus_record* record_handle(const Record& record) noexcept {
  return reinterpret_cast<const tactus_record*>(&record);
}
Prediction& prediction_of(tactus_prediction* prediction) {
  return *reinterpret_cast<Prediction*>(present(prediction, "prediction"));
}

template <class List>
const auto& item_of(const List& list, std::uint32_t position, const char* name) {
  if (position < list.size()) return list[position];
  throw std::out_of_range{"there is no " + std::string{name} + " " + std::to_string(position) + " among " +
                          std::to_string(list.size())};
}

const Entity& entity_of(const Scene& scene, std::uint32_t position) {
  return item_of(scene.entities(), position, "entity");
}

RecordWriter edit(tactus_prediction* handle, std::uint32_t entity) {
  auto& prediction = prediction_of(handle);
  return prediction.edit(entity_of(prediction.scene(), entity));
}

const std::string& name_in(const std::string& name) noexcept { return name; }
const std::string& name_in(const auto& named) noexcept { return named.name; }

template <class List>
tactus_result find(const List& list, const char* name, std::uint32_t* out) {
  const std::string_view wanted = present(name, "name");
  present(out, "out");
  const auto found = std::ranges::find_if(list, [&](const auto& entry) { return name_in(entry) == wanted; });
  if (found == list.end()) return TACTUS_NONE;
  *out = static_cast<std::uint32_t>(found - list.begin());
  return TACTUS_OK;
}

}  // namespace
}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_scene_contents(const tactus_scene* scene, tactus_contents* out) {
  return guarded([&] {
    const auto& all = scene_of(scene);
    sized(out, "out") = {sizeof *out, static_cast<std::uint32_t>(all.entities().size()),
                         static_cast<std::uint32_t>(all.players().size()), record_handle(all.room())};
  });
}

tactus_result tactus_scene_entity(const tactus_scene* scene, uint32_t position, tactus_entity* out) {
  return guarded([&] {
    auto& filled = sized(out, "out");
    const auto& entity = entity_of(scene_of(scene), position);
    filled = {sizeof filled,
              entity.id.index,
              entity.id.generation,
              static_cast<std::uint32_t>(entity.kind),
              entity.owner ? std::int32_t{*entity.owner} : -1,
              entity.teleports,
              record_handle(entity)};
  });
}

tactus_result tactus_scene_player(const tactus_scene* scene, uint32_t position, tactus_player* out) {
  return guarded([&] {
    auto& filled = sized(out, "out");
    const auto& player = item_of(scene_of(scene).players(), position, "player");
    filled = {sizeof filled, player.id, player.away ? 1 : 0, bytes_of(player.name), record_handle(player)};
  });
}

tactus_result tactus_scene_find(const tactus_scene* scene, int32_t list, const char* name, uint32_t* out) {
  return guarded([&] {
    const auto& schema = scene_of(scene).schema();
    switch (list) {
      case TACTUS_AXES: return find(schema.axes, name, out);
      case TACTUS_BUTTONS: return find(schema.buttons, name, out);
      case TACTUS_KINDS: return find(schema.kinds, name, out);
      case TACTUS_ROOM_FIELDS: return find(schema.room, name, out);
      case TACTUS_PLAYER_FIELDS: return find(schema.player, name, out);
      default: throw std::out_of_range{"the schema has no list " + std::to_string(list)};
    }
  });
}

tactus_result tactus_scene_find_field(const tactus_scene* scene, uint32_t kind, const char* name, uint32_t* out) {
  return guarded([&] { return find(item_of(scene_of(scene).schema().kinds, kind, "kind").fields, name, out); });
}

tactus_result tactus_record_number(const tactus_record* record, uint32_t field, double* out) {
  return guarded([&] { *present(out, "out") = record_of(record).number(field); });
}

tactus_result tactus_record_rotation(const tactus_record* record, uint32_t field, double out_xyzw[4]) {
  return guarded([&] {
    const auto [x, y, z, w] = record_of(record).rotation(field);
    std::ranges::copy(std::array{x, y, z, w}, present(out_xyzw, "out_xyzw"));
  });
}

tactus_result tactus_record_text(const tactus_record* record, uint32_t field, tactus_bytes* out) {
  return guarded([&] { *present(out, "out") = bytes_of(record_of(record).text(field)); });
}

tactus_result tactus_prediction_set_number(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                           double value) {
  return guarded([&] { edit(prediction, entity).set(field, value); });
}

tactus_result tactus_prediction_set_rotation(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                             const double xyzw[4]) {
  return guarded([&] {
    present(xyzw, "xyzw");
    edit(prediction, entity).set(field, Rotation{xyzw[0], xyzw[1], xyzw[2], xyzw[3]});
  });
}

tactus_result tactus_prediction_set_text(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                         const char* text) {
  return guarded([&] {
    const std::string_view value = present(text, "text");
    edit(prediction, entity).set(field, value);
  });
}

tactus_result tactus_prediction_teleport(tactus_prediction* prediction, uint32_t entity) {
  return guarded([&] {
    auto& step = prediction_of(prediction);
    step.teleport(entity_of(step.scene(), entity));
  });
}
