#include "commands/game_flags.hpp"

#include <fmt/core.h>

namespace tactus {

Option GameFlags::game_option() {
  std::vector<std::string> names;
  for (const auto& game : *games_) names.push_back(game.name);
  return {"game", "NAME", names.front(), "The game: " + list_names(*games_, &GameType::name),
          take_choice(name_, names)};
}

std::vector<Option> GameFlags::options() {
  const auto take_setting = [this](const std::string& text) {
    const auto equals = text.find('=');
    if (equals == std::string::npos) throw std::invalid_argument{"must be KEY=VALUE, not " + quote(text)};
    const auto key = text.substr(0, equals);
    const auto& declared = type().options;
    // Checked here, where the error can still say which line it came from.
    try {
      const GameOptions checked{declared, {{key, text.substr(equals + 1)}}};
    } catch (const std::invalid_argument& error) {
      const bool misspelt = !declared.empty() && !find_named(declared, key);
      throw std::invalid_argument{std::string{"is wrong: "} + error.what() +
                                  (misspelt ? "; did you mean " + nearest(declared, key) + "?" : "")};
    }
    values.insert_or_assign(key, text.substr(equals + 1));
  };
  return {game_option(),
          {"set", "KEY=VALUE", "", "An option of the game; may be repeated", take_setting, Option::Arity::many}};
}

std::string GameFlags::help() const {
  std::string help;
  for (const auto& game : *games_) {
    if (!game.options.empty()) help += fmt::format("--set, for {}:\n", game.name);
    for (const auto& option : game.options)
      help += fmt::format("  {:<30}{} ({})\n", option.name, option.help, option.fallback);
  }
  return help;
}

}  // namespace tactus
