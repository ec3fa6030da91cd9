// What needs no match. Each aggregate is made by position, by name and by default, so that a member which is moved,
// renamed or given another default is noticed. None is taken apart by a structured binding, so members may be appended.
#include <filesystem>
#include <numbers>

#include <tactus/bot_turn.hpp>
#include <tactus/client.hpp>
#include <tactus/frame.hpp>
#include <tactus/frame_pacer.hpp>
#include <tactus/game.hpp>
#include <tactus/game_metric.hpp>
#include <tactus/game_options.hpp>
#include <tactus/harness.hpp>
#include <tactus/input.hpp>
#include <tactus/limits.hpp>
#include <tactus/link.hpp>
#include <tactus/log.hpp>
#include <tactus/math.hpp>
#include <tactus/metrics.hpp>
#include <tactus/prediction.hpp>
#include <tactus/random.hpp>
#include <tactus/reason.hpp>
#include <tactus/saved_state.hpp>
#include <tactus/scene.hpp>
#include <tactus/schema.hpp>
#include <tactus/server.hpp>
#include <tactus/server_options.hpp>
#include <tactus/tick.hpp>
#include <tactus/time.hpp>
#include <tactus/token.hpp>

#include "checks.hpp"
#include "probe.hpp"

namespace release {
namespace {

template <class Enum>
constexpr bool count_from_zero(std::initializer_list<Enum> values) {
  int next = 0;
  return sizeof(Enum) == 1 && std::ranges::all_of(values, [&](Enum value) { return code(value) == next++; });
}

static_assert(count_from_zero({Mode::snapshot, Mode::lockstep}));
static_assert(count_from_zero({GameMetric::Type::counter, GameMetric::Type::gauge}));
static_assert(count_from_zero({GameOption::Type::number, GameOption::Type::integer, GameOption::Type::text}));
static_assert(count_from_zero({Field::Type::scalar, Field::Type::angle, Field::Type::rotation, Field::Type::integer,
                               Field::Type::text}));
static_assert(count_from_zero({LogLevel::info, LogLevel::warning, LogLevel::error}));
static_assert(count_from_zero({Direction::to_server, Direction::to_client}));
static_assert(count_from_zero({ClientState::connecting, ClientState::playing, ClientState::reconnecting,
                               ClientState::closed}));
static_assert(count_from_zero({SendResult::queued, SendResult::not_playing, SendResult::too_large,
                               SendResult::queue_full}));
static_assert(count_from_zero({PacerOptions::Stamps::vsync, PacerOptions::Stamps::noisy,
                               PacerOptions::Stamps::variable}));
static_assert(count_from_zero({Pace::Action::draw, Pace::Action::update, Pace::Action::skip}));

static_assert(max_axes == 16 && max_buttons == 32 && max_kinds == 256 && max_fields == 64 && max_entities == 262'144);
static_assert(max_sightings == 4'194'304 && max_room_size == 1000 && max_name_bytes == 64);
static_assert(max_message_bytes == 16'384 && max_jobs == 64 && max_game_metrics == 32);
static_assert(max_state_parts == 15 && max_state_bytes == 67'108'864 && spectators == 65'535);

static_assert(std::is_same_v<PlayerId, std::uint16_t> && sizeof(Reason) == 2);
static_assert(std::is_same_v<Clock, std::chrono::steady_clock> && std::is_same_v<Duration, std::chrono::nanoseconds>);
static_assert(std::is_same_v<TimePoint, std::chrono::time_point<Clock, Duration>>);
static_assert(std::is_same_v<GameOptions::Values, std::map<std::string, std::string, std::less<>>>);
static_assert(std::has_virtual_destructor_v<Game> && std::has_virtual_destructor_v<HarnessPlayer>);
static_assert(to_seconds(1500ms) == 1.5 && from_seconds(0.25) == 250ms);

// Users stand in for these two in their own tests, so neither may gain a pure virtual function.
struct FakePrediction : Prediction {
  virtual ~FakePrediction() = default;
  const Scene& scene() const noexcept override { return *shown; }
  const PlayerInput& input() const noexcept override { return given; }
  std::int64_t number() const noexcept override { return 1; }
  double seconds() const noexcept override { return 0.5; }
  RecordWriter edit(const Entity& entity) override { return edited->add(entity.kind, entity.id); }
  RecordWriter teleport(const Entity& entity) override { return edit(entity); }

  const Scene* shown = nullptr;
  Scene* edited = nullptr;
  PlayerInput given;
};

struct FakePlayer final : HarnessPlayer {
  Client& client() noexcept override { std::terminate(); }
  void set_link(const Link& /*link*/) noexcept override {}
  void pause(Duration /*span*/) noexcept override {}
  void change_address() override {}
  std::optional<std::int64_t> corrupt_state() override { return std::nullopt; }
};

void check_reasons() {
  struct Row {
    Reason reason;
    int number;
    std::string_view name;
  };
  for (const auto& row : std::initializer_list<Row>{
           {Reason::none, 0, "none"},
           {Reason::left, 100, "left"},
           {Reason::unreachable, 101, "unreachable"},
           {Reason::timed_out, 102, "timed_out"},
           {Reason::protocol_error, 103, "protocol_error"},
           {Reason::too_slow, 104, "too_slow"},
           {Reason::wrong_key, 200, "wrong_key"},
           {Reason::wrong_protocol, 201, "wrong_protocol"},
           {Reason::bad_token, 202, "bad_token"},
           {Reason::token_expired, 203, "token_expired"},
           {Reason::wrong_audience, 204, "wrong_audience"},
           {Reason::wrong_game, 205, "wrong_game"},
           {Reason::room_full, 206, "room_full"},
           {Reason::server_full, 207, "server_full"},
           {Reason::already_ended, 208, "already_ended"},
           {Reason::draining, 209, "draining"},
           {Reason::refused_by_game, 210, "refused_by_game"},
           {Reason::needs_game, 211, "needs_game"},
           {Reason::no_such_room, 212, "no_such_room"},
           {Reason::overloaded, 213, "overloaded"},
           {Reason::match_over, 300, "match_over"},
           {Reason::kicked, 301, "kicked"},
           {Reason::replaced, 302, "replaced"},
           {Reason::server_stopped, 303, "server_stopped"},
           {Reason::room_crashed, 304, "room_crashed"},
           {Reason::room_empty, 305, "room_empty"},
           {Reason::desynced, 306, "desynced"},
       }) {
    EXPECT(code(row.reason) == row.number && name_of(row.reason) == row.name && !describe(row.reason).empty());
  }
  EXPECT(name_of(static_cast<Reason>(999)) == "unknown");
}

void check_numbers() {
  const Rate ntsc{120'000, 2002};
  EXPECT(ntsc.numerator() == 60'000 && ntsc.denominator() == 1001 && near(ntsc.hertz(), 59.94, 0.001));
  EXPECT(Rate::parse("60000/1001") == ntsc && Rate::parse("59.94") == Rate{2997, 50} && !Rate::parse("fast"));
  EXPECT(Rate{60}.denominator() == 1 && Rate{60}.span_of(1) == 16'666'667ns && ntsc.slots_in(1001s) == 60'000);
  EXPECT_THROWS(std::invalid_argument, Rate{1001});

  // SplitMix64's published first output for the seed 0.
  static_assert(Random{}.next() == 0xE220A8397B1DCDAFU);
  static_assert(Random{0}.below(1000) == 883 && Random{0}.chance(0.89) && !Random{0}.chance(0.88));
  Random random{5};
  EXPECT(std::get<0>(Random::members(random)) == 5 && near(Random{}.between(10, 20), 18.8331080821, 1e-9));

  EXPECT(near(tactus::sin(1), std::sin(1), 1e-15) && near(tactus::cos(1), std::cos(1), 1e-15));
  EXPECT(near(tactus::atan2(1, -1), 0.75 * std::numbers::pi, 1e-15) && tactus::atan2(0, 0) == 0);
}

void check_descriptions() {
  EXPECT(Field::scalar("f", -1, 2, 0.5) == Field{"f", Field::Type::scalar, -1, 2, 0.5, 0});
  EXPECT(Field::angle("f").size == 4096 && Field::angle("f", 8).size == 8 &&
         Field::angle("f").type == Field::Type::angle);
  EXPECT(Field::rotation("f").size == 12 && Field::rotation("f", 8).size == 8 &&
         Field::rotation("f").type == Field::Type::rotation);
  EXPECT(Field::integer("f", 1, 9) == Field{"f", Field::Type::integer, 1, 9, 1});
  EXPECT(Field::text("f", 8) == Field{.name = "f", .type = Field::Type::text, .size = 8});
  const auto schema = Probe::schema();
  EXPECT(schema == Probe::schema() && schema != Bare::schema() && schema.kinds[0] != schema.kinds[1]);
  EXPECT(find_named(schema.kinds, "marker") == 1U && !find_named(schema.axes, "marker"));

  EXPECT(GameMetric::counter("n", "h").type == GameMetric::Type::counter && GameMetric::counter("n", "h").name == "n");
  EXPECT(GameMetric::gauge("n", "h").type == GameMetric::Type::gauge && GameMetric::gauge("n", "h").help == "h");
  const std::vector declared{GameOption::number("speed", 1.5, 0, 9, "h"), GameOption::integer("lives", 3, 1, 5, "h"),
                             GameOption::text("map", "dune", "h")};
  const GameOptions options{declared, {{"lives", "4"}}};
  EXPECT(options.number("speed") == 1.5 && options.integer("lives") == 4 && options.text("map") == "dune");
  EXPECT(options.values().size() == 3 && GameOptions{}.values().empty());
  EXPECT_THROWS(std::invalid_argument, GameOptions{declared, {{"lives", "6"}}});
  EXPECT_THROWS(std::logic_error, options.number("map"));

  const auto bare = GameType::of<Bare>();
  EXPECT(bare.name == "game" && bare.version == "1" && !bare.saves && !bare.idles && !bare.bot && !bare.predict &&
         !bare.work);
  const auto probe = GameType::of<Probe>();
  EXPECT(probe.name == "probe" && probe.version == "7" && probe.schema == schema && probe.saves && probe.idles);
  EXPECT(probe.options.size() == 1 && probe.metrics.size() == 2 && probe.bot && probe.predict &&
         probe.work("it") == "did it");

  const std::unique_ptr<Game> game = bare.create({});
  static_assert(std::is_same_v<decltype(&Game::step), void (Game::*)(Tick&)>);
  Scene scene{bare.schema};
  scene.edit_room().set(0, 9);
  game->publish(scene);
  EXPECT(scene.room().integer(0) == 0 && !FakePlayer{}.corrupt_state());

  Writer out;
  EXPECT_THROWS(std::logic_error, out.write(1.5));
}

void check_scenes() {
  const auto schema = Probe::schema();
  Scene scene{schema};
  RecordWriter writer = scene.add(Probe::pawn, {4, 2}, {.owner = 3, .teleports = 9});
  writer.set(Probe::x, 1.5).set(Probe::facing, Rotation{1, 0, 0, 0}).set(Probe::label, std::string_view{"ada"});
  scene.add(Probe::marker, {5});
  scene.edit_room().set(0, 12);

  const Entity* pawn = scene.entity({4, 2});
  EXPECT(pawn != nullptr && pawn == scene.entity_of(3) && scene.entity({4, 1}) == nullptr);
  EXPECT(pawn->id == EntityId{4, 2} && pawn->kind == Probe::pawn && pawn->owner == 3 && pawn->teleports == 9);
  const Record& record = *pawn;
  EXPECT(record.number(Probe::x) == 1.5 && record.rotation(Probe::facing).x == 1 && record.text(Probe::label) == "ada");
  EXPECT_THROWS(std::logic_error, record.number(Probe::label));
  EXPECT(scene.entities().size() == 2 && !scene.entities()[1].owner && scene.room().integer(0) == 12);
  EXPECT(scene.schema() == schema && scene.players().empty() && scene.player(3) == nullptr);

  const Entity entity{record, {1, 2}, 3, 4, 5};
  EXPECT(entity.id == EntityId{1, 2} && entity.kind == 3 && entity.owner == 4 && entity.teleports == 5);
  const Player player{record, 1, "ada", true};
  EXPECT(player.id == 1 && player.name == "ada" && player.away && !Player{}.away);

  Random random;
  for (const auto& turn :
       {BotTurn{3, scene, random, {{0.5}}, {"go"}, 2},
        BotTurn{
            .player = 3, .scene = scene, .random = random, .input = {{0.5}}, .commands = {"go"}, .wait_seconds = 2}}) {
    EXPECT(turn.player == 3 && &turn.scene == &scene && &turn.random == &random && turn.input.axes[0] == 0.5);
    EXPECT(turn.commands.at(0) == "go" && turn.wait_seconds == 2);
  }
  EXPECT(BotTurn{3, scene, random}.wait_seconds == 0.5);

  Scene edited{schema};
  FakePrediction step;
  step.shown = &scene;
  step.edited = &edited;
  step.given = {.player = 3, .axes = {1}};
  Probe::predict(step);
  EXPECT(edited.entities().size() == 1 && edited.entities()[0].number(Probe::x) == 2);
}

void check_links_logs_and_tokens() {
  EXPECT(Link::lan() == Link{1ms, 200us} && Link::broadband() == Link{25ms, 5ms, 0.01});
  EXPECT(Link::wifi() == Link{40ms, 20ms, 0.05} && Link::bad() == Link{100ms, 50ms, 0.1, 3});
  EXPECT(Link::named("wifi") == Link::wifi() && !Link::named("modem"));

  const LogEntry entry{LogLevel::info, "left", {{"player", "a\"b"}, {"seconds", 1.5}}};
  EXPECT(entry.text() == R"(left player="a\"b" seconds=1.5)");

  const auto keys = read_key_file(std::filesystem::path{RELEASE_FIXTURES} / "public-test-keys.txt");
  EXPECT(keys.size() == 3 && generate_key().size() >= 32 && generate_key() != generate_key());
  const auto token = mint_token(keys[0], {.player = "ada"});
  EXPECT(token.starts_with("eyJ") && std::ranges::count(token, '.') == 2);
  EXPECT_THROWS(std::invalid_argument, mint_token("short", {.player = "ada"}));
  const auto lifetime = TokenOptions{}.expires - std::chrono::system_clock::now();
  EXPECT(lifetime > 50min && lifetime < 70min);
}

void check_pacer() {
  FramePacer first;
  EXPECT(first.refresh_period() == 0s);
  FramePacer pacer{std::move(first)};
  pacer = FramePacer{{.max_fps = 50}};
  TimePoint vsync{1s};
  Pace drawn;
  int draws = 0;
  for (int count = 0; count < 200; ++count, vsync += 10ms) {
    const auto pace = pacer.begin(vsync, vsync + 1ms);
    if (pace.action != Pace::Action::draw) continue;
    drawn = pace;
    ++draws;
    pacer.end(vsync + 3ms);
  }
  EXPECT(near(draws, 100, 3) && drawn.interval == 2 && drawn.dropped == 0);
  EXPECT(drawn.swap_after < drawn.present && drawn.next_call < drawn.present);
  EXPECT(near(to_seconds(pacer.refresh_period()), 0.01, 1e-6) && !pacer.at_half_rate() && pacer.dropped_frames() == 0);
  EXPECT_THROWS(std::invalid_argument, FramePacer{{.max_fps = 0.5}});
}

void check_aggregates() {
  for (const auto& made : {Ledger{1, 2, 3, 4, 5}, Ledger{.due = 1, .run = 2, .lost = 3, .paused = 4, .pending = 5}}) {
    EXPECT(made.due == 1 && made.run == 2 && made.lost == 3 && made.paused == 4 && made.pending == 5);
    const Ledger usual{};
    EXPECT(usual.due == 0 && usual.run == 0 && usual.lost == 0 && usual.paused == 0 && usual.pending == 0);
  }
  for (const auto& made : {Input{{0.5}, 5}, Input{.axes = {0.5}, .buttons = 5}}) {
    EXPECT(made.axes[0] == 0.5 && made.buttons == 5);
    const Input usual{};
    EXPECT(usual.axes[0] == 0 && usual.buttons == 0);
  }
  for (const auto& made : {PlayerInput{1, {0.5}, 5, {2}, 3ms},
                           PlayerInput{.player = 1, .axes = {0.5}, .held = 5, .presses = {2}, .view_lag = 3ms}}) {
    EXPECT(made.player == 1 && made.axes[0] == 0.5 && made.held == 5 && made.presses[0] == 2 && made.view_lag == 3ms);
    const PlayerInput usual{};
    EXPECT(usual.player == 0 && usual.axes[0] == 0 && usual.held == 0 && usual.presses[0] == 0);
    EXPECT(usual.view_lag == 0s);
  }
  for (const auto& made : {EntityId{1, 2}, EntityId{.index = 1, .generation = 2}}) {
    EXPECT(made.index == 1 && made.generation == 2);
    const EntityId usual{};
    EXPECT(usual.index == 0 && usual.generation == 0);
  }
  for (const auto& made : {Rotation{1, 2, 3, 4}, Rotation{.x = 1, .y = 2, .z = 3, .w = 4}}) {
    EXPECT(made.x == 1 && made.y == 2 && made.z == 3 && made.w == 4);
    const Rotation usual{};
    EXPECT(usual.x == 0 && usual.y == 0 && usual.z == 0 && usual.w == 1);
  }
  for (const auto& made : {Place{1, 2}, Place{.x = 1, .y = 2}}) {
    EXPECT(made.x == 1 && made.y == 2);
    const Place usual{};
    EXPECT(usual.x == 0 && usual.y == 0);
  }
  for (const auto& made :
       {EntityTraits{1, 2, true, Place{3, 4}, 5},
        EntityTraits{.owner = 1, .teleports = 2, .hidden = true, .place = Place{3, 4}, .priority = 5}}) {
    EXPECT(made.owner == 1 && made.teleports == 2 && made.hidden && made.place.value_or(Place{}).y == 4);
    EXPECT(made.priority == 5);
    const EntityTraits usual{};
    EXPECT(!usual.owner && usual.teleports == 0 && !usual.hidden && !usual.place && usual.priority == 1);
  }
  for (const auto& made :
       {Field{"a", Field::Type::text, 1, 2, 3, 4},
        Field{.name = "a", .type = Field::Type::text, .min = 1, .max = 2, .precision = 3, .size = 4}}) {
    EXPECT(made.name == "a" && made.type == Field::Type::text && made.min == 1 && made.max == 2);
    EXPECT(made.precision == 3 && made.size == 4);
    const Field usual{};
    EXPECT(usual.name.empty() && usual.type == Field::Type::scalar && usual.min == 0 && usual.max == 0);
    EXPECT(usual.precision == 0 && usual.size == 0);
  }
  for (const auto& made : {Kind{"a", {Field{}}}, Kind{.name = "a", .fields = {Field{}}}}) {
    EXPECT(made.name == "a" && made.fields.size() == 1);
    const Kind usual{};
    EXPECT(usual.name.empty() && usual.fields.empty());
  }
  for (const auto& made :
       {Schema{{Field{"a"}}, {"b"}, {Kind{"c"}}, {Field{"d"}}, {Field{"e"}}, 1s}, Schema{.axes = {Field{"a"}},
                                                                                  .buttons = {"b"},
                                                                                  .kinds = {Kind{"c"}},
                                                                                  .room = {Field{"d"}},
                                                                                  .player = {Field{"e"}},
                                                                                  .max_rewind = 1s}}) {
    EXPECT(made.axes.at(0).name == "a" && made.buttons.at(0) == "b" && made.kinds.at(0).name == "c");
    EXPECT(made.room.at(0).name == "d" && made.player.at(0).name == "e" && made.max_rewind == 1s);
    const Schema usual{};
    EXPECT(usual.axes.empty() && usual.buttons.empty() && usual.kinds.empty() && usual.room.empty());
    EXPECT(usual.player.empty() && usual.max_rewind == 0s);
  }
  for (const auto& made : {Join{1, "a", "b"}, Join{.player = 1, .name = "a", .claims = "b"}}) {
    EXPECT(made.player == 1 && made.name == "a" && made.claims == "b");
    const Join usual{};
    EXPECT(usual.player == 0 && usual.name.empty() && usual.claims.empty());
  }
  for (const auto& made : {Leave{1, Reason::left}, Leave{.player = 1, .reason = Reason::left}}) {
    EXPECT(made.player == 1 && made.reason == Reason::left);
    const Leave usual{};
    EXPECT(usual.player == 0 && usual.reason == Reason::none);
  }
  for (const auto& made : {Command{1, "a"}, Command{.player = 1, .data = "a"}}) {
    EXPECT(made.player == 1 && made.data == "a");
    const Command usual{};
    EXPECT(usual.player == 0 && usual.data.empty());
  }
  for (const auto& made : {JobResult{2, true, "a"}, JobResult{.id = 2, .failed = true, .data = "a"}}) {
    EXPECT(made.id == 2 && made.failed && made.data == "a");
    const JobResult usual{};
    EXPECT(usual.id == 0 && !usual.failed && usual.data.empty());
  }
  for (const auto& made : {GameMetric{"a", "b", GameMetric::Type::gauge},
                           GameMetric{.name = "a", .help = "b", .type = GameMetric::Type::gauge}}) {
    EXPECT(made.name == "a" && made.help == "b" && made.type == GameMetric::Type::gauge);
    const GameMetric usual{};
    EXPECT(usual.name.empty() && usual.help.empty() && usual.type == GameMetric::Type::counter);
  }
  for (const auto& made :
       {GameOption{"a", GameOption::Type::number, "b", 1, 2, "c"},
        GameOption{.name = "a", .type = GameOption::Type::number, .fallback = "b", .min = 1, .max = 2, .help = "c"}}) {
    EXPECT(made.name == "a" && made.type == GameOption::Type::number && made.fallback == "b" && made.min == 1);
    EXPECT(made.max == 2 && made.help == "c");
    const GameOption usual{};
    EXPECT(usual.name.empty() && usual.type == GameOption::Type::text && usual.fallback.empty() && usual.min == 0);
    EXPECT(usual.max == 0 && usual.help.empty());
  }
  for (const auto& made : {RoomSetup{"a", 1, Rate{2}, 3, GameOptions{Probe::options(), {}}, "b"},
                           RoomSetup{.room = "a",
                           .seed = 1,
                           .rate = Rate{2},
                           .room_size = 3,
                           .options = GameOptions{Probe::options(), {}},
                           .match = "b"}}) {
    EXPECT(made.room == "a" && made.seed == 1 && made.rate == Rate{2} && made.room_size == 3);
    EXPECT(made.options.values().size() == 1 && made.match == "b");
    const RoomSetup usual{};
    EXPECT(usual.room.empty() && usual.seed == 0 && usual.rate == Rate{60} && usual.room_size == 0);
    EXPECT(usual.options.values().empty() && usual.match.empty());
  }
  for (const auto& made : {GameType{"a", "b", Bare::schema(), Probe::options(),
                                    [](const RoomSetup& setup) { return std::make_unique<Bare>(setup); }, true, false,
                                    Probe::bot, Probe::predict, Probe::work, Probe::metrics()},
                           GameType{.name = "a",
                           .version = "b",
                           .schema = Bare::schema(),
                           .options = Probe::options(),
                           .create = [](const RoomSetup& setup) { return std::make_unique<Bare>(setup); },
                           .saves = true,
                           .idles = false,
                           .bot = Probe::bot,
                           .predict = Probe::predict,
                           .work = Probe::work,
                           .metrics = Probe::metrics()}}) {
    EXPECT(made.name == "a" && made.version == "b" && made.schema == Bare::schema() && made.options.size() == 1);
    EXPECT(made.create && made.saves && !made.idles && made.bot && made.predict && made.work);
    EXPECT(made.metrics.size() == 2);
    const GameType usual{};
    EXPECT(usual.name == "game" && usual.version == "1" && usual.schema == Schema{} && usual.options.empty());
    EXPECT(!usual.create && !usual.saves && usual.idles && !usual.bot && !usual.predict && !usual.work);
    EXPECT(usual.metrics.empty());
  }
  for (const auto& made : {TokenOptions{"a", "b", "c", std::chrono::system_clock::time_point{1s}, "d", true},
                           TokenOptions{.player = "a",
                           .room = "b",
                           .audience = "c",
                           .expires = std::chrono::system_clock::time_point{1s},
                           .claims = "d",
                           .spectator = true}}) {
    EXPECT(made.player == "a" && made.room == "b" && made.audience == "c");
    EXPECT(made.expires == std::chrono::system_clock::time_point{1s} && made.claims == "d" && made.spectator);
    const TokenOptions usual{};
    EXPECT(usual.player.empty() && usual.room.empty() && usual.audience.empty() && usual.claims.empty());
    EXPECT(!usual.spectator);
  }
  for (const auto& made : {LogEntry::Field{"a", 1.5}, LogEntry::Field{.name = "a", .value = 1.5}}) {
    EXPECT(made.name == "a" && std::get<double>(made.value) == 1.5);
    const LogEntry::Field usual{};
    EXPECT(usual.name.empty() && std::get<std::string>(usual.value).empty());
  }
  for (const auto& made : {LogEntry{LogLevel::error, "a", {{"b", "c"}}},
                           LogEntry{.level = LogLevel::error, .message = "a", .fields = {{"b", "c"}}}}) {
    EXPECT(made.level == LogLevel::error && made.message == "a" && made.fields.size() == 1);
    const LogEntry usual{};
    EXPECT(usual.level == LogLevel::info && usual.message.empty() && usual.fields.empty());
  }
  for (const auto& made : {RoomStatus{"a", 2, 3, 4, 5, 6, {7}, 8, "b", 9s, 10, 11}, RoomStatus{.name = "a",
                                                                                    .thread = 2,
                                                                                    .players = 3,
                                                                                    .spectators = 4,
                                                                                    .tick = 5,
                                                                                    .catch_up_ticks = 6,
                                                                                    .ledger = {7},
                                                                                    .overruns = 8,
                                                                                    .cause = "b",
                                                                                    .busy = 9s,
                                                                                    .frames = 10,
                                                                                    .starved_frames = 11}}) {
    EXPECT(made.name == "a" && made.thread == 2 && made.players == 3 && made.spectators == 4 && made.tick == 5);
    EXPECT(made.catch_up_ticks == 6 && made.ledger.due == 7 && made.overruns == 8 && made.cause == "b");
    EXPECT(made.busy == 9s && made.frames == 10 && made.starved_frames == 11);
    const RoomStatus usual{};
    EXPECT(usual.name.empty() && usual.thread == 1 && usual.players == 0 && usual.spectators == 0);
    EXPECT(usual.tick == 0 && usual.catch_up_ticks == 0 && usual.ledger.due == 0 && usual.overruns == 0);
    EXPECT(usual.cause.empty() && usual.busy == 0s && usual.frames == 0 && usual.starved_frames == 0);
  }
  for (const auto& made : {StopResult{"a"}, StopResult{.stuck = "a"}}) {
    EXPECT(made.stuck == "a");
    const StopResult usual{};
    EXPECT(!usual.stuck);
  }
  for (const auto& made :
       {ClosedRoom{"a", Reason::match_over, "b", "c", {1}, "d"},
        ClosedRoom{
            .room = "a", .reason = Reason::match_over, .result = "b", .error = "c", .ledger = {1}, .recording = "d"}}) {
    EXPECT(made.room == "a" && made.reason == Reason::match_over && made.result == "b" && made.error == "c");
    EXPECT(made.ledger.due == 1 && made.recording == "d");
    const ClosedRoom usual{};
    EXPECT(usual.room.empty() && usual.reason == Reason::none && usual.result.empty() && usual.error.empty());
    EXPECT(usual.ledger.due == 0 && usual.recording.empty());
  }
  for (const auto& made : {Desync{"a", "b", 1, "c"}, Desync{.room = "a", .player = "b", .tick = 1, .part = "c"}}) {
    EXPECT(made.room == "a" && made.player == "b" && made.tick == 1 && made.part == "c");
    const Desync usual{};
    EXPECT(usual.room.empty() && usual.player.empty() && usual.tick == 0 && usual.part.empty());
  }
  for (const auto& made : {ServerOptions{"a",
                                         "b",
                                         Mode::lockstep,
                                         Rate{1},
                                         Rate{2},
                                         3,
                                         true,
                                         4,
                                         {5},
                                         6,
                                         7,
                                         8,
                                         9,
                                         11,
                                         0.5,
                                         12,
                                         {{"c", "d"}},
                                         "e",
                                         13,
                                         {"f"},
                                         "g",
                                         true,
                                         14s,
                                         15s,
                                         16,
                                         17,
                                         18s,
                                         [](const ClosedRoom&) {},
                                         [](const Desync&) {},
                                         [](const LogEntry&) {}},
                           ServerOptions{.listen = "a",
                           .admin = "b",
                           .mode = Mode::lockstep,
                           .tick_rate = Rate{1},
                           .send_rate = Rate{2},
                           .max_catch_up = 3,
                           .merge_catch_up = true,
                           .threads = 4,
                           .pin_cpus = {5},
                           .realtime_priority = 6,
                           .workers = 7,
                           .room_size = 8,
                           .max_spectators = 9,
                           .max_rooms = 11,
                           .max_load = 0.5,
                           .player_bytes_per_second = 12,
                           .game_options = {{"c", "d"}},
                           .record = "e",
                           .record_limit_bytes = 13,
                           .keys = {"f"},
                           .audience = "g",
                           .open = true,
                           .client_timeout = 14s,
                           .seat_grace = 15s,
                           .max_datagram_bytes = 16,
                           .receive_buffer_bytes = 17,
                           .stuck_after = 18s,
                           .on_room_closed = [](const ClosedRoom&) {},
                           .on_desync = [](const Desync&) {},
                           .log = [](const LogEntry&) {}}}) {
    EXPECT(made.listen == "a" && made.admin == "b" && made.mode == Mode::lockstep && made.tick_rate == Rate{1});
    EXPECT(made.send_rate == Rate{2} && made.max_catch_up == 3 && made.merge_catch_up && made.threads == 4);
    EXPECT(made.pin_cpus.at(0) == 5 && made.realtime_priority == 6 && made.workers == 7 && made.room_size == 8);
    EXPECT(made.max_spectators == 9 && made.max_rooms == 11 && made.max_load == 0.5);
    EXPECT(made.player_bytes_per_second == 12 && made.game_options.at("c") == "d" && made.record == "e");
    EXPECT(made.record_limit_bytes == 13 && made.keys.at(0) == "f" && made.audience == "g" && made.open);
    EXPECT(made.client_timeout == 14s && made.seat_grace == 15s && made.max_datagram_bytes == 16);
    EXPECT(made.receive_buffer_bytes == 17 && made.stuck_after == 18s && made.on_room_closed && made.on_desync);
    EXPECT(made.log);
    const ServerOptions usual{};
    EXPECT(usual.listen == "127.0.0.1:7777" && usual.admin == "127.0.0.1:9777" && usual.mode == Mode::snapshot);
    EXPECT(usual.tick_rate == Rate{60} && !usual.send_rate && usual.max_catch_up == 5 && !usual.merge_catch_up);
    EXPECT(usual.threads == 0 && usual.pin_cpus.empty() && usual.realtime_priority == 0 && usual.workers == 2);
    EXPECT(usual.room_size == 10 && usual.max_spectators == 10 && usual.max_rooms == 1000);
    EXPECT(usual.max_load == 0.8 && usual.player_bytes_per_second == 256'000 && usual.game_options.empty());
    EXPECT(usual.record.empty() && usual.record_limit_bytes == 1'073'741'824 && usual.keys.empty());
    EXPECT(usual.audience.empty() && !usual.open && usual.client_timeout == 10s && usual.seat_grace == 20s);
    EXPECT(usual.max_datagram_bytes == 1200 && usual.receive_buffer_bytes == 4'194'304 && usual.stuck_after == 3s);
    EXPECT(!usual.on_room_closed && !usual.on_desync && !usual.log);
  }
  for (const auto& made :
       {ClientOptions{"a", "b", "c", "d", true, "e", "f", {GameType{}}, Probe::predict, 1s, 2s, true, 3s, 4s, 6s},
        ClientOptions{.server = "a",
        .token = "b",
        .name = "c",
        .room = "d",
        .spectate = true,
        .game = "e",
        .game_version = "f",
        .games = {GameType{}},
        .predict = Probe::predict,
        .correction_time = 1s,
        .max_extrapolation = 2s,
        .network_thread = true,
        .connect_timeout = 3s,
        .timeout = 4s,
        .reconnect_time = 6s}}) {
    EXPECT(made.server == "a" && made.token == "b" && made.name == "c" && made.room == "d" && made.spectate);
    EXPECT(made.game == "e" && made.game_version == "f" && made.games.size() == 1 && made.predict);
    EXPECT(made.correction_time == 1s && made.max_extrapolation == 2s && made.network_thread);
    EXPECT(made.connect_timeout == 3s && made.timeout == 4s && made.reconnect_time == 6s);
    const ClientOptions usual{};
    EXPECT(usual.server == "127.0.0.1:7777" && usual.token.empty() && usual.name == "player");
    EXPECT(usual.room.empty() && !usual.spectate && usual.game.empty() && usual.game_version.empty());
    EXPECT(usual.games.empty() && !usual.predict && usual.correction_time == 100ms);
    EXPECT(usual.max_extrapolation == 0s && !usual.network_thread && usual.connect_timeout == 5s);
    EXPECT(usual.timeout == 15s && usual.reconnect_time == 20s);
  }
  for (const auto& made : {Match{"a", 1, Rate{2}, Bare::schema(), "b", "c", Mode::lockstep}, Match{.room = "a",
                                                                                             .player = 1,
                                                                                             .tick_rate = Rate{2},
                                                                                             .schema = Bare::schema(),
                                                                                             .game = "b",
                                                                                             .game_version = "c",
                                                                                             .mode = Mode::lockstep}}) {
    EXPECT(made.room == "a" && made.player == 1 && made.tick_rate == Rate{2} && made.schema == Bare::schema());
    EXPECT(made.game == "b" && made.game_version == "c" && made.mode == Mode::lockstep);
    const Match usual{};
    EXPECT(usual.room.empty() && usual.player == 0 && usual.tick_rate == Rate{60} && usual.schema == Schema{});
    EXPECT(usual.game.empty() && usual.game_version.empty() && usual.mode == Mode::snapshot);
  }
  for (const auto& made : {Divergence{1, "a"}, Divergence{.tick = 1, .part = "a"}}) {
    EXPECT(made.tick == 1 && made.part == "a");
    const Divergence usual{};
    EXPECT(usual.tick == 0 && usual.part.empty());
  }
  for (const auto& made : {Ending{Reason::kicked, "a"}, Ending{.reason = Reason::kicked, .text = "a"}}) {
    EXPECT(made.reason == Reason::kicked && made.text == "a");
    const Ending usual{};
    EXPECT(usual.reason == Reason::none && usual.text.empty());
  }
  for (const auto& made : {ClientStats{1s, 2s, 3s, 4, 5, 6, 7, 8, 9, 10, 11}, ClientStats{.round_trip = 1s,
                                                                              .server_lost = 2s,
                                                                              .server_paused = 3s,
                                                                              .bytes_sent = 4,
                                                                              .bytes_received = 5,
                                                                              .datagrams_dropped = 6,
                                                                              .commands_sent = 7,
                                                                              .commands_confirmed = 8,
                                                                              .resumes = 9,
                                                                              .desyncs = 10,
                                                                              .repairs = 11}}) {
    EXPECT(made.round_trip == 1s && made.server_lost == 2s && made.server_paused == 3s && made.bytes_sent == 4);
    EXPECT(made.bytes_received == 5 && made.datagrams_dropped == 6 && made.commands_sent == 7);
    EXPECT(made.commands_confirmed == 8 && made.resumes == 9 && made.desyncs == 10 && made.repairs == 11);
    const ClientStats usual{};
    EXPECT(usual.round_trip == 0s && usual.server_lost == 0s && usual.server_paused == 0s);
    EXPECT(usual.bytes_sent == 0 && usual.bytes_received == 0 && usual.datagrams_dropped == 0);
    EXPECT(usual.commands_sent == 0 && usual.commands_confirmed == 0 && usual.resumes == 0 && usual.desyncs == 0);
    EXPECT(usual.repairs == 0);
  }
  for (const auto& made : {Event{1, "a"}, Event{.tick = 1, .data = "a"}}) {
    EXPECT(made.tick == 1 && made.data == "a");
    const Event usual{};
    EXPECT(usual.tick == 0 && usual.data.empty());
  }
  for (const auto& made :
       {PacerOptions{PacerOptions::Stamps::noisy, 1s, 2, false},
        PacerOptions{.stamps = PacerOptions::Stamps::noisy, .late_limit = 1s, .max_fps = 2, .half_rate = false}}) {
    EXPECT(made.stamps == PacerOptions::Stamps::noisy && made.late_limit == 1s && made.max_fps == 2);
    EXPECT(!made.half_rate);
    const PacerOptions usual{};
    EXPECT(usual.stamps == PacerOptions::Stamps::vsync && usual.late_limit == 15ms && usual.max_fps == 0);
    EXPECT(usual.half_rate);
  }
  for (const auto& made :
       {Pace{Pace::Action::skip, TimePoint{1s}, TimePoint{2s}, TimePoint{3s}, 4, 5}, Pace{.action = Pace::Action::skip,
                                                                                     .present = TimePoint{1s},
                                                                                     .swap_after = TimePoint{2s},
                                                                                     .next_call = TimePoint{3s},
                                                                                     .interval = 4,
                                                                                     .dropped = 5}}) {
    EXPECT(made.action == Pace::Action::skip && made.present == TimePoint{1s} && made.swap_after == TimePoint{2s});
    EXPECT(made.next_call == TimePoint{3s} && made.interval == 4 && made.dropped == 5);
    const Pace usual{};
    EXPECT(usual.action == Pace::Action::draw && usual.present == TimePoint{} && usual.swap_after == TimePoint{});
    EXPECT(usual.next_call == TimePoint{} && usual.interval == 1 && usual.dropped == 0);
  }
  for (const auto& made : {Link{1s, 2s, 3, 4, 5, 6, 7, 8s}, Link{.latency = 1s,
                                                            .jitter = 2s,
                                                            .loss = 3,
                                                            .mean_burst = 4,
                                                            .duplication = 5,
                                                            .corruption = 6,
                                                            .bytes_per_second = 7,
                                                            .queue = 8s}}) {
    EXPECT(made.latency == 1s && made.jitter == 2s && made.loss == 3 && made.mean_burst == 4);
    EXPECT(made.duplication == 5 && made.corruption == 6 && made.bytes_per_second == 7 && made.queue == 8s);
    const Link usual{};
    EXPECT(usual.latency == 0s && usual.jitter == 0s && usual.loss == 0 && usual.mean_burst == 1);
    EXPECT(usual.duplication == 0 && usual.corruption == 0 && usual.bytes_per_second == 0 && usual.queue == 300ms);
  }
  for (const auto& made : {HarnessOptions{{"a"}, 2, 3s, 4s, 5s, 6, 7, [](Direction, std::string_view) {}},
                           HarnessOptions{.server = {"a"},
                           .seed = 2,
                           .wake_jitter = 3s,
                           .job_time = 4s,
                           .uptime = 5s,
                           .first_tick = 6,
                           .first_sequence = 7,
                           .on_datagram = [](Direction, std::string_view) {}}}) {
    EXPECT(made.server.listen == "a" && made.seed == 2 && made.wake_jitter == 3s && made.job_time == 4s);
    EXPECT(made.uptime == 5s && made.first_tick == 6 && made.first_sequence == 7 && made.on_datagram);
    const HarnessOptions usual{};
    EXPECT(usual.seed == 1 && usual.wake_jitter == 0s && usual.job_time == 0s && usual.uptime == 0s);
    EXPECT(usual.first_tick == 0 && usual.first_sequence == 0 && !usual.on_datagram);
  }
  for (const auto& made :
       {DisplayQuirks{1, 2, 3s}, DisplayQuirks{.wander_hz = 1, .slowest_hz = 2, .stamp_noise = 3s}}) {
    EXPECT(made.wander_hz == 1 && made.slowest_hz == 2 && made.stamp_noise == 3s);
    const DisplayQuirks usual{};
    EXPECT(usual.wander_hz == 0 && usual.slowest_hz == 0 && !usual.stamp_noise);
  }
  for (const auto& made : {PlayerOptions{{"a"}, Link::bad(), 1, {2}, 3, true, [](Client&, const Frame&, TimePoint) {}},
                           PlayerOptions{.client = {"a"},
                           .link = Link::bad(),
                           .display_hz = 1,
                           .display = {2},
                           .clock_speed = 3,
                           .bot = true,
                           .on_frame = [](Client&, const Frame&, TimePoint) {}}}) {
    EXPECT(made.client.server == "a" && made.link == Link::bad() && made.display_hz == 1);
    EXPECT(made.display.wander_hz == 2 && made.clock_speed == 3 && made.bot && made.on_frame);
    const PlayerOptions usual{};
    EXPECT(usual.link == Link::lan() && usual.display_hz == 60 && usual.clock_speed == 1 && !usual.bot);
    EXPECT(!usual.on_frame);
  }
}

}  // namespace

void check_values() {
  check_reasons();
  check_numbers();
  check_descriptions();
  check_scenes();
  check_links_logs_and_tokens();
  check_pacer();
  check_aggregates();
}

}  // namespace release
