#pragma once

#include <optional>
#include <string>

#include <tactus/schema.hpp>

namespace tactus {

// How many 32-bit words the field takes once quantised.
[[nodiscard]] std::size_t word_count(const Field& field) noexcept;

// What is wrong with the schema, if anything. All other code may rely on a schema that passed.
[[nodiscard]] std::optional<std::string> find_fault(const Schema& schema);

}  // namespace tactus
