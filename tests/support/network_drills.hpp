#pragma once

#include <vector>

#include <tactus/harness.hpp>

// Runs of the sample swarm in virtual time, on links that are not kind. The age of a picture is the server's time less
// the render time, and all times here are seconds.
namespace tactus::testing {

// One player with a 120 Hz display, and every frame that they were shown.
class Viewing {
 public:
  struct Setup {
    Link link;
    Mode mode = Mode::snapshot;
    int movers = 30;
    ClientOptions client;
    std::uint64_t seed = 1;
  };

  struct Shown {
    TimePoint time;
    double age = 0;
    double newest_age = 0;  // of the newest state
    bool starved = false;
    bool congested = false;
  };

  explicit Viewing(const Setup& setup);

  // Returns the frames of that time.
  std::vector<Shown> run_for(Duration span);

  Harness harness;
  HarnessPlayer& player;

 private:
  void note(const Client& client, const Frame& frame);

  std::optional<TimePoint> origin_;
  std::vector<Shown> frames_;
};

[[nodiscard]] double mean_age(const std::vector<Viewing::Shown>& frames);

struct Playout {
  [[nodiscard]] double cost() const noexcept { return age + 3 * starved; }

  double age = 0;  // of the frames that are not starved
  double starved = 0;
  double uneven = 0;
};

struct PlayoutTrial {
  Playout own;
  Playout best_fixed;  // in hindsight, on the same arrivals
};

[[nodiscard]] PlayoutTrial measure_playout(const Viewing::Setup& setup, Duration length);

// Each age is a mean, over the normal one.
struct Narrowing {
  double narrow_age = 0;  // from 15 s after it narrowed
  double worst_second = 0;
  double age_after = 0;  // 10 s after it widened
  double congested_share = 0;
  double used_share = 0;  // of the narrow link
};

// With 150 movers and 25 ms each way, the link carries 500 B/s for 2 s, and then this much for a minute.
[[nodiscard]] Narrowing measure_narrowing(Mode mode, double kilobits, Duration queue, std::uint64_t seed = 1);

// How much older the picture is, 10 s after a good link has held everything for this long a few times, 4 s apart.
[[nodiscard]] double measure_age_after_holds(Mode mode, Duration hold, int holds);

[[nodiscard]] double measure_down_bytes_per_second(const Viewing::Setup& setup);

}  // namespace tactus::testing
