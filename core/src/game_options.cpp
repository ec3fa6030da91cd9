#include <stdexcept>

#include <tactus/game_options.hpp>
#include <tactus/schema.hpp>

#include "util/text.hpp"

namespace tactus {
namespace {

void check(const GameOption& option, std::string_view value) {
  if (option.type == GameOption::Type::text) return;
  const bool whole = option.type == GameOption::Type::integer;
  const auto number = parse_number<double>(value);
  if (number && *number >= option.min && *number <= option.max && (!whole || parse_number<int>(value))) return;
  throw std::invalid_argument{"the game option " + option.name + " must be a " + (whole ? "whole " : "") +
                              "number from " + number_text(option.min) + " to " + number_text(option.max) + ", not " +
                              quote(value)};
}

template <class Number>
Number read_as(std::string_view name, std::string_view value) {
  if (const auto number = parse_number<Number>(value)) return *number;
  throw std::invalid_argument{"the game option " + quote(name) + " was declared with another type"};
}

}  // namespace

GameOption GameOption::number(std::string name, double fallback, double min, double max, std::string help) {
  return {std::move(name), Type::number, number_text(fallback), min, max, std::move(help)};
}

GameOption GameOption::integer(std::string name, int fallback, int min, int max, std::string help) {
  auto option = number(std::move(name), fallback, min, max, std::move(help));
  option.type = Type::integer;
  return option;
}

GameOption GameOption::text(std::string name, std::string fallback, std::string help) {
  return {std::move(name), Type::text, std::move(fallback), 0, 0, std::move(help)};
}

GameOptions::GameOptions(const std::vector<GameOption>& declared, Values given) : values_{std::move(given)} {
  for (const auto& [name, value] : values_) {
    if (find_named(declared, name)) continue;
    throw std::invalid_argument{"the game has no option " + quote(name) + "; it has " +
                                (declared.empty() ? "none" : list_names(declared, &GameOption::name))};
  }
  for (const auto& option : declared) check(option, values_.try_emplace(option.name, option.fallback).first->second);
}

double GameOptions::number(std::string_view name) const { return read_as<double>(name, text(name)); }

int GameOptions::integer(std::string_view name) const { return read_as<int>(name, text(name)); }

const std::string& GameOptions::text(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::out_of_range{"the game declared no option " + quote(name)};
  return found->second;
}

}  // namespace tactus
