#pragma once

#include <string>
#include <vector>

#include <tactus/scene.hpp>

#include "message/message_table.hpp"

// Records as rows of doubles, which JavaScript reads and writes through one typed array. web/src/layout.ts has the
// same layout. A number takes one cell, a vector its components, and a rotation four. A reference takes its index, or
// -1, and its generation. A text takes its place among the image's characters, and its size. A list takes its size,
// and room for all its elements.
namespace tactus {

struct FlatLayout {
  explicit FlatLayout(std::span<const Field> of_fields);

  std::span<const Field> fields;
  std::vector<std::size_t> offsets;
  std::vector<FlatLayout> elements;  // by field, and empty but for lists
  std::size_t width = 0;
};

// Records of any layouts, one after the other.
struct FlatImage {
  void clear() noexcept {
    cells.clear();
    characters.clear();
  }
  void add(std::initializer_list<double> values) { cells.insert(cells.end(), values); }
  // As two cells.
  void add_text(std::string_view text);
  void add_record(const FlatLayout& layout, const Record& record);
  // Over one that is there.
  void put_record(std::size_t first_cell, const FlatLayout& layout, const Record& record);

  std::vector<double> cells;
  std::string characters;
};

// Has the calls of a Record. The cells are a page's word, so it throws std::logic_error for any that cannot be.
class FlatReader {
 public:
  FlatReader(const FlatImage& image, const FlatLayout& layout, std::size_t first_cell) noexcept
      : image_{&image}, layout_{&layout}, first_cell_{first_cell} {}

  [[nodiscard]] double number(std::size_t field) const { return cell(field, 0); }
  [[nodiscard]] Rotation rotation(std::size_t field) const;
  [[nodiscard]] std::string_view text(std::size_t field) const;
  [[nodiscard]] Vector3 vector(std::size_t field) const;
  [[nodiscard]] std::optional<EntityId> reference(std::size_t field) const;
  [[nodiscard]] std::size_t size(std::size_t field) const;
  [[nodiscard]] FlatReader element(std::size_t field, std::size_t index) const noexcept;

 private:
  [[nodiscard]] double cell(std::size_t field, std::size_t part) const;

  const FlatImage* image_;
  const FlatLayout* layout_;
  std::size_t first_cell_;
};

// Throws std::out_of_range unless the number is from 0 to the most.
[[nodiscard]] std::uint32_t whole_number(double number, std::uint32_t most = UINT32_MAX);

}  // namespace tactus
