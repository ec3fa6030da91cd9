#include "snapshot/snapshot_replication.hpp"

#include <limits>

#include "messages/tempo_change.hpp"
#include "snapshot/first_scene_notice.hpp"
#include "snapshot/lingering_entities.hpp"
#include "snapshot/send_budget.hpp"
#include "snapshot/snapshot_encoder.hpp"

namespace tactus {
namespace {

// What one snapshot aims to stay within.
constexpr std::int64_t max_snapshot_bytes = 48 * smallest_datagram_limit_bytes;

class SnapshotFeed final : public ClientFeed {
 public:
  // `tempo` is the room's, or null if this client is not to be told of it.
  SnapshotFeed(const Settings& settings, Counters& counters, std::shared_ptr<SnapshotSource> source, PlayerId viewer,
               Features features, const Tempo* tempo)
      : settings_{&settings},
        counters_{&counters},
        source_{std::move(source)},
        viewer_{viewer},
        tempo_{tempo},
        history_ticks_{settings.snapshot_format.history_ticks()} {
    if (features.has(Feature::first_scene)) first_scene_.emplace();
  }

  void prefetch() const noexcept override { encoder_.prefetch(); }

  void move_to(Counters& counters) noexcept override { counters_ = &counters; }

  [[nodiscard]] LiveFeed live(ReliableSender& /*stream*/) override { return {encoder_.shown_keys(*source_)}; }
  void go_on_from(const LiveFeed& live, std::int64_t tick) override {
    encoder_.inherit(live.shown_keys, tick + 1);
    told_tempo_.reset();
  }

  void on_acknowledgements(const SendLog& sent) override {
    for (const auto packet : sent.just_acked()) encoder_.on_acked(packet);
  }

  void on_long_history() override { history_ticks_ = settings_->snapshot_format.long_history_ticks(); }

  [[nodiscard]] Reason after_publish(ReliableSender& stream) override {
    if (tempo_ != nullptr && std::exchange(told_tempo_, *tempo_) != *tempo_) write_tempo(stream, *tempo_);
    return Reason::none;
  }

  [[nodiscard]] std::size_t wanted_bytes() const noexcept override {
    return encoder_.deferred() ? largest_datagram_bytes : last_bytes_;
  }

  void begin_state(TimePoint now, const Connection& connection, ReliableSender& stream) override {
    const auto own_budget = std::min(budget_.refill(now), max_snapshot_bytes);
    const auto credit = connection.congestion().credit_bytes() - std::int64_t{usual_framing_bytes};
    is_held_by_link_ = credit < own_budget;
    last_bytes_ = 0;
    if (!connection.congestion().has_limit()) keep_baselines_for(connection.sent().round_trip());
    encoder_.begin(*source_, viewer_, std::min(own_budget, credit), history_ticks_);
    if (first_scene_ && !first_scene_->follow(encoder_, now, stream)) first_scene_.reset();
  }

  void skip_state(Skip why) override {
    encoder_.skip(*source_);
    if (why != Skip::congested) return;
    ++counters_->deferred_snapshots;
    ++counters_->congested_snapshots;
  }

  [[nodiscard]] std::int64_t least_bits() const noexcept override { return encoder_.least_bits(); }

  bool write_state(BitWriter& out, PacketNumber packet, bool last) override {
    const bool ends = encoder_.write(out, packet, last);
    if (ends && encoder_.deferred()) {
      ++counters_->deferred_snapshots;
      if (is_held_by_link_) ++counters_->congested_snapshots;
    }
    return ends;
  }

  void on_state_sent(std::size_t datagram_bytes) override {
    budget_.spend(datagram_bytes);
    last_bytes_ += datagram_bytes;
  }

  [[nodiscard]] bool owes_state() const noexcept override { return !encoder_.has_delivered(source_->log().tick()); }

 private:
  // A baseline is about a round trip old, and the one before it an eighth more.
  void keep_baselines_for(const RoundTrip& round_trip) {
    const auto seconds = 1.15 * to_seconds(round_trip.smoothed().value_or(Duration{})) + 0.1;
    const auto most_seconds = static_cast<double>(history_ticks_) / settings_->options.tick_rate.hertz();
    source_->keep_scenes(static_cast<std::size_t>(std::min(seconds, most_seconds) * settings_->send_rate.hertz()));
  }

  const Settings* settings_;
  Counters* counters_;
  std::shared_ptr<SnapshotSource> source_;  // the last snapshot may have to outlast its room
  PlayerId viewer_;
  const Tempo* tempo_;
  std::optional<Tempo> told_tempo_ = Tempo{};
  std::int64_t history_ticks_;  // that the client keeps
  SendBudget budget_{static_cast<double>(settings_->options.player_bytes_per_second), settings_->send_rate};
  std::size_t last_bytes_ = 0;
  bool is_held_by_link_ = false;
  std::optional<FirstSceneNotice> first_scene_;
  SnapshotEncoder encoder_;
};

class SnapshotReplication final : public Replication {
 public:
  SnapshotReplication(const Settings& settings, Counters& counters, Scene& scratch)
      : settings_{&settings},
        counters_{&counters},
        scratch_{&scratch},
        source_{std::make_shared<SnapshotSource>(settings.snapshot_format, settings.send_rate,
                                                 settings.options.max_datagram_bytes - max_framing_bytes)} {
    if (!settings.game.schema.min_lifetime.empty())
      lingering_ = std::make_unique<LingeringEntities>(settings.game.schema, settings.options.tick_rate);
  }

  void prefetch() const noexcept override {
    prefetch_object(*source_);
    source_->prefetch();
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
    const auto shared = features.shared_with(settings_->room_features);
    const bool follows_tempo = shared.has(Feature::pause) || shared.has(Feature::speed);
    return std::make_unique<SnapshotFeed>(*settings_, *counters_, source_, viewer, features,
                                          follows_tempo ? &tempo_ : nullptr);
  }

  void publish(Simulation& simulation, bool state_is_due) override {
    tempo_ = simulation.tempo();
    if (!state_is_due && !lingering_) return;
    simulation.publish(*scratch_);
    if (lingering_) lingering_->follow(simulation.tick(), *scratch_, state_is_due);
    if (state_is_due) counters_->clamped_values += source_->record(simulation.tick(), *scratch_);
  }

 private:
  const Settings* settings_;
  Counters* counters_;
  Scene* scratch_;
  Tempo tempo_;
  std::shared_ptr<SnapshotSource> source_;
  std::unique_ptr<LingeringEntities> lingering_;  // null if no kind lingers
};

}  // namespace

std::unique_ptr<Replication> make_snapshot_replication(const Settings& settings, Counters& counters, Scene& scratch) {
  return std::make_unique<SnapshotReplication>(settings, counters, scratch);
}

}  // namespace tactus
