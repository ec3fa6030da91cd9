#include "commands/csharp_types.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace tactus {
namespace {

// C# has every escape that JSON writes.
std::string csharp_literal(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

// The arms of a switch. An enumeration is sent by name, so that a server with other values takes none for another.
std::string names_by_value(const Field& field) {
  std::string arms;
  for (std::size_t value = 0; value < field.names.size(); ++value)
    arms += fmt::format("{} => {}, ", value, csharp_literal(field.names[value]));
  return arms;
}

// Gives out the identifiers of one scope. They are in PascalCase, which no keyword is. One that is taken gets the
// suffix, and then as many underscores as it needs.
class CsharpScope {
 public:
  CsharpScope(std::initializer_list<std::string> reserved) : taken_{reserved} {}

  [[nodiscard]] std::string declare(std::string_view name, std::string_view suffix = {}) {
    std::string identifier;
    bool begins_word = true;
    for (const char letter : name) {
      const bool is_lower = letter >= 'a' && letter <= 'z';
      const bool is_kept = is_lower || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9');
      if (is_kept) identifier += begins_word && is_lower ? static_cast<char>(letter - 'a' + 'A') : letter;
      begins_word = !is_kept;
    }
    if (identifier.empty() || identifier.front() <= '9') identifier.insert(0, "N");
    if (taken_.contains(identifier)) identifier += suffix;
    while (!taken_.insert(identifier).second) identifier += '_';
    return identifier;
  }

 private:
  std::set<std::string> taken_;
};

class CsharpSource {
 public:
  explicit CsharpSource(const GameType& game) {
    const auto& schema = game.schema;
    add_type("public static class GameInfo", fmt::format("        public const string Name = {};\n"
                                                         "        public const string Version = {};\n",
                                                         csharp_literal(game.name), csharp_literal(game.version)));
    add_readable("Controls", schema.axes, {.buttons = schema.buttons});
    add_readable("RoomFields", schema.room, {});
    add_readable("PlayerFields", schema.player, {});
    for (const auto& [name, fields] : schema.kinds)
      add_readable(types_.declare(name, "Entity"), fields, {name, /*is_entity=*/true});
    for (const auto& [name, fields] : schema.events) add_readable(types_.declare(name + " event"), fields, {name});
    for (const auto& [name, fields] : schema.commands) add_writable(types_.declare(name + " command"), fields, name);
  }

  [[nodiscard]] const std::string& text() const noexcept { return text_; }

 private:
  // What a struct has besides its fields.
  struct Extras {
    std::string name;
    bool is_entity = false;
    std::vector<std::string> buttons;
  };

  [[nodiscard]] static CsharpScope members_of(const std::string& type) {
    return {type, "Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"};
  }

  void add_type(const std::string& heading, const std::string& body) {
    text_ += fmt::format("{}    {}\n    {{\n{}    }}\n", text_.empty() ? "" : "\n", heading, body);
  }

  void add_struct(const std::string& heading, const std::string& members, const std::string& method,
                  const std::string& statements) {
    add_type("public partial struct " + heading, fmt::format("{}{}        {}\n        {{\n{}        }}\n", members,
                                                             members.empty() ? "" : "\n", method, statements));
  }

  // Fields that are alike share one.
  std::string enumeration_of(const Field& field) {
    auto& type = enumerations_[{field.name, field.names}];
    if (!type.empty()) return type;
    type = types_.declare(field.name, "Value");
    CsharpScope names{};
    std::string body;
    for (const auto& name : field.names) body += fmt::format("        {},\n", names.declare(name));
    add_type("public enum " + type, body);
    return type;
  }

  // Of a field that is no text and no list.
  std::string value_type_of(const Field& field) {
    switch (field.type) {
      case Field::Type::integer: return field.min >= INT32_MIN && field.max <= INT32_MAX ? "int" : "long";
      case Field::Type::boolean: return "bool";
      case Field::Type::enumeration: return enumeration_of(field);
      case Field::Type::vector: return field.size == 2 ? "Vec2" : "Vec3";
      case Field::Type::rotation: return "Quat";
      case Field::Type::reference:
      case Field::Type::parent: return "EntityId";
      default: return "double";
    }
  }

  std::string add_readable(const std::string& type, const std::vector<Field>& fields, const Extras& extras) {
    auto scope = members_of(type);
    std::string members;
    auto map = extras.name.empty() ? "" : fmt::format("            map.Named({});\n", csharp_literal(extras.name));
    const auto add = [&](const std::string& member_type, const std::string& name, const char* call,
                         bool is_named = true, const std::vector<std::string>& values = {}) {
      const auto member = scope.declare(name);
      members += fmt::format("        public {} {};\n", member_type, member);
      map += fmt::format("            map.{}({}ref {}", call, is_named ? csharp_literal(name) + ", " : "", member);
      for (const auto& value : values) map += ", " + csharp_literal(value);
      map += ");\n";
    };
    if (extras.is_entity) {
      add("EntityId", "Id", "Id", false);
      add("int", "Owner", "Owner", false);
      add("int", "Teleports", "Teleports", false);
    }
    for (const auto& field : fields) {
      if (field.type == Field::Type::list) {
        add("ListRef<" + add_readable(types_.declare(type + ' ' + field.name), field.element, {}) + '>', field.name,
            "Field");
      } else if (field.type == Field::Type::text || field.type == Field::Type::bytes) {
        add("TextRef", field.name, "Field");
      } else {
        add(value_type_of(field), field.name, field.type == Field::Type::enumeration ? "Enumeration" : "Field", true,
            field.names);
      }
    }
    for (const auto& button : extras.buttons) add("bool", button, "Button");
    add_struct(type + " : IFields", members, "void IFields.Map(FieldMap map)", map);
    return type;
  }

  // A command, or without a name the element of one of its lists.
  std::string add_writable(const std::string& type, const std::vector<Field>& fields, const std::string& name = {}) {
    auto scope = members_of(type);
    std::string members;
    std::string write;
    const auto add = [&](const std::string& member_type, const Field& field, std::string_view statement) {
      const auto member = scope.declare(field.name);
      members += fmt::format("        public {} {};\n", member_type, member);
      write += "            " +
               fmt::format(fmt::runtime(statement), csharp_literal(field.name), member, names_by_value(field)) + '\n';
    };
    for (const auto& field : fields) {
      switch (field.type) {
        case Field::Type::list:
          add(add_writable(types_.declare(type + ' ' + field.name), field.element) + "[]?", field,
              "writer.Resize({0}, {1}?.Length ?? 0);\n"
              "            for (var at = 0; at < {1}?.Length; ++at) {1}[at].write(writer.Element({0}, at));");
          break;
        case Field::Type::text: add("string?", field, R"(writer.Set({}, {} ?? "");)"); break;
        case Field::Type::bytes: add("byte[]?", field, "writer.SetBytes({}, {});"); break;
        case Field::Type::enumeration:
          add(value_type_of(field), field, "writer.Set({0}, (int){1} switch {{ {2}_ => {1}.ToString() }});");
          break;
        default: add(value_type_of(field), field, "writer.Set({}, {});");
      }
    }
    if (name.empty()) {
      add_struct(type, members, "internal void write(RecordWriter writer)", write);
    } else {
      members +=
          fmt::format("{}        string ICommand.Name => {};\n", members.empty() ? "" : "\n", csharp_literal(name));
      add_struct(type + " : ICommand", members, "void ICommand.Write(RecordWriter writer)", write);
    }
    return type;
  }

  // Those that the source has in any case, and the package's own, with which a program would confuse them.
  CsharpScope types_{"Controls",      "GameInfo",        "PlayerFields",   "RoomFields",  "ChatMessage", "Client",
                     "ClientOptions", "ClientState",     "ClientStats",    "Despawned",   "Diagnosis",   "Effect",
                     "Ending",        "Entity",          "EntityId",       "FieldMap",    "FieldType",   "Frame",
                     "FramePacer",    "GameEvent",       "ICommand",       "IFields",     "Library",     "ListRef",
                     "MatchInfo",     "NativeObject",    "OfflineOptions", "OfflineRoom", "Pace",        "PaceAction",
                     "PacerStamps",   "Playback",        "Player",         "Prediction",  "Quat",        "Record",
                     "RecordWriter",  "Scene",           "Schema",         "SchemaEntry", "SchemaKey",   "SendResult",
                     "TactusError",   "TactusException", "TextRef",        "Utf8Text",    "Vec2",        "Vec3"};
  std::map<std::pair<std::string, std::vector<std::string>>, std::string> enumerations_;
  std::string text_;
};

}  // namespace

std::string csharp_types(const GameType& game) {
  return fmt::format(
      "// <auto-generated> Made by the `schema` command. Each struct is checked against the server's game. "
      "</auto-generated>\n"
      "#nullable enable\n\nnamespace Tactus.Games.{}\n{{\n{}}}\n",
      CsharpScope{}.declare(game.name), CsharpSource{game}.text());
}

}  // namespace tactus
