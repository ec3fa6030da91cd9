#pragma once

#include "lockstep/lockstep_simulation.hpp"
#include "render/simulated_scenes.hpp"

namespace tactus {

// Lockstep without rollback. It gives the view the same scenes and events that snapshots would.
class VerifiedScenes final : public LockstepSimulation {
 public:
  explicit VerifiedScenes(const LockstepSetup& setup)
      : LockstepSimulation{setup}, player_{setup.seating.player}, events_{&setup.events}, scenes_{setup.seating} {}

  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) override {
    scenes_.interpolate(tick, overshoot, player_, interpolator);
  }

 private:
  // A match that is paused has no next step to put its scene right.
  void on_loaded() override {
    scenes_.drop_from(newest_tick());
    scenes_.add(*verified());
  }
  void after_step(Duration /*cost*/) override { scenes_.add(*verified()); }
  [[nodiscard]] bool add_events(std::int64_t tick, const StepOutput& output) override {
    return events_->add_step(tick, output, player_);
  }

  PlayerId player_;
  EventQueue* events_;
  SimulatedScenes scenes_;
};

}  // namespace tactus
