#pragma once

#include <tactus/game.hpp>

// Players run about a field and pick up coins. The first to reach the goal wins.
class Coins final : public tactus::Game {
 public:
  // Positions in the schema.
  enum Axis { move_x, move_y };
  enum Kind { runner, coin };
  enum PlaceField { x, y };
  enum PlayerField { score };

  static constexpr std::string_view name = "coins";
  // The game keeps nothing in a thread, so the server may move its rooms away from a slow one.
  static constexpr bool moves_between_threads = true;
  static constexpr double side = 20;  // metres

  static tactus::Schema schema();
  static std::vector<tactus::GameOption> options();
  static void predict(tactus::Prediction& step);
  static void bot(tactus::BotTurn& turn);

  explicit Coins(const tactus::RoomSetup& setup);

  void step(tactus::Tick& tick) override;
  void publish(tactus::Scene& scene) const override;
  void save(tactus::Writer& out) const override;
  void load(tactus::Reader& in) override;

 private:
  struct Runner {
    static auto members(auto& self) { return std::tie(self.present, self.generation, self.x, self.y, self.score); }

    bool present = false;
    std::uint32_t generation = 0;
    double x = 0;
    double y = 0;
    std::uint32_t score = 0;
  };

  struct Coin {
    static auto members(auto& self) { return std::tie(self.generation, self.x, self.y); }

    std::uint32_t generation = 0;
    double x = 0;
    double y = 0;
  };

  void drop(Coin& one);

  std::uint32_t goal_;
  tactus::Random random_;
  std::vector<Runner> runners_;  // by player id
  std::array<Coin, 5> coins_;
};
