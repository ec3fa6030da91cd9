// One server, whose players, links, threads and process all fail in their ways.
#include <malloc.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <tactus/token.hpp>

#include "dice.hpp"
#include "scenario.hpp"
#include "simulation/one_way_link.hpp"
#include "tap.hpp"
#include "visitor.hpp"

namespace tactus::simulator {
namespace {

constexpr std::size_t max_heap_bytes = std::size_t{48} << 20U;
constexpr std::size_t max_visitors = 10;
// Short, so that many outages pass them. None passes the grace period by itself.
constexpr Duration server_timeout = 2s;
constexpr Duration client_timeout = 3s;
constexpr Duration grace = 12s;
constexpr double longest_outage_seconds = 5;
// Nobody plays in them.
constexpr std::array drill_rooms{"drill 1", "drill 2"};

class Scenario : Dice {
 public:
  Scenario(std::uint64_t seed, Coverage& coverage)
      : Dice{seed},
        coverage_{&coverage},
        tap_{Witness::type(seed).schema},
        options_{draw_options(seed)},
        harness_{Witness::type(seed), options_} {}

  void run() {
    for (std::size_t thread = 0; options_.tick_threads > 1 && thread < 2; ++thread)
      harness_.open_room(drill_rooms[thread], "", 1h);
    harness_.run_for(200ms);
    for (auto count = 1 + random_.below(3); count > 0; --count) join(draw_link(), draw_identity());
    for (const auto end = harness_.now() + draw_span(4, 16); harness_.now() < end; ++coverage_->faults) {
      pass(draw_span(0, 1.5));
      cause_trouble();
      act_as_backend();
      if (random_.chance(0.1)) play_from_a_save();
      if (options_.server.recover && random_.chance(0.15)) crash(draw_span(0, 2));
    }
    recover();
  }

 private:
  // What a token says.
  struct Identity {
    std::string name;
    std::string room;  // empty for any
    bool spectates = false;
  };

  // Its packets do not reach the server, or the server's do not reach it, or both.
  struct Partition {
    TimePoint until;
    bool silences = false;                   // the first of those
    std::optional<std::int64_t> first_step;  // of its room, in that silence
  };

  struct Guest {
    Guest(Harness& harness, const World& world, VisitorId id, Identity who, const PlayerOptions& options,
          std::uint64_t seed)
        : visitor{harness, world, id, options, seed}, identity{std::move(who)}, link{options.link} {}

    Visitor visitor;
    Identity identity;
    Link link;
    std::optional<Partition> partition;
    TimePoint settled_at;  // after its latest outage
    std::set<Reason> excuses;
    // Of the latest trouble that it need not outlast.
    TimePoint excused_at;
    std::int64_t confirmed = 0;
    bool may_have_gone_silent = false;
    bool has_heir = false;
    bool has_had_corruption = link.corruption > 0;
  };

  HarnessOptions draw_options(std::uint64_t seed) {
    auto options = draw_server(seed, world_);
    options.on_datagram = [this](Direction direction, std::string_view datagram) {
      tap_.see(direction, datagram, options_.server.max_datagram_bytes);
    };

    auto& server = options.server;
    server.room_size = pick<std::size_t>({2, 5, Witness::seats});
    server.max_load = pick({0.8, 1.0});
    if (random_.chance(0.5)) server.keys = {std::string(32, 'k')};
    server.client_timeout = server_timeout;
    server.seat_grace = grace;
    server.empty_rooms = pick({EmptyRooms::close, EmptyRooms::run, EmptyRooms::sleep, EmptyRooms::sleep});
    server.on_room_closed = [this](const ClosedRoom& room) {
      require(ended_matches_.insert(room.match_id).second, "a match ends once");
      require(room.error.empty(), "no room crashes: " + room.error);
    };
    return options;
  }

  Identity draw_identity(bool spectates = false) {
    return {std::to_string(guests_.size()), pick({"red", "red", "blue", "", ""}), spectates};
  }

  Guest& join(const Link& link, const Identity& who) {
    auto options = draw_player(link);
    options.client.room = who.room;
    options.client.spectate = who.spectates;
    options.client.timeout = client_timeout;
    options.client.reconnect_time = grace;
    if (const auto& keys = options_.server.keys; !keys.empty()) {
      options.client.token = mint_token(
          keys[0],
          {.player = who.name, .room = who.room, .expires = harness_.wall_time() + 8s, .spectator = who.spectates});
    }
    auto& guest = guests_.emplace_back(harness_, world_, static_cast<VisitorId>(guests_.size() + 1), who, options,
                                       random_.next());
    guest.settled_at = stalled_until_;
    if (harness_.now() < stalled_until_) excuse_a_drop(guest);
    if (who.spectates) guest.excuses.insert({Reason::no_such_room, Reason::room_empty, Reason::timed_out});
    if (is_harsh(link)) excuse_a_drop(guest);
    ++coverage_->visitors;
    return guest;
  }

  // A player who is heard well after the trouble has outlasted it, and must outlast the next.
  void withdraw_excuse(Guest& guest) {
    const auto& client = guest.visitor.client();
    const auto confirmed = static_cast<std::int64_t>(client.stats().commands_confirmed);
    const bool is_heard =
        std::exchange(guest.confirmed, confirmed) < confirmed && client.state() == ClientState::playing;
    guest.may_have_gone_silent |= is_harsh(guest.link);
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
    guest.may_have_gone_silent |= dice < 40;
    if (dice < 20) {
      note_outage(guest, span);
      partition(guest, span);
    } else if (dice < 30) {
      note_outage(guest, span);
      player.pause(span);
    } else if (dice < 40) {
      note_outage(guest, 0s);
      player.change_address();
    } else if (dice < 55) {
      guest.link = draw_link();
      guest.has_had_corruption |= guest.link.corruption > 0;
      if (is_harsh(guest.link)) excuse_a_drop(guest);
      if (!guest.partition) player.set_link(guest.link);
    } else if (dice < 64) {
      if (guests_.size() < max_visitors) join(draw_link(), draw_identity(random_.chance(0.2)));
    } else if (dice < 70) {
      take_over(guest);
    } else if (dice < 74) {
      guest.excuses.insert(Reason::kicked);
      const auto* match = guest.visitor.client().match();
      if (match != nullptr && !options_.server.keys.empty() && random_.chance(0.5)) {
        for (auto& other : guests_) {
          if (other.identity.name == guest.identity.name) other.excuses.insert(Reason::kicked);
        }
        harness_.kick(match->room, guest.identity.name);
      } else {
        guest.visitor.ask_for_kick();
      }
    } else if (dice < 78) {
      guest.excuses.insert(Reason::left);
      guest.visitor.client().leave();
    } else {
      trouble_the_server(dice - 78, span);
    }
  }

  // Each message is sent twice. A room may also turn slow, which moves it or its neighbours.
  void act_as_backend() {
    const auto id = std::to_string(1'000'000 + ++messages_sent_);
    const auto* room = pick({"red", "blue", "auto-1"});
    for (int count = 0; count < 2; ++count) harness_.send_message(room, id, id);
    if (options_.tick_threads == 1 || !random_.chance(0.2) || is_down()) return;
    if (random_.chance(0.8)) room = pick({drill_rooms[0], drill_rooms[0], drill_rooms[1]});
    was_slow_ = true;
    harness_.set_room_step_cost(*slow_rooms_.insert(room).first, from_seconds(1.5 / world_.hertz));
  }

  // Somebody who may have a seat in the save comes to take it.
  void play_from_a_save() {
    const auto who = guests_[random_.below(static_cast<std::uint32_t>(guests_.size()))].identity;
    harness_.save_room(who.room.empty() ? "auto-1" : who.room, "save");
    if (harness_.saves().empty() || guests_.size() >= max_visitors) return;
    const auto room = "copy " + std::to_string(guests_.size());
    harness_.open_save(room, "save", draw_span(0, 20));
    pass(draw_span(0, 0.2));
    join(draw_link(), {who.name, room}).excuses.insert(Reason::room_full);
  }

  // The rooms that have names fall asleep, and one of their players comes back.
  void redeploy() {
    for (auto& guest : guests_) guest.excuses.insert({Reason::server_stopped, Reason::draining});
    for (const auto& room : harness_.rooms()) {
      if (!room.name.starts_with("auto-")) ticks_at_sleep_[room.name] = room.tick;
    }
    harness_.stop_server();
    restart();
    auto& guest = guests_[random_.below(static_cast<std::uint32_t>(guests_.size()))];
    if (!guest.identity.room.empty()) take_over(guest);
  }

  // Whoever plays must outlast it. One who was about to be told of their end finds only that their seat has gone.
  void crash(Duration down) {
    for (auto& guest : guests_) {
      note_outage(guest, down + 1s);
      if (!guest.excuses.empty()) excuse_a_drop(guest);
      if (guest.partition) guest.partition->first_step.reset();
      guest.may_have_gone_silent = true;
    }
    harness_.restart_server();
    harness_.stall_server(down);
    stalled_until_ = harness_.now() + down;
  }

  // Slow steps would then make its rooms take longer to catch up than any patience.
  [[nodiscard]] bool is_down() const noexcept { return options_.server.recover && harness_.now() <= stalled_until_; }

  void restart() {
    for (auto& guest : guests_) {
      excuse_a_drop(guest);
      guest.may_have_gone_silent = true;
      if (guest.partition) guest.partition->first_step.reset();
    }
    harness_.restart_server();
    stalled_until_ = std::max(stalled_until_, harness_.now());
  }

  void partition(Guest& guest, Duration span) {
    const auto [up, down] = pick({std::pair{true, true}, {true, false}, {false, true}});
    auto& player = guest.visitor.player();
    set_link_one_way(player, Direction::to_server, up ? Link{.loss = 1} : guest.link);
    set_link_one_way(player, Direction::to_client, down ? Link{.loss = 1} : guest.link);
    guest.partition = Partition{harness_.now() + span, up};
  }

  // The same account joins from elsewhere, while its seat is in use or is being held.
  void take_over(Guest& guest) {
    const bool has_a_seat = guest.visitor.client().match() != nullptr && !guest.has_heir;
    if (options_.server.keys.empty() || !has_a_seat || guest.identity.spectates || guests_.size() >= max_visitors)
      return;
    guest.has_heir = true;
    guest.excuses.insert(Reason::replaced);
    join(draw_link(), guest.identity);
  }

  void trouble_the_server(std::uint32_t dice, Duration span) {
    if (dice < 7) {
      for (auto& guest : guests_) note_outage(guest, span);
      stalled_until_ = std::max(stalled_until_, harness_.now() + span);
      harness_.stall_server(span);
    } else if (dice < 14) {
      if (is_down()) return;
      was_slow_ = true;
      harness_.set_step_cost(from_seconds(pick({0.0, 0.5, 1.5}) / world_.hertz));
    } else if (dice < 20) {
      for (int count = 0; count < 20; ++count) harness_.inject(tap_.replayable);
      // If a partition had swallowed that datagram, its sender has now been heard.
      for (auto& guest : guests_) {
        if (guest.partition) guest.partition->first_step.reset();
      }
    } else if (options_.server.empty_rooms == EmptyRooms::sleep && random_.chance(0.7)) {
      redeploy();
    } else {
      restart();
    }
  }

  void pass(Duration span) {
    for (const auto end = harness_.now() + span; harness_.now() < end;) {
      harness_.run_for(std::min<Duration>(100ms, end - harness_.now()));
      for (auto& guest : guests_) {
        withdraw_excuse(guest);
        if (guest.partition) check_absence(guest);
        if (!guest.partition || harness_.now() < guest.partition->until) continue;
        guest.partition.reset();
        guest.visitor.player().set_link(guest.link);
      }
      std::set<std::string> names;
      for (const auto& room : harness_.rooms()) {
        require(names.insert(room.name).second, "a name leads to one room");
        require(room.players <= options_.server.room_size, "no room is overfilled");
        require(room.tick >= ticks_at_sleep_[room.name], "a room wakes where it fell asleep");
        const auto& ledger = room.ledger;
        const auto ticks_before = room.tick - options_.first_tick - ledger.run;
        const bool may_have_loaded =
            options_.server.recover || room.name.starts_with("copy") || harness_.sleeping_rooms().contains(room.name);
        if (ticks_before > 0 && loaded_rooms_.insert(room.name).second) ++coverage_->loaded_rooms;
        require(ledger.due == ledger.run + ledger.lost + ledger.paused + ledger.pending && ledger.pending >= 0 &&
                    (ticks_before == 0 || may_have_loaded),
                "the ledger balances");
      }
    }
    require(harness_.metrics().value("tactus_desyncs_total") == 0, "every verified state equals the server's");
    const auto heap = mallinfo2();
    require(heap.uordblks + heap.hblkhd < max_heap_bytes, "memory is bounded");
  }

  [[nodiscard]] const Witness* game_of(const Guest& guest) const {
    const auto* match = guest.visitor.client().match();
    return match != nullptr ? harness_.game<Witness>(match->room) : nullptr;
  }

  // Counted in steps, as the server's own stalls time nobody out. The margin is for packets that were under way.
  void check_absence(Guest& guest) {
    const auto* game = game_of(guest);
    const auto* seat = game != nullptr ? game->seat_of(guest.visitor.id()) : nullptr;
    if (seat == nullptr || !guest.partition->silences || guest.has_heir) return;
    auto& first_step = guest.partition->first_step;
    first_step = first_step.value_or(game->steps());
    const auto steps = game->steps() - *first_step;
    require(steps < world_.ticks_in(to_seconds(server_timeout) + 1.5) || seat->presence == Witness::Presence::away,
            "a player who is not heard is away");
  }

  void recover() {
    harness_.set_step_cost(0s);
    for (const auto& room : slow_rooms_) harness_.set_room_step_cost(room, 0s);
    for (auto& guest : guests_) {
      guest.link = pick({Link::lan(), Link::broadband(), Link::wifi()});
      if (!guest.partition) guest.visitor.player().set_link(guest.link);
    }
    pass(from_seconds(longest_outage_seconds));
    const auto& newcomer = join(Link::wifi(), {"newcomer"});
    pass(2s);
    for (auto& guest : guests_) guest.visitor.fall_silent();
    pass(4s);

    require(newcomer.visitor.client().state() == ClientState::playing, "a newcomer can join");
    std::set<std::size_t> threads;
    for (const auto& room : harness_.rooms()) threads.insert(room.thread);
    if (threads.size() > 1) ++coverage_->spread_out;
    coverage_->moves += static_cast<std::uint64_t>(harness_.metrics().value("tactus_room_moves_total"));

    // Each room stands still at a time of its own.
    std::vector<const Guest*> unchecked;
    for (const auto& guest : guests_) unchecked.push_back(&guest);
    const auto all_checked = [&] {
      std::erase_if(unchecked, [&](const Guest* guest) { return check_outcome(*guest); });
      return unchecked.empty();
    };
    require(harness_.run_until(all_checked), "every room ticks");
  }

  // False if it is too soon to tell.
  bool check_outcome(const Guest& guest) {
    const auto& client = guest.visitor.client();
    const auto& who = guest.identity;
    if (const auto reason = client.ending().reason; reason != Reason::none) {
      require(is_excused(guest, reason),
              "a client had cause to close as " + std::string{name_of(reason)} + " " + client.ending().text);
      if (reason == Reason::replaced) ++coverage_->takeovers;
    } else {
      const auto* game = game_of(guest);
      const auto cycle = world_.ticks_in(World::cycle_seconds);
      // A client that rolls back is ahead of the server.
      if (game == nullptr || game->tick() % cycle != cycle - world_.ticks_in(0.45)) return false;

      guest.visitor.check_recovery(*game);
      require(who.room.empty() ? client.match()->room.starts_with("auto-") : client.match()->room == who.room,
              "each is in the room that they asked for");
      const auto account = who.room.starts_with("copy") ? who.room + who.name : who.name;
      require(surviving_accounts_.insert(account).second, "an account has one seat");
      const auto absences = who.spectates ? 0 : game->seat_of(guest.visitor.id())->absences;
      require(absences == 0 || guest.may_have_gone_silent, "nobody is away without cause");
      coverage_->absences += static_cast<std::uint64_t>(absences);
      ++coverage_->recovered;
    }
    coverage_->rollbacks += client.stats().mispredictions;
    coverage_->recoveries += client.stats().recoveries;
    coverage_->resumes += client.stats().resumes;
    return true;
  }

  [[nodiscard]] bool is_excused(const Guest& guest, Reason reason) const {
    if (reason == Reason::overloaded) return was_slow_ && options_.server.max_load < 1;
    if (guest.has_had_corruption && guest.visitor.was_refused_with_a_hint()) return true;
    if (guest.excuses.contains(reason) || reason != Reason::room_full) return guest.excuses.contains(reason);
    const auto is_rival = [&](const Guest& other) {
      return !other.identity.spectates && other.identity.room == guest.identity.room;
    };
    return !guest.identity.room.empty() &&
           std::cmp_greater(std::ranges::count_if(guests_, is_rival), options_.server.room_size);
  }

  Coverage* coverage_;
  World world_;
  std::set<std::string> ended_matches_;
  Tap tap_;
  HarnessOptions options_;
  std::deque<Guest> guests_;
  Harness harness_;
  TimePoint stalled_until_;
  bool was_slow_ = false;
  std::set<std::string> slow_rooms_;
  int messages_sent_ = 0;
  std::map<std::string, std::int64_t> ticks_at_sleep_;
  std::set<std::string> loaded_rooms_;
  std::set<std::string> surviving_accounts_;
};

}  // namespace

void run_one_server(std::uint64_t seed, Coverage& coverage) { Scenario{seed, coverage}.run(); }

}  // namespace tactus::simulator
