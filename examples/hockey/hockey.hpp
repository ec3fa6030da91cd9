#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <tactus/game.hpp>

namespace hockey {

enum Kind : std::uint8_t { skater, puck, post };
enum Field : std::uint8_t { x, y, radius, heading };
enum RoomField : std::uint8_t { size_m, left_goals, right_goals };
enum PlayerField : std::uint8_t { team, goals, shots };

struct Vector {
  static auto members(auto& self) { return std::tie(self.x, self.y); }

  double x = 0;
  double y = 0;
};

// Hockey for two to four on a square of ice. Even seats defend the left goal, and odd seats the right. Everybody pushes
// the one puck and each other, so no player's moves can be predicted alone, which is the case for rollback.
class Hockey final : public tactus::Game {
 public:
  static constexpr std::string_view name = "hockey";
  static constexpr std::string_view version = "1";
  static constexpr bool loads_in_place = true;
  static constexpr bool moves_between_threads = true;

  static tactus::Schema schema();
  static std::vector<tactus::GameOption> options();
  static std::vector<tactus::GameFeature> features() {
    return {tactus::GameFeature::pause, tactus::GameFeature::speed};
  }
  static void bot(tactus::BotTurn& turn);

  explicit Hockey(const tactus::RoomSetup& setup);

  void step(tactus::Tick& tick) override;
  void publish(tactus::Scene& scene) const override;
  void save(tactus::Writer& out) const override;
  void load(tactus::Reader& in) override;

 private:
  struct Body {
    static auto members(auto& self) { return std::tie(self.place, self.velocity); }

    Vector place;
    Vector velocity;
  };

  struct Skater {
    static auto members(auto& self) { return std::tie(self.body, self.heading, self.joined, self.goals, self.shots); }

    Body body;
    double heading = 0;
    std::uint32_t joined = 0;  // on which tick, to tell them from the last who had their seat
    std::uint32_t goals = 0;
    std::uint32_t shots = 0;
  };

  void follow_players(tactus::Tick& tick);
  void shoot(tactus::Tick& tick, tactus::PlayerId player, Skater& shooter);
  void move(double seconds);
  void score(tactus::Tick& tick, std::size_t scoring_team);
  void face_off();

  std::uint32_t goals_to_win_;
  std::map<tactus::PlayerId, Skater> skaters_;
  Body puck_;
  std::optional<tactus::PlayerId> last_touch_;
  std::array<std::uint32_t, 2> goals_{};
  std::uint8_t face_offs_ = 0;
  double celebration_seconds_ = 0;  // that are left of the slow motion after a goal
};

}  // namespace hockey
