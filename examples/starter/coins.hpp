#pragma once

#include <tactus/game.hpp>

namespace field = tactus::field;

inline constexpr double side = 20;  // metres

// Each of these structs lists its fields once. The schema, the encoding and the saved state all follow from that.

struct Controls {
  static auto fields(auto& self) { return std::tuple{field::vector("move", self.move, -1, 1, 0.01)}; }

  tactus::Vector2 move;
};

struct Runner {
  static constexpr std::string_view name = "runner";
  static auto fields(auto& self) { return std::tuple{field::vector("position", self.position, 0, side, 0.01)}; }

  tactus::Vector2 position;
};

struct Coin {
  static constexpr std::string_view name = "coin";
  static auto fields(auto& self) { return std::tuple{field::vector("position", self.position, 0, side, 0.01)}; }

  tactus::Vector2 position;
};

// Of each player.
struct Score {
  static auto fields(auto& self) { return std::tuple{field::integer("score", self.coins)}; }

  std::uint32_t coins = 0;
};

// An event.
struct PickedUp {
  static constexpr std::string_view name = "picked_up";
  static auto fields(auto& self) { return std::tuple{field::integer("to_go", self.to_go)}; }

  std::uint32_t to_go = 0;
};

// Players run about a field and pick up coins. The first to reach the goal wins.
class Coins final : public tactus::Game {
 public:
  static constexpr std::string_view name = "coins";
  // The game keeps nothing in a thread, so the server may move its rooms away from a slow one.
  static constexpr bool moves_between_threads = true;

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
  // These two are saved but not sent, so they list their members instead.
  struct Seat {
    static auto members(auto& self) { return std::tie(self.present, self.generation, self.runner, self.score); }

    bool present = false;
    std::uint32_t generation = 0;
    Runner runner;
    Score score;
  };

  struct Spot {
    static auto members(auto& self) { return std::tie(self.generation, self.coin); }

    std::uint32_t generation = 0;
    Coin coin;
  };

  void drop_coin(Spot& spot);

  std::uint32_t goal_;
  tactus::Random random_;
  std::vector<Seat> seats_;  // by player id
  std::array<Spot, 5> spots_;
};
