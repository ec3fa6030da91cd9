#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tactus/detail/declaration.hpp>

// How a scene stores fields. Nothing here is for games to use.
namespace tactus::detail {

// A field is made of cells, each of which holds one double: a number, or where the scene has a rotation or a text.
// So all that quantises, interpolates or compares fields knows only these few types.
struct Cell {
  enum class Type : std::uint8_t { scalar, real, angle, integer, rotation, text, bytes };

  [[nodiscard]] bool is_number() const noexcept { return type <= Type::integer; }

  Type type = Type::scalar;
  double min = 0;
  double max = 0;
  double precision = 0;
  std::uint32_t size = 0;  // as a Field's
  bool is_stepped = false;
  bool is_owner_only = false;
  bool is_sparse = false;     // of a list or bytes, of which only what has changed is sent
  bool is_reference = false;  // the first of its two cells: the index plus 1, or 0. The generation follows.
  std::optional<std::uint32_t> velocity{};  // the cell that curves it
};

// The cells of one list of fields.
struct RecordLayout {
  // By which calls a field is read and set.
  enum class Access : std::uint8_t { number, rotation, text, vector, reference, list };

  struct Slot {
    Access access = Access::number;
    std::uint32_t cell = 0;  // its first. A list's is its size, and its elements follow.
    std::unique_ptr<RecordLayout> element{};
  };

  RecordLayout() = default;
  // The fields and the name must outlive it. Throws std::length_error if they are far beyond a schema's limits.
  explicit RecordLayout(std::span<const Field> of_fields, std::string_view of_kind = {});

  [[nodiscard]] std::size_t cell_of(std::size_t field, Access access) const {
    if (field >= field_count || slots[field].access != access) refuse(field);
    return slots[field].cell;
  }
  [[noreturn]] void refuse(std::size_t field) const;

  // Throws std::invalid_argument unless the struct's fields are the first of these, by name and type.
  template <Declared T>
  void require_fields_of() const {
    const auto is_it = [](const auto& mark) { return mark.load(std::memory_order_relaxed) == &type_mark<T>; };
    if (!is_it(matches[0]) && !is_it(matches[1])) [[unlikely]]
      compare_with(declaration<T>(), &type_mark<T>);
  }
  void compare_with(const Kind& declared, const char* mark) const;

  std::size_t field_count = 0;
  std::vector<Slot> slots;
  std::size_t cell_count = 0;
  std::vector<Cell> cells;
  std::span<const Field> fields;
  std::optional<std::size_t> parent;  // the field
  std::string_view kind_name;
  // The last two structs that were found to match. Several threads may read one scene.
  mutable std::array<std::atomic<const char*>, 2> matches{};
};

// That of a record which belongs to no scene.
inline const RecordLayout no_fields;

}  // namespace tactus::detail
