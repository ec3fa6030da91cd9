#include "simulated_server.hpp"

#include <stdexcept>

#include "seeded_entropy.hpp"

namespace tactus {
namespace {

constexpr std::int64_t max_first_counter = std::int64_t{1} << 40U;

}  // namespace

// Makes a game's steps take virtual time, and lists the game for tests to find.
class SimulatedServer::TimedGame final : public Game {
 public:
  TimedGame(SimulatedServer& server, std::string room_name, std::unique_ptr<Game> rules)
      : room{std::move(room_name)}, inner{std::move(rules)}, server_{&server} {
    server.games_.push_back(this);
  }
  TimedGame(const TimedGame&) = delete;
  TimedGame& operator=(const TimedGame&) = delete;
  ~TimedGame() override { std::erase(server_->games_, this); }

  void step(Tick& tick) override {
    inner->step(tick);
    server_->clock_ += server_->step_cost_;
  }
  void publish(Scene& scene) const override { inner->publish(scene); }
  void idle(Duration available) override { inner->idle(available); }
  void save(Writer& out) const override { inner->save(out); }

  std::string room;
  std::unique_ptr<Game> inner;

 private:
  SimulatedServer* server_;
};

SimulatedServer::SimulatedServer(GameType game, const HarnessOptions& options, TimePoint now, Random& seeds, Wire wire)
    : wire_{std::move(wire)},
      random_{seeds.next()},
      wake_jitter_{options.wake_jitter},
      job_time_{options.job_time},
      clock_{now},
      stalled_until_{now},
      settings_{make_settings(std::move(game), options)},
      gate_{settings_,
            keys_,
            seeded_entropy(seeds.next()),
            {.place = [](const Claims&) { return 0; },
             .hand_over =
                 [this](std::size_t, Admission&& admission) {
                   if (admissions_.size() == max_half_open) return false;
                   admissions_.push_back(std::move(admission));
                   return true;
                 },
             .note = [this](const VisitNote& refusal) { note(refusal); }}},
      shard_{settings_, *this, seeded_entropy(seeds.next())} {
  if (!settings_.options.record.empty()) archive_.emplace(settings_, log_);
}

Settings SimulatedServer::make_settings(GameType game, const HarnessOptions& options) {
  for (const auto first : {options.first_tick, options.first_sequence}) {
    if (first < 0 || first >= max_first_counter) throw std::invalid_argument{"counters must begin from 0 to 2^40"};
  }
  Settings settings{std::move(game), options.server};
  settings.threads = 1;
  settings.first_tick = options.first_tick;
  settings.first_sequence = options.first_sequence;
  settings.game.create = [this, create = settings.game.create](const RoomSetup& setup) -> std::unique_ptr<Game> {
    auto rules = create(setup);
    return rules ? std::make_unique<TimedGame>(*this, setup.room, std::move(rules)) : nullptr;
  };
  return settings;
}

// As the kernel steers datagrams between the two sockets.
void SimulatedServer::deliver(const Datagram& datagram) {
  (!datagram.bytes.empty() && datagram.bytes[0] == socket_of(0) ? for_shard_ : for_gate_).push(datagram);
}

TimePoint SimulatedServer::shard_wake_time() const noexcept {
  return std::max({deadline_ == TimePoint::max() ? for_shard_.next_arrival() : deadline_, clock_, stalled_until_});
}

TimePoint SimulatedServer::wake_time() const noexcept {
  return std::min(std::max(for_gate_.next_arrival(), stalled_until_), shard_wake_time());
}

void SimulatedServer::wake(TimePoint now, HandshakeServer::WallTime wall_time) {
  while (const auto datagram = for_gate_.pop(now)) {
    const auto reply = gate_.receive(*datagram, wall_time);
    if (!reply.empty()) wire_({datagram->route, now, reply});
  }
  if (shard_wake_time() > now) return;
  clock_ = now;
  take_turn();
}

void SimulatedServer::take_turn() {
  for (; !jobs_.empty() && jobs_.front().first <= clock_; jobs_.pop_front()) jobs_.front().second->run(settings_.game);
  deadline_ = shard_.turn();
  if (deadline_ > clock_ && deadline_ != TimePoint::max())
    deadline_ += from_seconds(random_.between(0, to_seconds(wake_jitter_)));
  if (archive_) archive_->pump();

  const HookRunner announcer{settings_, log_};
  for (const auto& desync : std::exchange(desyncs_, {})) announcer.announce(desync, clock_);
  for (auto& report : std::exchange(closed_rooms_, {})) {
    if (report.recording) report.closed.recording = report.recording->path;
    announcer.announce(report.closed, clock_);
  }
  log_.summarise(clock_);
}

bool SimulatedServer::submit(const std::shared_ptr<Job>& job) {
  jobs_.emplace_back(clock_ + job_time_, job);
  return true;
}

void SimulatedServer::drain(TimePoint deadline) {
  drain_deadline_ = std::min(drain_deadline_.value_or(deadline), deadline);
  shard_.drain(*drain_deadline_);
}

void SimulatedServer::stall_until(TimePoint end) noexcept { stalled_until_ = std::max(stalled_until_, end); }

void SimulatedServer::stop(TimePoint now) {
  clock_ = std::max(clock_, now);
  shard_.shut();
  take_turn();
}

std::optional<Admission> SimulatedServer::next_admission() {
  if (admissions_.empty()) return std::nullopt;
  auto admission = std::move(admissions_.front());
  admissions_.pop_front();
  return admission;
}

ShardStatus SimulatedServer::status() const {
  ShardStatus status;
  shard_.read_status(status);
  return status;
}

Metrics SimulatedServer::metrics() const {
  ServerStatus server{.draining = drain_deadline_.has_value(),
                      .highest_load = shard_.load(),
                      .suppressed_log_entries = log_.suppressed()};
  server.counters.socket = gate_.counters();
  server.add(status());
  return make_metrics(settings_, server);
}

std::vector<RoomStatus> SimulatedServer::rooms() const {
  std::vector<RoomStatus> list;
  status().list_rooms(0, list);
  return list;
}

Game* SimulatedServer::find_game(std::string_view room) const noexcept {
  const auto found =
      std::ranges::find_if(games_, [&](const TimedGame* game) { return room.empty() || game->room == room; });
  return found == games_.end() ? nullptr : (*found)->inner.get();
}

}  // namespace tactus
