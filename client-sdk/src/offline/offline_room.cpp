#include <tactus/offline.hpp>

#include "offline/offline_match.hpp"
#include "session/client_backend.hpp"
#include "session/client_limits.hpp"

namespace tactus {
namespace {

// One player's Client, and the source of its scenes.
class OfflineClient final : public ClientBackend, private SceneSource {
 public:
  OfflineClient(std::shared_ptr<OfflineMatch> match, const OfflinePlayer& player)
      : match_{std::move(match)}, seat_{match_->admit(player)}, terms_{match_of(seat_->seating)} {
    ending_ = seat_->ending;
  }
  OfflineClient(const OfflineClient&) = delete;
  OfflineClient& operator=(const OfflineClient&) = delete;
  ~OfflineClient() override { leave(); }

  void set_input(const Input& input) noexcept override { seat_->controls.set(input); }

  [[nodiscard]] SendResult send_command(std::string_view data) override {
    if (terms_.player == spectators || seat_->ending.reason != Reason::none) return SendResult::not_playing;
    if (!has_room_for_command(seat_->commands.size(), seat_->command_bytes, data)) return SendResult::queue_full;
    ++seat_->stats.commands_sent;
    if (match_->commands().admits(data)) {
      seat_->commands.push_back({total_of(match_->format().declared(seat_->controls.presses)), std::string{data}});
      seat_->command_bytes += data.size();
    } else {
      ++seat_->stats.commands_confirmed;  // as a server's are that it drops
    }
    return SendResult::queued;
  }

  [[nodiscard]] SendResult send_chat(const ChatMessage& message) override {
    if (seat_->ending.reason != Reason::none) return SendResult::not_playing;
    return match_->relay({message.text, message.to, message.channel, terms_.player}) ? SendResult::queued
                                                                                     : SendResult::not_offered;
  }

  const Frame& frame(const Pace& pace) override {
    const auto tick = advance_to(believed_present(pace.present, match_->now()));
    auto& view = seat_->view;
    if (!seat_->is_playing) return view.latest_frame();
    if (state() == ClientState::closed) return view.final_frame(*this);
    seat_->controls.picture.tick = tick;
    return view.frame_at(*this, tick);
  }

  void poll() override { advance_to(match_->now()); }

  void leave() noexcept override {
    if (seat_->ending.reason == Reason::none) seat_->ending.reason = Reason::left;
    if (ending_.reason == Reason::none) ending_.reason = Reason::left;
  }

  [[nodiscard]] ClientState state() const noexcept override {
    if (ending_.reason != Reason::none) return ClientState::closed;
    return is_playing_ ? ClientState::playing : ClientState::connecting;
  }

  [[nodiscard]] const Match* match() const noexcept override { return is_playing_ ? &terms_ : nullptr; }
  [[nodiscard]] const Ending& ending() const noexcept override { return ending_; }
  [[nodiscard]] double join_progress() const noexcept override { return is_playing_ ? 1 : 0; }
  [[nodiscard]] SceneSource* source() noexcept override { return is_playing_ ? this : nullptr; }
  [[nodiscard]] View& view() noexcept override { return seat_->view; }

  [[nodiscard]] ClientStats stats() const noexcept override {
    auto stats = seat_->stats;
    stats.server_lost = terms_.tick_rate.span_of(match_->ledger().lost - at_join_.lost);
    stats.server_paused = terms_.tick_rate.span_of(match_->ledger().paused - at_join_.paused);
    return stats;
  }

 private:
  // Another player's call may have stepped the game. As with a server, this client's state changes only in its own.
  double advance_to(TimePoint time) {
    if (state() == ClientState::closed) return 0;
    const auto tick = match_->advance(time);
    is_playing_ = seat_->is_playing;
    ending_ = seat_->ending;
    return tick;
  }

  [[nodiscard]] std::int64_t newest_tick() const noexcept override { return match_->scenes().newest_tick(); }
  [[nodiscard]] Tempo tempo() const noexcept override { return match_->simulation().tempo(); }
  [[nodiscard]] const Game* game() const noexcept override { return &match_->simulation().game(); }
  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) override {
    match_->scenes().interpolate(tick, overshoot, terms_.player, interpolator);
  }

  std::shared_ptr<OfflineMatch> match_;
  std::shared_ptr<OfflineSeat> seat_;
  Match terms_;
  Ledger at_join_ = match_->ledger();
  bool is_playing_ = false;
  Ending ending_;
};

}  // namespace

OfflineRoom::OfflineRoom(const GameType& game, const OfflineOptions& options)
    : match_{std::make_shared<OfflineMatch>(game, options)} {}

Client OfflineRoom::join(const OfflinePlayer& player) {
  return ClientAccess::wrap(std::make_unique<OfflineClient>(match_, player));
}

}  // namespace tactus
