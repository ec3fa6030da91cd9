#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <tactus/game.hpp>

namespace skirmish {

enum Field : std::uint8_t { x, y, heading, health, selected };
enum PlayerField : std::uint8_t { kills };

// A command is these six bytes, each in metres. It selects the player's units in the rectangle, and sends them to the
// goal.
struct Order {
  std::uint8_t left, top, right, bottom, goal_x, goal_y;
};

// A strategy game on a 256 m square, with one army a seat. Units march, keep apart, fight whoever is near, and come
// back at their camp when they fall. Thousands move on a few bytes of orders, which is the case for lockstep.
class Skirmish final : public tactus::Game {
 public:
  static constexpr std::string_view name = "skirmish";
  static constexpr std::string_view version = "1";
  static constexpr bool loads_in_place = true;
  static constexpr bool moves_between_threads = true;

  static tactus::Schema schema();
  static std::vector<tactus::GameOption> options();
  static void bot(tactus::BotTurn& turn);

  explicit Skirmish(const tactus::RoomSetup& setup);

  void step(tactus::Tick& tick) override;
  void publish(tactus::Scene& scene) const override;
  void save(tactus::Writer& out) const override;
  void load(tactus::Reader& in) override;

 private:
  struct Unit {
    static auto members(auto& self) {
      return std::tie(self.x, self.y, self.speed_x, self.speed_y, self.heading, self.goal_x, self.goal_y, self.lives,
                      self.health, self.selected);
    }

    float x = 0;
    float y = 0;
    float speed_x = 0;
    float speed_y = 0;
    float heading = 0;
    float goal_x = 0;
    float goal_y = 0;
    std::uint16_t lives = 0;
    std::uint8_t health = 0;
    bool selected = false;
  };

  static constexpr std::size_t grid_side = 128;

  [[nodiscard]] std::size_t army_of(std::size_t unit) const noexcept { return unit % kills_.size(); }
  void respawn(std::size_t index);
  void obey(tactus::PlayerId player, const Order& order);
  void sort_into_grid();
  void think(std::size_t index);

  tactus::Random random_;
  std::vector<Unit> units_;
  std::vector<std::uint32_t> kills_;  // by army
  std::int64_t think_ticks_;

  // Rebuilt in every step, so not saved: for each cell its first unit, and for each unit the next in its cell.
  std::vector<std::uint32_t> first_in_cell_;
  std::vector<std::uint32_t> next_in_cell_;
};

}  // namespace skirmish
