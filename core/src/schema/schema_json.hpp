#pragma once

#include <algorithm>
#include <cmath>

#include <tactus/detail/message_codec.hpp>
#include <tactus/schema.hpp>

namespace tactus {
namespace schema_json {

inline constexpr int version = 1;

template <class Json, class Entry, class Describe>
Json describe_each(const std::vector<Entry>& entries, Describe describe) {
  auto list = Json::array();
  for (const auto& entry : entries) list.push_back(describe(entry));
  return list;
}

template <class Json>
Json describe_field(const Field& field);

template <class Json>
Json describe_type(const Field& field) {
  const auto as = [&](const char* type, const Json& details = Json::object()) {
    Json object{{"name", field.name}, {"type", type}};
    object.update(details);
    return object;
  };
  const Json range{{"min", field.min}, {"max", field.max}, {"precision", field.precision}};
  switch (field.type) {
    case Field::Type::scalar: return as("scalar", range);
    case Field::Type::integer:
      return as("integer", {{"min", std::llround(field.min)}, {"max", std::llround(field.max)}});
    case Field::Type::angle: return as("angle", {{"steps", field.size}});
    case Field::Type::rotation: return as("rotation", {{"bits", field.size}});
    case Field::Type::text: return as("text", {{"max_bytes", field.size}});
    case Field::Type::real: return as("real");
    case Field::Type::vector:
      return as(field.size == 2 ? "vector2" : "vector3", field.precision > 0 ? range : Json::object());
    case Field::Type::boolean: return as("boolean");
    case Field::Type::enumeration: return as("enumeration", {{"names", field.names}});
    case Field::Type::reference: return as("reference");
    case Field::Type::parent: return as("parent");
    case Field::Type::bytes: return as("bytes", {{"max_bytes", field.size}});
    case Field::Type::list:
      return as("list",
                {{"max_size", field.size}, {"element", describe_each<Json>(field.element, describe_field<Json>)}});
  }
  return {};
}

template <class Json>
Json describe_field(const Field& field) {
  auto object = describe_type<Json>(field);
  if (field.is_owner_only) object["owner_only"] = true;
  if (field.is_stepped) object["stepped"] = true;
  if (!field.velocity.empty()) object["curved_by"] = field.velocity;
  return object;
}

template <class Json>
Json describe_message(const Kind& kind) {
  return {{"name", kind.name},
          {"tag", detail::tag_of(kind)},
          {"fields", describe_each<Json>(kind.fields, describe_field<Json>)}};
}

// Adds the key only if the schema has a span for this name.
template <class Json>
void describe_span(Json& object, const char* key, const std::map<std::string, Duration>& spans) {
  if (const auto found = spans.find(object["name"].template get<std::string>()); found != spans.end())
    object[key] = to_seconds(found->second);
}

}  // namespace schema_json

// As `tactus schema` prints it, and a browser's SDK reads it. It takes either of nlohmann's types, so that the SDK need
// hold only one.
template <class Json>
[[nodiscard]] Json describe_schema(const std::string& game, const std::string& game_version, const Schema& schema) {
  using namespace schema_json;
  const auto describe_axis = [&](const Field& axis) {
    auto object = describe_field<Json>(axis);
    if (std::ranges::count(schema.peak_axes, axis.name) > 0) object["peak"] = true;
    return object;
  };
  const auto describe_button = [&](const std::string& name) {
    Json object{{"name", name}};
    describe_span(object, "max_press_age_seconds", schema.max_press_age);
    return object;
  };
  const auto describe_kind = [&](const Kind& kind) {
    Json object{{"name", kind.name}, {"fields", describe_each<Json>(kind.fields, describe_field<Json>)}};
    describe_span(object, "min_lifetime_seconds", schema.min_lifetime);
    return object;
  };
  return {{"version", version},
          {"game", game},
          {"game_version", game_version},
          {"axes", describe_each<Json>(schema.axes, describe_axis)},
          {"buttons", describe_each<Json>(schema.buttons, describe_button)},
          {"kinds", describe_each<Json>(schema.kinds, describe_kind)},
          {"room", describe_each<Json>(schema.room, describe_field<Json>)},
          {"player", describe_each<Json>(schema.player, describe_field<Json>)},
          {"commands", describe_each<Json>(schema.commands, describe_message<Json>)},
          {"events", describe_each<Json>(schema.events, describe_message<Json>)},
          {"max_rewind_seconds", to_seconds(schema.max_rewind)}};
}

}  // namespace tactus
