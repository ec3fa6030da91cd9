#pragma once

#include <tactus/client.hpp>
#include <tactus/random.hpp>

namespace tactus {

// Plays any game from its schema: new controls every 0.2 to 1 s, and about one command a second.
class Bot {
 public:
  explicit Bot(std::uint64_t seed) noexcept : random_{seed} {}

  // Call it before each frame.
  void act(Client& client, TimePoint now);

 private:
  [[nodiscard]] Input draw_input(const Schema& schema) noexcept;

  Random random_;
  TimePoint next_steer_ = TimePoint::min();
  TimePoint next_command_ = TimePoint::min();
};

}  // namespace tactus
