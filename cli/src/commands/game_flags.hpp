#pragma once

#include <tactus/game.hpp>

#include "options/options.hpp"

namespace tactus {

// `--game` and `--set`.
class GameFlags {
 public:
  explicit GameFlags(const std::vector<GameType>& games) : games_{&games} {}

  // They store into this object.
  [[nodiscard]] std::vector<Option> options();
  [[nodiscard]] Option game_option();
  // Lists what `--set` takes.
  [[nodiscard]] std::string help() const;

  [[nodiscard]] const GameType& type() const { return (*games_)[find_named(*games_, name_).value()]; }

  GameOptions::Values values;

 private:
  const std::vector<GameType>* games_;
  std::string name_;
};

}  // namespace tactus
