// The C API's scenes and predictions. Their handles are the C++ objects themselves.
#include <algorithm>

#include <tactus/prediction.hpp>

#include "c/c_boundary.hpp"
#include "scene/scene_builder.hpp"

namespace tactus::c {
namespace {

const Scene& scene_of(const tactus_scene* scene) { return *reinterpret_cast<const Scene*>(present(scene, "scene")); }
const Record& record_of(const tactus_record* record) {
  return *reinterpret_cast<const Record*>(present(record, "record"));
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

// What tactus_element_field makes has this bit. Below it are the list's 7 bits, the member's 8 and the index's 16.
constexpr std::uint32_t element_bit = 1U << 31U;

// The record or the writer that has the field, which may be a list's element, and the field's position there.
template <class Fields>
std::pair<Fields, std::size_t> locate(Fields fields, std::uint32_t field) {
  if (field < element_bit) return {fields, field};
  return {fields.element((field - element_bit) >> 24U, field & 0xFFFFU), field >> 16U & 0xFFU};
}

auto locate(const tactus_record* record, std::uint32_t field) { return locate(record_of(record), field); }

void set(tactus_prediction* prediction, std::uint32_t entity, std::uint32_t field, const auto& value) {
  auto [fields, at] = locate(edit(prediction, entity), field);
  fields.set(at, value);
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

tactus_result tactus_scene_entity_world(const tactus_scene* scene, uint32_t position, double out_xyz[3],
                                        double out_xyzw[4]) {
  return guarded([&] {
    const auto [place, turn] = entity_of(scene_of(scene), position).world();
    std::ranges::copy(std::array{place.x, place.y, place.z}, present(out_xyz, "out_xyz"));
    std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, present(out_xyzw, "out_xyzw"));
  });
}

tactus_result tactus_record_find_field(const tactus_record* record, const char* name, uint32_t* out) {
  return guarded([&] { return find(SceneBuilder::layout(record_of(record)).fields, name, out); });
}

tactus_result tactus_record_find_member(const tactus_record* record, uint32_t list, const char* name, uint32_t* out) {
  return guarded(
      [&] { return find(item_of(SceneBuilder::layout(record_of(record)).fields, list, "field").element, name, out); });
}

// One that is too large becomes the largest there can be, which no schema has.
uint32_t tactus_element_field(uint32_t list, uint32_t index, uint32_t member) {
  return element_bit | std::min(list, 0x7FU) << 24U | std::min(member, 0xFFU) << 16U | std::min(index, 0xFFFFU);
}

tactus_result tactus_record_number(const tactus_record* record, uint32_t field, double* out) {
  return guarded([&] {
    const auto [fields, at] = locate(record, field);
    *present(out, "out") = fields.number(at);
  });
}

tactus_result tactus_record_rotation(const tactus_record* record, uint32_t field, double out_xyzw[4]) {
  return guarded([&] {
    const auto [fields, at] = locate(record, field);
    const auto [x, y, z, w] = fields.rotation(at);
    std::ranges::copy(std::array{x, y, z, w}, present(out_xyzw, "out_xyzw"));
  });
}

tactus_result tactus_record_text(const tactus_record* record, uint32_t field, tactus_bytes* out) {
  return guarded([&] {
    const auto [fields, at] = locate(record, field);
    *present(out, "out") = bytes_of(fields.text(at));
  });
}

tactus_result tactus_record_value_name(const tactus_record* record, uint32_t field, tactus_bytes* out) {
  return guarded([&] {
    const auto [fields, at] = locate(record, field);
    const auto value = static_cast<std::uint32_t>(fields.integer(at));
    *present(out, "out") = bytes_of(item_of(SceneBuilder::layout(fields).fields[at].names, value, "name"));
  });
}

tactus_result tactus_record_vector(const tactus_record* record, uint32_t field, double out_xyz[3]) {
  return guarded([&] {
    const auto [fields, at] = locate(record, field);
    const auto [x, y, z] = fields.vector(at);
    std::ranges::copy(std::array{x, y, z}, present(out_xyz, "out_xyz"));
  });
}

tactus_result tactus_record_reference(const tactus_record* record, uint32_t field, uint32_t* out_index,
                                      uint32_t* out_generation) {
  return guarded([&]() -> tactus_result {
    const auto [fields, at] = locate(record, field);
    const auto id = fields.reference(at);
    *present(out_index, "out_index") = id.value_or(EntityId{}).index;
    *present(out_generation, "out_generation") = id.value_or(EntityId{}).generation;
    return id ? TACTUS_OK : TACTUS_NONE;
  });
}

tactus_result tactus_record_list_size(const tactus_record* record, uint32_t field, uint32_t* out) {
  return guarded([&] { *present(out, "out") = static_cast<std::uint32_t>(record_of(record).size(field)); });
}

tactus_result tactus_prediction_set_number(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                           double value) {
  return guarded([&] { set(prediction, entity, field, value); });
}

tactus_result tactus_prediction_set_rotation(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                             const double xyzw[4]) {
  return guarded([&] {
    present(xyzw, "xyzw");
    set(prediction, entity, field, Rotation{xyzw[0], xyzw[1], xyzw[2], xyzw[3]});
  });
}

tactus_result tactus_prediction_set_text(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                         const char* text) {
  return guarded([&] { set(prediction, entity, field, std::string_view{present(text, "text")}); });
}

tactus_result tactus_prediction_set_vector(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                           const double xyz[3]) {
  return guarded([&] {
    present(xyz, "xyz");
    auto [fields, at] = locate(edit(prediction, entity), field);
    fields.set_vector(at, {xyz[0], xyz[1], xyz[2]});
  });
}

tactus_result tactus_prediction_teleport(tactus_prediction* prediction, uint32_t entity) {
  return guarded([&] {
    auto& step = prediction_of(prediction);
    step.teleport(entity_of(step.scene(), entity));
  });
}
