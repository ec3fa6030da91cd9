#include "simulation/simulated_server.hpp"

#include <stdexcept>

#include "outbox/hook_runner.hpp"
#include "simulation/seeded_entropy.hpp"
#include "simulation/small_crowds.hpp"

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
    const auto own_cost = server_->room_step_costs_.find(room);
    SimulatedThread::running()->spend(own_cost != server_->room_step_costs_.end() ? own_cost->second
                                                                                  : server_->step_cost_);
  }
  void publish(Scene& scene) const override { inner->publish(scene); }
  void idle(Duration available) override { inner->idle(available); }
  void save(Writer& out) const override { inner->save(out); }
  void load(Reader& in) override { inner->load(in); }

  std::string room;
  std::unique_ptr<Game> inner;

 private:
  SimulatedServer* server_;
};

SimulatedServer::SimulatedServer(GameType game, const HarnessOptions& options, Surroundings around, Random& seeds,
                                 SimulatedDisk& disk)
    : clock_{std::move(around.clock)},
      wire_{std::move(around.wire)},
      find_server_{std::move(around.find_server)},
      disk_{&disk},
      random_{seeds.next()},
      wake_jitter_{options.wake_jitter},
      job_time_{options.job_time},
      stalled_until_{now().time},
      settings_{make_settings(std::move(game), options)},
      image_keeper_{settings_, disk.shelf, log_,
                    [this](ImageNews news) { coordinator_.follow(std::move(news), now().time); }},
      coordinator_{settings_, keys_, lanes_, seeded_entropy(seeds.next()), coordinator_links()} {
  while (threads_.size() < settings_.threads)
    threads_.emplace_back(settings_, threads_.size(), work_, wire_, now().time, seeded_entropy(seeds.next()));
  if (!settings_.options.record.empty()) recording_writer_.emplace(settings_, log_);
  if (settings_.recovers() && !disk.ticket_secret) disk.ticket_secret = draw<Key>(seeded_entropy(seeds.next()));
}

// At its first wake, so that a stall before that is time without a server.
void SimulatedServer::start() {
  Inheritance left{.ticket_secret = disk_->ticket_secret};
  for (const auto& [room, move] : disk_->moves) {
    left.moved_rooms.emplace_back(move.first).age = now().time - move.second;
    if (const auto stored = disk_->checkpoints.extract(move.first.match_id))
      disk_->shelf.write(ImageKind::save, StoredCheckpoint::save_name(stored.key()), stored.mapped().file);
  }
  std::ranges::stable_sort(left.moved_rooms, std::greater{}, &MovedRoom::age);
  image_keeper_.set_aside_moved(left.moved_rooms, now().time);
  left.sleeping_rooms = disk_->shelf.list(ImageKind::sleeping);
  auto& crashes = disk_->crashes;
  std::erase_if(crashes,
                [this](const auto& crash) { return now().time - crash.second > StoredCheckpoint::crash_memory; });
  for (auto next = crashes.begin(); next != crashes.end(); next = crashes.upper_bound(next->first)) {
    if (std::cmp_greater_equal(crashes.count(next->first), StoredCheckpoint::crashes_to_set_aside))
      left.crashing_rooms.push_back(next->first);
  }
  for (auto& [match_id, stored] : disk_->checkpoints) {
    stored.crashes = static_cast<std::int64_t>(crashes.count(stored.room));
    left.running_rooms.push_back(plan_recovery(settings_, stored, now().unix_seconds()));
  }
  coordinator_.inherit(std::move(left), now().time);
}

Coordinator::Links SimulatedServer::coordinator_links() {
  const auto log = [this](const LogEntry& entry) { log_.write(entry, now().time); };
  const auto admit = [this](std::size_t thread, Admission&& admission) {
    return threads_[thread].queues().admit(std::move(admission));
  };
  const auto order = [this](std::size_t thread, RoomOrder given) {
    threads_[thread].queues().order(std::move(given));
    threads_[thread].wake(now().time);
  };
  const auto find_heir = [this](const std::string& address) {
    std::promise<OrFault<HeirRoute>> found;
    const auto route = find_server_(address);
    found.set_value(route ? OrFault<HeirRoute>{HeirRoute{*route, address}} : "no server has the address " + address);
    return found.get_future().share();
  };
  const auto note_move = [this](const MoveNote& note) {
    disk_->moves.erase(note.room);
    if (!note.move) return;
    disk_->moves[note.room] = {*note.move, now().time};
    stored_serials_.push_back(note.serial);
  };
  return {{admit, [log](const VisitNote& note) { log(note.entry({})); }},
          {order, [](const LaneTable&) { return true; }},
          [this] { return read_threads(); },
          log,
          [this](ImageTask task) { image_tasks_.push_back(std::move(task)); },
          [this](const Route& route, Bytes datagram) {
            wire_({route, now().time, datagram});
          },
          find_heir,
          note_move,
          [this](TimePoint deadline) { drain(deadline); },
          [this] { return settings_.options.web.listen.empty() ? "" : "http://" + settings_.options.web.listen; }};
}

MatchTracker::Listeners SimulatedServer::match_listeners() {
  const auto announce = [this](const auto& news) { HookRunner{settings_, log_}.announce(news, now().time); };
  const auto logged = [this](const CheckpointWrite& write) {
    auto& stored =
        disk_->checkpoints.try_emplace(write.match_id, StoredCheckpoint{write.match_id, write.room}).first->second;
    if (write.replaces) stored.file.clear();
    stored.file.insert(stored.file.end(), write.bytes.begin(), write.bytes.end());
    stored.logged_at = now().unix_seconds();
    write.source->durable_tick = write.tick;
  };
  const auto store_end = [this](const MatchEnd& end) {
    const auto stored = disk_->checkpoints.extract(end.match_id);
    if (stored && end.keeps_checkpoint)
      disk_->shelf.write(ImageKind::save, StoredCheckpoint::save_name(end.match_id), stored.mapped().file);
    for (const auto serial : end.unanswered) coordinator_.follow(ImageNews{.serial = serial}, now().time);
  };
  const auto closed = [store_end](const ClosedRoom& /*room*/, const MatchEnd& end) { store_end(end); };
  return {.logged = logged, .posted = announce, .left = store_end, .closed = closed, .finished = announce};
}

Settings SimulatedServer::make_settings(GameType game, const HarnessOptions& options) {
  for (const auto first : {options.first_tick, options.first_sequence}) {
    if (first < 0 || first >= max_first_counter) throw std::invalid_argument{"counters must begin from 0 to 2^40"};
  }
  if (options.tick_threads < 1 || options.tick_threads > 64)
    throw std::invalid_argument{"tick_threads must be from 1 to 64"};
  Settings settings{std::move(game), options.server};
  settings.threads = options.tick_threads;
  settings.options.accept_rooms = true;
  settings.options.data_dir = "in memory";
  settings.first_tick = options.first_tick;
  settings.first_sequence = options.first_sequence;
  if (every_room_is_a_crowd) settings.least_crowd = 0;
  settings.game.create = [this, create = settings.game.create](const RoomSetup& setup) -> std::unique_ptr<Game> {
    auto rules = create(setup);
    return rules ? std::make_unique<TimedGame>(*this, setup.room, std::move(rules)) : nullptr;
  };
  if (const auto filter = settings.game.filter_chat) {
    settings.game.filter_chat = [filter](const Game& timed, ChatMessage& message, std::vector<PlayerId>& recipients) {
      filter(*dynamic_cast<const TimedGame&>(timed).inner, message, recipients);
    };
  }
  return settings;
}

void SimulatedServer::deliver(const Datagram& datagram) {
  if (const auto thread = lanes_.steer(datagram.bytes)) return threads_[*thread].deliver(datagram);
  handshakes_.push(datagram);
}

TimePoint SimulatedServer::wake_time() const noexcept {
  auto earliest = handshakes_.next_arrival();
  for (const auto& departure : early_departures_) {
    if (departure) earliest = std::min(earliest, departure->moving->hosted_since);
  }
  if (!has_started_ || !requests_.empty() || !image_tasks_.empty()) earliest = now().time;
  if (coordinator_.is_handing_over()) earliest = std::min(earliest, woke_at_ + Coordinator::hand_over_interval);
  if (!jobs_.empty()) earliest = std::min(earliest, jobs_.begin()->first);
  for (const auto& thread : threads_) earliest = std::min(earliest, thread.wake_time());
  return std::max(earliest, stalled_until_);
}

void SimulatedServer::wake() {
  const auto [now, wall_time] = clock_();
  woke_at_ = now;
  if (!std::exchange(has_started_, true)) start();
  run_jobs(now);
  run_image_tasks(now);
  for (auto& request : std::exchange(requests_, {})) coordinator_.submit(std::move(request), now);
  while (const auto datagram = handshakes_.pop(now)) {
    const auto reply = coordinator_.receive(*datagram, wall_time);
    if (!reply.empty()) wire_({datagram->route, now, reply});
  }
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if (early_departures_[thread]) follow_events(thread, now);
    if (threads_[thread].wake_time() <= now) take_turn(thread, now);
  }
  coordinator_.keep_house(now);
  board_.sample([this] { return status(); }, clock_());
}

void SimulatedServer::run_jobs(TimePoint until) {
  if (jobs_.empty() || jobs_.begin()->first > until) return;
  while (!jobs_.empty() && jobs_.begin()->first <= until) jobs_.extract(jobs_.begin()).mapped()->run(settings_.game);
  matches_.follow(now().time);
}

void SimulatedServer::run_image_tasks(TimePoint now) {
  for (const auto serial : std::exchange(stored_serials_, {})) coordinator_.follow(ImageNews{.serial = serial}, now);
  for (const auto& task : std::exchange(image_tasks_, {})) image_keeper_.carry_out(task, now);
}

void SimulatedServer::take_turn(std::size_t thread, TimePoint now) {
  auto& shard = threads_[thread].shard();
  threads_[thread].take_turn(now, wake_jitter_, random_);
  if (now >= players_due_[thread] || shard.is_idle()) {
    players_due_[thread] = now + std::chrono::seconds{1};
    shard.read_players(players_[thread]);
  }
  coordinator_.update(thread, {.load = shard.load(), .overloaded = shard.is_overloaded()});
  follow_events(thread, now);
  do_slow_work(thread);
}

// A thread's clock runs ahead of the world's, and a room must not arrive before it has left.
void SimulatedServer::follow_events(std::size_t thread, TimePoint now) {
  auto& event = early_departures_[thread];
  while (event || (event = threads_[thread].queues().next_event())) {
    if (event->moving && event->moving->hosted_since > now) return;
    coordinator_.follow(thread, *std::exchange(event, std::nullopt), now);
  }
}

void SimulatedServer::do_slow_work(std::size_t thread) {
  auto& queues = threads_[thread].queues();
  const auto now = threads_[thread].clock();
  while (const auto capture = queues.next_capture()) (*capture)->pack();
  while (const auto capture = queues.next_image()) image_keeper_.store(**capture, now);
  while (const auto record = queues.next_trace_record()) board_.add(thread, *record, clock_());

  while (auto recording = queues.next_recording()) recording_writer_->add(std::move(*recording));
  if (recording_writer_) recording_writer_->pump();

  queues.notes().write_to(
      log_, [](const Route& /*route*/) { return std::string{}; }, now);
  while (const auto desync = queues.next_desync()) HookRunner{settings_, log_}.announce(*desync, now);
  while (auto match = queues.next_match()) matches_.add(std::move(*match));
  matches_.follow(now);
  while (auto job = work_.jobs.try_take()) jobs_.emplace(now + job_time_, std::move(job));
  log_.summarise(now);
}

void SimulatedServer::drain(TimePoint deadline) {
  drain_deadline_ = std::min(drain_deadline_.value_or(deadline), deadline);
  coordinator_.drain(now().time);
  for (auto& thread : threads_) thread.shard().drain(*drain_deadline_);
}

void SimulatedServer::stop(TimePoint now) {
  coordinator_.drain(now);
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    threads_[thread].shut(now);
    take_turn(thread, now);
  }
  coordinator_.stop(now);
  run_jobs(TimePoint::max());
  run_image_tasks(now);
}

std::vector<ThreadStatus> SimulatedServer::read_threads() const {
  std::vector<ThreadStatus> list;
  for (const auto& thread : threads_)
    thread.shard().read_status(list.emplace_back(ThreadStatus{.load = thread.shard().load()}).shard);
  return list;
}

ServerStatus SimulatedServer::status() const {
  ServerStatus server{.drain_deadline = drain_deadline_ ? drain_deadline_ : coordinator_.coming_drain_deadline(),
                      .suppressed_log_entries = log_.suppressed()};
  server.images = image_keeper_.status();
  server.counters.socket = coordinator_.counters();
  server.hand_overs = coordinator_.hand_over_counts();
  for (auto& thread : read_threads()) server.add(std::move(thread));
  if (recording_writer_) server.recordings = {recording_writer_->whole(), recording_writer_->stopped()};
  return server;
}

std::vector<PlayerStatus> SimulatedServer::players() const {
  std::vector<PlayerStatus> all;
  for (const auto& list : players_) all.insert(all.end(), list.begin(), list.end());
  return all;
}

Game* SimulatedServer::find_game(std::string_view room) const noexcept {
  const auto found =
      std::ranges::find_if(games_, [&](const TimedGame* game) { return room.empty() || game->room == room; });
  return found == games_.end() ? nullptr : (*found)->inner.get();
}

}  // namespace tactus
