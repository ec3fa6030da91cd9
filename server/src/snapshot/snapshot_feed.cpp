#include "snapshot/snapshot_feed.hpp"

#include "messages/tempo_change.hpp"
#include "snapshot/first_scene_notice.hpp"
#include "snapshot/send_budget.hpp"
#include "snapshot/snapshot_encoder.hpp"
#include "snapshot/unreliable_events.hpp"
#include "telemetry/counters.hpp"

namespace tactus {
namespace {

// What one snapshot aims to stay within.
constexpr std::int64_t max_snapshot_bytes = 48 * smallest_datagram_limit_bytes;

// A datagram has the records for their owner, if the schema has any; then everybody's; then the unreliable events.
class SnapshotFeed final : public ClientFeed {
 public:
  SnapshotFeed(const Settings& settings, Counters& counters, std::shared_ptr<SnapshotSources> sources, PlayerId viewer,
               Features features)
      : settings_{&settings},
        counters_{&counters},
        sources_{std::move(sources)},
        viewer_{viewer},
        takes_unreliable_events_{features.has(Feature::unreliable_events)},
        history_ticks_{settings.snapshot_format.history_ticks()},
        own_{sources_->owners ? std::make_unique<OwnRecords>() : nullptr} {
    const auto shared = features.shared_with(settings.room_features);
    follows_tempo_ = shared.has(Feature::pause) || shared.has(Feature::speed);
    if (features.has(Feature::first_scene)) first_scene_.emplace();
  }

  void prefetch() const noexcept override { encoder_.prefetch(); }

  void move_to(Counters& counters) noexcept override { counters_ = &counters; }

  [[nodiscard]] LiveFeed live(ReliableSender& /*stream*/) override {
    return {encoder_.shown_keys(sources_->everybody), own_ ? own_->baselines.shown_keys() : std::vector<EntityKey>{}};
  }
  void go_on_from(const LiveFeed& live, std::int64_t tick) override {
    encoder_.inherit(sources_->everybody, live.shown_keys, tick + 1);
    if (own_) own_->baselines.inherit(live.own_keys, tick + 1);
    told_tempo_.reset();
  }

  void on_acknowledgements(const SendLog& sent) override {
    for (const auto packet : sent.just_acked()) {
      encoder_.on_acked(packet);
      if (own_) own_->baselines.on_acked(packet);
    }
  }

  void on_long_history() override { history_ticks_ = settings_->snapshot_format.long_history_ticks(); }

  [[nodiscard]] Reason after_publish(ReliableSender& stream) override {
    if (follows_tempo_ && std::exchange(told_tempo_, sources_->tempo) != sources_->tempo)
      write_tempo(stream, sources_->tempo);
    return Reason::none;
  }

  [[nodiscard]] bool take_unreliable_event(std::int64_t tick, std::string_view data) override {
    if (!takes_unreliable_events_) return false;
    if (!events_) events_ = std::make_unique<UnreliableEvents>();
    events_->add(tick, data);
    return true;
  }

  [[nodiscard]] std::size_t wanted_bytes() const noexcept override {
    return encoder_.deferred() ? largest_datagram_bytes : last_bytes_;
  }

  void begin_state(TimePoint now, const Connection& connection, ReliableSender& stream) override {
    const auto own_budget = std::min(budget_.refill(now), max_snapshot_bytes);
    const auto credit = connection.congestion().credit_bytes() - std::int64_t{usual_framing_bytes};
    const auto budget = std::min(own_budget, credit);
    is_held_by_link_ = credit < own_budget;
    last_bytes_ = 0;
    has_ended_ = false;
    ++counters_->snapshots;
    if (encoder_.sends_slices()) {
      keep_baselines_for(static_cast<double>(history_ticks_));
    } else if (!connection.congestion().has_limit()) {
      keep_baselines_for(connection.sent().round_trip());
    }
    if (own_) {
      own_->baselines.begin(sources_->owners->source(), viewer_, 8 * budget / 2, history_ticks_);
      own_->is_written = false;
    }
    encoder_.begin(sources_->everybody, viewer_, budget, history_ticks_);
    // Effects are the first thing to do without.
    if (events_) events_->keep_within(budget / (encoder_.is_over_budget() ? 4 : 1));
    if (first_scene_ && !first_scene_->follow(encoder_, now, stream)) first_scene_.reset();
  }

  void skip_state(Skip why) override {
    encoder_.skip(sources_->everybody, viewer_);
    if (events_) events_->keep_within(0);
    if (why != Skip::congested) return;
    ++counters_->deferred_snapshots;
    ++counters_->congested_snapshots;
  }

  [[nodiscard]] std::int64_t least_bits() const noexcept override {
    return encoder_.least_bits() + (own_ ? HeadingCoder::end_bits : 0);
  }

  bool write_state(BitWriter& out, PacketNumber packet, bool last) override {
    if (own_) write_own_records(out, packet);
    const bool goes_on = has_ended_ || (own_ && !own_->is_written);
    const bool ends = encoder_.write(out, packet, last && !has_ended_, goes_on);
    has_ended_ |= ends;
    if (ends && encoder_.deferred()) {
      ++counters_->deferred_snapshots;
      if (is_held_by_link_) ++counters_->congested_snapshots;
    }
    if (!events_) return ends;

    // They take only what room the records leave, and the client waits for no datagram that has nothing else.
    events_->write(out, encoder_.tick());
    return has_ended_ && (last || events_->empty());
  }

  void on_state_sent(std::size_t datagram_bytes) override {
    budget_.spend(datagram_bytes);
    last_bytes_ += datagram_bytes;
  }

  [[nodiscard]] bool owes_state() const noexcept override {
    return !encoder_.has_delivered(sources_->everybody.log().tick()) || (own_ && !own_->baselines.are_current());
  }

 private:
  struct OwnRecords {
    EntityBaselines baselines;
    bool is_written = false;  // of this snapshot
  };

  void write_own_records(BitWriter& out, PacketNumber packet) {
    if (own_->is_written) return HeadingCoder::write_end(out);
    own_->is_written = own_->baselines.write(sources_->owners->source(), out, packet, encoder_.least_bits());
  }

  // A baseline is about a round trip old, and the one before it an eighth more.
  void keep_baselines_for(const RoundTrip& round_trip) {
    const auto seconds = 1.15 * to_seconds(round_trip.smoothed().value_or(Duration{})) + 0.1;
    keep_baselines_for(std::min(seconds * settings_->options.tick_rate.hertz(), static_cast<double>(history_ticks_)));
  }

  void keep_baselines_for(double ticks) {
    const auto scenes =
        static_cast<std::size_t>(ticks / settings_->options.tick_rate.hertz() * settings_->send_rate.hertz());
    sources_->everybody.keep_scenes(scenes);
    if (own_) sources_->owners->source().keep_scenes(scenes);
  }

  const Settings* settings_;
  Counters* counters_;
  std::shared_ptr<SnapshotSources> sources_;
  PlayerId viewer_;
  bool follows_tempo_ = false;
  bool takes_unreliable_events_;
  bool is_held_by_link_ = false;
  bool has_ended_ = false;  // the records of this snapshot
  std::optional<Tempo> told_tempo_ = Tempo{};
  std::int64_t history_ticks_;  // that the client keeps
  SendBudget budget_{static_cast<double>(settings_->options.player_bytes_per_second), settings_->send_rate};
  std::size_t last_bytes_ = 0;
  std::optional<FirstSceneNotice> first_scene_;
  SnapshotEncoder encoder_;
  // Each is null in a game that has none.
  std::unique_ptr<OwnRecords> own_;
  std::unique_ptr<UnreliableEvents> events_;
};

}  // namespace

SnapshotSources::SnapshotSources(const Settings& settings)
    : everybody{settings.snapshot_format, settings.send_rate,
                settings.options.max_datagram_bytes - max_framing_bytes - (settings.owner_format ? 1 : 0),
                settings.least_crowd},
      owners{settings.owner_format
                 ? std::make_unique<OwnerSource>(settings.game.schema, *settings.owner_format, settings.send_rate)
                 : nullptr} {}

std::unique_ptr<ClientFeed> make_snapshot_feed(const Settings& settings, Counters& counters,
                                               std::shared_ptr<SnapshotSources> sources, PlayerId viewer,
                                               Features features) {
  return std::make_unique<SnapshotFeed>(settings, counters, std::move(sources), viewer, features);
}

}  // namespace tactus
