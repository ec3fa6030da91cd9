#pragma once

#include "past.hpp"
#include "sim/scene_history.hpp"

namespace tactus {

// What lag compensation looks back on: the scene of every step within the schema's max_rewind. Steps can depend on it,
// so it is part of the saved state.
class Rewind final : public Past {
 public:
  Rewind(Schema schema, Rate rate, ShowBy show_by)
      : schema_{std::move(schema)},
        format_{schema_, rate, rate},
        depth_ticks_{rate.slots_in(schema_.max_rewind)},
        overshoot_ticks_{1 + 0.05 * rate.hertz()},
        history_{format_, show_by} {}

  // After each step, the simulation publishes into the draft and has it kept.
  [[nodiscard]] Scene& draft() noexcept { return draft_; }
  void keep_draft(std::int64_t tick) { history_.add(tick, draft_, tick - depth_ticks_); }

  const Scene& scene_at(double tick, PlayerId viewer) override {
    history_.interpolate(tick, 0, viewer, interpolator_);
    return interpolator_.scene();
  }

  // The ticks are a client's word. They count only if the view lag, which has its bound, lies between them.
  const Scene& scene_between(std::int64_t from, std::int64_t to, double tick, PlayerId viewer) override {
    const auto* earlier = history_.at(from);
    const auto* later = history_.at(to);
    if (earlier == nullptr || later == nullptr || tick < static_cast<double>(from - 1) ||
        tick > static_cast<double>(to))
      return scene_at(tick, viewer);
    SceneHistory::interpolate(*earlier, *later, std::max(tick, static_cast<double>(from)), viewer, interpolator_);
    return interpolator_.scene();
  }

  // A client's picture is for its display's next refresh, and so can be a little ahead of its input.
  void move_in_time(std::uint32_t index, double tick, PlayerId viewer) override {
    history_.move_in_time(index, tick, overshoot_ticks_, viewer, interpolator_);
  }

  void set_speed(double speed) noexcept { interpolator_.set_speed(speed); }

  void save(Writer& out) const { history_.save(out); }
  void load(Reader& in) { history_.load(in); }

 private:
  Schema schema_;
  SnapshotFormat format_;
  std::int64_t depth_ticks_;
  double overshoot_ticks_;
  SceneHistory history_;
  Scene draft_{schema_};
  SceneInterpolator interpolator_{schema_};
};

}  // namespace tactus
