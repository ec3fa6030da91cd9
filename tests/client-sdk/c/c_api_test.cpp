// The C API against a real server.
#include <tactus/server.hpp>
#include <tactus/tactus.h>

#include "everything.hpp"
#include "play.hpp"
#include "real_time.hpp"

namespace tactus::testing {
namespace {

std::string_view text_of(tactus_bytes bytes) { return {bytes.data, bytes.size}; }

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

TEST_F(CApi, ReadsEveryTypeOfFieldAndTypedEventsByName) {
  Script typed{.step = [](Tick& tick) { tick.send(Everything::sample()); },
               .publish =
                   [](Scene& scene, std::int64_t) {
                     scene.publish({7, 2}, Rider{{10, 0}, std::numbers::pi});
                     scene.publish({8}, Rider{{1, 2}, 0, EntityId{7, 2}}, {.owner = 0});
                   }};
  auto type = typed.type();
  type.schema = {.kinds = kinds_of<Rider>(), .events = kinds_of<Everything>()};
  Server other{type, {.listen = "127.0.0.1:0", .admin = ""}};
  other.start();
  address = other.address();
  wanted.server = address.c_str();
  play();

  std::array<double, 3> place{};
  std::array<double, 4> turn{};
  ASSERT_EQ(tactus_scene_entity_world(frame.scene, 1, place.data(), turn.data()), TACTUS_OK);
  EXPECT_LT((Vector3{place[0], place[1], place[2]} - Vector3{9, -2, 0}).length(), 1e-9);

  tactus_event event{sizeof event};
  ASSERT_TRUE(frames_until([&] { return tactus_client_next_event(client, &event) == TACTUS_OK; }));
  tactus_message message{sizeof message};
  EXPECT_EQ(tactus_client_read_message(client, "raw", 3, &message), TACTUS_NONE);
  ASSERT_EQ(tactus_client_read_message(client, event.data.data, event.data.size, &message), TACTUS_OK);
  EXPECT_EQ(text_of(message.name), "everything");

  const auto field = [&](const char* name) {
    std::uint32_t found = 0;
    EXPECT_EQ(tactus_record_find_field(message.record, name, &found), TACTUS_OK);
    return found;
  };
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  std::uint32_t size = 0;
  std::uint32_t member = 0;
  tactus_bytes name{};
  ASSERT_EQ(tactus_record_vector(message.record, field("place"), place.data()), TACTUS_OK);
  EXPECT_THAT(place, ElementsAre(1.25, -2, 63.75));
  ASSERT_EQ(tactus_record_reference(message.record, field("target"), &index, &generation), TACTUS_OK);
  EXPECT_EQ((EntityId{index, generation}), (EntityId{7, 2}));
  EXPECT_EQ(tactus_record_reference(entity(0).record, 2, &index, &generation), TACTUS_NONE);
  ASSERT_EQ(tactus_record_list_size(message.record, field("stacks"), &size), TACTUS_OK);
  EXPECT_EQ(size, 2U);
  ASSERT_EQ(tactus_record_find_member(message.record, field("stacks"), "colour", &member), TACTUS_OK);
  ASSERT_EQ(tactus_record_value_name(message.record, tactus_element_field(field("stacks"), 0, member), &name),
            TACTUS_OK);
  EXPECT_EQ(text_of(name), "green");

  for (const auto wrong :
       {tactus_element_field(field("stacks"), 2, member), tactus_element_field(field("stacks"), 0, 9),
        tactus_element_field(field("place"), 0, 0), tactus_element_field(500, 0, 0), field("level")})
    EXPECT_EQ(tactus_record_value_name(message.record, wrong, &name), TACTUS_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace tactus::testing
