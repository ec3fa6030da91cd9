#include "schema/schema_rules.hpp"

#include <cmath>
#include <set>
#include <stdexcept>

#include <tactus/detail/message_codec.hpp>
#include <tactus/limits.hpp>

#include "schema/quantise.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

using Fault = std::optional<std::string>;
using Type = Field::Type;

// What a list of fields describes. Each has its own rules.
enum class Holder : std::uint8_t { kind, player, room, message };

// A record must fit a datagram. An ordinary word can take this many bits there, and one of a list its own and 3 more.
constexpr std::uint64_t bits_per_field = 64;
constexpr std::uint64_t sparse_overhead_bits = 3;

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

Fault unless(bool fine, const char* fault) { return fine ? Fault{} : Fault{fault}; }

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

Fault vector_fault(const Field& field) {
  if (field.size != 2 && field.size != 3) return "needs 2 or 3 components";
  return field.min == 0 && field.max == 0 && field.precision == 0 ? Fault{} : range_fault(field);
}

Fault enumeration_fault(const Field& field) {
  Names names;
  for (const auto& name : field.names) {
    if (const auto fault = names.add(name)) return "is wrong: " + *fault;
  }
  return unless(!field.names.empty() && field.names.size() <= max_enumeration_names, "needs 1 to 1,024 names");
}

Fault each_field_fault(const std::vector<Field>& fields, Holder holder);

Fault list_fault(const Field& list, Holder holder) {
  if (list.size < 1 || list.size > max_message_bytes) return "needs a bound from 1 to 16,384";
  if (list.element.empty() || list.element.size() > max_fields) return "needs 1 to 64 fields in an element";
  for (const auto& field : list.element) {
    if (field.type == Type::list || field.type == Type::parent || field.is_owner_only || !field.velocity.empty())
      return "cannot hold " + quote(field.name) + ": no field of an element is a list, a parent, owner-only or curved";
  }
  const auto fault = each_field_fault(list.element, holder);
  return fault ? "is wrong: " + *fault : fault;
}

Fault type_fault(const Field& field, Holder holder) {
  const bool has_bytes = field.size >= 1 && field.size <= max_message_bytes;
  switch (field.type) {
    case Type::scalar: return range_fault(field);
    case Type::integer: return field.precision == 1 ? range_fault(field) : "needs a precision of 1";
    case Type::angle: return unless(field.size >= 2, "needs at least 2 steps");
    case Type::rotation: return unless(field.size >= 4 && field.size <= 24, "needs 4 to 24 bits");
    case Type::text:
      if (holder != Holder::message) return unless(has_bytes && field.size <= max_name_bytes, "needs 1 to 64 bytes");
      [[fallthrough]];
    case Type::bytes: return unless(has_bytes, "needs 1 to 16,384 bytes");
    case Type::vector: return vector_fault(field);
    case Type::enumeration: return enumeration_fault(field);
    case Type::list: return list_fault(field, holder);
    case Type::parent:
      return unless(holder == Holder::kind && !field.is_owner_only,
                    "cannot be a parent: only an entity's public field can");
    case Type::real:
    case Type::boolean:
    case Type::reference: return std::nullopt;
  }
  return "has an unknown type";
}

// How many numbers of it can have a velocity, or be one.
std::size_t dimensions_of(const Field& field) noexcept {
  return field.type == Type::vector ? field.size : field.type == Type::scalar || field.type == Type::real ? 1 : 0;
}

Fault curve_fault(const Field& field, const std::vector<Field>& fields) {
  if (field.velocity.empty()) return std::nullopt;
  if (dimensions_of(field) == 0 || field.is_stepped)
    return "cannot be curved: only a scalar, a real or a vector that is not stepped can";
  const auto found = find_named(fields, field.velocity);
  if (found && field.velocity != field.name && dimensions_of(fields[*found]) == dimensions_of(field) &&
      fields[*found].is_owner_only == field.is_owner_only) {
    return std::nullopt;
  }
  return "is curved by " + quote(field.velocity) +
         ", which must be another field of its shape that the same players get";
}

Fault each_field_fault(const std::vector<Field>& fields, Holder holder) {
  Names names;
  bool has_parent = false;
  for (const auto& field : fields) {
    if (auto fault = names.add(field.name)) return fault;
    auto fault = type_fault(field, holder);
    if (!fault) fault = curve_fault(field, fields);
    if (field.is_owner_only && holder != Holder::kind && holder != Holder::player)
      fault = "cannot be owner-only: only a field of an entity or a player can";
    if (field.type == Type::parent && std::exchange(has_parent, true)) fault = "is a second parent";
    if (fault) return quote(field.name) + " " + *fault;
  }
  return std::nullopt;
}

// The sum of `cost(levels, is_sparse)` over the most words that the field can have.
template <class Cost>
std::uint64_t cost_of(const Field& field, const Cost& cost, bool is_sparse = false) {
  is_sparse = is_sparse || field.type == Type::list || field.type == Type::bytes;
  const auto cell = first_cell_of(field);
  std::uint64_t own = 0;
  for (std::size_t word = 0; word < word_count(cell); ++word) own += cost(word_levels(cell, word), is_sparse);
  if (field.type == Type::reference || field.type == Type::parent) return 2 * own;
  if (field.type == Type::vector) return field.size * own;
  if (field.type != Type::list) return own;
  for (const auto& member : field.element) own += field.size * cost_of(member, cost, is_sparse);
  return own;
}

Fault record_fault(const std::string& owner, const std::vector<Field>& fields, Holder holder) {
  if (const auto fault = each_field_fault(fields, holder)) return owner + ": " + *fault;
  const auto bits_of = [](std::uint64_t levels, bool is_sparse) {
    return is_sparse ? static_cast<std::uint64_t>(std::bit_width(levels - 1)) + sparse_overhead_bits : bits_per_field;
  };
  std::uint64_t count = 0;
  for (const auto& field : fields) {
    const auto own = (cost_of(field, bits_of) + bits_per_field - 1) / bits_per_field;
    if ((count += own) > max_fields) {
      return owner + ": more than 64 fields, from " + quote(field.name) + " on, which counts as " + std::to_string(own);
    }
  }
  return std::nullopt;
}

std::uint64_t most_message_bytes(const std::vector<Field>& fields) {
  std::uint64_t bytes = 0;
  for (const auto& field : fields) {
    const auto size_bytes = bytes_for(field.size + std::uint64_t{1});
    switch (field.type) {
      case Type::text:
      case Type::bytes: bytes += size_bytes + field.size; break;
      case Type::list: bytes += size_bytes + field.size * most_message_bytes(field.element); break;
      case Type::reference: bytes += 1 + sizeof(EntityId); break;
      default: bytes += cost_of(field, [](std::uint64_t levels, bool) { return bytes_for(levels); });
    }
  }
  return bytes;
}

Fault messages_fault(const std::string& list, const std::vector<Kind>& messages) {
  if (messages.size() > max_kinds) return "more than 256 " + list;
  Names names;
  std::set<std::uint32_t> tags;
  for (const auto& message : messages) {
    auto fault = names.add(message.name);
    if (!fault) fault = find_message_fault(message);
    if (!fault && !tags.insert(detail::tag_of(message)).second)
      fault = quote(message.name) + " has the tag of another by chance, and needs a new name";
    if (fault) return list + ": " + *fault;
  }
  return std::nullopt;
}

Fault input_fault(const Schema& schema) {
  if (schema.axes.size() > max_axes) return "more than 16 axes";
  if (schema.buttons.size() > max_buttons) return "more than 32 buttons";
  for (const auto& axis : schema.axes) {
    if (axis.type != Type::scalar && axis.type != Type::angle && axis.type != Type::integer)
      return "axes: " + quote(axis.name) + " must be a scalar, an angle or an integer";
  }
  Names names;
  for (const auto& button : schema.buttons) {
    if (const auto fault = names.add(button)) return "buttons: " + *fault;
  }
  for (const auto& name : schema.peak_axes) {
    const auto axis = find_named(schema.axes, name);
    if (!axis || schema.axes[*axis].type == Type::angle)
      return "peak_axes: " + quote(name) + " is no scalar or integer axis";
  }
  for (const auto& [name, age] : schema.max_press_age) {
    if (std::ranges::count(schema.buttons, name) == 0) return "max_press_age: " + quote(name) + " is no button";
    if (age < Duration{} || age > std::chrono::minutes{1})
      return "max_press_age: " + quote(name) + " must be from 0 to 60 s";
  }
  return record_fault("axes", schema.axes, Holder::room);
}

}  // namespace

std::optional<std::string> find_message_fault(const Kind& message) {
  const auto name = quote(message.name);
  if (message.fields.size() > max_fields) return name + " has more than 64 fields";
  if (const auto fault = each_field_fault(message.fields, Holder::message)) return name + ": " + *fault;
  const auto bytes = sizeof(std::uint32_t) + most_message_bytes(message.fields);
  if (bytes <= max_message_bytes) return std::nullopt;
  return name + " can take " + std::to_string(bytes) + " bytes, and a message holds at most 16,384";
}

std::optional<std::string> find_fault(const Schema& schema) {
  if (auto fault = input_fault(schema)) return fault;
  if (auto fault = record_fault("room", schema.room, Holder::room)) return fault;
  if (auto fault = record_fault("player", schema.player, Holder::player)) return fault;
  if (schema.max_rewind < Duration{} || schema.max_rewind > std::chrono::seconds{2})
    return "max_rewind must be from 0 to 2 s";
  if (schema.kinds.size() > max_kinds) return "more than 256 kinds";
  Names names;
  for (const auto& kind : schema.kinds) {
    if (const auto fault = names.add(kind.name)) return "kinds: " + *fault;
    if (auto fault = record_fault("kind " + quote(kind.name), kind.fields, Holder::kind)) return fault;
  }
  for (const auto& [name, lifetime] : schema.min_lifetime) {
    if (!find_named(schema.kinds, name)) return "min_lifetime: " + quote(name) + " is no kind";
    if (lifetime < Duration{} || lifetime > std::chrono::seconds{1})
      return "min_lifetime: " + quote(name) + " must be from 0 to 1 s";
  }
  if (auto fault = messages_fault("commands", schema.commands)) return fault;
  return messages_fault("events", schema.events);
}

void require_within_bound(const Field& field, std::size_t size) {
  if (size <= field.size) return;
  throw std::length_error{"the field " + quote(field.name) + " holds at most " + std::to_string(field.size) +
                          (field.type == Type::list ? " elements" : " bytes") + ", and was given " +
                          std::to_string(size)};
}

}  // namespace tactus
