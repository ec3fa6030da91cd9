#include "snapshot/snapshot_scenes.hpp"

#include <algorithm>

#include "messages/first_scene.hpp"
#include "messages/tempo_change.hpp"
#include "packets/unreliable_event.hpp"
#include "schema/schema_rules.hpp"
#include "snapshot/predictor.hpp"
#include "snapshot/replica.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_remembered_snapshots = 256;

// The function is empty if there is none.
const Predictor::Predict& find_predictor(const ClientOptions& options, const Seating& seating) noexcept {
  const auto found = std::ranges::find_if(
      options.games, [&](const GameType& game) { return game.predict && is_game_of(game, seating); });
  return found == options.games.end() ? options.predict : found->predict;
}

class SnapshotScenes final : public SceneSource {
 public:
  SnapshotScenes(const Seating& seating, const ClientOptions& options, Features features, EventQueue& events)
      : format_{seating.schema, seating.tick_rate, seating.send_rate, FieldSet::for_everybody},
        owner_format_{seating.schema, seating.tick_rate, seating.send_rate, FieldSet::for_owner},
        replica_{format_, has_owner_only_fields(seating.schema) ? &owner_format_ : nullptr},
        events_{features.has(Feature::unreliable_events) ? &events : nullptr},
        long_round_trip_{seating.tick_rate.span_of(2 * format_.history_ticks() / 3)},
        join_tick_{seating.tick},
        join_progress_{features.has(Feature::first_scene) ? 0.0 : 1.0} {
    const auto& predict = find_predictor(options, seating);
    if (predict && seating.player != spectators) predictor_.emplace(predict, seating, options.correction_time);
  }

  [[nodiscard]] std::int64_t newest_tick() const noexcept override { return replica_.newest_tick(); }

  [[nodiscard]] Tempo tempo() const noexcept override { return tempo_; }

  [[nodiscard]] bool has_whole_scene() const noexcept override { return join_progress_ >= 1; }
  [[nodiscard]] double join_progress() const noexcept override { return first_scene_ ? join_progress_ : 0; }

  [[nodiscard]] TickPair scenes_around(double tick) const noexcept override {
    const auto later = arrived_.partition_point([&](std::int64_t one) { return static_cast<double>(one) <= tick; });
    if (later == 0) return SceneSource::scenes_around(tick);
    return {arrived_[later - 1], arrived_[std::min(later, arrived_.size() - 1)]};
  }

  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) override {
    if (!skips_records_) replica_.interpolate(tick, overshoot, interpolator);
  }

  // Only a snapshot's last datagram counts as its arrival, so the jitter buffer allows for all of it.
  [[nodiscard]] std::optional<JitterBuffer::Arrival> read_state(BitReader& in,
                                                                const JitterBuffer::Arrival& packet) override {
    if (skips_records_) return has_whole_scene() ? std::nullopt : do_without_first_scene(packet);
    const bool has_ended = replica_.read(in, packet.tick);
    if (events_ != nullptr) {
      while (const auto event = read_unreliable_event(in, packet.tick))
        events_->add_unreliable(event->tick, event->data);
    }
    follow_first_scene();
    if (!has_ended) return std::nullopt;
    note_arrival(packet.tick);
    return packet;
  }

  [[nodiscard]] bool read_message(const Message& message, ReliableSender& /*replies*/) override {
    if (message.type == MessageType::first_scene) {
      first_scene_ = read_first_scene(message.body, join_tick_);
      follow_first_scene();
      return first_scene_.has_value();
    }
    const auto tempo = message.type == MessageType::tempo ? read_tempo(message.body) : std::nullopt;
    tempo_ = tempo.value_or(tempo_);
    return tempo.has_value();
  }

  std::span<const Effect> predict(const Frame& frame, SceneInterpolator& shown, const FrameMoment& moment) override {
    return predictor_ && !skips_records_ ? predictor_->apply(replica_, frame, shown, moment, tempo_)
                                         : std::span<const Effect>{};
  }

  [[nodiscard]] Picture picture_at(double tick) const noexcept override {
    auto picture = SceneSource::picture_at(tick);
    if (predictor_) predictor_->add_to(picture);
    return picture;
  }

  void fill(ClientStats& stats) const noexcept override {
    if (predictor_) predictor_->fill(stats);
  }

  [[nodiscard]] bool allow_for_round_trip(Duration round_trip) noexcept override {
    if (round_trip > long_round_trip_) replica_.keep_long_history();
    return replica_.has_long_history();
  }

  void skip_records() noexcept override {
    if (!std::exchange(skips_records_, true) && arrived_.empty()) join_progress_ = 0;
  }

 private:
  [[nodiscard]] std::optional<JitterBuffer::Arrival> do_without_first_scene(
      const JitterBuffer::Arrival& packet) noexcept {
    join_progress_ = 1;
    return packet;
  }

  void follow_first_scene() noexcept {
    if (has_whole_scene() || !first_scene_ || skips_records_) return;
    const auto [tick, records] = *first_scene_;
    join_progress_ = records == 0 ? 1 : static_cast<double>(replica_.lives_begun_at(tick)) / records;
  }

  void note_arrival(std::int64_t tick) {
    if (arrived_.size() == max_remembered_snapshots) arrived_.pop_front();
    arrived_.push_back(tick);
    for (auto place = arrived_.size() - 1; place > 0 && arrived_[place - 1] > tick; --place)
      std::swap(arrived_[place - 1], arrived_[place]);
  }

  SnapshotFormat format_;
  SnapshotFormat owner_format_;
  Replica replica_;
  EventQueue* events_;  // null unless snapshots may bring some
  Duration long_round_trip_;
  std::int64_t join_tick_;
  double join_progress_;
  std::optional<FirstScene> first_scene_;
  Ring<std::int64_t> arrived_;  // the ticks of the latest snapshots, in order
  std::optional<Predictor> predictor_;
  Tempo tempo_;
  bool skips_records_ = false;
};

}  // namespace

std::unique_ptr<SceneSource> make_snapshot_scenes(const Seating& seating, const ClientOptions& options,
                                                  Features features, EventQueue& events) {
  return std::make_unique<SnapshotScenes>(seating, options, features, events);
}

}  // namespace tactus
