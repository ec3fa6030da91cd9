// Three servers pass rooms among them, while their links, their players' links and they themselves fail.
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

constexpr std::size_t max_guests = 8;

class HandOvers : Dice {
 public:
  HandOvers(std::uint64_t seed, Coverage& coverage)
      : Dice{seed},
        coverage_{&coverage},
        tap_{Witness::type(seed).schema},
        options_{draw_options(seed)},
        harness_{Witness::type(seed), options_} {
    servers_ = {harness_.server_address(), harness_.add_server(), harness_.add_server()};
  }

  void run() {
    for (auto& match : matches_) open(match);
    for (auto count = 2 + random_.below(3); count > 0; --count) join(pick_from(matches_));
    pass(2s);
    for (auto rounds = 2 + random_.below(5); rounds > 0; --rounds) {
      auto& match = pick_from(matches_);
      begin_hand_over(match);
      for (auto faults = random_.below(3); faults > 0; --faults, ++coverage_->faults) {
        run_to_some_point(match);
        cause_trouble(match);
      }
      pass(draw_span(0, 2));
      send_message(match);
    }
    recover();
  }

 private:
  struct Match {
    std::string room;
    std::uint64_t seed = 0;
    std::string owner;  // empty while it is on no server
    std::string last_owner;
    std::string heir;               // of its latest hand-over
    std::set<std::string> visited;  // its players may need any of them to show the way
    bool is_offered = false;        // to that heir, which has yet to take it or give it up
    bool has_stopped = false;
    bool may_be_lost = false;
    bool may_lose_players = false;
    std::string last_message;
  };

  struct Guest {
    Guest(Harness& harness, const World& world, VisitorId id, const PlayerOptions& options, std::uint64_t seed,
          Match& its)
        : visitor{harness, world, id, options, seed},
          link{options.link},
          join_may_time_out{is_harsh(link)},
          has_had_corruption{link.corruption > 0},
          match{&its} {}

    Visitor visitor;
    Link link;
    bool join_may_time_out;
    bool has_had_corruption;
    Match* match;
    TimePoint cut_off_until;
    std::set<Reason> excuses;
  };

  HarnessOptions draw_options(std::uint64_t seed) {
    auto options = draw_server(seed, world_);
    options.on_datagram = [this](Direction direction, std::string_view datagram) {
      tap_.see(direction, datagram, options_.server.max_datagram_bytes);
    };
    auto& server = options.server;
    server.keys = {std::string(32, 'k')};
    if (seed % 3 == 0) server.web.listen = "gateway:8080";
    server.client_timeout = 2s;
    server.seat_grace = 1min;
    server.on_room_closed = [this](const ClosedRoom& room) {
      require(ended_matches_.insert(room.match_id).second, "a match ends once");
      require(room.error.empty(), "no room crashes: " + room.error);
    };
    server.log = [this](const LogEntry& entry) {
      if (entry.message == "room taken over") ++coverage_->hand_overs;
      if (entry.message == "room not handed over") ++coverage_->failed_hand_overs;
      if (entry.message == "room taken over" || entry.message == "room not taken over") {
        for (auto& match : matches_) match.is_offered &= match.room != std::get<std::string>(entry.fields[0].value);
      }
      if (entry.message.starts_with("room given up")) is_any_unconfirmed_ = true;
    };
    return options;
  }

  void open(Match& match) {
    harness_.use_server(pick_from(servers_));
    require(harness_.open_room(match.room, "", 1h).get().ok(), "a room opens");
    match.seed = harness_.game<Witness>(match.room)->seed();
    find_owners();
  }

  // Some come to a server that the room has left.
  void join(Match& match) {
    if (guests_.size() >= max_guests || match.may_lose_players) return;
    harness_.use_server(
        *std::next(match.visited.begin(), random_.below(static_cast<std::uint32_t>(match.visited.size()))));
    const bool spectates = random_.chance(0.2);
    auto options = draw_player(draw_link());
    options.in_browser = !options_.server.web.listen.empty() && guests_.size() % 2 == 0;
    options.client.timeout = 3s;
    options.client.connect_timeout = options.client.reconnect_time = 1min;
    options.client.token = mint_token(options_.server.keys[0], {.player = std::to_string(guests_.size()),
                                                                .room = match.room,
                                                                .expires = harness_.wall_time() + 1h,
                                                                .spectator = spectates});
    auto& guest = guests_.emplace_back(harness_, world_, static_cast<VisitorId>(guests_.size() + 1), options,
                                       random_.next(), match);
    const bool comes_to_heir = match.is_offered && harness_.server_address() == match.heir;
    guest.join_may_time_out |= comes_to_heir || harness_.now() < joins_held_up_until_;
    if (spectates) guest.excuses.insert(Reason::timed_out);  // their places are not held
    ++coverage_->visitors;
  }

  void begin_hand_over(Match& match) {
    harness_.set_server_link(pick({Link::lan(), Link::lan(), Link::broadband(), Link::wifi(), Link::bad()}));
    if (match.owner.empty()) return;
    match.heir = pick_from(servers_);
    harness_.use_server(match.owner);
    if (random_.chance(0.8)) {
      match.is_offered = true;
      harness_.hand_over_room(match.room, match.heir);
    } else if (match.heir != match.owner && !std::exchange(has_emptied_one_, true)) {
      for (auto& other : matches_) {
        if (other.owner != match.owner) continue;
        other.heir = match.heir;
        other.is_offered = true;
      }
      harness_.hand_over_server(match.heir, 1h);
    }
  }

  // The last steps of a hand-over are short, so they are aimed at.
  void run_to_some_point(Match& match) {
    const auto aim = random_.below(4);
    if (aim == 0) return pass(draw_span(0, 1));
    const auto is_there = [&, owner = match.owner] {
      return aim == 1   ? match.has_stopped
             : aim == 2 ? match.owner != owner
                        : !match.owner.empty() && match.owner != owner;
    };
    for (const auto end = harness_.now() + 2s; !is_there() && harness_.now() < end;) pass(4ms);
    pass(draw_span(0, pick({0.002, 0.03, 0.2})));
  }

  void cause_trouble(Match& match) {
    if (match.has_stopped || match.owner.empty()) ++coverage_->interrupted_hand_overs;
    auto& guest = pick_from(guests_);
    auto& player = guest.visitor.player();
    const auto span = draw_span(0, 4);
    const auto dice = random_.below(100);
    harness_.use_server(match.heir.empty() || random_.chance(0.5) ? match.last_owner : match.heir);
    if (dice < 20) {
      harness_.set_server_link({.loss = 1});
      servers_cut_off_until_ = harness_.now() + span;
      hold_up_joins(span);
    } else if (dice < 35) {
      harness_.stall_server(span);
      hold_up_joins(span);
    } else if (dice < 50) {
      crash();
    } else if (dice < 68) {
      set_link_one_way(player, pick({Direction::to_server, Direction::to_client}), {.loss = 1});
      guest.cut_off_until = harness_.now() + span;
      guest.join_may_time_out = true;
    } else if (dice < 74) {
      player.pause(span);
    } else if (dice < 80) {
      player.change_address();
    } else if (dice < 90) {
      join(match);
    } else if (dice < 94) {
      guest.excuses.insert(Reason::kicked);
      guest.visitor.ask_for_kick();
    } else if (dice < 97) {
      guest.excuses.insert(Reason::left);
      guest.visitor.client().leave();
    } else {
      for (int count = 0; count < 20; ++count) harness_.inject(tap_.replayable);
    }
  }

  // Whoever comes to an heir waits for the hand-over's outcome, or until the heir gives up on a silent giver.
  void hold_up_joins(Duration span) {
    for (auto& guest : guests_) guest.join_may_time_out = true;
    joins_held_up_until_ = std::max(joins_held_up_until_, harness_.now() + span + 3s);
  }

  // An heir that dies before it holds the room must cost nothing.
  void crash() {
    const auto server = harness_.server_address();
    for (auto& match : matches_) {
      const bool is_changing_hands = match.owner.empty() || match.has_stopped;
      match.may_be_lost |= match.owner == server || is_changing_hands;
      match.may_lose_players |= match.may_be_lost || match.visited.contains(server);
    }
    harness_.restart_server();
    harness_.stall_server(draw_span(0, 1));
  }

  // As a backend does, it sends the same again until it has an answer.
  void send_message(Match& match) {
    const auto id = std::to_string(1'000'000 + ++messages_sent_);
    for (int attempt = 0; attempt < 3 && !match.may_lose_players; ++attempt) {
      harness_.use_server(match.last_owner);
      if (harness_.send_message(match.room, id, id).get().ok()) match.last_message = id;
      pass(draw_span(0, 0.3));
    }
  }

  void pass(Duration span) {
    const auto end = harness_.now() + span;
    do {
      harness_.run_for(std::min<Duration>(50ms, end - harness_.now()));
      if (servers_cut_off_until_ && harness_.now() >= *servers_cut_off_until_) {
        servers_cut_off_until_.reset();
        harness_.set_server_link(Link::lan());
      }
      for (auto& guest : guests_) {
        if (harness_.now() >= guest.cut_off_until) guest.visitor.player().set_link(guest.link);
      }
      find_owners();
    } while (harness_.now() < end);
  }

  void find_owners() {
    for (auto& match : matches_) match.owner.clear();
    for (const auto& server : servers_) {
      harness_.use_server(server);
      for (const auto& room : harness_.rooms()) {
        const auto& ledger = room.ledger;
        require(ledger.due == ledger.run + ledger.lost + ledger.paused + ledger.pending && ledger.pending >= 0,
                "the ledger balances");
        auto* match = std::ranges::find(matches_, harness_.game<Witness>(room.name)->seed(), &Match::seed);
        if (match == matches_.end()) continue;
        require(std::exchange(match->owner, server).empty(), "a room never has two owners");
        match->visited.insert(match->last_owner = server);
        match->has_stopped = ledger.pending > 0;
      }
    }
  }

  void recover() {
    for (auto& guest : guests_) guest.link = pick({Link::lan(), Link::broadband(), Link::wifi()});
    pass(14s);
    for (auto& guest : guests_) guest.visitor.fall_silent();
    pass(4s);
    for (auto& match : matches_) check_outcome(match);
    for (const auto& server : servers_) {
      harness_.use_server(server);
      require(harness_.metrics().value("tactus_desyncs_total") == 0, "every verified state equals the server's");
      harness_.stop_server();
    }
  }

  void check_outcome(const Match& match) {
    if (match.owner.empty()) return require(match.may_be_lost || is_any_unconfirmed_, "no match is lost");
    harness_.use_server(match.owner);
    const auto& game = *harness_.game<Witness>(match.room);
    require(game.last_message() >= match.last_message || match.may_be_lost, "a message that was answered has counted");
    const auto cycle = world_.ticks_in(World::cycle_seconds);
    // A client that rolls back is ahead of the server.
    require(harness_.run_until([&] { return game.tick() % cycle == cycle - world_.ticks_in(0.45); }),
            "every room ticks");

    for (const auto& guest : guests_) {
      if (guest.match != &match) continue;
      const auto& client = guest.visitor.client();
      const auto reason = client.ending().reason;
      coverage_->recoveries += client.stats().recoveries;
      if (reason != Reason::none) {
        // Until it is seated a client has nothing to resume, so one silence ends it.
        const bool failed_to_join =
            (reason == Reason::timed_out && client.match() == nullptr && guest.join_may_time_out) ||
            (guest.has_had_corruption && guest.visitor.was_refused_with_a_hint());
        require(match.may_lose_players || failed_to_join || guest.excuses.contains(reason),
                "a client had cause to close as " + std::string{name_of(reason)} + " " + client.ending().text);
      } else if (!match.may_lose_players || game.seat_of(guest.visitor.id()) != nullptr) {
        guest.visitor.check_recovery(game);
        ++coverage_->recovered;
      }
    }
  }

  Coverage* coverage_;
  World world_;
  Tap tap_;
  std::set<std::string> ended_matches_;
  bool is_any_unconfirmed_ = false;
  HarnessOptions options_;
  std::array<Match, 2> matches_{{{"red"}, {"blue"}}};
  std::deque<Guest> guests_;
  Harness harness_;
  std::vector<std::string> servers_;
  std::optional<TimePoint> servers_cut_off_until_;
  TimePoint joins_held_up_until_;
  bool has_emptied_one_ = false;
  int messages_sent_ = 0;
};

}  // namespace

void run_hand_overs(std::uint64_t seed, Coverage& coverage) { HandOvers{seed, coverage}.run(); }

}  // namespace tactus::simulator
