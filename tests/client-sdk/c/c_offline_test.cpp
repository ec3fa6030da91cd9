// The C API in virtual time: offline rooms with a manual clock, playback and the pacer.
#include <random>

#include <tactus/playback.hpp>

#include "arena.hpp"
#include "c_text.hpp"
#include "everything.hpp"
#include "play.hpp"

namespace tactus::testing {
namespace {

#define ASSERT_OK(call) ASSERT_EQ(call, TACTUS_OK) << tactus_last_error()
#define EXPECT_OK(call) EXPECT_EQ(call, TACTUS_OK) << tactus_last_error()
#define EXPECT_ERROR(call, code, words) \
  EXPECT_EQ(call, TACTUS_ERROR_##code); \
  EXPECT_THAT(tactus_last_error(), HasSubstr(words))

constexpr std::int64_t frame_nanoseconds = 16'666'667;
// The positions of the mirror game's kinds, and of the fields of Everything.
enum MirrorKind : std::uint8_t { rider_kind, everything_kind };
namespace at {
enum Field : std::uint8_t {
  place,
  far,
  share,
  mass,
  heading,
  spin,
  level,
  lit,
  colour,
  label,
  blob,
  target,
  stacks,
  laps
};
}

template <class Array>
tactus_column column_of(std::uint32_t field, std::int32_t format, Array& array) {
  return {field, format, array.data(), std::span{array}.size_bytes()};
}

struct COffline : ::testing::Test {
  void open(const char* game) {
    ASSERT_OK(tactus_offline_default_options(&options));
    options.game = game;
    options.manual_clock = options.has_seed = 1;
    ASSERT_OK(tactus_offline_create(&options, &room));
    const tactus_offline_player player{.size = sizeof player, .name = "ada", .replay_seconds = 2};
    ASSERT_OK(tactus_offline_join(room, &player, &client));
    EXPECT_EQ(tactus_client_match(client, &match), TACTUS_NONE);
    draw(3);
    ASSERT_OK(tactus_client_match(client, &match));
  }
  void TearDown() override {
    tactus_offline_destroy(room);
    tactus_client_destroy(client);
  }

  void draw(int count = 1) {
    for (; count > 0; --count) {
      ASSERT_OK(tactus_offline_set_time(room, now += frame_nanoseconds));
      ASSERT_OK(tactus_client_frame(client, now, &frame));
    }
  }

  // Sends Everything::sample(), and draws until it comes back.
  void send_sample() {
    tactus_writer* out = nullptr;
    ASSERT_OK(tactus_client_begin_command(client, 0, &out));
    const auto sample = Everything::sample();
    EXPECT_OK(tactus_writer_set_vector(out, at::place, std::array{1.25, -2.0, 63.75}.data()));
    EXPECT_OK(tactus_writer_set_vector(out, at::far, std::array{sample.far.x, sample.far.y, 0.0}.data()));
    EXPECT_OK(tactus_writer_set_rotation(out, at::spin, std::array{0.0, 1.0, 0.0, 0.0}.data()));
    EXPECT_OK(tactus_writer_set_text(out, at::label, sample.label.data(), sample.label.size()));
    EXPECT_OK(tactus_writer_set_text(out, at::blob, sample.blob.data(), sample.blob.size()));
    EXPECT_OK(tactus_writer_set_reference(out, at::target, {7, 2}));
    EXPECT_OK(tactus_writer_resize(out, at::stacks, 2));
    EXPECT_OK(tactus_writer_resize(out, at::laps, 2));
    EXPECT_OK(tactus_writer_set_text(out, tactus_element_field(at::stacks, 0, 2), "a", 1));
    const std::map<std::uint32_t, double> numbers{{at::share, 0.375},
                                                  {at::mass, 1.5e9},
                                                  {at::heading, sample.heading},
                                                  {at::level, -30'000},
                                                  {at::lit, 1},
                                                  {at::colour, 2},
                                                  {tactus_element_field(at::stacks, 0, 0), 1},
                                                  {tactus_element_field(at::stacks, 0, 1), 99},
                                                  {tactus_element_field(at::laps, 1, 0), -3.5}};
    for (const auto& [field, value] : numbers) EXPECT_OK(tactus_writer_set_number(out, field, value));
    ASSERT_OK(tactus_client_send(client, out));
    EXPECT_ERROR(tactus_client_send(client, out), STALE, "command");
    for (int count = 0; count < 5 && frame.event_count == 0; ++count) draw();
    ASSERT_EQ(frame.event_count, 1U);
  }

  [[nodiscard]] const tactus_record* record_at(std::uint32_t position) const {
    tactus_entity entity{sizeof entity};
    EXPECT_OK(tactus_scene_entity(frame.scene, position, &entity));
    return entity.record;
  }

  // As in "kinds(rider(position heading))".
  [[nodiscard]] std::string outline(std::uint32_t number) const {
    tactus_entry entry{sizeof entry};
    EXPECT_OK(tactus_schema_entry(match.schema, number, &entry));
    std::string text{text_of(entry.name)};
    for (std::uint32_t child = 0; child < entry.child_count; ++child)
      text += (child == 0 ? "(" : " ") + outline(entry.first_child + child);
    return entry.child_count > 0 ? text + ')' : text;
  }

  tactus_offline_options options{sizeof options};
  tactus_offline* room = nullptr;
  tactus_client* client = nullptr;
  tactus_match match{sizeof match};
  tactus_frame frame{sizeof frame};
  std::int64_t now = 0;
};

TEST_F(COffline, ListsTheSchemaAsATree) {
  open("mirror");
  EXPECT_EQ(outline(TACTUS_AXES) + outline(TACTUS_BUTTONS) + outline(TACTUS_ROOM_FIELDS),
            "axes(speed)buttons(pay)room");
  EXPECT_THAT(outline(TACTUS_KINDS),
              ::testing::StartsWith("kinds(rider(position heading mount gold) everything(place"));
  EXPECT_THAT(outline(TACTUS_COMMANDS),
              ::testing::EndsWith("stacks(colour(red green blue) count note) laps(seconds)))"));

  tactus_entry entry{sizeof entry};
  ASSERT_OK(tactus_schema_entry(match.schema, TACTUS_KINDS, &entry));
  ASSERT_OK(tactus_schema_entry(match.schema, entry.first_child, &entry));
  const auto first_field = entry.first_child;
  ASSERT_OK(tactus_schema_entry(match.schema, first_field, &entry));
  EXPECT_EQ(std::tuple(entry.type, entry.extent, entry.min, entry.precision, entry.owner_only),
            std::tuple(TACTUS_TYPE_VECTOR, 2U, -1000, 0.001, 0));
  ASSERT_OK(tactus_schema_entry(match.schema, first_field + 3, &entry));
  EXPECT_EQ(std::tuple(entry.type, entry.max, entry.owner_only), std::tuple(TACTUS_TYPE_INTEGER, UINT32_MAX, 1));
  EXPECT_ERROR(tactus_schema_entry(match.schema, 9999, &entry), ARGUMENT, "no entry 9999");
}

TEST_F(COffline, SendsATypedCommandWithTheBytesOfItsStructAndReadsTheEventByName) {
  open("mirror");
  EXPECT_ERROR(tactus_client_send_command(client, "raw", 3), NOT_OFFERED, "typed commands");
  send_sample();
  tactus_event event{sizeof event};
  ASSERT_OK(tactus_frame_event(&frame, TACTUS_SHOWN, 0, &event));
  EXPECT_EQ(text_of(event.data), to_bytes(Everything::sample()));

  tactus_message message{sizeof message};
  ASSERT_OK(tactus_schema_read_message(match.schema, event.data.data, event.data.size, &message));
  EXPECT_EQ(std::tuple(text_of(message.name), message.list, message.kind), std::tuple("everything", TACTUS_EVENTS, 0U));
  std::uint32_t list = 0;
  std::uint32_t member = 0;
  std::uint32_t size = 0;
  std::array<double, 3> place{};
  tactus_id target{};
  tactus_bytes name{};
  ASSERT_OK(tactus_record_find_field(message.record, "stacks", &list));
  ASSERT_OK(tactus_record_find_member(message.record, list, "colour", &member));
  ASSERT_OK(tactus_record_list_size(message.record, list, &size));
  ASSERT_OK(tactus_record_value_name(message.record, tactus_element_field(list, 0, member), &name));
  ASSERT_OK(tactus_record_vector(message.record, at::place, place.data()));
  ASSERT_OK(tactus_record_reference(message.record, at::target, &target));
  EXPECT_EQ(std::tuple(size, text_of(name), place[2], target.index, target.generation),
            std::tuple(2U, "green", 63.75, 7U, 2U));
  for (const auto wrong :
       {tactus_element_field(list, 2, member), tactus_element_field(list, 0, 9), tactus_element_field(at::place, 0, 0),
        tactus_element_field(500, 0, 0), std::uint32_t{at::level}})
    EXPECT_EQ(tactus_record_value_name(message.record, wrong, &name), TACTUS_ERROR_ARGUMENT);

  const auto* earlier = message.record;
  EXPECT_EQ(tactus_schema_read_message(match.schema, "raw", 3, &message), TACTUS_NONE);
  EXPECT_ERROR(tactus_record_list_size(earlier, list, &size), STALE, "record");
}

TEST_F(COffline, ReadsAKindIntoArraysOfStructsAndOfNumbers) {
  open("mirror");
  struct Row {
    tactus_id id;
    std::array<float, 2> position;
    std::int32_t owner;
    tactus_id mount;
  };
  std::array<Row, 2> rows{};
  std::array<double, 6> world{};
  std::array<const tactus_record*, 2> records{};
  const auto member = [&](std::uint32_t field, std::int32_t format, std::size_t offset) {
    return tactus_column{field, format, reinterpret_cast<char*>(rows.data()) + offset, sizeof rows - offset,
                         sizeof(Row)};
  };
  const std::array columns{member(TACTUS_ENTITY_ID, TACTUS_AS_ID, offsetof(Row, id)),
                           member(0, TACTUS_AS_FLOAT, offsetof(Row, position)),
                           member(TACTUS_ENTITY_OWNER, TACTUS_AS_INT32, offsetof(Row, owner)),
                           member(2, TACTUS_AS_ID, offsetof(Row, mount)),
                           column_of(TACTUS_ENTITY_WORLD_POSITION, TACTUS_AS_DOUBLE, world),
                           column_of(0, TACTUS_AS_RECORD, records)};
  std::uint32_t count = 0;
  ASSERT_OK(tactus_scene_read(frame.scene, rider_kind, columns.data(), columns.size(), &count));

  EXPECT_EQ(count, 2U);
  EXPECT_EQ(std::tuple(rows[0].id.index, rows[0].position[1], rows[0].owner, rows[0].mount.index),
            std::tuple(0U, 5, 0, UINT32_MAX));
  EXPECT_EQ(std::tuple(rows[1].id.index, rows[1].position[0], rows[1].owner, rows[1].mount.index),
            std::tuple(1U, 2, -1, 0U));
  EXPECT_THAT(world, ::testing::Pointwise(::testing::DoubleNear(1e-9), {0, 5, 0, 0, 7, 0}));
  EXPECT_EQ(records[1], record_at(1));
}

TEST_F(COffline, ReadsOneRecordWithTheElementsOfItsLists) {
  open("mirror");
  send_sample();
  std::array<std::int32_t, 1> level{};
  std::array<std::int64_t, 1> count{};
  std::array<bool, 1> lit{};
  std::array<float, 4> spin{};
  const std::array columns{column_of(at::level, TACTUS_AS_INT32, level), column_of(at::lit, TACTUS_AS_BOOL, lit),
                           column_of(at::spin, TACTUS_AS_FLOAT, spin),
                           column_of(tactus_element_field(at::stacks, 0, 1), TACTUS_AS_INT64, count)};
  ASSERT_OK(tactus_record_read(record_at(2), columns.data(), columns.size()));
  EXPECT_EQ(std::tuple(level[0], lit[0], std::round(std::abs(spin[1])), count[0]), std::tuple(-30'000, true, 1, 99));
}

TEST_F(COffline, WritesNoColumnUnlessAllFit) {
  open("mirror");
  std::array<float, 4> good{};
  std::array<float, 3> three{};
  std::uint32_t count = 0;
  const auto read = [&](tactus_column second) {
    return tactus_scene_read(frame.scene, rider_kind, std::array{column_of(0, TACTUS_AS_FLOAT, good), second}.data(), 2,
                             &count);
  };
  EXPECT_ERROR(read(column_of(0, TACTUS_AS_FLOAT, three)), TOO_SHORT, "\"position\" holds 1 rows, and there are 2");
  EXPECT_EQ(count, 2U);
  EXPECT_ERROR(read(column_of(1, TACTUS_AS_INT32, three)), ARGUMENT,
               "\"heading\" cannot hold its type or its range as an int32");
  EXPECT_ERROR(read(column_of(3, TACTUS_AS_INT32, three)), ARGUMENT,
               "\"gold\" cannot hold its type or its range as an int32");
  EXPECT_ERROR(read(column_of(4, TACTUS_AS_FLOAT, three)), ARGUMENT, "no field 4");
  EXPECT_ERROR(read(column_of(1, -1, three)), ARGUMENT, "no format");
  EXPECT_ERROR(read({0, TACTUS_AS_FLOAT, three.data(), sizeof three, 4}), ARGUMENT, "stride of at least 8");
  EXPECT_ERROR(read({1, TACTUS_AS_FLOAT, three.data(), sizeof three, SIZE_MAX}), TOO_SHORT, "holds 1 rows");
  EXPECT_ERROR(read({1, TACTUS_AS_FLOAT, nullptr, 100}), NULL, "data");
  EXPECT_ERROR(tactus_scene_read(frame.scene, 2, nullptr, 0, &count), ARGUMENT, "no kind 2");
  EXPECT_THAT(good, ::testing::Each(0));
}

// Under the sanitizers, a byte too many in the array of just that size would show.
TEST_F(COffline, StaysWithinTheArrayOfAnyColumn) {
  open("mirror");
  send_sample();
  std::mt19937 random{1};
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  int successes = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector<char> array(below(70));
    const std::array fields{below(16), TACTUS_ENTITY_ID + below(8),
                            tactus_element_field(11 + below(4), below(3), below(4))};
    const tactus_column column{fields[below(3)], static_cast<std::int32_t>(below(8)), array.data(), array.size(),
                               below(2) == 0 ? 0 : below(40)};
    std::uint32_t count = 0;
    const auto result = round % 2 == 0 ? tactus_scene_read(frame.scene, below(2), &column, 1, &count)
                                       : tactus_record_read(record_at(below(3)), &column, 1);
    ASSERT_THAT(result, ::testing::AnyOf(TACTUS_OK, TACTUS_ERROR_ARGUMENT, TACTUS_ERROR_TOO_SHORT));
    successes += result == TACTUS_OK;
  }
  EXPECT_GT(successes, 200);
}

TEST_F(COffline, ListsWhatSpawnedChangedAndDespawned) {
  open("mirror");
  tactus_changes changes{sizeof changes};
  send_sample();
  ASSERT_OK(tactus_frame_changes(&frame, &changes));
  EXPECT_EQ(changes.spawned_count, 3U);

  const double speed = 4;
  ASSERT_OK(tactus_client_set_input(client, &speed, 1, 0));
  draw(3);
  send_sample();
  ASSERT_OK(tactus_frame_changes(&frame, &changes));
  ASSERT_EQ(std::tuple(changes.spawned_count, changes.changed_count, changes.despawned_count), std::tuple(1U, 1U, 1U));
  EXPECT_EQ(std::tuple(changes.spawned[0], changes.changed[0]), std::tuple(2U, 0U));
  EXPECT_EQ(std::tuple(changes.despawned->id.generation, changes.despawned->kind), std::tuple(2U, everything_kind));

  std::array<std::uint32_t, 3> found{9, 9, 9};
  EXPECT_OK(tactus_scene_find_parent(frame.scene, 1, found.data()));
  EXPECT_OK(tactus_scene_find_owned(frame.scene, 0, rider_kind, &found[1]));
  EXPECT_OK(tactus_scene_find_player(frame.scene, 0, &found[2]));
  EXPECT_THAT(found, ::testing::Each(0));
  EXPECT_EQ(tactus_scene_find_owned(frame.scene, 0, everything_kind, found.data()), TACTUS_NONE);
}

TEST_F(COffline, CarriesChatAndShowsThePastBesideThePresent) {
  open("mirror");
  const double speed = 6;
  ASSERT_OK(tactus_client_set_input(client, &speed, 1, 0));
  draw(60);
  ASSERT_OK(tactus_client_send_chat(client, "good game", 0, 3));
  EXPECT_ERROR(tactus_client_send_chat(client, std::string(513, 'x').c_str(), -1, 0), TOO_LARGE, "512");
  draw();
  tactus_frame past{sizeof past};
  ASSERT_OK(tactus_client_replay_frame(client, frame.render_tick - 30, &past));

  tactus_chat chat{sizeof chat};
  ASSERT_OK(tactus_frame_chat(&frame, 0, &chat));
  EXPECT_EQ(std::tuple(chat.sender, chat.recipient, chat.channel, text_of(chat.text)),
            std::tuple(0, 0, 3U, "good game"));
  std::array<std::array<double, 3>, 2> places{};
  std::array<double, 4> turn{};
  ASSERT_OK(tactus_scene_entity_world(frame.scene, 0, places[0].data(), turn.data()));
  ASSERT_OK(tactus_scene_entity_world(past.scene, 0, places[1].data(), turn.data()));
  EXPECT_NEAR(places[0][0] - places[1][0], 3, 0.01);
  draw();
  EXPECT_ERROR(tactus_scene_entity_world(past.scene, 0, places[1].data(), turn.data()), STALE, "scene");
}

TEST_F(COffline, RefusesAHandleThatIsStaleWildOrOfAnotherType) {
  open("mirror");
  const auto old_frame = frame;
  const auto* old_record = record_at(0);
  draw();
  double number = 0;
  tactus_contents contents{sizeof contents};
  tactus_changes changes{sizeof changes};
  EXPECT_ERROR(tactus_scene_contents(old_frame.scene, &contents), STALE, "the scene is stale");
  EXPECT_ERROR(tactus_frame_changes(&old_frame, &changes), STALE, "the scene is stale");
  EXPECT_ERROR(tactus_record_number(old_record, 1, &number), STALE, "the record is stale");
  EXPECT_ERROR(tactus_client_poll(reinterpret_cast<tactus_client*>(&number)), STALE, "never a handle");
  EXPECT_ERROR(tactus_client_poll(reinterpret_cast<tactus_client*>(room)), ARGUMENT, "handle of a room");
  EXPECT_ERROR(tactus_scene_contents(reinterpret_cast<const tactus_scene*>(record_at(0)), &contents), ARGUMENT,
               "handle of a record");
  EXPECT_ERROR(tactus_record_number(reinterpret_cast<const tactus_record*>(frame.scene), 1, &number), ARGUMENT,
               "handle of a scene");

  // The next client takes the same slots.
  auto* destroyed = client;
  ASSERT_OK(tactus_client_destroy(client));
  const tactus_offline_player player{sizeof player};
  ASSERT_OK(tactus_offline_join(room, &player, &client));
  tactus_entry entry{sizeof entry};
  EXPECT_ERROR(tactus_client_destroy(destroyed), STALE, "the client is stale");
  EXPECT_ERROR(tactus_scene_contents(frame.scene, &contents), STALE, "scene");
  EXPECT_ERROR(tactus_schema_entry(match.schema, 0, &entry), STALE, "schema");
  EXPECT_OK(tactus_client_poll(client));
}

TEST_F(COffline, NamesWhatIsWrongWithARoomsOptions) {
  open("swarm");
  const auto create = [&](auto change) {
    auto wrong = options;
    change(wrong);
    tactus_offline* other = nullptr;
    return tactus_offline_create(&wrong, &other);
  };
  const auto with_setting = [&](const char* setting) {
    return create([&](auto& wrong) {
      wrong.game_options = &setting;
      wrong.game_option_count = 1;
    });
  };
  EXPECT_ERROR(create([](auto& wrong) { wrong.game = "chess"; }), ARGUMENT, "it has mirror, arena, hockey, swarm");
  EXPECT_ERROR(create([](auto& wrong) { wrong.tick_rate = NAN; }), ARGUMENT, "tick_rate");
  EXPECT_ERROR(create([](auto& wrong) { wrong.game_option_count = 1; }), NULL, "game_options");
  EXPECT_ERROR(with_setting("resting"), ARGUMENT, "NAME=VALUE");
  EXPECT_ERROR(with_setting("resting=many"), ARGUMENT, "whole number");
  EXPECT_ERROR(tactus_offline_set_time(room, 0), ARGUMENT, "go back");
}

TEST(CPlayback, ShowsWhatTheCppPlaybackDoes) {
  const std::string path = TACTUS_FIXTURES "/../release/0.1/arena.tactus";
  Playback expected{path, {GameType::of<arena::Arena>()}};
  tactus_playback* playback = nullptr;
  EXPECT_ERROR(tactus_playback_create("no such file", &playback), RECORDING, "no such file");
  ASSERT_OK(tactus_playback_create(path.c_str(), &playback));
  tactus_recording recording{sizeof recording};
  tactus_match match{sizeof match};
  ASSERT_OK(tactus_playback_recording(playback, &recording));
  ASSERT_OK(tactus_playback_match(playback, &match));
  EXPECT_EQ(std::tuple(recording.last_tick, text_of(match.game), match.player),
            std::tuple(expected.last_tick(), "arena", -1));

  tactus_frame frame{sizeof frame};
  ASSERT_OK(tactus_playback_frame(playback, 100.5, &frame));
  std::vector<double> wanted;
  for (const auto& entity : expected.frame(100.5).entities()) {
    if (entity.kind == 0) wanted.push_back(entity.number(0));
  }
  std::vector<double> read(3);
  const auto column = column_of(0, TACTUS_AS_DOUBLE, read);
  std::uint32_t count = 0;
  ASSERT_OK(tactus_scene_read(frame.scene, 0, &column, 1, &count));
  EXPECT_EQ(read, wanted);
  EXPECT_OK(tactus_playback_destroy(playback));
}

TEST(CPacer, HalvesADisplayThatIsTwiceItsCap) {
  tactus_pacer_options options{sizeof options};
  tactus_pacer* pacer = nullptr;
  ASSERT_OK(tactus_pacer_default_options(&options));
  options.stamps = 3;
  EXPECT_ERROR(tactus_pacer_create(&options, &pacer), ARGUMENT, "stamps");
  options.stamps = TACTUS_STAMPS_VSYNC;
  options.max_fps = 30;
  ASSERT_OK(tactus_pacer_create(&options, &pacer));
  int drawn = 0;
  for (std::int64_t vsync = 0; vsync < 120; ++vsync) {
    tactus_pace pace{sizeof pace};
    ASSERT_OK(tactus_pacer_begin(pacer, vsync * frame_nanoseconds, vsync * frame_nanoseconds, &pace));
    if (pace.action != TACTUS_DRAW || vsync < 20) continue;
    ++drawn;
    EXPECT_NEAR(static_cast<double>(pace.present - vsync * frame_nanoseconds), 2.0 * frame_nanoseconds, 1000);
    ASSERT_OK(tactus_pacer_end(pacer, vsync * frame_nanoseconds + 1000));
  }
  tactus_pacing pacing{sizeof pacing};
  ASSERT_OK(tactus_pacer_status(pacer, &pacing));
  EXPECT_EQ(std::tuple(drawn, pacing.dropped_frames), std::tuple(50, 0U));
  EXPECT_NEAR(pacing.refresh_period_seconds, 1.0 / 60, 1e-6);
  EXPECT_OK(tactus_pacer_destroy(pacer));
}

}  // namespace
}  // namespace tactus::testing
