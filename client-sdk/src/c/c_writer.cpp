#include "c/c_writer.hpp"

#include "c/c_scene.hpp"

namespace tactus::c {

tactus_writer* LentWriters::lend(const RecordWriter& writer) {
  if (writers_.size() == max_items) throw std::length_error{"a step has at most 524,288 writers"};
  if (writers_.empty()) slot_.open(*this);
  writers_.push_back(writer);
  return slot_.handle<tactus_writer>(count_of(writers_) - 1);
}

void set_number(const RecordWriter& writer, std::uint32_t field, double value) {
  auto [fields, at] = locate(writer, field);
  fields.set(at, value);
}

void set_rotation(const RecordWriter& writer, std::uint32_t field, const double* xyzw) {
  present(xyzw, "xyzw");
  auto [fields, at] = locate(writer, field);
  fields.set(at, Rotation{xyzw[0], xyzw[1], xyzw[2], xyzw[3]});
}

void set_text(const RecordWriter& writer, std::uint32_t field, std::string_view text) {
  auto [fields, at] = locate(writer, field);
  fields.set(at, text);
}

}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_writer_set_number(tactus_writer* writer, uint32_t field, double value) {
  return guarded([&] { set_number(LentWriters::writer_of(writer), field, value); });
}

tactus_result tactus_writer_set_vector(tactus_writer* writer, uint32_t field, const double xyz[3]) {
  return guarded([&] {
    present(xyz, "xyz");
    auto [fields, at] = locate(LentWriters::writer_of(writer), field);
    fields.set_vector(at, {xyz[0], xyz[1], xyz[2]});
  });
}

tactus_result tactus_writer_set_rotation(tactus_writer* writer, uint32_t field, const double xyzw[4]) {
  return guarded([&] { set_rotation(LentWriters::writer_of(writer), field, xyzw); });
}

tactus_result tactus_writer_set_text(tactus_writer* writer, uint32_t field, const void* data, size_t size) {
  return guarded([&] { set_text(LentWriters::writer_of(writer), field, given_bytes(data, size)); });
}

tactus_result tactus_writer_set_reference(tactus_writer* writer, uint32_t field, tactus_id id) {
  return guarded([&] {
    auto [fields, at] = locate(LentWriters::writer_of(writer), field);
    fields.set_reference(at, id.index == UINT32_MAX ? std::nullopt : std::optional{EntityId{id.index, id.generation}});
  });
}

tactus_result tactus_writer_resize(tactus_writer* writer, uint32_t field, uint32_t size) {
  return guarded([&] { LentWriters::writer_of(writer).resize(field, size); });
}
