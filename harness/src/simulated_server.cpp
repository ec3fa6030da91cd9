#include "simulated_server.hpp"

#include <stdexcept>

#include "outbox/hook_runner.hpp"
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
    SimulatedThread::running()->spend(server_->step_cost_);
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
      now_{now},
      stalled_until_{now},
      settings_{make_settings(std::move(game), options)},
      flight_recorders_(settings_.threads, FlightRecorder{settings_.threads}),
      handshake_server_{settings_,
                        keys_,
                        placement_,
                        seeded_entropy(seeds.next()),
                        {.hand_over =
                             [this](std::size_t thread, Admission&& admission) {
                               return threads_[thread].queues().hand_over(std::move(admission));
                             },
                         .note = [this](const VisitNote& note) { log_.write(note.entry({}), now_); }}} {
  while (threads_.size() < settings_.threads)
    threads_.emplace_back(settings_, threads_.size(), pool_, wire_, now, seeded_entropy(seeds.next()));
  if (!settings_.options.record.empty()) recording_writer_.emplace(settings_, log_);
}

Settings SimulatedServer::make_settings(GameType game, const HarnessOptions& options) {
  for (const auto first : {options.first_tick, options.first_sequence}) {
    if (first < 0 || first >= max_first_counter) throw std::invalid_argument{"counters must begin from 0 to 2^40"};
  }
  if (options.tick_threads < 1 || options.tick_threads > 64)
    throw std::invalid_argument{"tick_threads must be from 1 to 64"};
  Settings settings{std::move(game), options.server};
  settings.threads = options.tick_threads;
  settings.first_tick = options.first_tick;
  settings.first_sequence = options.first_sequence;
  settings.game.create = [this, create = settings.game.create](const RoomSetup& setup) -> std::unique_ptr<Game> {
    auto rules = create(setup);
    return rules ? std::make_unique<TimedGame>(*this, setup.room, std::move(rules)) : nullptr;
  };
  return settings;
}

void SimulatedServer::deliver(const Datagram& datagram) {
  if (const auto thread = lanes_.steer(datagram.bytes)) return threads_[*thread].deliver(datagram);
  handshakes_.push(datagram);
}

TimePoint SimulatedServer::wake_time() const noexcept {
  auto earliest = handshakes_.next_arrival();
  for (const auto& thread : threads_) earliest = std::min(earliest, thread.wake_time());
  return std::max(earliest, stalled_until_);
}

void SimulatedServer::wake(TimePoint now, WallTime wall_time) {
  now_ = now;
  while (const auto datagram = handshakes_.pop(now)) {
    const auto reply = handshake_server_.receive(*datagram, wall_time);
    if (!reply.empty()) wire_({datagram->route, now, reply});
  }
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if (threads_[thread].wake_time() <= now) take_turn(thread, now);
  }
}

void SimulatedServer::take_turn(std::size_t thread, TimePoint now) {
  while (!jobs_.empty() && jobs_.begin()->first <= now) jobs_.extract(jobs_.begin()).mapped()->run(settings_.game);
  threads_[thread].take_turn(now, wake_jitter_, random_);
  placement_.update(thread, {.load = threads_[thread].shard().load()});
  while (auto event = threads_[thread].queues().next_event()) handshake_server_.follow(std::move(*event), now);
  do_slow_work(thread);
}

void SimulatedServer::do_slow_work(std::size_t thread) {
  auto& queues = threads_[thread].queues();
  const auto now = threads_[thread].clock();
  while (auto job = pool_.try_take()) jobs_.emplace(now + job_time_, std::move(job));
  while (const auto capture = queues.next_capture()) (*capture)->pack();
  while (const auto record = queues.next_trace_record()) flight_recorders_[thread].add(*record);
  while (auto recording = queues.next_recording()) recording_writer_->add(std::move(*recording));
  if (recording_writer_) recording_writer_->pump();

  queues.notes().write_to(
      log_, [](const Route& /*route*/) { return std::string{}; }, now);
  const HookRunner hooks{settings_, log_};
  while (const auto desync = queues.next_desync()) hooks.announce(*desync, now);
  while (auto report = queues.next_closed_room()) {
    if (report->recording) report->closed.recording = report->recording->path;
    hooks.announce(report->closed, now);
  }
  log_.summarise(now);
}

void SimulatedServer::drain(TimePoint deadline) {
  drain_deadline_ = std::min(drain_deadline_.value_or(deadline), deadline);
  placement_.drain();
  for (auto& thread : threads_) thread.shard().drain(*drain_deadline_);
}

void SimulatedServer::stop(TimePoint now) {
  placement_.drain();
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    threads_[thread].shut(now);
    take_turn(thread, now);
  }
}

ShardStatus SimulatedServer::status(std::size_t thread) const {
  ShardStatus status;
  threads_[thread].shard().read_status(status);
  return status;
}

Metrics SimulatedServer::metrics() const {
  ServerStatus server{.draining = drain_deadline_.has_value(), .suppressed_log_entries = log_.suppressed()};
  server.counters.socket = handshake_server_.counters();
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    server.add(status(thread));
    server.highest_load = std::max(server.highest_load, threads_[thread].shard().load());
  }
  return make_metrics(settings_, server);
}

std::vector<RoomStatus> SimulatedServer::rooms() const {
  std::vector<RoomStatus> list;
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) status(thread).list_rooms(thread, list);
  return list;
}

std::vector<std::vector<TraceRecord>> SimulatedServer::trace_records() const {
  std::vector<std::vector<TraceRecord>> records;
  records.reserve(flight_recorders_.size());
  for (const auto& recorder : flight_recorders_) records.push_back(recorder.records());
  return records;
}

Game* SimulatedServer::find_game(std::string_view room) const noexcept {
  const auto found =
      std::ranges::find_if(games_, [&](const TimedGame* game) { return room.empty() || game->room == room; });
  return found == games_.end() ? nullptr : (*found)->inner.get();
}

}  // namespace tactus
