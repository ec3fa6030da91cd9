#include "snapshot/snapshot_scenes.hpp"

#include <algorithm>

#include "messages/tempo_change.hpp"
#include "snapshot/predictor.hpp"
#include "snapshot/replica.hpp"

namespace tactus {
namespace {

// The function is empty if there is none.
const Predictor::Predict& find_predictor(const ClientOptions& options, const Seating& seating) noexcept {
  const auto found = std::ranges::find_if(
      options.games, [&](const GameType& game) { return game.predict && is_game_of(game, seating); });
  return found == options.games.end() ? options.predict : found->predict;
}

class SnapshotScenes final : public SceneSource {
 public:
  SnapshotScenes(const Seating& seating, const ClientOptions& options)
      : format_{seating.schema, seating.tick_rate, seating.send_rate} {
    const auto& predict = find_predictor(options, seating);
    if (predict && seating.player != spectators) predictor_.emplace(predict, seating, options.correction_time);
  }

  [[nodiscard]] std::int64_t newest_tick() const noexcept override { return replica_.newest_tick(); }

  [[nodiscard]] Tempo tempo() const noexcept override { return tempo_; }

  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) override {
    replica_.interpolate(tick, overshoot, interpolator);
  }

  // Only a snapshot's last datagram counts as its arrival, so the jitter buffer allows for all of it.
  [[nodiscard]] std::optional<JitterBuffer::Arrival> read_state(BitReader& in,
                                                                const JitterBuffer::Arrival& packet) override {
    return !skips_records_ && replica_.read(in, packet.tick) ? std::optional{packet} : std::nullopt;
  }

  [[nodiscard]] bool read_message(const Message& message, ReliableSender& /*replies*/) override {
    const auto tempo = message.type == MessageType::tempo ? read_tempo(message.body) : std::nullopt;
    tempo_ = tempo.value_or(tempo_);
    return tempo.has_value();
  }

  void predict(const Frame& frame, SceneInterpolator& shown, const FrameMoment& moment) override {
    if (predictor_) predictor_->apply(replica_, frame, shown, moment, tempo_);
  }

  void skip_records() noexcept override { skips_records_ = true; }

 private:
  SnapshotFormat format_;
  Replica replica_{format_};
  std::optional<Predictor> predictor_;
  Tempo tempo_;
  bool skips_records_ = false;
};

}  // namespace

std::unique_ptr<SceneSource> make_snapshot_scenes(const Seating& seating, const ClientOptions& options) {
  return std::make_unique<SnapshotScenes>(seating, options);
}

}  // namespace tactus
