#pragma once

#include <tactus/game.hpp>
#include <tactus/random.hpp>

#include "geometry.hpp"

namespace arena {

namespace field = tactus::field;

inline constexpr double side = 40;
inline constexpr double fighter_radius = 0.5;
inline constexpr std::uint8_t full_health = 3;

struct Controls {
  static auto fields(auto& self) {
    return std::tuple{field::vector("move", self.move, -1, 1, 1.0 / 127), field::angle("aim", self.aim),
                      field::button("fire", self.fire)};
  }
  Point move;
  double aim = 0;
  bool fire = false;
};

// A fighter's fields begin with these, so any entity can be read as one.
struct Pillar : Circle {
  static constexpr std::string_view name = "pillar";
  static auto fields(auto& self) {
    return std::tuple{field::scalar("x", self.centre.x, 0, side, 0.001),
                      field::scalar("y", self.centre.y, 0, side, 0.001),
                      field::scalar("radius", self.radius, 0, 4, 0.01)};
  }
};

struct Body : Circle {
  static constexpr std::string_view name = "fighter";
  static auto fields(auto& self) {
    return std::tuple_cat(Pillar::fields(self), std::tuple{field::angle("heading", self.heading),
                                                           field::integer("health", self.health, 0, full_health)});
  }
  double heading = 0;
  std::uint8_t health = 0;
};

struct Ground {
  static auto fields(auto& self) { return std::tuple{field::scalar("size_m", self.size_m, 0, side, 1)}; }
  double size_m = side;
};

struct Score {
  static auto fields(auto& self) {
    return std::tuple{field::integer("kills", self.kills), field::integer("deaths", self.deaths),
                      field::integer("shots", self.shots), field::integer("hits", self.hits)};
  }
  std::uint32_t kills = 0, deaths = 0, shots = 0, hits = 0;
};

// Clients of the first release read these two events and the result as text, so each has a pattern.
struct Tracer {
  static constexpr std::string_view pattern = "line {} {}";
  static auto fields(auto& self) {
    return std::tuple{field::vector("from", self.from, -1, side + 1, 0.01),
                      field::vector("to", self.to, -1, side + 1, 0.01)};
  }
  Point from, to;
};

struct Kill {
  static constexpr std::string_view pattern = "{} shot {}";
  static auto fields(auto& self) { return std::tuple{field::integer("by", self.by), field::integer("of", self.of)}; }
  tactus::PlayerId by = 0, of = 0;
};

struct Result {
  static constexpr std::string_view pattern = R"({"winner":{}})";
  static auto fields(auto& self) { return std::tuple{field::integer("winner", self.winner)}; }
  tactus::PlayerId winner = 0;
};

// A small top-down shooter. A player's own fighter is predicted, a shot hits what its shooter saw, and a fighter behind
// a pillar is never sent.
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
      return std::tie(self.present, self.generation, self.respawns, self.body.centre, self.body.heading,
                      self.body.health, self.reload_seconds, self.score);
    }

    bool present = false;
    std::uint32_t generation = 0;
    std::uint8_t respawns = 0;
    Body body{{.radius = fighter_radius}};
    double reload_seconds = 0;
    Score score;
  };

  void spawn(Fighter& one);
  void shoot(tactus::Tick& tick, const tactus::PlayerInput& input);
  void wound(tactus::Tick& tick, tactus::PlayerId shooter, tactus::PlayerId victim);
  [[nodiscard]] bool sees(const Fighter& viewer, const Fighter& other) const noexcept;

  std::uint32_t kills_to_win_;
  tactus::Random random_;
  std::vector<Pillar> pillars_;
  std::vector<Fighter> fighters_;  // by player id
  std::vector<tactus::PlayerId> witnesses_;
};

}  // namespace arena
