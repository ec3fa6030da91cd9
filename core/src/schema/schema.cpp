#include <functional>
#include <stdexcept>

#include <tactus/detail/controls.hpp>
#include <tactus/schema.hpp>

#include "util/text.hpp"

namespace tactus {
namespace {

Field ranged_vector(std::string name, std::uint32_t size, double min, double max, double precision) {
  return {std::move(name), Field::Type::vector, min, max, precision, size};
}

}  // namespace

Field Field::scalar(std::string name, double min, double max, double precision) {
  return {.name = std::move(name), .type = Type::scalar, .min = min, .max = max, .precision = precision};
}

Field Field::angle(std::string name, std::uint32_t steps) {
  return {.name = std::move(name), .type = Type::angle, .size = steps};
}

Field Field::rotation(std::string name, std::uint32_t bits) {
  return {.name = std::move(name), .type = Type::rotation, .size = bits};
}

Field Field::integer(std::string name, std::int64_t min, std::int64_t max) {
  return {std::move(name), Type::integer, static_cast<double>(min), static_cast<double>(max), 1};
}

Field Field::text(std::string name, std::uint32_t max_bytes) {
  return {.name = std::move(name), .type = Type::text, .size = max_bytes};
}

Field Field::real(std::string name) { return {std::move(name), Type::real}; }
Field Field::boolean(std::string name) { return {std::move(name), Type::boolean}; }

Field Field::enumeration(std::string name, std::vector<std::string> names) {
  return {.name = std::move(name), .type = Type::enumeration, .names = std::move(names)};
}

Field Field::vector2(std::string name, double min, double max, double precision) {
  return ranged_vector(std::move(name), 2, min, max, precision);
}

Field Field::vector3(std::string name, double min, double max, double precision) {
  return ranged_vector(std::move(name), 3, min, max, precision);
}

Field Field::vector2(std::string name) { return vector2(std::move(name), 0, 0, 0); }
Field Field::vector3(std::string name) { return vector3(std::move(name), 0, 0, 0); }
Field Field::reference(std::string name) { return {std::move(name), Type::reference}; }
Field Field::parent(std::string name) { return {std::move(name), Type::parent}; }

Field Field::bytes(std::string name, std::uint32_t max_bytes) {
  return {.name = std::move(name), .type = Type::bytes, .size = max_bytes};
}

Field Field::list(std::string name, std::uint32_t max_size, std::vector<Field> element) {
  return {.name = std::move(name), .type = Type::list, .size = max_size, .element = std::move(element)};
}

Field Field::owner_only() const {
  auto changed = *this;
  changed.is_owner_only = true;
  return changed;
}

Field Field::stepped() const {
  auto changed = *this;
  changed.is_stepped = true;
  return changed;
}

Field Field::curved_by(std::string velocity_field) const {
  auto changed = *this;
  changed.velocity = std::move(velocity_field);
  return changed;
}

Field detail::as_axis(Field field, std::string_view suffix) {
  field.name += suffix;
  switch (field.type) {
    case Field::Type::vector: return Field::scalar(field.name, field.min, field.max, field.precision);
    case Field::Type::enumeration: return Field::integer(field.name, 0, std::ssize(field.names) - 1);
    case Field::Type::boolean: return Field::integer(field.name, 0, 1);
    default: return field;
  }
}

void detail::require_controls(const Schema& declared, const Schema& schema) {
  const auto require = [](const char* list, const auto& own, const auto& theirs, auto name_of) {
    const auto [one, other] = std::ranges::mismatch(own, theirs, {}, name_of, name_of);
    if (one == own.end()) return;
    throw std::invalid_argument{
        "the control " + quote(std::invoke(name_of, *one)) + " is not among the schema's " + list +
        (other == theirs.end() ? "" : ", which have " + quote(std::invoke(name_of, *other)) + " in its place")};
  };
  require("axes", declared.axes, schema.axes, &Field::name);
  require("buttons", declared.buttons, schema.buttons, std::identity{});
}

void detail::require_listed_once(const std::vector<Field>& fields, const std::vector<const void*>& addresses) {
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const auto first = static_cast<std::size_t>(std::ranges::find(addresses, addresses[at]) - addresses.begin());
    if (first == at) continue;
    throw std::invalid_argument{"the fields " + quote(fields[first].name) + " and " + quote(fields[at].name) +
                                " are the same member"};
  }
}

}  // namespace tactus
