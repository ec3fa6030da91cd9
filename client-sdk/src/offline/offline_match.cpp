#include "offline/offline_match.hpp"

#include <algorithm>
#include <stdexcept>

#include "crypto/primitives.hpp"
#include "schema/schema_rules.hpp"
#include "sim/chat_filter.hpp"

namespace tactus {
namespace {

// A longer frame loses time, as a server's longer stall does.
constexpr Duration offline_catch_up = std::chrono::milliseconds{250};
constexpr std::ptrdiff_t offline_commands_per_step = 32;

Seating describe_offline_match(const GameType& game, const OfflineOptions& options) {
  if (!game.create) throw std::invalid_argument{"the game type needs a factory"};
  if (const auto fault = find_fault(game.schema)) throw std::invalid_argument{"the game's schema is wrong: " + *fault};
  if (options.room_size < 1 || options.room_size > max_room_size)
    throw std::invalid_argument{"room_size must be from 1 to 1000"};
  const auto seed = options.seed ? *options.seed : draw<std::uint64_t>(system_entropy());
  return {.room = options.room,
          .tick_rate = options.tick_rate,
          .send_rate = options.tick_rate,
          .schema = game.schema,
          .game = game.name,
          .game_version = game.version,
          .origin = Origin{seed, options.room_size, options.game_options, options.match},
          .features = features_declared_by(game)};
}

bool is_open(const OfflineSeat& seat) noexcept { return seat.ending.reason == Reason::none; }

}  // namespace

OfflineMatch::OfflineMatch(GameType game, const OfflineOptions& options)
    : game_{std::move(game)},
      clock_{options.clock ? options.clock : [] { return TimePoint{Clock::now()}; }},
      seating_{describe_offline_match(game_, options)},
      format_{seating_.schema},
      simulation_{game_, room_setup(game_, seating_), seating_.features, 0} {}

std::shared_ptr<OfflineSeat> OfflineMatch::admit(const OfflinePlayer& player) {
  if (player.name.size() > max_name_bytes) throw std::invalid_argument{"a player's name has at most 64 bytes"};
  if (player.replay_time < Duration{} || player.replay_time > std::chrono::minutes{1})
    throw std::invalid_argument{"replay_time must be from 0 to 60 s"};
  auto seat = std::make_shared<OfflineSeat>(seating_, player);
  auto& id = seat->seating.player;
  auto place = seats_.begin();
  for (id = player.spectate ? spectators : 0;
       place != seats_.end() && (player.spectate || (*place)->seating.player == id); ++place) {
    if (!player.spectate) ++id;
  }
  const bool is_full = player.spectate ? seats_.size() >= 2 * max_room_size : id >= seating_.origin->room_size;
  if (ending_ || is_full) {
    seat->ending = {ending_ ? Reason::already_ended : Reason::room_full};
  } else {
    seats_.insert(place, seat);
  }
  return seat;
}

bool OfflineMatch::relay(ChatMessage message) try {
  if (!game_.filter_chat) return false;
  std::vector<PlayerId> recipients;
  for (const auto& seat : seats_) {
    if (seat->has_joined && seat->seating.player != spectators) recipients.push_back(seat->seating.player);
  }
  recipients.push_back(spectators);
  filter_chat(game_, simulation_.game(), message, recipients);
  for (const auto& seat : seats_) {
    if (std::ranges::binary_search(recipients, seat->seating.player)) seat->view.chat().add(message);
  }
  return true;
} catch (const std::exception& error) {
  close({Reason::room_crashed, error.what()});
  return true;
}

double OfflineMatch::advance(TimePoint time) {
  const auto rate = seating_.tick_rate;
  if (!loop_) {
    loop_.emplace(time - rate.span_of(1), rate, std::max<std::int64_t>(rate.slots_in(offline_catch_up), 2));
    latest_ = time;
  }
  latest_ = std::max(latest_, time);

  while (!ending_ && loop_->next_deadline() <= latest_) {
    const bool paused = simulation_.tempo().paused;
    const bool rests = paused && !has_news();
    if (paused) loop_->forgive(latest_, rests ? 0 : 1);
    if (rests) render_tick_ = static_cast<double>(simulation_.tick());
    if (const auto claim = loop_->claim(latest_)) step(*claim);
  }

  const auto newest = static_cast<double>(simulation_.tick());
  const auto share = ending_ ? 1 : to_seconds(latest_ - loop_->settled_until()) * rate.hertz();
  return render_tick_ = std::clamp(newest - 1 + share, render_tick_, newest);
}

bool OfflineMatch::has_news() const noexcept {
  return !jobs_.empty() || std::ranges::any_of(seats_, [](const auto& seat) {
    return !seat->has_joined || !is_open(*seat) || !seat->commands.empty();
  });
}

void OfflineMatch::step(const Claim& claim) try {
  frame_.advance(1, claim.backlog);
  for (const auto& seat : seats_) gather(*seat);
  std::erase_if(seats_, [](const auto& seat) { return !seat->has_joined; });
  for (const auto& job : jobs_) frame_.job_results.push_back({job.id, job.failed, job.result});

  simulation_.step(frame_);
  scenes_.add(simulation_);
  for (const auto& seat : seats_) deliver(*seat);
  run_jobs();

  const auto& output = simulation_.output();
  if (output.forgive_backlog) loop_->forgive(latest_ = std::max(latest_, now()));
  if (output.result) close({Reason::match_over, std::string{output.view(*output.result)}});
} catch (const std::exception& error) {
  close({Reason::room_crashed, error.what()});
} catch (...) {
  close({Reason::room_crashed});
}

// Leaves `has_joined` false for a seat that has gone. A player's last commands come before their leave.
void OfflineMatch::gather(OfflineSeat& seat) {
  const auto player = seat.seating.player;
  const bool had_joined = std::exchange(seat.has_joined, is_open(seat) || !seat.commands.empty());
  if (player == spectators) return;
  if (had_joined && !seat.has_joined) frame_.leaves.push_back({player, seat.ending.reason});
  if (!seat.has_joined) return;
  if (!had_joined) frame_.joins.push_back({player, seat.player.name, seat.player.claims});

  // As on a server, a command comes in a later step than the presses before it, unless no later step is coming.
  auto next = seat.commands.begin();
  const auto presses_before_next = [&] {
    return next == seat.commands.end() ? any_number_of_presses : presses_until(next->presses, seat.given_presses);
  };
  for (; next != seat.commands.end() && next - seat.commands.begin() < offline_commands_per_step &&
         (presses_before_next() == 0 || simulation_.tempo().paused);
       ++next)
    frame_.commands.push_back({player, next->data});

  auto& controls = seat.controls;
  const bool with_press = format_.declared(controls.presses) != seat.given_presses;
  auto state = controls.state(format_, with_press);
  const auto ticks_ago =
      static_cast<double>(frame_.tick) - (with_press ? controls.picture_at_press : controls.picture).tick;
  state.view_lag = format_.quantise_lag(from_seconds(ticks_ago / seating_.tick_rate.hertz()));
  frame_.inputs.push_back(format_.input_of(player, state, seat.given_presses, presses_before_next()));
  controls.peaks = {};
}

void OfflineMatch::deliver(OfflineSeat& seat) {
  const auto player = seat.seating.player;
  for (auto given = std::ranges::count(frame_.commands, player, &Command::player); given > 0; --given) {
    seat.command_bytes -= seat.commands.front().data.size();
    seat.commands.pop_front();
    ++seat.stats.commands_confirmed;
  }
  if (!is_open(seat)) return;

  const auto& output = simulation_.output();
  const auto kick = std::ranges::find(output.kicks, std::optional{player}, &StepOutput::Message::player);
  if (kick != output.kicks.end() && player != spectators) {
    seat.ending = {seat.is_playing ? Reason::kicked : Reason::refused_by_game, std::string{output.view(kick->text)}};
    seat.commands.clear();
    if (!seat.is_playing) return;
  }
  seat.is_playing = true;
  if (!seat.view.events().add_step(frame_.tick, output, player) && is_open(seat)) seat.ending = {Reason::too_slow};
}

void OfflineMatch::run_jobs() {
  jobs_.clear();
  const auto& output = simulation_.output();
  for (const auto& [id, request] : output.jobs) {
    auto& job = jobs_.emplace_back(FinishedJob{id, true});
    try {
      job.result = game_.work(output.view(request));
      job.failed = job.result.size() > max_message_bytes;
      if (job.failed) job.result = "a job's result holds at most 16,384 bytes";
    } catch (const std::exception& error) {
      job.result = error.what();
    }
  }
}

void OfflineMatch::close(const Ending& ending) {
  ending_ = ending;
  for (const auto& seat : std::exchange(seats_, {})) {
    if (is_open(*seat)) seat->ending = ending;
  }
}

}  // namespace tactus
