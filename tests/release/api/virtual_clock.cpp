// Whole matches in the harness.
#include <filesystem>
#include <random>

#include <tactus/harness.hpp>
#include <tactus/playback.hpp>
#include <tactus/token.hpp>

#include "checks.hpp"
#include "probe.hpp"

namespace release {
namespace {

using Texts = std::vector<std::string>;

// What a player's latest frame held, since a frame does not last.
struct Screen {
  auto watch() {
    return [this](Client& /*client*/, const Frame& frame, TimePoint present) {
      EXPECT(present > presented && frame.render_tick() >= render_tick);
      presented = present;
      for (const Event& event : frame.events()) {
        EXPECT(event.tick > 0 && event.tick <= frame.newest_tick());
        events.emplace_back(event.data);
      }
      if (frame.players().empty()) return;
      render_tick = frame.render_tick();
      starved = frame.starved();
      delay = frame.delay();
      speed = frame.speed();
      title = frame.room().text(1);
      first_name = frame.players()[0].name;
      first_jumps = frame.players()[0].integer(0);
      anyone_away = std::ranges::any_of(frame.players(), &Player::away);
      entities = frame.entities().size();
      sees_secret = frame.scene().entity(Probe::secret) != nullptr;
      sees_distant = frame.scene().entity(Probe::distant) != nullptr;
      if (const Entity* own = frame.own_entity()) {
        position = own->number(Probe::x);
        facing = own->rotation(Probe::facing);
        label = own->text(Probe::label);
      }
    };
  }

  TimePoint presented;
  Texts events;
  double render_tick = 0, speed = 0, position = 0;
  Duration delay{};
  std::string title, first_name, label;
  std::int64_t first_jumps = 0;
  std::size_t entities = 0;
  Rotation facing;
  bool starved = false, anyone_away = false, sees_secret = false, sees_distant = false;
};

HarnessPlayer& seat(Harness& harness, PlayerOptions options = {}) {
  auto& player = harness.join(std::move(options));
  EXPECT(harness.run_until([&] { return player.client().state() == ClientState::playing; }));
  return player;
}

void order(Harness& harness, Client& client, const Texts& commands) {
  for (const auto& command : commands) EXPECT(client.send_command(command) == SendResult::queued);
  harness.run_for(1s);
}

Reason ending_of(Harness& harness, const Client& client) {
  EXPECT(harness.run_until([&] { return client.state() == ClientState::closed; }, 60s));
  return client.ending().reason;
}

void check_snapshot_match() {
  std::vector<ClosedRoom> closed;
  Texts logged;
  std::array<std::size_t, 2> bytes{};
  Screen ada_sees, bob_sees, eve_sees;
  Harness harness{GameType::of<Probe>(),
                  {.server = {.room_size = 4,
                              .game_options = {{"title", "final"}},
                              .on_room_closed = [&](const ClosedRoom& room) { closed.push_back(room); },
                              .log = [&](const LogEntry& entry) { logged.push_back(entry.message); }},
                   .job_time = 50ms,
                   .on_datagram = [&](Direction way, std::string_view data) {
                     bytes.at(way == Direction::to_client) += data.size();
                   }}};
  auto& ada = harness.join({.client = {.name = "ada", .room = "r"}, .on_frame = ada_sees.watch()}).client();
  EXPECT(ada.state() == ClientState::connecting && ada.match() == nullptr && ada.join_progress() < 1);
  EXPECT(ada.send_command("early") == SendResult::not_playing);
  harness.run_for(1s);
  auto& bob =
      seat(harness, {.client = {.name = "bob", .room = "r"}, .link = Link::broadband(), .on_frame = bob_sees.watch()})
          .client();
  auto& eve = seat(harness, {.client = {.room = "r", .spectate = true}, .on_frame = eve_sees.watch()}).client();

  const Match& match = *ada.match();
  EXPECT(match.room == "r" && match.player == 0 && match.tick_rate == Rate{60} && match.schema == Probe::schema());
  EXPECT(match.game == "probe" && match.game_version == "7" && match.mode == Mode::snapshot);
  EXPECT(eve.match()->player == spectators && ada.join_progress() == 1 && ada.game<Probe>() == nullptr);
  EXPECT(harness.game<Probe>() == harness.game<Probe>("r") && harness.game<Probe>("other") == nullptr);
  const Probe& game = *harness.game<Probe>();
  const auto& notes = game.notes();
  EXPECT(notes.setup.room == "r" && notes.setup.rate == Rate{60} && notes.setup.room_size == 4);

  ada.set_input({.axes = {1, 0, 3}, .buttons = 0b10});
  order(harness, ada, {"shout", "whisper", "team", "score", "bonus", "job", "bad job"});
  EXPECT(game.was_told("join 0 ada") && game.was_told("join 1 bob"));
  EXPECT(game.was_told("done 1 did sums") && game.was_told("failed 2 no luck") && notes.offered > 0s);
  EXPECT(notes.input.axes[2] == 3 && notes.input.held[1] && notes.input.view_lag > 0s && notes.seen_tick > 30);
  EXPECT(ada_sees.events == Texts{"to all", "to one"} && bob_sees.events == Texts{"to all", "to some"});
  EXPECT(eve_sees.events == bob_sees.events);
  EXPECT(ada_sees.sees_secret && eve_sees.sees_secret && !bob_sees.sees_secret);
  EXPECT(!ada_sees.sees_distant && eve_sees.sees_distant && ada_sees.entities == 4);
  EXPECT(near(ada_sees.position, 1, 0.2) && near(ada_sees.facing.y, 0.6, 0.01) && ada_sees.label == "guessed");
  EXPECT(bob_sees.title == "final" && bob_sees.first_name == "ada" && bob_sees.first_jumps == 1);
  EXPECT(!ada_sees.starved && ada_sees.delay > 0s && near(ada_sees.speed, 1, 0.05));

  const ClientStats stats = ada.stats();
  EXPECT(stats.commands_sent == 7 && stats.commands_confirmed == 7 && stats.round_trip > 0s);
  EXPECT(stats.bytes_sent > 0 && stats.bytes_sent < bytes[0] && stats.bytes_received > 0 &&
         stats.bytes_received < bytes[1]);
  const Metrics metrics = harness.metrics();
  EXPECT(metrics.value("game_points_total") == 11 && metrics.value("game_pawns") == 2);
  EXPECT(metrics.value("tactus_jobs_total") == 2 && metrics.value("tactus_jobs_total", "failed") == 1);
  EXPECT(metrics.value("tactus_tick_duration_seconds_count") > 100);
  EXPECT(metrics.text().find("\ntactus_clients 2\n") != std::string::npos);
  EXPECT_THROWS(std::out_of_range, metrics.value("no_such_metric"));
  EXPECT(harness.trace().find("\"probing\"") != std::string::npos);
  const RoomStatus room = harness.rooms().at(0);
  EXPECT(room.name == "r" && room.players == 2 && room.spectators == 1 && room.tick == room.ledger.run);

  EXPECT(ada.send_command(std::string(max_message_bytes + 1, 'x')) == SendResult::too_large);
  order(harness, bob, {"kick"});
  EXPECT(ending_of(harness, bob) == Reason::kicked && bob.ending().text == "as asked" &&
         game.was_told("leave 1 kicked"));
  eve.leave();
  EXPECT(eve.ending().reason == Reason::left);
  order(harness, ada, {"end"});
  EXPECT(ending_of(harness, ada) == Reason::match_over && ada.ending().text == "a draw");
  EXPECT(closed.size() == 1 && closed[0].room == "r" && closed[0].reason == Reason::match_over);
  EXPECT(closed[0].result == "a draw" && closed[0].ledger.run > room.tick && std::ranges::count(logged, "joined") == 3);

  auto& crasher = seat(harness).client();
  order(harness, crasher, {"crash"});
  EXPECT(ending_of(harness, crasher) == Reason::room_crashed && closed.at(1).error == "as asked");
}

void check_playback(const std::filesystem::path& file, std::int64_t ticks) {
  const std::vector games{GameType::of<Probe>()};
  Playback opened{file, games};
  Playback playback{std::move(opened)};
  playback = Playback{file, games};
  EXPECT(playback.last_tick() - playback.first_tick() == ticks && playback.match().game == "probe");
  EXPECT(playback.match().mode == Mode::lockstep && playback.ending().text == "a draw");
  const Frame& frame = playback.frame(100);
  EXPECT(frame.render_tick() == 100 && frame.room().integer(0) == 100 &&
         frame.scene().entity(Probe::secret) != nullptr);
  EXPECT_THROWS(std::runtime_error, Playback{file, {GameType::of<Bare>()}});
}

void check_lockstep_match() {
  const auto folder =
      std::filesystem::temp_directory_path() / ("tactus-release-" + std::to_string(std::random_device{}()));
  std::filesystem::create_directory(folder);
  ClosedRoom closed;
  Desync desync;
  Harness harness{GameType::of<Probe>(),
                  {.server = {.mode = Mode::lockstep,
                              .record = folder.string(),
                              .on_room_closed = [&](const ClosedRoom& room) { closed = room; },
                              .on_desync = [&](const Desync& found) { desync = found; }}}};
  auto& bot = seat(harness, {.link = Link::wifi(), .bot = true}).client();
  harness.run_for(2s);
  auto& late = seat(harness, {.client = {.name = "late"}, .display = {.stamp_noise = 200us}});
  auto& client = late.client();
  EXPECT(client.match()->mode == Mode::lockstep && client.game<Probe>() != nullptr && client.game<Bare>() == nullptr);
  EXPECT(client.game<Probe>()->notes().loaded && !client.divergence());

  const auto tick = late.corrupt_state();
  EXPECT(harness.run_until([&] { return client.stats().repairs == 1; }));
  const auto divergence = client.divergence().value_or(Divergence{});
  EXPECT(tick == divergence.tick && tick == desync.tick && !desync.part.empty() && divergence.part == desync.part);
  EXPECT(desync.player == "late" && client.stats().desyncs == 1);
  EXPECT(bot.stats().desyncs == 0 && bot.stats().commands_confirmed > 5);

  order(harness, client, {"end"});
  EXPECT(ending_of(harness, bot) == Reason::match_over);
  check_playback(closed.recording, closed.ledger.run);
  std::filesystem::remove_all(folder);
}

void check_outages() {
  Screen screen;
  Harness harness{GameType::of<Probe>(), {.server = {.client_timeout = 2s}}};
  seat(harness, {.on_frame = screen.watch()});
  auto& player = seat(harness, {.client = {.timeout = 3s}});
  auto& client = player.client();
  const auto& game = *harness.game<Probe>();

  player.change_address();
  order(harness, client, {"score"});
  EXPECT(client.stats().commands_confirmed == 1);

  player.set_link({.loss = 1});
  harness.run_for(4s);
  EXPECT(client.state() == ClientState::reconnecting && game.was_told("away 1") && screen.anyone_away);
  int queued = 0;
  while (queued < 2000 && client.send_command("x") == SendResult::queued) ++queued;
  EXPECT(queued == 1024 && client.send_command("x") == SendResult::queue_full);
  player.set_link(Link::lan());
  EXPECT(harness.run_until([&] { return game.was_told("back 1") && client.stats().resumes == 1; }));

  player.pause(500ms);
  const auto sent = client.stats().bytes_sent;
  const TimePoint before = harness.now();
  harness.run_for(400ms);
  EXPECT(client.stats().bytes_sent == sent && harness.now() - before == 400ms);

  const auto dropped = harness.metrics().value("tactus_datagrams_dropped_total");
  harness.inject("not a packet");
  harness.run_for(50ms);
  EXPECT(harness.metrics().value("tactus_datagrams_dropped_total") == dropped + 1);

  harness.restart_server();
  EXPECT(harness.rooms().empty() && ending_of(harness, client) != Reason::none);
}

void check_stalls_and_stops() {
  for (const bool merged : {false, true}) {
    Harness harness{GameType::of<Probe>(), {.server = {.merge_catch_up = merged}}};
    auto& client = seat(harness).client();
    const auto& notes = harness.game<Probe>()->notes();
    harness.stall_server(500ms);
    harness.run_for(2s);
    EXPECT(merged ? notes.longest_step == 5 : notes.longest_step == 1 && notes.longest_backlog == 4);
    EXPECT(near(to_seconds(client.stats().server_lost), 0.42, 0.04));

    harness.set_step_cost(40ms);
    order(harness, client, {"forgive"});
    harness.set_step_cost({});
    harness.run_for(2s);
    EXPECT(client.stats().server_paused > 0s && harness.rooms().at(0).overruns > 0 && !client.closing_time());

    harness.drain_server(2s);
    harness.run_for(1s);
    EXPECT(near(notes.closing_in.value_or(0), 1, 0.1));
    EXPECT(near(to_seconds(client.closing_time().value_or(TimePoint{}) - harness.now()), 1, 0.1));
    EXPECT(ending_of(harness, client) == Reason::match_over && client.ending().text == "drained");
  }

  Harness harness{GameType::of<Bare>()};
  auto& client = harness.join().client();
  const auto start = harness.now();
  EXPECT(!harness.run_until([] { return false; }) && harness.now() - start == 30s);
  harness.stop_server();
  EXPECT(ending_of(harness, client) == Reason::server_stopped);
}

void check_admission() {
  const auto key = generate_key();
  Harness harness{GameType::of<Probe>(), {.server = {.keys = {key}, .audience = "eu"}}};
  const auto expires = harness.wall_time() + 1h;
  const auto token = mint_token(key, {"ada", "r", "eu", expires, R"({"match":{"map":1},"player":[2]})"});
  seat(harness, {.client = {.token = token}});
  harness.run_for(100ms);
  EXPECT(harness.game<Probe>()->notes().setup.match == R"({"map":1})" &&
         harness.game<Probe>()->was_told("join 0 ada[2]"));
  const auto watcher = mint_token(key, {"eve", "r", "eu", expires, "", true});
  EXPECT(seat(harness, {.client = {.token = watcher}}).client().match()->player == spectators);

  const auto refusal = [&](const ClientOptions& options) {
    return ending_of(harness, harness.join({options}).client());
  };
  EXPECT(refusal({}) == Reason::wrong_key);
  EXPECT(refusal({.token = mint_token(key, {"bob", "r", "us", expires})}) == Reason::wrong_audience);
  EXPECT(refusal({.token = token, .game = "probe", .game_version = "8"}) == Reason::wrong_game);
  harness.shift_wall_clock(2h);
  EXPECT(refusal({.token = token}) == Reason::token_expired);
}

}  // namespace

void check_on_virtual_clock() {
  check_snapshot_match();
  check_lockstep_match();
  check_outages();
  check_stalls_and_stops();
  check_admission();
}

}  // namespace release
