#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <tactus/game.hpp>
#include <tactus/random.hpp>

namespace swarm {

enum Axis : std::uint8_t { move_x, move_y };
enum Kind : std::uint8_t { avatar, wanderer, rock };
enum Field : std::uint8_t { x, y, heading };
enum Metric : std::uint8_t { echo_count, wanderer_count };

// The benchmark: a square with one avatar a player, entities that wander, and entities that never move.
// Each command comes back to its sender as an event.
class Swarm final : public tactus::Game {
 public:
  static constexpr std::string_view name = "swarm";
  static constexpr std::string_view version = "1";
  static constexpr bool moves_between_threads = true;

  static tactus::Schema schema();
  static std::vector<tactus::GameOption> options();
  static std::vector<tactus::GameMetric> metrics();

  explicit Swarm(const tactus::RoomSetup& setup);

  void step(tactus::Tick& tick) override;
  void publish(tactus::Scene& scene) const override;
  void save(tactus::Writer& out) const override;
  void load(tactus::Reader& in) override;

 private:
  struct Body {
    static auto members(auto& self) { return std::tie(self.x, self.y, self.heading); }

    double x = 0;
    double y = 0;
    double heading = 0;
  };
  struct Wanderer {
    static auto members(auto& self) { return std::tie(self.body, self.speed, self.turn_rate, self.seconds_left); }

    Body body;
    double speed = 0;
    double turn_rate = 0;
    double seconds_left = 0;
  };
  struct Avatar {
    static auto members(auto& self) { return std::tie(self.body, self.generation, self.present); }

    Body body;
    std::uint32_t generation = 0;
    bool present = false;
  };

  Body random_body();
  void wander(Wanderer& one, double seconds);
  void steer(Body& body, const tactus::PlayerInput& input, double seconds) const;

  double size_;
  double view_;
  double match_seconds_;
  tactus::Duration busy_;
  tactus::Duration sleep_;
  tactus::Random random_;
  double seconds_ = 0;
  std::vector<Avatar> avatars_;  // by player id
  std::vector<Wanderer> wanderers_;
  std::vector<Body> rocks_;
};

}  // namespace swarm
