// A C program written for release 0.1. It plays the game of probe.hpp.
// Usage: release_c_api HOST:PORT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include <tactus/tactus.h>

#define EXPECT(condition) expect((condition), __LINE__, #condition)
#define SUCCEEDS(call) expect((call) == TACTUS_OK, __LINE__, #call " to succeed")

// A struct may grow at its end, and the library must go on taking its released size. So that is what every call gives.
#define SIZE_THROUGH(type, last) ((uint32_t)(offsetof(type, last) + sizeof(__typeof__(((type*)0)->last))))
#define CONTENTS_SIZE SIZE_THROUGH(tactus_contents, room)
#define ENTITY_SIZE SIZE_THROUGH(tactus_entity, record)
#define PLAYER_SIZE SIZE_THROUGH(tactus_player, record)
#define STEP_SIZE SIZE_THROUGH(tactus_step, presses)
#define OPTIONS_SIZE SIZE_THROUGH(tactus_client_options, reconnect_seconds)
#define FRAME_SIZE SIZE_THROUGH(tactus_frame, reserved)
#define EVENT_SIZE SIZE_THROUGH(tactus_event, data)
#define STATUS_SIZE SIZE_THROUGH(tactus_status, resumes)

#if UINTPTR_MAX == UINT64_MAX
#define MEMBER(type, member, offset, bytes) \
  _Static_assert(offsetof(type, member) == (offset) && SIZE_THROUGH(type, member) == (offset) + (bytes), #member)

MEMBER(tactus_bytes, data, 0, 8);
MEMBER(tactus_bytes, size, 8, 8);

MEMBER(tactus_contents, size, 0, 4);
MEMBER(tactus_contents, entity_count, 4, 4);
MEMBER(tactus_contents, player_count, 8, 4);
MEMBER(tactus_contents, room, 16, 8);
_Static_assert(CONTENTS_SIZE == 24 && sizeof(tactus_contents) >= 24, "tactus_contents");

MEMBER(tactus_entity, size, 0, 4);
MEMBER(tactus_entity, index, 4, 4);
MEMBER(tactus_entity, generation, 8, 4);
MEMBER(tactus_entity, kind, 12, 4);
MEMBER(tactus_entity, owner, 16, 4);
MEMBER(tactus_entity, teleports, 20, 4);
MEMBER(tactus_entity, record, 24, 8);
_Static_assert(ENTITY_SIZE == 32 && sizeof(tactus_entity) >= 32, "tactus_entity");

MEMBER(tactus_player, size, 0, 4);
MEMBER(tactus_player, id, 4, 4);
MEMBER(tactus_player, away, 8, 4);
MEMBER(tactus_player, name, 16, 16);
MEMBER(tactus_player, record, 32, 8);
_Static_assert(PLAYER_SIZE == 40 && sizeof(tactus_player) >= 40, "tactus_player");

MEMBER(tactus_step, size, 0, 4);
MEMBER(tactus_step, player, 4, 4);
MEMBER(tactus_step, tick, 8, 8);
MEMBER(tactus_step, seconds, 16, 8);
MEMBER(tactus_step, scene, 24, 8);
MEMBER(tactus_step, own_entity, 32, 4);
MEMBER(tactus_step, buttons, 36, 4);
MEMBER(tactus_step, axes, 40, 8);
MEMBER(tactus_step, presses, 48, 8);
_Static_assert(STEP_SIZE == 56 && sizeof(tactus_step) >= 56, "tactus_step");

MEMBER(tactus_client_options, size, 0, 4);
MEMBER(tactus_client_options, spectate, 4, 4);
MEMBER(tactus_client_options, network_thread, 8, 4);
MEMBER(tactus_client_options, server, 16, 8);
MEMBER(tactus_client_options, token, 24, 8);
MEMBER(tactus_client_options, name, 32, 8);
MEMBER(tactus_client_options, room, 40, 8);
MEMBER(tactus_client_options, game, 48, 8);
MEMBER(tactus_client_options, game_version, 56, 8);
MEMBER(tactus_client_options, predict, 64, 8);
MEMBER(tactus_client_options, predict_context, 72, 8);
MEMBER(tactus_client_options, correction_seconds, 80, 8);
MEMBER(tactus_client_options, max_extrapolation_seconds, 88, 8);
MEMBER(tactus_client_options, connect_timeout_seconds, 96, 8);
MEMBER(tactus_client_options, timeout_seconds, 104, 8);
MEMBER(tactus_client_options, reconnect_seconds, 112, 8);
_Static_assert(OPTIONS_SIZE == 120 && sizeof(tactus_client_options) >= 120, "tactus_client_options");

MEMBER(tactus_frame, size, 0, 4);
MEMBER(tactus_frame, own_entity, 4, 4);
MEMBER(tactus_frame, scene, 8, 8);
MEMBER(tactus_frame, render_tick, 16, 8);
MEMBER(tactus_frame, newest_tick, 24, 8);
MEMBER(tactus_frame, delay_seconds, 32, 8);
MEMBER(tactus_frame, speed, 40, 8);
MEMBER(tactus_frame, starved, 48, 4);
MEMBER(tactus_frame, reserved, 52, 4);
_Static_assert(FRAME_SIZE == 56 && sizeof(tactus_frame) >= 56, "tactus_frame");

MEMBER(tactus_event, size, 0, 4);
MEMBER(tactus_event, tick, 8, 8);
MEMBER(tactus_event, data, 16, 16);
_Static_assert(EVENT_SIZE == 32 && sizeof(tactus_event) >= 32, "tactus_event");

MEMBER(tactus_status, size, 0, 4);
MEMBER(tactus_status, state, 4, 4);
MEMBER(tactus_status, reason, 8, 4);
MEMBER(tactus_status, reason_name, 16, 16);
MEMBER(tactus_status, reason_phrase, 32, 16);
MEMBER(tactus_status, reason_text, 48, 16);
MEMBER(tactus_status, player, 64, 4);
MEMBER(tactus_status, room, 72, 16);
MEMBER(tactus_status, tick_rate, 88, 8);
MEMBER(tactus_status, round_trip_seconds, 96, 8);
MEMBER(tactus_status, closing_in_seconds, 104, 8);
MEMBER(tactus_status, commands_sent, 112, 8);
MEMBER(tactus_status, commands_confirmed, 120, 8);
MEMBER(tactus_status, resumes, 128, 8);
_Static_assert(STATUS_SIZE == 136 && sizeof(tactus_status) >= 136, "tactus_status");

// It lies inside other structs, so it cannot grow.
_Static_assert(sizeof(tactus_bytes) == 16, "tactus_bytes");
#endif

_Static_assert(sizeof(tactus_result) == 4 && TACTUS_OK == 0 && TACTUS_NONE == 1, "results");
_Static_assert(-TACTUS_ERROR_NULL == 1 && -TACTUS_ERROR_SIZE == 2 && -TACTUS_ERROR_ARGUMENT == 3, "errors");
_Static_assert(-TACTUS_ERROR_NOT_PLAYING == 4 && -TACTUS_ERROR_TOO_LARGE == 5 && -TACTUS_ERROR_QUEUE_FULL == 6,
               "errors");
_Static_assert(-TACTUS_ERROR_PREDICTING == 7 && -TACTUS_ERROR_INTERNAL == 8, "errors");
_Static_assert(TACTUS_AXES == 0 && TACTUS_BUTTONS == 1 && TACTUS_KINDS == 2, "lists");
_Static_assert(TACTUS_ROOM_FIELDS == 3 && TACTUS_PLAYER_FIELDS == 4, "lists");
_Static_assert(TACTUS_CONNECTING == 0 && TACTUS_PLAYING == 1 && TACTUS_RECONNECTING == 2 && TACTUS_CLOSED == 3,
               "states");

enum { x_field, facing_field, label_field };
enum { jump_button = 1, match_over = 300 };

static tactus_client* client;
static tactus_frame frame = {.size = FRAME_SIZE};
static tactus_status status = {.size = STATUS_SIZE};
static int64_t give_up;

static void expect(int holds, int line, const char* condition) {
  if (holds) return;
  (void)fprintf(stderr, "%s:%d: expected %s (last error: %s)\n", __FILE__, line, condition, tactus_last_error());
  _Exit(1);
}

static int says(tactus_bytes bytes, const char* text) {
  return bytes.size == strlen(text) && memcmp(bytes.data, text, bytes.size) == 0;
}

static double number_of(const tactus_record* record, uint32_t field) {
  double number = 0;
  SUCCEEDS(tactus_record_number(record, field, &number));
  return number;
}

static tactus_entity entity_at(const tactus_scene* scene, int32_t position) {
  tactus_entity entity = {.size = ENTITY_SIZE};
  SUCCEEDS(tactus_scene_entity(scene, (uint32_t)position, &entity));
  return entity;
}

static void predict(void* context, const tactus_step* step, tactus_prediction* prediction) {
  if (step->own_entity < 0) return;
  EXPECT(step->size >= STEP_SIZE && step->player == 0 && step->tick > 0 && step->seconds > 0);
  EXPECT(tactus_client_poll(client) == TACTUS_ERROR_PREDICTING);
  const uint32_t own = (uint32_t)step->own_entity;
  const double x = number_of(entity_at(step->scene, step->own_entity).record, x_field);
  const double facing[] = {0.8, 0, 0, 0.6};
  SUCCEEDS(tactus_prediction_set_number(prediction, own, x_field, x + step->axes[0] * step->seconds));
  SUCCEEDS(tactus_prediction_set_rotation(prediction, own, facing_field, facing));
  SUCCEEDS(tactus_prediction_set_text(prediction, own, label_field, "guessed"));
  EXPECT(tactus_prediction_teleport(prediction, 1000) == TACTUS_ERROR_ARGUMENT);
  if (step->presses[jump_button] > 0) SUCCEEDS(tactus_prediction_teleport(prediction, own));
  *(uint32_t*)context |= step->buttons;
}

static void next_frame(void) {
  EXPECT(tactus_now() < give_up);
  (void)thrd_sleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  SUCCEEDS(tactus_client_frame(client, tactus_now(), &frame));
  SUCCEEDS(tactus_client_status(client, &status));
}

static void join(const char* server, uint32_t* predicted_buttons) {
  tactus_client_options options = {0};
  EXPECT(tactus_client_default_options(NULL) == TACTUS_ERROR_NULL && strlen(tactus_last_error()) > 0);
  EXPECT(tactus_client_default_options(&options) == TACTUS_ERROR_SIZE);
  options.size = OPTIONS_SIZE;
  SUCCEEDS(tactus_client_default_options(&options));
  EXPECT(!options.spectate && !options.network_thread && !options.server && !options.token && !options.predict);
  EXPECT(options.correction_seconds == 0.1 && options.max_extrapolation_seconds == 0);
  EXPECT(options.connect_timeout_seconds == 5 && options.timeout_seconds == 15 && options.reconnect_seconds == 20);

  options.server = "no port";
  EXPECT(tactus_client_create(&options, &client) == TACTUS_ERROR_ARGUMENT && client == NULL);
  const tactus_predict callback = predict;
  options.server = server;
  options.name = "ada";
  options.room = "r";
  options.game = "probe";
  options.game_version = "7";
  options.predict = callback;
  options.predict_context = predicted_buttons;
  options.correction_seconds = 0;
  options.connect_timeout_seconds = 60;
  SUCCEEDS(tactus_client_create(&options, &client));
  SUCCEEDS(tactus_client_status(client, &status));
  EXPECT(status.state == TACTUS_CONNECTING && status.player == -1);
  EXPECT(tactus_client_send_command(client, "x", 1) == TACTUS_ERROR_NOT_PLAYING);
  SUCCEEDS(tactus_client_poll(client));

  do next_frame();
  while (frame.own_entity < 0);
  EXPECT(status.state == TACTUS_PLAYING && status.player == 0 && says(status.room, "r") && status.tick_rate == 60);
  EXPECT(status.closing_in_seconds == -1 && status.resumes == 0);
}

static void check_names(void) {
  uint32_t at = 9;
  EXPECT(tactus_scene_find(frame.scene, TACTUS_AXES, "gear", &at) == TACTUS_OK && at == 2);
  EXPECT(tactus_scene_find(frame.scene, TACTUS_BUTTONS, "jump", &at) == TACTUS_OK && at == jump_button);
  EXPECT(tactus_scene_find(frame.scene, TACTUS_KINDS, "pawn", &at) == TACTUS_OK && at == 0);
  EXPECT(tactus_scene_find(frame.scene, TACTUS_ROOM_FIELDS, "title", &at) == TACTUS_OK && at == 1);
  EXPECT(tactus_scene_find(frame.scene, TACTUS_PLAYER_FIELDS, "jumps", &at) == TACTUS_OK && at == 0);
  EXPECT(tactus_scene_find(frame.scene, TACTUS_KINDS, "dragon", &at) == TACTUS_NONE);
  EXPECT(tactus_scene_find_field(frame.scene, 0, "label", &at) == TACTUS_OK && at == label_field);
}

static void move_and_jump(const uint32_t* predicted_buttons) {
  const double axes[] = {1};
  SUCCEEDS(tactus_client_set_input(client, axes, 1, 1U << jump_button));
  tactus_player player = {.size = PLAYER_SIZE};
  tactus_entity own = {0};
  tactus_bytes text = {NULL, 0};
  double facing[4] = {0};
  do {
    next_frame();
    own = entity_at(frame.scene, frame.own_entity);
    SUCCEEDS(tactus_scene_player(frame.scene, 0, &player));
    SUCCEEDS(tactus_record_text(own.record, label_field, &text));
    SUCCEEDS(tactus_record_rotation(own.record, facing_field, facing));
  } while (number_of(player.record, 0) != 1 || number_of(own.record, x_field) < 0.2 || !says(text, "guessed") ||
           facing[0] < 0.79);
  EXPECT(*predicted_buttons == 1U << jump_button && player.id == 0 && !player.away && says(player.name, "ada"));
  EXPECT(own.index == 0 && own.generation == 1 && own.kind == 0 && own.owner == 0);
  EXPECT(tactus_record_text(own.record, x_field, &text) == TACTUS_ERROR_ARGUMENT);

  tactus_contents contents = {.size = CONTENTS_SIZE};
  SUCCEEDS(tactus_scene_contents(frame.scene, &contents));
  SUCCEEDS(tactus_record_text(contents.room, 1, &text));
  EXPECT(contents.entity_count == 3 && contents.player_count == 1 && says(text, "untitled"));
  EXPECT(frame.render_tick > 0 && frame.newest_tick > 0 && frame.speed > 0);
  EXPECT(frame.starved == (frame.render_tick >= (double)frame.newest_tick));
}

static void talk_and_end(void) {
  static const char large[16385];
  EXPECT(tactus_client_send_command(client, large, sizeof large) == TACTUS_ERROR_TOO_LARGE);
  SUCCEEDS(tactus_client_send_command(client, "shout", 5));
  tactus_event event = {.size = EVENT_SIZE};
  do next_frame();
  while (tactus_client_next_event(client, &event) == TACTUS_NONE);
  EXPECT(event.tick > 0 && says(event.data, "to all"));
  while (status.commands_confirmed != 1) next_frame();
  EXPECT(status.commands_sent == 1 && status.round_trip_seconds > 0);

  SUCCEEDS(tactus_client_send_command(client, "end", 3));
  tactus_result result = TACTUS_OK;
  for (int count = 0; count < 2000 && result == TACTUS_OK; ++count) result = tactus_client_send_command(client, "x", 1);
  EXPECT(result == TACTUS_ERROR_QUEUE_FULL);
  while (status.state != TACTUS_CLOSED) next_frame();
  EXPECT(status.reason == match_over && says(status.reason_name, "match_over") && says(status.reason_text, "a draw"));
  EXPECT(status.reason_phrase.size > 0);
}

int main(int count, char** arguments) {
  EXPECT(count == 2 && strchr(tactus_version(), '.') != NULL);
  give_up = tactus_now() + INT64_C(60000000000);
  uint32_t predicted_buttons = 0;
  join(arguments[1], &predicted_buttons);
  check_names();
  move_and_jump(&predicted_buttons);
  talk_and_end();
  SUCCEEDS(tactus_client_destroy(client));
  return 0;
}
