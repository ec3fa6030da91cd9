#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tactus/game.hpp>
#include <tactus/random.hpp>

namespace capture {

namespace field = tactus::field;
using tactus::Vector2;

inline constexpr double half_side = 20;  // metres from the middle to a wall
inline constexpr std::uint8_t full_health = 3;
inline constexpr std::uint8_t max_ammunition = 12;
inline constexpr std::uint32_t max_items = 4;

enum class Team : std::uint8_t { red, blue };
enum class Item : std::uint8_t { rockets, bandage };

auto position_field(auto& position) { return field::vector("position", position, -half_side, half_side, 0.001); }
auto team_field(auto& team) { return field::enumeration("team", team, "red", "blue"); }
auto item_field(auto& item) { return field::enumeration("item", item, "rockets", "bandage"); }

struct Controls {
  static auto fields(auto& self) {
    return std::tuple{field::vector("move", self.move, -1, 1, 1.0 / 127), field::angle("aim", self.aim),
                      field::button("fire", self.fire)};
  }

  Vector2 move;
  double aim = 0;
  bool fire = false;
};

// What an enemy could use against a runner is for its owner only.
struct Runner {
  static constexpr std::string_view name = "runner";
  static auto fields(auto& self) {
    return std::tuple{
        position_field(self.position),
        field::angle("heading", self.heading),
        team_field(self.team),
        field::integer("health", self.health, 0, full_health),
        field::integer("ammunition", self.ammunition, 0, max_ammunition).owner_only(),
        field::scalar("reload", self.reload_seconds, 0, 1, 0.001).owner_only(),
        field::integer("shots", self.shots).owner_only(),
        field::list("inventory", self.inventory, max_items, [](auto& item) { return item_field(item); }).owner_only()};
  }

  Vector2 position;
  double heading = 0;
  Team team = Team::red;
  std::uint8_t health = 0;
  std::uint8_t ammunition = 0;
  double reload_seconds = 0;
  std::uint32_t shots = 0;  // it numbers the rockets, so a client can tell which id the next will have
  std::vector<Item> inventory;
};

struct Rocket {
  static constexpr std::string_view name = "rocket";
  static auto fields(auto& self) {
    return std::tuple{position_field(self.position), field::vector("velocity", self.velocity, -30, 30, 0.001)};
  }

  Vector2 position;
  Vector2 velocity;
};

// While it is carried, its position is from its carrier.
struct Flag {
  static constexpr std::string_view name = "flag";
  static auto fields(auto& self) {
    return std::tuple{position_field(self.position), team_field(self.team), field::parent("carrier", self.carrier)};
  }

  Vector2 position;
  Team team = Team::red;
  std::optional<tactus::EntityId> carrier;
};

struct Crate {
  static constexpr std::string_view name = "crate";
  static auto fields(auto& self) { return std::tuple{position_field(self.position), item_field(self.item)}; }

  Vector2 position;
  Item item = Item::rockets;
};

struct Score {
  static auto fields(auto& self) {
    return std::tuple{field::integer("captures", self.captures), field::integer("kills", self.kills)};
  }

  std::uint32_t captures = 0;
  std::uint32_t kills = 0;
};

// A command.
struct Use {
  static constexpr std::string_view name = "use";
  static auto fields(auto& self) { return std::tuple{item_field(self.item)}; }

  Item item = Item::rockets;
};

// An event.
struct Captured {
  static constexpr std::string_view name = "captured";
  static constexpr auto delivery = tactus::Delivery::verified;
  static auto fields(auto& self) { return std::tuple{field::integer("player", self.player), team_field(self.team)}; }

  tactus::PlayerId player = 0;
  Team team = Team::red;
};

// An event that is only for show.
struct Blast {
  static constexpr std::string_view name = "blast";
  static constexpr auto delivery = tactus::Delivery::unreliable;
  static auto fields(auto& self) { return std::tuple{position_field(self.position)}; }

  Vector2 position;
};

// An effect, which a shooter's own client plays.
struct MuzzleFlash {
  static constexpr std::string_view name = "muzzle_flash";
  static auto fields(auto& self) { return std::tuple{position_field(self.position)}; }

  Vector2 position;
};

// Capture the flag, with rockets. Even seats are red. A player's runner and rockets are predicted, their inventory is
// private, and a carried flag is a child of its carrier. Chat on channel 1 is for the sender's team.
class Capture final : public tactus::Game {
 public:
  static constexpr std::string_view name = "capture";
  static constexpr bool moves_between_threads = true;
  static constexpr std::uint8_t team_channel = 1;

  static tactus::Schema schema();
  static std::vector<tactus::GameOption> options();
  static void predict(tactus::Prediction& step);
  static void bot(tactus::BotTurn& turn);

  explicit Capture(const tactus::RoomSetup& setup);

  void step(tactus::Tick& tick) override;
  void publish(tactus::Scene& scene) const override;
  void filter_chat(tactus::ChatMessage& message, std::vector<tactus::PlayerId>& recipients) const;
  void save(tactus::Writer& out) const override;
  void load(tactus::Reader& in) override;

  // No rocket flies for as long as it takes to fire this many.
  static constexpr std::uint32_t rockets_per_player = 8;

 private:
  struct Shot {
    static auto members(auto& self) { return std::tie(self.number, self.rocket); }

    std::uint32_t number = 0;
    std::optional<Rocket> rocket;
  };

  struct Seat {
    static auto members(auto& self) {
      return std::tie(self.present, self.generation, self.respawns, self.runner, self.score, self.shots);
    }

    bool present = false;
    std::uint32_t generation = 0;
    std::uint8_t respawns = 0;
    Runner runner;
    Score score;
    std::array<Shot, rockets_per_player> shots;
  };

  struct CrateSpot {
    static auto members(auto& self) { return std::tie(self.generation, self.crate); }

    std::uint32_t generation = 0;
    Crate crate;
  };

  [[nodiscard]] tactus::EntityId runner_id(tactus::PlayerId player) const;
  void respawn(tactus::PlayerId player);
  void drop_flag(tactus::PlayerId player);
  void restock(CrateSpot& spot);
  void pick_up(tactus::Tick& tick, tactus::PlayerId player);
  void fly(tactus::Tick& tick, tactus::PlayerId shooter, Shot& shot);

  std::uint32_t captures_to_win_;
  tactus::Random random_;
  std::vector<Seat> seats_;  // by player id
  std::array<Flag, 2> flags_;
  std::array<std::uint8_t, 2> flag_returns_{};
  std::array<std::uint32_t, 2> captures_{};
  std::array<CrateSpot, 4> crates_;
};

}  // namespace capture
