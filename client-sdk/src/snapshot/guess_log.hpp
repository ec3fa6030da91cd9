#pragma once

#include <vector>

#include <tactus/client.hpp>

#include "history/scene_interpolator.hpp"
#include "render/identity.hpp"

namespace tactus {

// What the latest replay predicted for each tick. When the server's scene of one of those ticks has come, it counts the
// mispredictions, and gives back the precision that the wire has rounded away.
class GuessLog {
 public:
  explicit GuessLog(PlayerId player) noexcept : player_{player} {}

  // Begins a replay from the server's scene of this tick. A number there that its guess rounds to becomes that guess.
  void begin_replay(std::int64_t from, SceneInterpolator& base);
  // After the step to this tick.
  void note(std::int64_t tick, const Entity& entity);

  void fill(ClientStats& stats) const noexcept;

 private:
  struct Guess {
    std::int64_t tick = 0;
    Identity entity;
    std::size_t first_number = 0;
  };
  struct Guesses {
    std::vector<Guess> list;
    std::vector<double> numbers;  // one for each that is a number, and four for a rotation
  };
  struct Verdict {
    bool is_wrong = false;
    double size = 0;
  };

  void reconcile(const double* guessed, const Entity& entity, SceneInterpolator& base, Verdict& verdict) const;

  PlayerId player_;
  Guesses latest_;
  Guesses earlier_;
  std::int64_t judged_through_ = 0;
  std::uint64_t mispredictions_ = 0;
  double latest_size_ = 0;
  double largest_size_ = 0;
};

}  // namespace tactus
