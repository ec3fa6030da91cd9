#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string>

#include <tactus/schema.hpp>

namespace tactus {

// What is wrong with the schema, if anything. All other code may rely on a schema that passed.
[[nodiscard]] std::optional<std::string> find_fault(const Schema& schema);
// The same for one command or event. The text begins with its name.
[[nodiscard]] std::optional<std::string> find_message_fault(const Kind& message);

// Throws std::length_error, with the name of the list or the bytes.
void require_within_bound(const Field& field, std::size_t size);

// What a word with this many values takes in a message. It is never nothing, so a message's size bounds its work.
[[nodiscard]] constexpr std::size_t bytes_for(std::uint64_t levels) noexcept {
  return (static_cast<std::size_t>(std::bit_width((levels - 1) | 1U)) + 7) / 8;
}

// Whether any field of a kind, the room or a player is like this. It does not look into lists.
template <class Test>
[[nodiscard]] bool has_field(const Schema& schema, Test test) {
  const auto among = [&](const std::vector<Field>& fields) { return std::ranges::any_of(fields, test); };
  return among(schema.room) || among(schema.player) || std::ranges::any_of(schema.kinds, among, &Kind::fields);
}

[[nodiscard]] inline bool has_parents(const Schema& schema) {
  return has_field(schema, [](const Field& field) { return field.type == Field::Type::parent; });
}

[[nodiscard]] inline bool has_owner_only_fields(const Schema& schema) {
  return has_field(schema, &Field::is_owner_only);
}

}  // namespace tactus
