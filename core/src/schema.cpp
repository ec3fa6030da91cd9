#include <algorithm>
#include <cmath>
#include <set>

#include <tactus/limits.hpp>

#include "schema_rules.hpp"
#include "text.hpp"

namespace tactus {
namespace {

using Fault = std::optional<std::string>;

// Remembers the names of one list.
class Names {
 public:
  Fault add(std::string_view name) {
    if (name.empty() || name.size() > max_name_bytes) return "the name " + quote(name) + " must have 1 to 64 bytes";
    if (!seen_.insert(name).second) return "the name " + quote(name) + " is used twice";
    return std::nullopt;
  }

 private:
  std::set<std::string_view> seen_;
};

// The comparisons are written so that NaN fails them.
Fault range_fault(const Field& field) {
  if (!(field.min <= field.max && field.precision > 0 && std::isfinite(field.precision))) {
    return "needs min <= max and a precision above 0";
  }
  const auto low = std::round(field.min / field.precision);
  const auto high = std::round(field.max / field.precision);
  if (!(high - low < 0x1p32)) return "has more than 2^32 values";
  if (!(low > -0x1p52 && high < 0x1p52)) return "lies too far from zero for its precision";
  return std::nullopt;
}

Fault field_fault(const Field& field) {
  const auto unless = [](bool fine, const char* fault) { return fine ? Fault{} : Fault{fault}; };
  switch (field.type) {
    case Field::Type::scalar: return range_fault(field);
    case Field::Type::integer: return field.precision == 1 ? range_fault(field) : "needs a precision of 1";
    case Field::Type::angle: return unless(field.size >= 2, "needs at least 2 steps");
    case Field::Type::rotation: return unless(field.size >= 4 && field.size <= 24, "needs 4 to 24 bits");
    case Field::Type::text: return unless(field.size >= 1 && field.size <= max_name_bytes, "needs 1 to 64 bytes");
  }
  return "has an unknown type";
}

Fault fields_fault(const std::string& owner, const std::vector<Field>& fields) {
  Names names;
  std::size_t words = 0;
  for (const auto& field : fields) {
    if (const auto fault = names.add(field.name)) return owner + ": " + *fault;
    if (const auto fault = field_fault(field)) return owner + ": " + quote(field.name) + " " + *fault;
    words += word_count(field);
  }
  if (words > max_fields) return owner + ": more than 64 fields (a rotation counts as 4, a text as 1 for 4 bytes)";
  return std::nullopt;
}

Fault input_fault(const Schema& schema) {
  if (schema.axes.size() > max_axes) return "more than 16 axes";
  if (schema.buttons.size() > max_buttons) return "more than 32 buttons";
  for (const auto& axis : schema.axes) {
    if (axis.type == Field::Type::rotation || axis.type == Field::Type::text) {
      return "axes: " + quote(axis.name) + " must be a scalar, an angle or an integer";
    }
  }
  Names names;
  for (const auto& button : schema.buttons) {
    if (const auto fault = names.add(button)) return "buttons: " + *fault;
  }
  for (const auto& name : schema.peak_axes) {
    const auto axis = find_named(schema.axes, name);
    if (!axis || schema.axes[*axis].type == Field::Type::angle)
      return "peak_axes: " + quote(name) + " is no scalar or integer axis";
  }
  for (const auto& [name, age] : schema.max_press_age) {
    if (std::ranges::count(schema.buttons, name) == 0) return "max_press_age: " + quote(name) + " is no button";
    if (age < Duration{} || age > std::chrono::minutes{1})
      return "max_press_age: " + quote(name) + " must be from 0 to 60 s";
  }
  return fields_fault("axes", schema.axes);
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
  auto field = scalar(std::move(name), static_cast<double>(min), static_cast<double>(max), 1);
  field.type = Type::integer;
  return field;
}

Field Field::text(std::string name, std::uint32_t max_bytes) {
  return {.name = std::move(name), .type = Type::text, .size = max_bytes};
}

std::size_t word_count(const Field& field) noexcept {
  if (field.type == Field::Type::rotation) return 4;
  return field.type == Field::Type::text ? (field.size + 3) / 4 : 1;
}

std::optional<std::string> find_fault(const Schema& schema) {
  if (auto fault = input_fault(schema)) return fault;
  if (auto fault = fields_fault("room", schema.room)) return fault;
  if (auto fault = fields_fault("player", schema.player)) return fault;
  if (schema.max_rewind < Duration{} || schema.max_rewind > std::chrono::seconds{2})
    return "max_rewind must be from 0 to 2 s";
  if (schema.kinds.size() > max_kinds) return "more than 256 kinds";
  Names names;
  for (const auto& kind : schema.kinds) {
    if (const auto fault = names.add(kind.name)) return "kinds: " + *fault;
    if (auto fault = fields_fault("kind " + quote(kind.name), kind.fields)) return fault;
  }
  for (const auto& [name, lifetime] : schema.min_lifetime) {
    if (!find_named(schema.kinds, name)) return "min_lifetime: " + quote(name) + " is no kind";
    if (lifetime < Duration{} || lifetime > std::chrono::seconds{1})
      return "min_lifetime: " + quote(name) + " must be from 0 to 1 s";
  }
  return std::nullopt;
}

}  // namespace tactus
