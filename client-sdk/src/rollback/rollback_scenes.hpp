#pragma once

#include "lockstep/lockstep_simulation.hpp"
#include "render/simulated_scenes.hpp"
#include "rollback/correction_fader.hpp"
#include "rollback/event_matcher.hpp"
#include "rollback/frame_predictor.hpp"
#include "rollback/prediction_clock.hpp"
#include "rollback/rollback_budget.hpp"
#include "sim/simulation_copy.hpp"

namespace tactus {

// Lockstep with rollback. Beside the verified game it keeps a predicted one, stepped on to the tick that the player's
// input is about to reach, and shows that. While the sealed frames equal their predictions, no tick is stepped again.
// When one differs, the predicted game is put back to the verified one and stepped forward anew.
class RollbackScenes final : public LockstepSimulation {
 public:
  explicit RollbackScenes(const LockstepSetup& setup);

  [[nodiscard]] Tempo tempo() const noexcept override;
  [[nodiscard]] std::optional<RenderTime> run_ahead(RenderTime buffered, const FrameMoment& moment) override;
  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) override;

  [[nodiscard]] bool predicts_commands() const noexcept override { return true; }
  void note_command(const TimedCommand& command) override { predictor_.note_command(command); }
  void note_stale_presses(const StalePresses& presses) override { predictor_.note_stale_presses(presses); }
  [[nodiscard]] bool advance(Duration elapsed, bool last) override;

  [[nodiscard]] const Game* predicted_game() const noexcept override {
    return predicted_.empty() ? game() : &copy_.get()->game();
  }
  [[nodiscard]] std::string rollback_problem() const override { return budget_.problem(); }
  void fill(ClientStats& stats) const noexcept override;

 private:
  void on_sealed(const InputFrame& frame) override;
  void on_loaded() override;
  void before_step(const InputFrame& frame) override;
  void after_step(Duration cost) override;
  [[nodiscard]] bool add_events(std::int64_t tick, const StepOutput& output) override {
    return events_.add_verified(tick, output);
  }

  // The predicted game if there is one, and otherwise the verified.
  [[nodiscard]] Simulation& foremost() noexcept { return predicted_.empty() ? *verified() : *copy_.get(); }
  // The tick at which the scenes before and after a rollback are compared.
  [[nodiscard]] std::int64_t compared_tick() const noexcept { return std::llround(shown_); }
  // Steps on to the tick after the render time, or as far as the limit or the game allows.
  void predict_for(double tick, std::int64_t limit, const InputForecast& inputs);
  void step_ahead(std::size_t count, double tick, const std::vector<FramePredictor::OwnPart>& parts);
  void give_up_prediction(std::string_view error);
  void begin_correction();
  // Drops the prediction, and its scenes from this tick on.
  void roll_back(std::int64_t first_wrong_tick);
  void add_scene_if_new(const Simulation& simulation);

  PlayerId player_;
  double hertz_;
  double delay_ticks_;
  SimulationCopy copy_;
  FramePredictor predictor_;
  // What the copy has been stepped with, for each tick after the verified one. If it is empty, the copy is out of date.
  std::deque<FramePredictor::OwnPart> predicted_;
  std::int64_t furthest_predicted_ = 0;

  RollbackBudget budget_;
  PredictionClock clock_;
  SimulatedScenes scenes_;
  CorrectionFader fader_;
  EventMatcher events_;

  double shown_ = 0;
  std::optional<TimePoint> last_present_;
  double elapsed_seconds_ = 0;
  bool has_ended_ = false;
  ClientStats stats_;
};

}  // namespace tactus
