#pragma once

#include <tactus/harness.hpp>

#include "bots/quantiles.hpp"

// Runs in virtual time that measure lockstep. The benchmark prints them at full length, and tests run them short.
namespace tactus::testing {

// Counts each player's presses, in their entity and with a numbered event, and gives a signal twice a second.
class Reflexes final : public Game {
 public:
  enum Field : std::uint8_t { presses };
  static constexpr std::int64_t signal_ticks = 30;
  static constexpr std::size_t seats = 4;

  static constexpr std::string_view name = "reflexes";
  static Schema schema();

  explicit Reflexes(const RoomSetup& /*setup*/) {}

  void step(Tick& tick) override;
  void publish(Scene& scene) const override;
  void save(Writer& out) const override;
  void load(Reader& in) override;

  // By seat, the tick of each press.
  std::array<std::vector<std::int64_t>, seats> press_ticks;

 private:
  std::int64_t tick_ = 0;
};

struct Duel {
  Quantiles press_to_screen_seconds;
  int presses = 0;
  int undone = 0;
  int signals = 0;
  int split_heats = 0;  // signals at which the two presses were over a tick apart
  int events = 0;
  int events_twice = 0;
  int events_cancelled = 0;
  Quantiles judder;
  ClientStats stats;
};

// Two players with 120 Hz displays press on seeing each signal. The figures are those of the one who is not on lan.
[[nodiscard]] Duel measure_duel(const Link& link, const ClientOptions& client, Duration length, std::uint64_t seed);

// A map of bytes, of which a share is random and the rest zero. Each tick changes some of them.
class LargeWorld final : public Game {
 public:
  static constexpr std::string_view name = "large-world";
  static constexpr bool loads_in_place = true;
  static Schema schema();
  static std::vector<GameOption> options();

  explicit LargeWorld(const RoomSetup& setup);

  void step(Tick& tick) override;
  void publish(Scene& /*scene*/) const override {}
  void save(Writer& out) const override;
  void load(Reader& in) override;

  std::vector<std::uint8_t> map;
  std::int64_t number = 0;
  // How often this copy has written the map, and read it.
  mutable int map_saves = 0;
  int map_loads = 0;

 private:
  bool is_marked_;
  std::int64_t changes_;
  std::size_t bytes_;
  double random_share_;
  PartRevision revision_;
};

// 15 ms each way at 50 Mbit/s, with a queue of 50 ms.
[[nodiscard]] Link fast_link();

// From a player's first datagram until they play, in a match of LargeWorld that has been running. It is the longest
// time there is if they never do.
[[nodiscard]] Duration measure_late_join(const Link& link, const GameOptions::Values& options, std::uint64_t seed = 1);

}  // namespace tactus::testing
