#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tactus {

// A setting that the game offers to `--set NAME=VALUE`.
struct GameOption {
  enum class Type : std::uint8_t { number, integer, text };

  [[nodiscard]] static GameOption number(std::string name, double fallback, double min, double max, std::string help);
  [[nodiscard]] static GameOption integer(std::string name, int fallback, int min, int max, std::string help);
  [[nodiscard]] static GameOption text(std::string name, std::string fallback, std::string help);

  std::string name;
  Type type = Type::text;
  std::string fallback;
  double min = 0;
  double max = 0;
  std::string help;
};

// A checked value for every option that the game declared.
class GameOptions {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  GameOptions() = default;
  // Throws std::invalid_argument, naming the option and what is allowed.
  GameOptions(const std::vector<GameOption>& declared, Values given);

  // Each throws std::logic_error for an option that was not declared with a type that fits.
  [[nodiscard]] double number(std::string_view name) const;
  [[nodiscard]] int integer(std::string_view name) const;
  [[nodiscard]] const std::string& text(std::string_view name) const;

  [[nodiscard]] const Values& values() const noexcept { return values_; }

 private:
  Values values_;
};

}  // namespace tactus
