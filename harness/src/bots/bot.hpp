#pragma once

#include <tactus/client.hpp>
#include <tactus/random.hpp>

namespace tactus {

// Copies of the events that have reached a bot since its last turn.
class HeardEvents {
 public:
  void add(const Event& event);
  [[nodiscard]] std::vector<Event> list() const;
  void clear() noexcept { kept_.clear(); }

 private:
  std::vector<std::pair<std::int64_t, std::string>> kept_;
};

// Takes one turn with the game's own behaviour. If it has none, or is not known, the bot sets new controls every 0.2 to
// 1 s and sends about a command a second: one of the schema's with any values, or else "ping".
void take_turn(const GameType* game, BotTurn& turn, HeardEvents& heard);

// Plays through a client.
class Bot {
 public:
  // The games must outlive it.
  Bot(const std::vector<GameType>& games, std::uint64_t seed) noexcept : games_{&games}, random_{seed} {}

  // Call it after each frame, with that frame.
  void act(Client& client, const Frame& frame, TimePoint now);
  // Whether what it does depends on the scene.
  [[nodiscard]] bool looks(const Match& match) const noexcept;
  [[nodiscard]] bool is_due(TimePoint now) const noexcept { return now >= next_turn_; }

 private:
  [[nodiscard]] const GameType* find_game(const Match& match) const noexcept;

  const std::vector<GameType>* games_;
  Random random_;
  HeardEvents heard_;
  TimePoint next_turn_ = TimePoint::min();
};

}  // namespace tactus
