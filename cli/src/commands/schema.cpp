#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "commands/game_flags.hpp"
#include "schema/schema_rules.hpp"

namespace tactus {
namespace {

using SchemaJson = nlohmann::ordered_json;

constexpr int schema_json_version = 1;

template <class Entry, class Describe>
SchemaJson describe_each(const std::vector<Entry>& entries, Describe describe) {
  auto list = SchemaJson::array();
  for (const auto& entry : entries) list.push_back(describe(entry));
  return list;
}

SchemaJson describe_field(const Field& field);

SchemaJson describe_type(const Field& field) {
  const auto as = [&](const char* type, const SchemaJson& details = SchemaJson::object()) {
    SchemaJson object{{"name", field.name}, {"type", type}};
    object.update(details);
    return object;
  };
  const SchemaJson range{{"min", field.min}, {"max", field.max}, {"precision", field.precision}};
  switch (field.type) {
    case Field::Type::scalar: return as("scalar", range);
    case Field::Type::integer:
      return as("integer", {{"min", std::llround(field.min)}, {"max", std::llround(field.max)}});
    case Field::Type::angle: return as("angle", {{"steps", field.size}});
    case Field::Type::rotation: return as("rotation", {{"bits", field.size}});
    case Field::Type::text: return as("text", {{"max_bytes", field.size}});
    case Field::Type::real: return as("real");
    case Field::Type::vector:
      return as(field.size == 2 ? "vector2" : "vector3", field.precision > 0 ? range : SchemaJson::object());
    case Field::Type::boolean: return as("boolean");
    case Field::Type::enumeration: return as("enumeration", {{"names", field.names}});
    case Field::Type::reference: return as("reference");
    case Field::Type::parent: return as("parent");
    case Field::Type::bytes: return as("bytes", {{"max_bytes", field.size}});
    case Field::Type::list:
      return as("list", {{"max_size", field.size}, {"element", describe_each(field.element, describe_field)}});
  }
  return {};
}

SchemaJson describe_field(const Field& field) {
  auto object = describe_type(field);
  if (field.is_owner_only) object["owner_only"] = true;
  if (field.is_stepped) object["stepped"] = true;
  if (!field.velocity.empty()) object["curved_by"] = field.velocity;
  return object;
}

SchemaJson describe_message(const Kind& kind) {
  return {{"name", kind.name}, {"tag", detail::tag_of(kind)}, {"fields", describe_each(kind.fields, describe_field)}};
}

// Adds the key only if the schema has a span for this name.
void describe_span(SchemaJson& object, const char* key, const std::map<std::string, Duration>& spans) {
  if (const auto found = spans.find(object["name"]); found != spans.end()) object[key] = to_seconds(found->second);
}

SchemaJson describe_game(const GameType& game) {
  const auto& schema = game.schema;
  const auto describe_axis = [&](const Field& axis) {
    auto object = describe_field(axis);
    if (std::ranges::count(schema.peak_axes, axis.name) > 0) object["peak"] = true;
    return object;
  };
  const auto describe_button = [&](const std::string& name) {
    SchemaJson object{{"name", name}};
    describe_span(object, "max_press_age_seconds", schema.max_press_age);
    return object;
  };
  const auto describe_kind = [&](const Kind& kind) {
    SchemaJson object{{"name", kind.name}, {"fields", describe_each(kind.fields, describe_field)}};
    describe_span(object, "min_lifetime_seconds", schema.min_lifetime);
    return object;
  };
  return {{"version", schema_json_version},
          {"game", game.name},
          {"game_version", game.version},
          {"axes", describe_each(schema.axes, describe_axis)},
          {"buttons", describe_each(schema.buttons, describe_button)},
          {"kinds", describe_each(schema.kinds, describe_kind)},
          {"room", describe_each(schema.room, describe_field)},
          {"player", describe_each(schema.player, describe_field)},
          {"commands", describe_each(schema.commands, describe_message)},
          {"events", describe_each(schema.events, describe_message)},
          {"max_rewind_seconds", to_seconds(schema.max_rewind)}};
}

int print_schema(const GameType& game) {
  if (const auto fault = find_fault(game.schema)) throw std::invalid_argument{"the game's schema is wrong: " + *fault};
  fmt::print("{}\n", describe_game(game).dump(2, ' ', false, SchemaJson::error_handler_t::replace));
  return exit_done;
}

}  // namespace

Subcommand schema_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<GameFlags>(games);
  return {"schema", "Print a game's schema as JSON", {}, {flags->game_option()}, [flags] {
            return print_schema(flags->type());
          }};
}

}  // namespace tactus
