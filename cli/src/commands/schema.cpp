#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "commands/csharp_types.hpp"
#include "commands/game_flags.hpp"
#include "schema/schema_json.hpp"
#include "schema/schema_rules.hpp"

namespace tactus {
namespace {

struct SchemaFlags {
  GameFlags game;
  std::string format = "json";
};

int print_schema(const SchemaFlags& flags) {
  using Json = nlohmann::ordered_json;
  const auto& game = flags.game.type();
  if (const auto fault = find_fault(game.schema)) throw std::invalid_argument{"the game's schema is wrong: " + *fault};
  if (flags.format == "csharp") {
    fmt::print("{}", csharp_types(game));
    return exit_done;
  }
  const auto json =
      describe_schema<Json>(game.name, game.version, game.schema).dump(2, ' ', false, Json::error_handler_t::replace);
  if (flags.format == "json") {
    fmt::print("{}\n", json);
  } else {
    fmt::print(
        "// Made by the `schema` command. As the `types` of `connect`, it types every name and field, and is checked\n"
        "// against the server's game.\n"
        "export const types = {} as const;\n\nexport type Game = typeof types;\n",
        json);
  }
  return exit_done;
}

}  // namespace

Subcommand schema_command(const std::vector<GameType>& games) {
  const auto flags = std::make_shared<SchemaFlags>(SchemaFlags{GameFlags{games}});
  return {"schema",
          "Print a game's schema as JSON, TypeScript or C#",
          {},
          {flags->game.game_option(),
           {"format", "FORMAT", flags->format, "json, typescript or csharp",
            take_choice(flags->format, {"json", "typescript", "csharp"})}},
          [flags] { return print_schema(*flags); }};
}

}  // namespace tactus
