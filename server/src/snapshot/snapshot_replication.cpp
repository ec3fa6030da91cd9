#include "snapshot/snapshot_replication.hpp"

#include <limits>

#include "scenes/lingering_entities.hpp"
#include "snapshot/snapshot_feed.hpp"
#include "telemetry/counters.hpp"

namespace tactus {
namespace {

// Of one room's delayed scenes. Beyond it they are kept less often.
constexpr std::size_t max_delayed_bytes = std::size_t{64} << 20U;
constexpr std::int64_t max_credit_bytes = max_delayed_bytes / 8;
constexpr std::size_t max_spare_delayed_scenes = 4;

class SnapshotReplication final : public Replication {
 public:
  SnapshotReplication(const Settings& settings, Counters& counters, Scene& scratch)
      : settings_{&settings},
        counters_{&counters},
        scratch_{&scratch},
        sources_{std::make_shared<SnapshotSources>(settings)} {
    if (!settings.game.schema.min_lifetime.empty())
      lingering_ = std::make_unique<LingeringEntities>(settings.game.schema, settings.options.tick_rate);
  }

  void prefetch() const noexcept override {
    prefetch_object(*sources_);
    sources_->everybody.prefetch();
  }

  void move_to(Counters& counters, Outbox& /*outbox*/, Scene& scratch) noexcept override {
    counters_ = &counters;
    scratch_ = &scratch;
  }

  // The seed would let a client foresee what it is not shown.
  [[nodiscard]] Seating seating_from(Seating setup) const override {
    setup.origin.reset();
    setup.features = {};
    return setup;
  }

  [[nodiscard]] double command_bytes_per_second() const noexcept override {
    return std::numeric_limits<double>::infinity();
  }

  [[nodiscard]] std::unique_ptr<ClientFeed> open_feed(PlayerId viewer, std::string_view /*name*/,
                                                      Features features) override {
    return make_snapshot_feed(*settings_, *counters_, sources_, viewer, features);
  }

  void publish(Simulation& simulation, bool state_is_due) override {
    sources_->tempo = simulation.tempo();
    if (lingering_) {
      simulation.publish(*scratch_);
      lingering_->follow(simulation.tick(), *scratch_, state_is_due);
    }
    if (!state_is_due) return;
    const auto& scene = lingering_ ? *scratch_ : simulation.published(*scratch_);
    counters_->clamped_values += sources_->record(simulation.tick(), scene);
  }

  [[nodiscard]] std::unique_ptr<DelayedReplication> open_delayed() override;

  [[nodiscard]] SnapshotSources& sources() noexcept { return *sources_; }

 private:
  const Settings* settings_;
  Counters* counters_;
  Scene* scratch_;
  std::shared_ptr<SnapshotSources> sources_;
  std::unique_ptr<LingeringEntities> lingering_;  // null if no kind lingers
};

// Keeps what spectators would have been sent, and publishes it again. So the game need not be deterministic.
class DelayedScenes final : public DelayedReplication {
 public:
  DelayedScenes(const Settings& settings, Counters& counters, Scene& scratch, SnapshotSource& live)
      : live_{&live},
        replication_{settings, counters, scratch},
        interpolator_{settings.game.schema},
        bytes_per_step_{
            max_delayed_bytes /
            static_cast<std::size_t>(settings.options.tick_rate.slots_in(settings.options.spectator_delay) + 1)} {}

  [[nodiscard]] Replication& replication() noexcept override { return replication_; }

  [[nodiscard]] bool add(Simulation& simulation, const InputFrame& frame, bool state_is_due) override {
    tempos_.push_back(simulation.tempo());
    credit_bytes_ = std::min(credit_bytes_ + static_cast<std::int64_t>(bytes_per_step_), max_credit_bytes);
    // The scenes that stay on the screen are worth a debt.
    const bool is_last = simulation.output().result || frame.ticks_left == 0;
    const auto least_credit = simulation.tempo().paused ? -max_credit_bytes : 0;
    if (!state_is_due || (credit_bytes_ < least_credit && !is_last)) return false;

    auto& scene = scenes_.push_reused();
    if (!spares_.empty()) {
      scene = std::move(spares_.back());
      spares_.pop_back();
    }
    const auto& log = live_->log();
    scene.begin(log.tick());
    for (const auto& seen : live_->seen_by(spectators)) {
      const auto& entry = log.entries()[seen.entry];
      if (seen.on_fringe) continue;
      const auto state = scene.add({.key = entry.key, .generation = entry.generation, .table = entry.table});
      std::copy_n(log.newest_state(entry), state.size(), state.begin());
    }
    credit_bytes_ -= static_cast<std::int64_t>(scene.held_bytes());
    return true;
  }

  void step() override {}

  void publish(bool state_is_due) override {
    auto& sources = replication_.sources();
    sources.tempo = tempos_.front();
    tempos_.pop_front();
    if (!state_is_due) return;
    auto scene = std::move(scenes_.front());
    scenes_.pop_front();
    SceneHistory::interpolate(scene, scene, static_cast<double>(scene.tick()), spectators, interpolator_);
    sources.record(scene.tick(), interpolator_.scene());
    if (spares_.size() < max_spare_delayed_scenes) spares_.push_back(std::move(scene));
  }

 private:
  SnapshotSource* live_;
  SnapshotReplication replication_;
  SceneInterpolator interpolator_;
  std::size_t bytes_per_step_;
  std::int64_t credit_bytes_ = 0;
  Ring<Tempo> tempos_;        // of every step
  Ring<PackedScene> scenes_;  // whose empty places hold no memory
  std::vector<PackedScene> spares_;
};

std::unique_ptr<DelayedReplication> SnapshotReplication::open_delayed() {
  return std::make_unique<DelayedScenes>(*settings_, *counters_, *scratch_, sources_->everybody);
}

}  // namespace

std::unique_ptr<Replication> make_snapshot_replication(const Settings& settings, Counters& counters, Scene& scratch) {
  return std::make_unique<SnapshotReplication>(settings, counters, scratch);
}

}  // namespace tactus
