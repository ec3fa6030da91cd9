#include "shard/shard.hpp"

#include "util/current_error.hpp"
#include "util/prefetch.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// A flood gets this much of the thread before the rooms have their turn.
constexpr std::size_t max_datagrams_per_visit = 512;
// Sessions get more. Were their acknowledgements left waiting, a thread that is behind would have ever more to send.
constexpr std::size_t visit_datagrams_per_session = 4;
// The socket is read when rooms are due, not for each datagram. These bound the wait, in a long turn and in a sleep.
constexpr Duration max_work_between_visits = 2ms;
constexpr Duration max_sleep = 20ms;
constexpr Duration min_sleep = 500us;
// Players wait for each step of a hand-over.
constexpr Duration hand_over_sleep = 2ms;
// Kept back from idle work, which may run a little over.
constexpr Duration idle_margin = 1ms;
// Receiving or idle work that is shorter would only crowd the flight recorder.
constexpr Duration least_traced = 50us;

}  // namespace

Shard::Shard(const Settings& settings, const ShardHost& host, Entropy entropy, std::size_t thread)
    : context_{host, settings, settings.max_rooms_of(thread), std::move(entropy)} {}

TimePoint Shard::turn() {
  timer_.wake(deadline_);
  serve_socket();
  const auto& rooms = rooms_.in_tick_order();  // serving the socket can add a room
  for (std::size_t index = 0; index < rooms.size(); ++index) {
    auto& hosted = *rooms[index];
    if (index + 1 < rooms.size()) prefetch_object(rooms[index + 1]->room.loop());
    const auto due = hosted.room.loop().next_deadline();
    if (timer_.now() < due || hosted.closed || hosted.frozen) continue;
    if (socket_served_ < due) serve_socket();  // inputs are timed to come just before
    tick(hosted);
    if (hosted.settling && !hosted.closed) arriving_.after_tick(hosted);
    if (hosted.departing && !hosted.closed) {
      guard(hosted, hosted.room.tick(), [&] { departing_.after_tick(hosted, timer_.now()); });
      timer_.lap(Phase::publish, &hosted.attribution);
    }
    // What has come for a room that leaves would be lost.
    if (hosted.leaving || timer_.now() - socket_served_ > max_work_between_visits) serve_socket();
    if (hosted.leaving && !hosted.closed) orders_.send_away(hosted);
  }
  if (!closing_.empty()) {
    closing_.serve(timer_.now());
    context_.socket.flush();
    timer_.lap(Phase::send);
  }
  serve_hand_overs();
  offer_idle_time();
  rooms_.sweep();
  context_.telemetry.entering({}, 0, timer_.now());
  return deadline_ = next_deadline();
}

TimePoint Shard::next_deadline() const noexcept {
  if (socket_has_more_) return timer_.now();
  const bool hands_over = !departing_.empty() || !arriving_.empty();
  if (rooms_.all().empty() && closing_.empty() && !hands_over) return TimePoint::max();
  // Back before the socket is half full, at the rate that clients send or else that datagrams have been coming.
  const auto expected = static_cast<double>(context_.sessions.size()) * context_.settings.options.tick_rate.hertz();
  const auto half_full = static_cast<double>(context_.socket.receive_capacity()) / 2 /
                         std::max({expected, receive_rate_.per_second(), 1.0});
  auto deadline =
      timer_.now() + std::clamp(from_seconds(half_full), min_sleep, hands_over ? hand_over_sleep : max_sleep);
  for (const auto& hosted : rooms_.all()) {
    if (!hosted->frozen) deadline = std::min(deadline, hosted->room.loop().next_deadline());
  }
  return deadline;
}

void Shard::serve_hand_overs() {
  departing_.sweep();
  if (arriving_.work()) timer_.lap(Phase::step);
}

void Shard::serve_socket() {
  auto& counters = context_.counters.socket;
  dispatcher_.take_errands(timer_.now());
  orders_.open_waiting_rooms(timer_.now());
  const auto most = max_datagrams_per_visit + visit_datagrams_per_session * context_.sessions.size();
  for (std::size_t count = 0, dropped = 0; count < most && dropped < max_datagrams_per_visit; ++count) {
    const auto datagram = context_.socket.receive();
    socket_has_more_ = datagram.has_value();
    if (!datagram) break;
    counters.in.count(datagram->bytes.size());
    receive_rate_.count(datagram->bytes.size());
    for (const auto* next : context_.sessions.find(session_of(context_.socket.upcoming()))) prefetch_object(*next);
    if (const auto drop = dispatcher_.dispatch(*datagram, timer_.now())) {
      ++counters.drops[*drop];
      ++dropped;
    }
  }
  const auto length = timer_.lap(Phase::receive);
  receive_rate_.settle(timer_.now() - std::exchange(socket_served_, timer_.now()));
  if (length >= least_traced)
    context_.telemetry.trace({.kind = TraceRecord::Kind::receive, .start = socket_served_ - length, .length = length});
}

template <class Work>
void Shard::guard(HostedRoom& hosted, std::int64_t tick, Work work) {
  context_.telemetry.entering(hosted.room.name(), tick, timer_.now());
  try {
    work();
  } catch (...) {
    timer_.lap(Phase::step, &hosted.attribution);
    rooms_.close(hosted, {Reason::room_crashed}, current_error());
  }
}

void Shard::tick(HostedRoom& hosted) {
  auto& room = hosted.room;
  auto& counters = context_.counters;
  const auto began = timer_.now();
  prefetch_object(hosted);
  room.prefetch();
  if (room.is_paused() && !wakes_from_pause(hosted)) return;

  const auto settled_before = room.loop().settled_until();
  const auto claim = room.claim(began);
  if (!claim) return;
  TraceRecord record{
      .name = FixedName{room.name()}, .start = began, .lateness = began - claim->due, .lost_slots = claim->lost};
  record.loss_cause = book_claim(hosted, *claim, settled_before);
  run_game(hosted, *claim, record);
  if (hosted.closed) return;

  room.send(timer_.now());
  context_.socket.flush();
  timer_.lap(Phase::send);

  record.tick = room.tick();
  record.length = timer_.now() - began;
  record.overrun = hosted.attribution.for_end(timer_.total(), timer_.now() >= room.loop().next_deadline());
  context_.telemetry.trace(record);
  counters.tick_duration.observe(record.length);
  hosted.has_ticked = true;
  hosted.record.busy += record.length;
  hosted.short_tick = std::min(record.length, hosted.short_tick + hosted.short_tick / 16 + 1us);
  if (record.overrun) {
    ++counters.overruns[*record.overrun];
    ++hosted.record.overruns;
    hosted.record.latest_cause = record.overrun;
  }
  const bool is_own_fault = record.overrun == Cause::game || record.overrun == Cause::blocked;
  if (is_own_fault && record.length > context_.settings.slot) {
    ++hosted.record.long_ticks;
    hosted.record.in_long_ticks += record.length;
  }
  hosted.idle_owed = context_.settings.game.idles;
  if (const auto goodbye = room.ending()) rooms_.close(hosted, *goodbye);
}

bool Shard::wakes_from_pause(HostedRoom& hosted) {
  auto& room = hosted.room;
  const auto settled = room.loop().settled_until();
  const bool wakes = room.wakes(timer_.now());
  context_.counters.paused += room.loop().settled_until() - settled;
  if (wakes) return true;

  guard(hosted, room.tick(), [&] { room.rest(); });
  if (hosted.closed) return false;
  room.send(timer_.now());
  context_.socket.flush();
  timer_.lap(Phase::send);
  // What went before is no cause of the next overrun.
  static_cast<void>(hosted.attribution.for_claim(timer_.total(), false));
  static_cast<void>(hosted.attribution.for_end(timer_.total(), false));
  hosted.idle_owed = context_.settings.game.idles;
  return false;
}

void Shard::run_game(HostedRoom& hosted, const Claim& claim, TraceRecord& record) {
  auto& room = hosted.room;
  auto& counters = context_.counters;
  const auto settled = room.loop().settled_until();
  // A step is where a room reads its clients' reports.
  const auto [frames, starved_frames] = std::pair{counters.client_frames, counters.client_starved_frames};
  spans_.begin_step();
  // A paused room has moved on to its tick already.
  guard(hosted, room.tick() + (room.is_paused() ? 0 : claim.slots), [&] {
    room.step(claim);
    record.step = timer_.lap(Phase::step, &hosted.attribution);
    room.publish(timer_.now());
    record.publish = timer_.lap(Phase::publish, &hosted.attribution);
  });
  counters.paused += room.loop().settled_until() - settled;
  hosted.record.frames += counters.client_frames - frames;
  hosted.record.starved_frames += counters.client_starved_frames - starved_frames;
}

// Books differences of one grid, not products of a rounded period, so the totals add up to the nanosecond.
std::optional<Cause> Shard::book_claim(HostedRoom& hosted, const Claim& claim, TimePoint settled_before) {
  auto& counters = context_.counters;
  const auto lost = context_.settings.options.tick_rate.span_of(claim.lost);
  const auto cause = hosted.attribution.for_claim(timer_.total(), claim.lost > 0);
  if (cause) {
    counters.lost[*cause] += lost;
    hosted.record.loss_cause = cause;
  }
  counters.simulated += hosted.room.loop().settled_until() - settled_before - lost;
  counters.ticks += static_cast<std::uint64_t>(claim.slots);
  counters.tick_lateness.observe(timer_.now() - claim.due);

  const auto catching_up = claim.slots - (claim.backlog == 0 ? 1 : 0);
  hosted.record.catch_up_ticks += catching_up;
  counters.catch_up_ticks += static_cast<std::uint64_t>(catching_up);
  return cause;
}

// Shares the time until the next deadline among the rooms that have ticked since their last offer.
void Shard::offer_idle_time() {
  if (!context_.settings.game.idles) return;
  const auto is_owed = [](const auto& hosted) { return hosted->idle_owed && !hosted->closed && !hosted->frozen; };
  auto waiting = std::ranges::count_if(rooms_.all(), is_owed);
  if (waiting == 0) return;
  const auto until = next_deadline() - idle_margin;
  for (const auto& hosted : rooms_.all()) {
    if (timer_.now() >= until) return;
    if (!is_owed(hosted)) continue;
    hosted->idle_owed = false;
    guard(*hosted, hosted->room.tick(), [&] { hosted->room.idle((until - timer_.now()) / waiting--); });
    if (const auto length = timer_.lap(Phase::idle, &hosted->attribution); length >= least_traced) {
      context_.telemetry.trace({.kind = TraceRecord::Kind::idle,
                                .name = FixedName{hosted->room.name()},
                                .start = timer_.now() - length,
                                .length = length});
    }
  }
}

void Shard::shut() {
  timer_.wake(deadline_);
  rooms_.shut();
  closing_.hurry();
}

void Shard::read_players(std::vector<PlayerStatus>& list) {
  list.clear();
  for (const auto& hosted : rooms_.all()) hosted->room.list_players(list, timer_.now());
}

// Closed rooms are in the counters already. Open ones are added here, all against one reading of the clock.
void Shard::read_status(ShardStatus& status) const {
  const auto now = timer_.now();
  status.counters = context_.counters;
  status.rooms.clear();
  for (const auto& hosted : rooms_.all()) {
    const auto& room = hosted->room;
    status.counters.congested_clients += room.congested_seats();
    status.counters.elapsed += now - hosted->hosted_since;
    status.counters.pending += now - room.loop().settled_until();
    status.rooms.push_back({FixedName{room.name()}, room.roster().connected(), room.spectator_count(), room.tick(),
                            room.loop().ledger(now), hosted->record, hosted->assignment.id});
    for (std::size_t index = 0; index < context_.settings.game.metrics.size(); ++index) {
      status.counters.game[index] += room.gauges()[index];
    }
  }
}

}  // namespace tactus
