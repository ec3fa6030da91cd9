// The C API against a real server.
#include <tactus/server.hpp>
#include <tactus/tactus.h>

#include "c_text.hpp"
#include "hockey.hpp"
#include "play.hpp"
#include "real_time.hpp"

namespace tactus::testing {
namespace {

struct CApi : ::testing::Test {
  void SetUp() override {
    script.step = [](Tick& tick) {
      for (const auto& command : tick.commands()) {
        command.data == "end" ? tick.end_match("a draw") : tick.emit(command.data);
      }
    };
    script.publish = [](Scene& scene, std::int64_t) {
      scene.add(0, {3, 1}).set(position, 2.5).set(label, "ball").set(spin, Rotation{1, 0, 0, 0});
      scene.add(0, {9}, {.owner = 0});
      scene.edit_room().set(clock_field, 7);
      scene.edit_player(0).set(score_field, -4);
    };
    server.start();
    ASSERT_EQ(tactus_client_default_options(&wanted), TACTUS_OK);
    address = server.address();
    wanted.server = address.c_str();
    wanted.name = "ada";
    wanted.room = "final";
    wanted.connect_timeout_seconds = 30;
  }
  void TearDown() override { tactus_client_destroy(client); }

  template <class Condition>
  bool frames_until(Condition condition) {
    return eventually([&] {
      EXPECT_EQ(tactus_client_frame(client, tactus_now(), &frame), TACTUS_OK);
      EXPECT_EQ(tactus_client_status(client, &status), TACTUS_OK);
      return condition();
    });
  }

  void play() {
    ASSERT_EQ(tactus_client_create(&wanted, &client), TACTUS_OK);
    EXPECT_EQ(tactus_client_send_command(client, "x", 1), TACTUS_ERROR_NOT_PLAYING);
    ASSERT_TRUE(frames_until([&] { return frame.own_entity >= 0; }));
  }

  [[nodiscard]] tactus_entity entity(std::uint32_t at) const {
    tactus_entity found{sizeof found};
    EXPECT_EQ(tactus_scene_entity(frame.scene, at, &found), TACTUS_OK);
    return found;
  }

  static double number(const tactus_record* record, std::uint32_t field) {
    double value = 0;
    EXPECT_EQ(tactus_record_number(record, field, &value), TACTUS_OK);
    return value;
  }

  Script script;
  Server server{script.type(), {.listen = "127.0.0.1:0", .admin = ""}};
  std::string address;
  tactus_client_options wanted{sizeof wanted};
  tactus_client* client = nullptr;
  tactus_frame frame{sizeof frame};
  tactus_status status{sizeof status};
};

TEST_F(CApi, GivesEveryKindOfFieldByNameAndPosition) {
  play();
  EXPECT_EQ(std::tuple(status.state, status.player, text_of(status.room), status.tick_rate),
            std::tuple(TACTUS_PLAYING, 0, "final", 60));
  const auto ball = entity(0);
  EXPECT_EQ(std::tuple(ball.index, ball.generation, ball.owner, frame.own_entity), std::tuple(3U, 1U, -1, 1));

  std::uint32_t found = 0;
  EXPECT_EQ(tactus_scene_find(frame.scene, TACTUS_BUTTONS, "jump", &found), TACTUS_OK);
  EXPECT_EQ(found, 1U);
  EXPECT_EQ(tactus_scene_find(frame.scene, TACTUS_KINDS, "jump", &found), TACTUS_NONE);
  ASSERT_EQ(tactus_scene_find_field(frame.scene, 0, "label", &found), TACTUS_OK);
  tactus_bytes text{};
  std::array<double, 4> turned{};
  ASSERT_EQ(tactus_record_text(ball.record, found, &text), TACTUS_OK);
  ASSERT_EQ(tactus_record_rotation(ball.record, spin, turned.data()), TACTUS_OK);
  EXPECT_EQ(text_of(text), "ball");
  EXPECT_NEAR(std::abs(turned[0]), 1, 1e-3);
  EXPECT_DOUBLE_EQ(number(ball.record, position), 2.5);

  tactus_contents contents{sizeof contents};
  tactus_player player{sizeof player};
  ASSERT_EQ(tactus_scene_contents(frame.scene, &contents), TACTUS_OK);
  ASSERT_EQ(tactus_scene_player(frame.scene, 0, &player), TACTUS_OK);
  EXPECT_EQ(std::tuple(contents.entity_count, contents.player_count, text_of(player.name)), std::tuple(2U, 1U, "ada"));
  EXPECT_DOUBLE_EQ(number(contents.room, clock_field), 7);
  EXPECT_EQ(number(player.record, score_field), -4);
}

TEST_F(CApi, CarriesCommandsEventsAndTheResult) {
  play();
  for (const std::string_view command : {"one", "", "three"}) {
    ASSERT_EQ(tactus_client_send_command(client, command.data(), command.size()), TACTUS_OK);
  }
  std::vector<std::string> heard;
  ASSERT_TRUE(frames_until([&] {
    for (tactus_event event{sizeof event}; tactus_client_next_event(client, &event) == TACTUS_OK;) {
      heard.emplace_back(text_of(event.data));
    }
    return heard.size() == 3;
  }));
  EXPECT_THAT(heard, ElementsAre("one", "", "three"));

  ASSERT_EQ(tactus_client_send_command(client, "end", 3), TACTUS_OK);
  ASSERT_TRUE(frames_until([&] { return status.state == TACTUS_CLOSED; }));
  EXPECT_EQ(std::tuple(status.reason, text_of(status.reason_name), text_of(status.reason_text)),
            std::tuple(300, "match_over", "a draw"));
}

TEST_F(CApi, PredictsThroughACallbackThatCannotCallItsClient) {
  wanted.predict_context = &client;
  wanted.predict = [](void* context, const tactus_step* step, tactus_prediction* prediction) {
    auto* own = *static_cast<tactus_client**>(context);
    EXPECT_EQ(tactus_client_poll(own), TACTUS_ERROR_PREDICTING);
    EXPECT_EQ(tactus_client_destroy(own), TACTUS_ERROR_PREDICTING);
    EXPECT_EQ(tactus_prediction_set_number(prediction, 5, level, 0), TACTUS_ERROR_ARGUMENT);
    if (step->own_entity < 0) return;
    const auto at = static_cast<std::uint32_t>(step->own_entity);
    EXPECT_EQ(tactus_prediction_set_text(prediction, at, level, "x"), TACTUS_ERROR_ARGUMENT);
    EXPECT_EQ(tactus_prediction_set_number(prediction, at, level, 100 * step->axes[forward] + step->buttons),
              TACTUS_OK);
  };
  play();
  const double axis = 1;
  ASSERT_EQ(tactus_client_set_input(client, &axis, 1, 2), TACTUS_OK);
  EXPECT_TRUE(frames_until([&] { return number(entity(1).record, level) == 102; }));
}

TEST_F(CApi, TurnsEveryMisuseIntoACodeAndAMessage) {
  auto wrong = wanted;
  wrong.size -= 8;
  EXPECT_EQ(tactus_client_create(&wrong, &client), TACTUS_ERROR_SIZE);
  EXPECT_THAT(tactus_last_error(), HasSubstr("options->size"));
  wrong = wanted;
  wrong.timeout_seconds = NAN;
  EXPECT_EQ(tactus_client_create(&wrong, &client), TACTUS_ERROR_ARGUMENT);
  wrong = {sizeof wrong};
  EXPECT_EQ(tactus_client_create(&wrong, &client), TACTUS_ERROR_ARGUMENT);
  EXPECT_THAT(tactus_last_error(), HasSubstr("default_options"));
  wrong = wanted;
  wrong.server = "no port";
  EXPECT_EQ(tactus_client_create(&wrong, &client), TACTUS_ERROR_ARGUMENT);
  EXPECT_THAT(tactus_last_error(), HasSubstr("HOST:PORT"));
  EXPECT_EQ(client, nullptr);

  play();
  const auto* scene = frame.scene;
  const auto* record = entity(0).record;
  std::uint32_t found = 0;
  std::array<double, 17> numbers{};
  tactus_entity one{sizeof one};
  tactus_frame unsized{};
  EXPECT_THAT((std::array{tactus_client_default_options(nullptr),
                          tactus_client_create(nullptr, nullptr),
                          tactus_client_destroy(nullptr),
                          tactus_client_set_input(client, nullptr, 1, 0),
                          tactus_client_send_command(client, nullptr, 1),
                          tactus_client_frame(nullptr, 0, &frame),
                          tactus_client_poll(nullptr),
                          tactus_client_next_event(client, nullptr),
                          tactus_client_status(nullptr, &status),
                          tactus_scene_contents(scene, nullptr),
                          tactus_scene_entity(nullptr, 0, &one),
                          tactus_scene_player(scene, 0, nullptr),
                          tactus_scene_find(scene, TACTUS_AXES, nullptr, &found),
                          tactus_scene_find_field(scene, 0, "label", nullptr),
                          tactus_record_number(nullptr, 0, numbers.data()),
                          tactus_record_rotation(record, spin, nullptr),
                          tactus_record_text(record, label, nullptr),
                          tactus_prediction_set_number(nullptr, 0, 0, 0),
                          tactus_prediction_set_rotation(nullptr, 0, 0, nullptr),
                          tactus_prediction_set_text(nullptr, 0, 0, ""),
                          tactus_prediction_teleport(nullptr, 0)}),
              ::testing::Each(TACTUS_ERROR_NULL));
  EXPECT_THAT((std::array{tactus_client_set_input(client, numbers.data(), 17, 0), tactus_scene_entity(scene, 2, &one),
                          tactus_scene_find(scene, 9, "x", &found), tactus_scene_find_field(scene, 1, "x", &found),
                          tactus_record_number(record, label, numbers.data()),
                          tactus_record_number(record, 99, numbers.data())}),
              ::testing::Each(TACTUS_ERROR_ARGUMENT));
  EXPECT_EQ(tactus_client_frame(client, 0, &unsized), TACTUS_ERROR_SIZE);
  EXPECT_EQ(tactus_client_send_command(client, "x", SIZE_MAX), TACTUS_ERROR_TOO_LARGE);
  for (const auto time : {INT64_MIN, INT64_MAX}) EXPECT_EQ(tactus_client_frame(client, time, &frame), TACTUS_OK);
}

TEST_F(CApi, ReadsNothingFromTheFrameOfAClientThatNeverPlayed) {
  wanted.game = "chess";
  ASSERT_EQ(tactus_client_create(&wanted, &client), TACTUS_OK);
  ASSERT_TRUE(frames_until([&] { return status.state == TACTUS_CLOSED; }));
  tactus_contents contents{sizeof contents};
  double clock = 0;
  std::uint32_t count = 9;
  const tactus_column column{clock_field, TACTUS_AS_DOUBLE, &clock, sizeof clock};
  ASSERT_EQ(tactus_scene_contents(frame.scene, &contents), TACTUS_OK);
  EXPECT_EQ(tactus_record_read(contents.room, &column, 1), TACTUS_NONE);
  EXPECT_EQ(tactus_scene_read(frame.scene, 0, &column, 1, &count), TACTUS_OK);
  EXPECT_EQ(count, 0U);
}

TEST_F(CApi, TouchesNoByteBeyondAStructOfTheFirstRelease) {
  const auto expect_kept_within = [](auto filled, std::uint32_t size, auto call) {
    std::memset(&filled, 0x55, sizeof filled);
    filled.size = size;
    ASSERT_EQ(call(&filled), TACTUS_OK);
    EXPECT_EQ(filled.size, size);
    EXPECT_THAT(std::string_view(reinterpret_cast<const char*>(&filled), sizeof filled).substr(size),
                ::testing::Each(0x55));
  };
  wanted.size = 120;
  wanted.replay_seconds = NAN;
  play();
  expect_kept_within(wanted, 120, tactus_client_default_options);
  expect_kept_within(frame, 56, [&](tactus_frame* out) { return tactus_client_frame(client, 0, out); });
  expect_kept_within(status, 136, [&](tactus_status* out) { return tactus_client_status(client, out); });

  status.size += 8;
  EXPECT_EQ(tactus_client_status(client, &status), TACTUS_ERROR_SIZE);
  EXPECT_THAT(tactus_last_error(), HasSubstr("older than your header"));
}

TEST_F(CApi, PredictsSpawnsDespawnsAndEffectsThroughHandlesThatEndWithTheStep) {
  struct Kept {
    const tactus_scene* scene = nullptr;
    tactus_prediction* prediction = nullptr;
    tactus_writer* writer = nullptr;
  } kept;
  wanted.predict_context = &kept;
  wanted.predict = [](void* context, const tactus_step* step, tactus_prediction* prediction) {
    auto& [scene, last_prediction, writer] = *static_cast<Kept*>(context) = {step->scene, prediction};
    std::uint32_t at = 0;
    if (tactus_scene_find_entity(scene, {3, 1}, &at) == TACTUS_OK) {
      // A text that has been read outlasts edits that move the scene's own.
      tactus_entity ball{sizeof ball};
      tactus_bytes text{};
      tactus_scene_entity(scene, at, &ball);
      tactus_record_text(ball.record, label, &text);
      for (int count = 0; count < 100; ++count) tactus_prediction_set_text(prediction, at, label, "twelve bytes");
      EXPECT_EQ(text_of(text), "ball");
      EXPECT_EQ(tactus_prediction_despawn(prediction, at), TACTUS_OK);
    }
    const bool exists = tactus_scene_find_entity(scene, {20, 4}, &at) == TACTUS_OK;
    EXPECT_EQ(exists ? tactus_prediction_edit(prediction, at, &writer)
                     : tactus_prediction_spawn(prediction, 0, {20, 4}, 0, &writer),
              TACTUS_OK);
    EXPECT_EQ(tactus_writer_set_number(writer, level, 77), TACTUS_OK);
    tactus_writer* refused = nullptr;
    EXPECT_EQ(tactus_prediction_spawn(prediction, 0, {UINT32_MAX, 0}, 0, &refused), TACTUS_ERROR_ARGUMENT);
    EXPECT_EQ(tactus_prediction_play(prediction, "flash", 5, "red", 3), TACTUS_OK);
  };
  ASSERT_EQ(tactus_client_create(&wanted, &client), TACTUS_OK);
  ASSERT_TRUE(frames_until([&] { return frame.effect_count == 1; }));
  tactus_effect effect{sizeof effect};
  ASSERT_EQ(tactus_frame_effect(&frame, 0, &effect), TACTUS_OK);
  EXPECT_EQ(std::tuple(text_of(effect.name), effect.number, text_of(effect.data)), std::tuple("flash", 5, "red"));

  std::uint32_t at = 0;
  ASSERT_TRUE(frames_until([&] {
    return tactus_scene_find_entity(frame.scene, {3, 1}, &at) == TACTUS_NONE &&
           tactus_scene_find_entity(frame.scene, {20, 4}, &at) == TACTUS_OK;
  }));
  EXPECT_EQ(number(entity(at).record, level), 77);
  EXPECT_THAT((std::array{tactus_scene_find_entity(kept.scene, {}, &at), tactus_prediction_teleport(kept.prediction, 0),
                          tactus_writer_set_number(kept.writer, level, 1)}),
              ::testing::Each(TACTUS_ERROR_STALE));
}

TEST_F(CApi, RollsBackAGameThatIsBuiltIntoTheLibrary) {
  Server rink{GameType::of<hockey::Hockey>(), {.listen = "127.0.0.1:0", .admin = "", .mode = Mode::lockstep}};
  rink.start();
  address = rink.address();
  wanted.server = address.c_str();
  wanted.max_rollback_seconds = 0.3;
  play();
  ASSERT_TRUE(frames_until([&] { return frame.newest_tick > frame.verified_tick; }));

  tactus_match match{sizeof match};
  tactus_stats stats{sizeof stats};
  tactus_diagnosis diagnosis{sizeof diagnosis};
  ASSERT_EQ(tactus_client_match(client, &match), TACTUS_OK);
  ASSERT_EQ(tactus_client_stats(client, &stats), TACTUS_OK);
  ASSERT_EQ(tactus_client_diagnosis(client, &diagnosis), TACTUS_OK);
  EXPECT_EQ(std::tuple(match.mode, text_of(match.game), status.join_progress),
            std::tuple(TACTUS_LOCKSTEP, "hockey", 1));
  EXPECT_EQ(std::tuple(stats.desyncs, diagnosis.divergence_tick), std::tuple(0U, -1));
  EXPECT_GT(stats.bytes_received, 0U);
  EXPECT_EQ(tactus_client_send_chat(client, "hello", -1, 0), TACTUS_ERROR_NOT_OFFERED);

  ASSERT_EQ(tactus_client_leave(client), TACTUS_OK);
  ASSERT_TRUE(frames_until([&] { return text_of(status.reason_name) == "left"; }));
}

}  // namespace
}  // namespace tactus::testing
