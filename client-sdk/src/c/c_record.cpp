// Reading one field at a time.
#include <algorithm>

#include "c/c_scene.hpp"
#include "scene/scene_builder.hpp"

namespace tactus::c {
namespace {

auto field_at(const tactus_record* record, std::uint32_t field) {
  return locate(*LentRecord::of(record).record, field);
}

std::span<const Field> fields_in(const tactus_record* record) {
  return SceneBuilder::layout(*LentRecord::of(record).record).fields;
}

}  // namespace
}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_record_find_field(const tactus_record* record, const char* name, uint32_t* out) {
  return guarded([&] { return find_name(fields_in(record), name, out); });
}

tactus_result tactus_record_find_member(const tactus_record* record, uint32_t list, const char* name, uint32_t* out) {
  return guarded([&] { return find_name<Field>(item_of(fields_in(record), list, "field").element, name, out); });
}

// One that is too large becomes the largest there can be, which no schema has.
uint32_t tactus_element_field(uint32_t list, uint32_t index, uint32_t member) {
  return element_bit | std::min(list, 0x7FU) << 24U | std::min(member, 0xFFU) << 16U | std::min(index, 0xFFFFU);
}

tactus_result tactus_record_number(const tactus_record* record, uint32_t field, double* out) {
  return guarded([&] {
    const auto [fields, at] = field_at(record, field);
    *present(out, "out") = fields.number(at);
  });
}

tactus_result tactus_record_rotation(const tactus_record* record, uint32_t field, double out_xyzw[4]) {
  return guarded([&] {
    const auto [fields, at] = field_at(record, field);
    const auto [x, y, z, w] = fields.rotation(at);
    std::ranges::copy(std::array{x, y, z, w}, present(out_xyzw, "out_xyzw"));
  });
}

tactus_result tactus_record_text(const tactus_record* record, uint32_t field, tactus_bytes* out) {
  return guarded([&] {
    const auto lent = LentRecord::of(record);
    const auto [fields, at] = locate(*lent.record, field);
    *present(out, "out") = bytes_of(lent.scene->lasting(fields.text(at)));
  });
}

tactus_result tactus_record_value_name(const tactus_record* record, uint32_t field, tactus_bytes* out) {
  return guarded([&] {
    const auto [fields, at] = field_at(record, field);
    const auto value = static_cast<std::uint32_t>(fields.integer(at));
    *present(out, "out") = bytes_of(item_of(SceneBuilder::layout(fields).fields[at].names, value, "name"));
  });
}

tactus_result tactus_record_vector(const tactus_record* record, uint32_t field, double out_xyz[3]) {
  return guarded([&] {
    const auto [fields, at] = field_at(record, field);
    const auto [x, y, z] = fields.vector(at);
    std::ranges::copy(std::array{x, y, z}, present(out_xyz, "out_xyz"));
  });
}

tactus_result tactus_record_reference(const tactus_record* record, uint32_t field, tactus_id* out) {
  return guarded([&]() -> tactus_result {
    const auto [fields, at] = field_at(record, field);
    const auto id = fields.reference(at);
    *present(out, "out") = id_of(id);
    return id ? TACTUS_OK : TACTUS_NONE;
  });
}

tactus_result tactus_record_list_size(const tactus_record* record, uint32_t field, uint32_t* out) {
  return guarded(
      [&] { *present(out, "out") = static_cast<std::uint32_t>(LentRecord::of(record).record->size(field)); });
}
