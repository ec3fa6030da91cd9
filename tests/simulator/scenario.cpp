#include "scenario.hpp"

#include <malloc.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <tactus/token.hpp>

#include "util/bits.hpp"
#include "visitor.hpp"

namespace tactus::simulator {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_heap_bytes = std::size_t{48} << 20U;
constexpr std::size_t max_visitors = 10;
// Short, so that many outages pass them. None passes the grace period by itself.
constexpr Duration server_timeout = 2s;
constexpr Duration client_timeout = 3s;
constexpr Duration grace = 12s;
constexpr double longest_outage_seconds = 5;

// Checks what is on the wire.
class Tap {
 public:
  void see(Direction direction, std::string_view datagram, std::size_t max_bytes) {
    require(datagram.size() <= max_bytes, "no datagram is over the limit");
    BitReader in{as_bytes(datagram)};
    const auto session = in.bits(32);
    if (session == 0) return;
    const auto number = static_cast<std::uint16_t>(in.bits(16));
    auto& [last_number, last] = latest_[{direction, session}];
    require(last.empty() || last == datagram || number == static_cast<std::uint16_t>(last_number + 1),
            "no nonce repeats");
    last_number = number;
    last = datagram;
    if (direction == Direction::to_server) replayable = datagram;
  }

  std::string replayable;

 private:
  std::map<std::pair<Direction, std::uint64_t>, std::pair<std::uint16_t, std::string>> latest_;
};

class Scenario {
 public:
  Scenario(std::uint64_t seed, Coverage& coverage)
      : random_{seed},
        coverage_{&coverage},
        options_{draw_options(seed)},
        harness_{GameType::of<Witness>(), options_} {}

  void run() {
    for (auto count = 1 + random_.below(3); count > 0; --count) join(draw_link());
    for (const auto end = harness_.now() + draw_span(4, 16); harness_.now() < end; ++coverage_->faults) {
      pass(draw_span(0, 1.5));
      cause_trouble();
    }
    recover();
  }

 private:
  struct Guest {
    Guest(Harness& harness, const World& world, const PlayerOptions& options, std::uint64_t seed)
        : visitor{harness, world, options, seed}, link{options.link} {}

    Visitor visitor;
    Link link;
    std::optional<TimePoint> cut_off_until;
    TimePoint settled_at;  // after its latest outage
    std::set<Reason> excuses;
    // Of the latest trouble that it need not outlast.
    TimePoint excused_at;
    std::int64_t confirmed = 0;
  };

  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random_.below(static_cast<std::uint32_t>(values.size()))];
  }
  Duration draw_span(double least, double most) { return from_seconds(random_.between(least, most)); }
  std::int64_t draw_start() {
    return std::max<std::int64_t>((std::int64_t{1} << pick({0, 15, 16, 24, 32})) - random_.below(600), 0);
  }

  HarnessOptions draw_options(std::uint64_t seed) {
    const auto hertz = pick({20U, 30U, 60U, 60U, 128U});
    world_ = {static_cast<double>(hertz), pick({0U, 5U, 20U, 20U, 150U}), random_.chance(0.5)};
    HarnessOptions options{.seed = seed, .wake_jitter = pick({0ms, 2ms})};
    options.first_tick = draw_start();
    options.first_sequence = draw_start();
    options.on_datagram = [this](Direction direction, std::string_view datagram) {
      tap_.see(direction, datagram, options_.server.max_datagram_bytes);
    };

    auto& server = options.server;
    server.mode = pick({Mode::snapshot, Mode::snapshot, Mode::lockstep});
    server.tick_rate = Rate{hertz};
    server.send_rate = Rate{pick({hertz, hertz, hertz / 2, 15U})};
    server.merge_catch_up = server.mode == Mode::snapshot && random_.chance(0.3);
    server.room_size = Witness::seats;
    server.player_bytes_per_second = pick({8'000U, 256'000U, 256'000U});
    server.game_options = {{"things", std::to_string(world_.things)}, {"views", world_.has_views ? "1" : "0"}};
    if (random_.chance(0.5)) server.keys = {std::string(32, 'k')};
    server.client_timeout = server_timeout;
    server.seat_grace = grace;
    server.max_datagram_bytes = pick({900U, 1200U});
    server.on_room_closed = [](const ClosedRoom& room) {
      require(room.error.empty(), "no room crashes: " + room.error);
    };
    return options;
  }

  Link draw_link() {
    auto link = pick({Link::lan(), Link::broadband(), Link::wifi(), Link::bad()});
    if (random_.chance(0.3)) link.duplication = 0.2;
    if (random_.chance(0.3)) link.corruption = 0.05;
    if (random_.chance(0.1)) link.loss = 0.3;
    if (random_.chance(0.1)) link.latency = link.jitter = 300ms;
    if (random_.chance(0.1)) link.bytes_per_second = 20'000;
    return link;
  }

  Guest& join(const Link& link, bool spectates = false) {
    PlayerOptions options{.link = link, .display_hz = pick({30.0, 60.0, 60.0, 144.0})};
    options.clock_speed = 1 + random_.between(-500e-6, 500e-6);
    options.client = {.room = "room", .spectate = spectates, .network_thread = random_.chance(0.1)};
    options.client.timeout = client_timeout;
    options.client.reconnect_time = grace;
    if (const auto& keys = options_.server.keys; !keys.empty()) {
      options.client.token = mint_token(keys[0], {.player = std::to_string(guests_.size()),
                                                  .room = "room",
                                                  .expires = harness_.wall_time() + 8s,
                                                  .spectator = spectates});
    }
    auto& guest = guests_.emplace_back(harness_, world_, options, random_.next());
    if (spectates) guest.excuses = {Reason::no_such_room, Reason::room_empty, Reason::timed_out};
    if (is_harsh(link)) excuse_a_drop(guest);
    ++coverage_->visitors;
    return guest;
  }

  // On one, a handshake may take longer than any patience.
  static bool is_harsh(const Link& link) noexcept {
    return link.loss > 0.1 || link.latency > 100ms || link.mean_burst > 1;
  }

  // A player who is heard well after the trouble has outlasted it, and must outlast the next.
  void withdraw_excuse(Guest& guest) {
    const auto& client = guest.visitor.client();
    const auto confirmed = static_cast<std::int64_t>(client.stats().commands_confirmed);
    const bool is_heard =
        std::exchange(guest.confirmed, confirmed) < confirmed && client.state() == ClientState::playing;
    if (is_harsh(guest.link)) guest.excused_at = harness_.now();
    if (is_heard && harness_.now() > std::max(guest.settled_at, guest.excused_at + 2s))
      guest.excuses.erase(Reason::timed_out);
  }

  void excuse_a_drop(Guest& guest) {
    guest.excused_at = harness_.now();
    guest.excuses.insert(Reason::timed_out);
    if (guest.visitor.client().state() != ClientState::connecting) return;
    guest.excuses.insert({Reason::unreachable, Reason::wrong_key, Reason::wrong_protocol, Reason::token_expired});
  }

  // One outage must be survived, but not one on the heels of another, nor one during the join.
  void note_outage(Guest& guest, Duration span) {
    if (harness_.now() < guest.settled_at || guest.visitor.client().state() != ClientState::playing)
      excuse_a_drop(guest);
    guest.settled_at = std::max(guest.settled_at, harness_.now() + span + 2s);
  }

  void cause_trouble() {
    auto& guest = guests_[random_.below(static_cast<std::uint32_t>(guests_.size()))];
    auto& player = guest.visitor.player();
    const auto span = draw_span(0, longest_outage_seconds);
    const auto dice = random_.below(100);
    if (dice < 20) {
      note_outage(guest, span);
      player.set_link({.loss = 1});
      guest.cut_off_until = harness_.now() + span;
    } else if (dice < 30) {
      note_outage(guest, span);
      player.pause(span);
    } else if (dice < 40) {
      note_outage(guest, 0s);
      player.change_address();
    } else if (dice < 55) {
      guest.link = draw_link();
      if (is_harsh(guest.link)) excuse_a_drop(guest);
      if (!guest.cut_off_until) player.set_link(guest.link);
    } else if (dice < 70) {
      if (guests_.size() < max_visitors) join(draw_link(), random_.chance(0.2)).settled_at = stalled_until_;
      if (harness_.now() < stalled_until_) excuse_a_drop(guests_.back());
    } else if (dice < 74) {
      guest.excuses.insert(Reason::kicked);
      guest.visitor.ask_for_kick();
    } else if (dice < 78) {
      guest.excuses.insert(Reason::left);
      guest.visitor.client().leave();
    } else {
      trouble_the_server(dice - 78, span);
    }
  }

  void trouble_the_server(std::uint32_t dice, Duration span) {
    if (dice < 7) {
      for (auto& guest : guests_) note_outage(guest, span);
      stalled_until_ = std::max(stalled_until_, harness_.now() + span);
      harness_.stall_server(span);
    } else if (dice < 14) {
      harness_.set_step_cost(from_seconds(pick({0.0, 0.5, 1.5}) / world_.hertz));
    } else if (dice < 20) {
      for (int count = 0; count < 20; ++count) harness_.inject(tap_.replayable);
    } else {
      for (auto& guest : guests_) excuse_a_drop(guest);
      harness_.restart_server();
    }
  }

  void pass(Duration span) {
    for (const auto end = harness_.now() + span; harness_.now() < end;) {
      harness_.run_for(std::min<Duration>(100ms, end - harness_.now()));
      for (auto& guest : guests_) {
        withdraw_excuse(guest);
        if (!guest.cut_off_until || harness_.now() < *guest.cut_off_until) continue;
        guest.cut_off_until.reset();
        guest.visitor.player().set_link(guest.link);
      }
      for (const auto& room : harness_.rooms()) {
        const auto& ledger = room.ledger;
        require(ledger.due == ledger.run + ledger.lost + ledger.paused + ledger.pending && ledger.pending >= 0 &&
                    ledger.run == room.tick - options_.first_tick,
                "the ledger balances");
      }
    }
    const auto heap = mallinfo2();
    require(heap.uordblks + heap.hblkhd < max_heap_bytes, "memory is bounded");
  }

  void recover() {
    harness_.set_step_cost(0s);
    for (auto& guest : guests_) {
      guest.link = pick({Link::lan(), Link::broadband(), Link::wifi()});
      if (!guest.cut_off_until) guest.visitor.player().set_link(guest.link);
    }
    pass(from_seconds(longest_outage_seconds));
    join(Link::wifi());
    pass(2s);
    for (auto& guest : guests_) guest.visitor.fall_silent();
    pass(4s);

    const auto* game = harness_.game<Witness>();
    require(game != nullptr, "a newcomer can join");
    const auto cycle = world_.ticks_in(World::cycle_seconds);
    const auto is_still = [&] { return game->tick() % cycle == cycle - 2; };
    require(harness_.run_until(is_still), "the room ticks");

    for (const auto& guest : guests_) {
      const auto& client = guest.visitor.client();
      coverage_->resumes += client.stats().resumes;
      if (const auto reason = client.ending().reason; reason != Reason::none) {
        require(guest.excuses.contains(reason),
                "a client had cause to close as " + std::string{name_of(reason)} + " " + client.ending().text);
      } else {
        guest.visitor.check_recovery(*game);
        ++coverage_->recovered;
      }
    }
  }

  Random random_;
  Coverage* coverage_;
  World world_;
  Tap tap_;
  HarnessOptions options_;
  std::deque<Guest> guests_;
  Harness harness_;
  TimePoint stalled_until_;
};

}  // namespace

void run_scenario(std::uint64_t seed, Coverage& coverage) { Scenario{seed, coverage}.run(); }

}  // namespace tactus::simulator
