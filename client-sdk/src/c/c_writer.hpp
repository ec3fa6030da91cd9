#pragma once

#include <tactus/scene.hpp>

#include "c/c_handles.hpp"

namespace tactus::c {

// The writers that C may use for now: those of one step of a prediction, or that of one command.
class LentWriters {
 public:
  static constexpr HandleType handle_type{"writer"};

  [[nodiscard]] tactus_writer* lend(const RecordWriter& writer);
  // All that were lent go stale.
  void end() noexcept {
    slot_.close();
    writers_.clear();
  }

  [[nodiscard]] static RecordWriter writer_of(const tactus_writer* handle) {
    return item_of(object_of<LentWriters>(handle).writers_, item_in(handle), "writer");
  }

 private:
  HandleSlot slot_;
  std::vector<RecordWriter> writers_;
};

// Each sets a field, or with a position from tactus_element_field a member of a list's element.
void set_number(const RecordWriter& writer, std::uint32_t field, double value);
void set_rotation(const RecordWriter& writer, std::uint32_t field, const double* xyzw);
void set_text(const RecordWriter& writer, std::uint32_t field, std::string_view text);

}  // namespace tactus::c
