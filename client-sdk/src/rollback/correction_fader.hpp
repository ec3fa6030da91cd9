#pragma once

#include <tuple>
#include <vector>

#include "history/scene_interpolator.hpp"
#include "render/identity.hpp"
#include "render/pose.hpp"
#include "sim/simulation.hpp"

namespace tactus {

// Hides the jump of a rollback: each entity carries on from where it was shown, and the difference fades.
class CorrectionFader {
 public:
  // The schema must outlive it. With a `correction_time` of 0, it does nothing.
  CorrectionFader(const Schema& schema, Duration correction_time);

  // Before a rollback: the scene that is about to be wrong, and the last state that it rightly followed from. Only
  // entities of that state fade. An id that was given out since may now be another's, who must not slide from there.
  void begin(const PackedScene& shown, const Simulation& agreed);
  // After it, with the scene that takes the place of that one, or null if that has passed.
  void end(const PackedScene* corrected);

  // Moves the entities of a frame by what is left of their errors.
  void apply(SceneInterpolator& frame, double elapsed_seconds);
  void clear() noexcept { errors_.clear(); }

 private:
  struct Error {
    Identity identity;
    Continuity continuity;
    std::size_t first = 0;  // of the numbers of its offset
    std::size_t count = 0;
  };

  // In order of identity. A whole Pose for each would be mostly zeros to copy.
  struct Errors {
    void add(const Identity& identity, const Continuity& continuity, std::span<const double> offset);
    [[nodiscard]] std::span<double> offset_of(const Error& error) noexcept {
      return std::span{numbers}.subspan(error.first, error.count);
    }
    void clear() noexcept {
      list.clear();
      numbers.clear();
    }

    std::vector<Error> list;
    std::vector<double> numbers;
  };

  void find_changes(const PackedScene& corrected);

  double time_constant_;
  bool has_begun_ = false;
  PackedScene shown_;
  Scene agreed_scene_;
  std::vector<Identity> agreed_;  // sorted
  // The entities that a rollback changed, as they were and as they are.
  SceneInterpolator before_;
  SceneInterpolator after_;
  Errors errors_;
  Errors merged_;
};

}  // namespace tactus
