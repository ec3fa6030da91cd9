#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <tactus/game.hpp>
#include <tactus/random.hpp>

#include "geometry.hpp"

namespace arena {

enum Axis : std::uint8_t { move_x, move_y, aim };
enum Button : std::uint8_t { fire };
enum Kind : std::uint8_t { fighter, pillar };
enum Field : std::uint8_t { x, y, radius, heading, health };  // a pillar has the first three
enum RoomField : std::uint8_t { size_m };
enum PlayerField : std::uint8_t { kills, deaths, shots, hits };

// A small top-down shooter. A player's own fighter is predicted, a shot hits what its shooter saw, and a fighter behind
// a pillar is never sent. Its events are text: "line X1 Y1 X2 Y2" for a shot, and "KILLER shot VICTIM" with player ids.
class Arena final : public tactus::Game {
 public:
  static constexpr std::string_view name = "arena";
  static constexpr std::string_view version = "1";
  static constexpr bool moves_between_threads = true;

  static tactus::Schema schema();
  static std::vector<tactus::GameOption> options();
  static void predict(tactus::Prediction& step);
  static void bot(tactus::BotTurn& turn);

  explicit Arena(const tactus::RoomSetup& setup);

  void step(tactus::Tick& tick) override;
  void publish(tactus::Scene& scene) const override;
  void save(tactus::Writer& out) const override;
  void load(tactus::Reader& in) override;

 private:
  struct Fighter {
    static auto members(auto& self) {
      return std::tie(self.present, self.generation, self.respawns, self.place.x, self.place.y, self.heading,
                      self.health, self.reload_seconds, self.kills, self.deaths, self.shots, self.hits);
    }

    bool present = false;
    std::uint32_t generation = 0;
    std::uint8_t respawns = 0;
    Point place;
    double heading = 0;
    std::uint8_t health = 0;
    double reload_seconds = 0;
    std::uint32_t kills = 0;
    std::uint32_t deaths = 0;
    std::uint32_t shots = 0;
    std::uint32_t hits = 0;
  };

  void spawn(Fighter& one);
  void shoot(tactus::Tick& tick, const tactus::PlayerInput& input);
  void wound(tactus::Tick& tick, tactus::PlayerId shooter, tactus::PlayerId victim);
  [[nodiscard]] bool sees(const Fighter& viewer, const Fighter& other) const noexcept;

  std::uint32_t kills_to_win_;
  tactus::Random random_;
  std::vector<Circle> pillars_;
  std::vector<Fighter> fighters_;  // by player id
  std::vector<tactus::PlayerId> witnesses_;
};

}  // namespace arena
