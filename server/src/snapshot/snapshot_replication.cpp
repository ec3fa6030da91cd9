#include "snapshot/snapshot_replication.hpp"

#include <limits>

#include "messages/tempo_change.hpp"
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
               const Tempo* tempo)
      : settings_{&settings}, counters_{&counters}, source_{std::move(source)}, viewer_{viewer}, tempo_{tempo} {}

  void prefetch() const noexcept override {
    prefetch_object(*this);
    encoder_.prefetch();
  }

  void on_acknowledgements(const SendLog& sent) override {
    for (const auto packet : sent.just_acked()) encoder_.on_acked(packet);
    if (const auto sample = sent.round_trip().latest()) budget_.on_round_trip(*sample);
  }

  void on_new_connection() override { budget_ = full_budget(); }

  [[nodiscard]] Reason after_publish(ReliableSender& stream) override {
    if (tempo_ != nullptr && std::exchange(told_tempo_, *tempo_) != *tempo_) write_tempo(stream, *tempo_);
    return Reason::none;
  }

  void begin_state(TimePoint now, const SendLog& sent) override {
    encoder_.begin(*source_, viewer_, std::min(budget_.refill(now, sent), max_snapshot_bytes));
  }

  [[nodiscard]] std::int64_t least_bits() const noexcept override { return encoder_.least_bits(); }

  bool write_state(BitWriter& out, PacketNumber packet, bool last) override {
    const bool ends = encoder_.write(out, packet, last);
    if (ends && encoder_.deferred()) {
      ++counters_->deferred_snapshots;
      if (budget_.is_backed_off()) ++counters_->congested_snapshots;
    }
    return ends;
  }

  void on_state_sent(std::size_t datagram_bytes) override { budget_.spend(datagram_bytes); }

  [[nodiscard]] bool owes_state() const noexcept override { return !encoder_.has_delivered(source_->log().tick()); }

 private:
  [[nodiscard]] SendBudget full_budget() const noexcept {
    return {static_cast<double>(settings_->options.player_bytes_per_second), settings_->send_rate};
  }

  const Settings* settings_;
  Counters* counters_;
  std::shared_ptr<SnapshotSource> source_;  // the last snapshot may have to outlast its room
  PlayerId viewer_;
  const Tempo* tempo_;
  Tempo told_tempo_;
  SendBudget budget_ = full_budget();
  SnapshotEncoder encoder_;
};

class SnapshotReplication final : public Replication {
 public:
  SnapshotReplication(const Settings& settings, Counters& counters, Scene& scratch)
      : settings_{&settings},
        counters_{&counters},
        scratch_{&scratch},
        source_{std::make_shared<SnapshotSource>(settings.snapshot_format, settings.send_rate,
                                                 settings.options.max_datagram_bytes - max_framing_bytes)} {}

  void prefetch() const noexcept override {
    prefetch_object(*source_);
    source_->prefetch();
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
    return std::make_unique<SnapshotFeed>(*settings_, *counters_, source_, viewer, follows_tempo ? &tempo_ : nullptr);
  }

  void publish(Simulation& simulation, bool state_is_due) override {
    tempo_ = simulation.tempo();
    if (!state_is_due) return;
    simulation.publish(*scratch_);
    counters_->clamped_values += source_->record(simulation.tick(), *scratch_);
  }

 private:
  const Settings* settings_;
  Counters* counters_;
  Scene* scratch_;
  Tempo tempo_;
  std::shared_ptr<SnapshotSource> source_;
};

}  // namespace

std::unique_ptr<Replication> make_snapshot_replication(const Settings& settings, Counters& counters, Scene& scratch) {
  return std::make_unique<SnapshotReplication>(settings, counters, scratch);
}

}  // namespace tactus
