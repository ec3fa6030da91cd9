// Plays swarm or arena through the C API, walking to and fro, with its own moves predicted.
// Usage: tactus-c-player [HOST:PORT [SECONDS [TOKEN]]]
#include <stdio.h>
#include <stdlib.h>

#include <tactus/tactus.h>

#ifdef _WIN32
#include <windows.h>
static void wait_for_vsync(void) { Sleep(16); }
#else
#include <time.h>
static void wait_for_vsync(void) { (void)nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL); }
#endif

static const int64_t second = 1000000000;
static const double metres_per_second = 6;
// In both games, the first axis and the first field are x.
static const uint32_t x_field = 0;

static void check(tactus_result result) {
  if (result >= TACTUS_OK) return;
  (void)fprintf(stderr, "%s\n", tactus_last_error());
  _Exit(2);
}

static double x_of(const tactus_scene* scene, int32_t position) {
  tactus_entity entity = {.size = sizeof entity};
  double x = 0;
  check(tactus_scene_entity(scene, (uint32_t)position, &entity));
  check(tactus_record_number(entity.record, x_field, &x));
  return x;
}

static void predict(void* context, const tactus_step* step, tactus_prediction* prediction) {
  (void)context;
  if (step->own_entity < 0) return;
  const double x = x_of(step->scene, step->own_entity) + metres_per_second * step->axes[0] * step->seconds;
  check(tactus_prediction_set_number(prediction, (uint32_t)step->own_entity, x_field, x));
}

int main(int count, char** arguments) {
  tactus_client_options options = {.size = sizeof options};
  check(tactus_client_default_options(&options));
  options.server = count > 1 ? arguments[1] : NULL;
  options.token = count > 3 ? arguments[3] : NULL;
  options.predict = predict;
  const int64_t end = tactus_now() + (count > 2 ? strtol(arguments[2], NULL, 10) : 10) * second;

  tactus_client* client = NULL;
  check(tactus_client_create(&options, &client));
  tactus_status status = {.size = sizeof status};
  int frames = 0;
  int events = 0;
  double x = 0;
  double walked = 0;
  while (status.state != TACTUS_CLOSED && (tactus_now() < end || status.state == TACTUS_CONNECTING)) {
    const double axes[] = {tactus_now() / second % 2 == 0 ? 1 : -1};
    check(tactus_client_set_input(client, axes, 1, 0));

    tactus_frame frame = {.size = sizeof frame};
    check(tactus_client_frame(client, tactus_now() + second / 60, &frame));
    if (frame.own_entity >= 0) {
      const double moved = x_of(frame.scene, frame.own_entity) - x;
      x += moved;
      if (frames++ > 0) walked += moved < 0 ? -moved : moved;
    }
    tactus_event event = {.size = sizeof event};
    while (tactus_client_next_event(client, &event) == TACTUS_OK) ++events;

    check(tactus_client_status(client, &status));
    wait_for_vsync();
  }

  printf("{\"frames\": %d, \"events\": %d, \"walked\": %.1f, \"ending\": \"%.*s\"}\n", frames, events, walked,
         (int)status.reason_name.size, status.reason_name.data);
  check(tactus_client_destroy(client));
  return status.state == TACTUS_PLAYING ? 0 : 1;
}
