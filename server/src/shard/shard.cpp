#include "shard/shard.hpp"

#include "util/current_error.hpp"
#include "util/prefetch.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// A flood gets this much of the thread before the rooms have their turn.
constexpr int max_datagrams_per_visit = 512;
// The socket is read when rooms are due, not for each datagram. These bound the wait, in a long turn and in a sleep.
constexpr Duration max_work_between_visits = 2ms;
constexpr Duration max_sleep = 20ms;
constexpr Duration min_sleep = 500us;
// Nobody acknowledges the refusal of a resume. If all are lost, the client asks again.
constexpr int refusal_repeats = 3;
// Kept back from idle work, which may run a little over.
constexpr Duration idle_margin = 1ms;
// Receiving or idle work that is shorter would only crowd the flight recorder.
constexpr Duration least_traced = 50us;

}  // namespace

Shard::Shard(const Settings& settings, Host& host, Entropy entropy, std::size_t thread)
    : context_{.settings = settings, .host = host, .entropy = std::move(entropy), .thread = thread} {}

TimePoint Shard::turn() {
  timer_.wake(deadline_);
  serve_socket();
  const auto& train = rooms_.train();  // serving the socket can add a room
  for (std::size_t index = 0; index < train.size(); ++index) {
    auto& hosted = *train[index];
    if (index + 1 < train.size()) prefetch_object(train[index + 1]->room.loop());
    const auto due = hosted.room.loop().next_deadline();
    if (timer_.now() < due || hosted.closed) continue;
    if (socket_served_ < due) serve_socket();  // inputs are timed to come just before
    tick(hosted);
    if (timer_.now() - socket_served_ > max_work_between_visits) serve_socket();
  }
  if (!closing_.empty()) {
    closing_.serve(timer_.now());
    context_.host.flush();
    timer_.lap(Phase::send);
  }
  offer_idle_time();
  rooms_.sweep();
  context_.host.entering({}, timer_.now());
  return deadline_ = next_deadline();
}

TimePoint Shard::next_deadline() const noexcept {
  if (socket_has_more_) return timer_.now();
  if (rooms_.rooms().empty() && closing_.empty()) return TimePoint::max();
  // Back before the socket is half full, at the rate that clients send or else that datagrams have been coming.
  const auto expected = static_cast<double>(context_.sessions.size()) * context_.settings.options.tick_rate.hertz();
  const auto half_full =
      static_cast<double>(context_.host.receive_capacity()) / 2 / std::max({expected, receive_rate_.per_second(), 1.0});
  auto deadline = timer_.now() + std::clamp(from_seconds(half_full), min_sleep, max_sleep);
  for (const auto& hosted : rooms_.rooms()) deadline = std::min(deadline, hosted->room.loop().next_deadline());
  return deadline;
}

void Shard::serve_socket() {
  auto& socket = context_.counters.socket;
  take_admissions();
  for (int count = 0; count < max_datagrams_per_visit; ++count) {
    const auto datagram = context_.host.receive();
    socket_has_more_ = datagram.has_value();
    if (!datagram) break;
    socket.in.count(datagram->bytes.size());
    receive_rate_.count(datagram->bytes.size());
    for (const auto* next : context_.sessions.find(session_of(context_.host.upcoming()))) prefetch_object(*next);
    if (const auto drop = dispatch(*datagram)) ++socket.drops[*drop];
  }
  const auto length = timer_.lap(Phase::receive);
  receive_rate_.settle(timer_.now() - std::exchange(socket_served_, timer_.now()));
  if (length >= least_traced)
    context_.host.trace({.kind = TraceRecord::Kind::receive, .start = socket_served_ - length, .length = length});
}

std::optional<Drop> Shard::dispatch(const Datagram& datagram) {
  std::optional<Drop> drop = Drop::unknown_session;
  for (auto* seat : context_.sessions.find(session_of(datagram.bytes))) {
    drop = seat->receive(datagram);
    if (drop != Drop::unauthenticated) return drop;
  }
  return begin_session(datagram, drop);
}

std::optional<Drop> Shard::begin_session(const Datagram& datagram, std::optional<Drop> so_far) {
  take_admissions();
  const auto id = session_of(datagram.bytes);
  const auto* admission = admissions_.find(id, timer_.now());
  if (admission == nullptr) return so_far;

  if (!admission->claims) return resume_session(*admission, datagram);
  if (rooms_.must_wait(*admission->claims)) return std::nullopt;  // the client asks again

  auto seat = std::make_unique<Seat>(context_, *admission, *admission->claims);
  if (const auto drop = seat->receive(datagram)) return drop;
  rooms_.place(std::move(seat), *admission->claims);
  admissions_.erase(id);
  return std::nullopt;
}

std::optional<Drop> Shard::resume_session(const Admission& admission, const Datagram& datagram) {
  Connection connection{admission.session};
  DatagramBuffer buffer;
  const auto opened = connection.open(datagram.bytes, buffer, datagram.arrival);
  if (const auto* drop = std::get_if<Drop>(&opened)) return *drop;

  // Once only, since a second connection with these keys would use the first one's nonces.
  const auto used = admission;
  admissions_.erase(used.session.id);
  if (auto* seat = context_.tickets.seat_of(used.ticket)) return seat->resume(used, datagram);

  auto out = connection.begin(buffer, timer_.now());
  out.bits(0b0001, 4);  // no challenge, time or fragment, and yet a state
  out.bits(static_cast<std::uint16_t>(context_.tickets.why_void(used.ticket, timer_.now())), 16);
  const auto refusal = connection.seal(buffer, out, timer_.now());
  for (int count = 0; count < refusal_repeats; ++count) {
    context_.counters.socket.out.count(refusal.size());
    context_.host.send(used.route, refusal);
  }
  context_.host.flush();
  return std::nullopt;
}

void Shard::take_admissions() {
  for (std::size_t count = 0; count < max_half_open; ++count) {
    auto admission = context_.host.next_admission();
    if (!admission) break;
    const auto id = admission->session.id;
    admissions_.put(id, std::move(*admission), timer_.now());
  }
}

template <class Work>
void Shard::guard(HostedRoom& hosted, Work work) {
  context_.host.entering(hosted.room.name(), timer_.now());
  try {
    work();
  } catch (...) {
    timer_.lap(Phase::step, &hosted.blame);
    rooms_.close(hosted, {Reason::room_crashed}, current_error());
  }
}

void Shard::tick(HostedRoom& hosted) {
  auto& room = hosted.room;
  auto& counters = context_.counters;
  const auto began = timer_.now();
  prefetch_object(hosted);
  room.prefetch();

  const auto settled_before = room.loop().settled_until();
  const auto claim = room.claim(began);
  if (!claim) return;
  book_claim(hosted, *claim, settled_before);

  TraceRecord record{
      .name = FixedName{room.name()}, .start = began, .lateness = began - claim->due, .lost_slots = claim->lost};
  run_game(hosted, *claim, record);
  if (hosted.closed) return;

  room.send(timer_.now());
  context_.host.flush();
  timer_.lap(Phase::send);

  record.tick = room.tick();
  record.length = timer_.now() - began;
  record.overrun = hosted.blame.for_end(timer_.total(), timer_.now() >= room.loop().next_deadline());
  context_.host.trace(record);
  counters.tick_duration.observe(record.length);
  hosted.record.busy += record.length;
  hosted.short_tick = std::min(record.length, hosted.short_tick + hosted.short_tick / 16 + 1us);
  if (record.overrun) {
    ++counters.overruns[*record.overrun];
    ++hosted.record.overruns;
    hosted.record.latest_cause = record.overrun;
  }
  hosted.idle_owed = context_.settings.game.idles;
  if (const auto goodbye = room.ending()) rooms_.close(hosted, *goodbye);
}

void Shard::run_game(HostedRoom& hosted, const Claim& claim, TraceRecord& record) {
  auto& room = hosted.room;
  auto& counters = context_.counters;
  const auto settled = room.loop().settled_until();
  // A step is where a room reads its clients' reports.
  const auto [frames, starved_frames] = std::pair{counters.client_frames, counters.client_starved_frames};
  spans_.begin_step();
  guard(hosted, [&] {
    room.step(claim);
    record.step = timer_.lap(Phase::step, &hosted.blame);
    room.publish(timer_.now());
    record.publish = timer_.lap(Phase::publish, &hosted.blame);
  });
  counters.paused += room.loop().settled_until() - settled;
  hosted.record.frames += counters.client_frames - frames;
  hosted.record.starved_frames += counters.client_starved_frames - starved_frames;
}

// Books differences of one grid, not products of a rounded period, so the totals add up to the nanosecond.
void Shard::book_claim(HostedRoom& hosted, const Claim& claim, TimePoint settled_before) {
  auto& counters = context_.counters;
  const auto lost = context_.settings.options.tick_rate.span_of(claim.lost);
  if (const auto cause = hosted.blame.for_claim(timer_.total(), claim.lost > 0)) counters.lost[*cause] += lost;
  counters.simulated += hosted.room.loop().settled_until() - settled_before - lost;
  counters.ticks += static_cast<std::uint64_t>(claim.slots);
  counters.tick_lateness.observe(timer_.now() - claim.due);

  const auto catching_up = claim.slots - (claim.backlog == 0 ? 1 : 0);
  hosted.record.catch_up_ticks += catching_up;
  counters.catch_up_ticks += static_cast<std::uint64_t>(catching_up);
}

// Shares the time until the next deadline among the rooms that have ticked since their last offer.
void Shard::offer_idle_time() {
  if (!context_.settings.game.idles) return;
  const auto is_owed = [](const auto& hosted) { return hosted->idle_owed && !hosted->closed; };
  auto waiting = std::ranges::count_if(rooms_.rooms(), is_owed);
  if (waiting == 0) return;
  const auto until = next_deadline() - idle_margin;
  for (const auto& hosted : rooms_.rooms()) {
    if (timer_.now() >= until) return;
    if (!is_owed(hosted)) continue;
    hosted->idle_owed = false;
    guard(*hosted, [&] { hosted->room.idle((until - timer_.now()) / waiting--); });
    if (const auto length = timer_.lap(Phase::idle, &hosted->blame); length >= least_traced) {
      context_.host.trace({.kind = TraceRecord::Kind::idle,
                           .name = FixedName{hosted->room.name()},
                           .start = timer_.now() - length,
                           .length = length});
    }
  }
}

void Shard::shut() {
  timer_.wake(deadline_);
  rooms_.shut();
}

// Closed rooms are in the counters already. Open ones are added here, all against one reading of the clock.
void Shard::read_status(ShardStatus& status) const {
  const auto now = timer_.now();
  status.counters = context_.counters;
  status.rooms.clear();
  for (const auto& hosted : rooms_.rooms()) {
    const auto& room = hosted->room;
    status.counters.elapsed += now - room.loop().origin();
    status.counters.pending += now - room.loop().settled_until();
    status.rooms.push_back({FixedName{room.name()}, room.roster().connected(), room.gallery().size(), room.tick(),
                            room.loop().ledger(now), hosted->record});
    for (std::size_t index = 0; index < context_.settings.game.metrics.size(); ++index) {
      status.counters.game[index] += room.gauges()[index];
    }
  }
}

}  // namespace tactus
