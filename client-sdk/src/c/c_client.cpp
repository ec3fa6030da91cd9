// The C API's client.
#include <algorithm>
#include <cstdio>
#include <utility>

#include <tactus/client.hpp>

#include "c/c_boundary.hpp"

struct tactus_client {
  std::optional<tactus::Client> client;
  std::span<const tactus::Event> events;         // of the latest frame, and not yet taken
  std::vector<tactus::MessageDecoder> decoders;  // of events and of commands, once one is wanted
  bool predicting = false;
};

namespace tactus::c {
namespace {

constexpr double max_option_seconds = 1e6;

thread_local std::array<char, 512> last_error{};

Client& client_of(tactus_client* handle) {
  if (present(handle, "client")->predicting)
    throw Failure{TACTUS_ERROR_PREDICTING, "a prediction cannot call its client"};
  return *handle->client;
}

Duration span_of(double seconds, const char* name) {
  if (seconds >= 0 && seconds <= max_option_seconds) return from_seconds(seconds);
  throw std::invalid_argument{std::string{name} + " must be from 0 to 1,000,000"};
}

void predict(tactus_client& handle, const tactus_client_options& given, Prediction& prediction) {
  const auto& input = prediction.input();
  const auto& scene = prediction.scene();
  const tactus_step step{sizeof step,
                         input.player,
                         prediction.number(),
                         prediction.seconds(),
                         handle_of(scene),
                         position_in(scene, scene.entity_of(input.player)),
                         static_cast<std::uint32_t>(input.held.to_ulong()),
                         input.axes.data(),
                         input.presses.data()};
  handle.predicting = true;
  const auto restore = [](tactus_client* client) { client->predicting = false; };
  const std::unique_ptr<tactus_client, decltype(restore)> until_return{&handle, restore};
  given.predict(given.predict_context, &step, reinterpret_cast<tactus_prediction*>(&prediction));
}

ClientOptions options_of(const tactus_client_options& given, tactus_client& handle) {
  if (given.connect_timeout_seconds == 0 || given.timeout_seconds == 0) {
    throw std::invalid_argument{"a timeout is 0; begin with tactus_client_default_options"};
  }
  ClientOptions options{.spectate = given.spectate != 0,
                        .correction_time = span_of(given.correction_seconds, "correction_seconds"),
                        .max_extrapolation = span_of(given.max_extrapolation_seconds, "max_extrapolation_seconds"),
                        .network_thread = given.network_thread != 0,
                        .connect_timeout = span_of(given.connect_timeout_seconds, "connect_timeout_seconds"),
                        .timeout = span_of(given.timeout_seconds, "timeout_seconds"),
                        .reconnect_time = span_of(given.reconnect_seconds, "reconnect_seconds")};
  const auto take = [](std::string& option, const char* text) {
    if (text != nullptr) option = text;
  };
  take(options.server, given.server);
  take(options.token, given.token);
  take(options.name, given.name);
  take(options.room, given.room);
  take(options.game, given.game);
  take(options.game_version, given.game_version);
  if (given.predict != nullptr) options.predict = [&handle, given](Prediction& step) { predict(handle, given, step); };
  return options;
}

}  // namespace

tactus_result note_error(tactus_result code, const char* what) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", what);
  return code;
}

static_assert(static_cast<int>(ClientState::connecting) == TACTUS_CONNECTING &&
              static_cast<int>(ClientState::playing) == TACTUS_PLAYING &&
              static_cast<int>(ClientState::reconnecting) == TACTUS_RECONNECTING &&
              static_cast<int>(ClientState::closed) == TACTUS_CLOSED);

}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

const char* tactus_last_error() { return last_error.data(); }
const char* tactus_version() { return TACTUS_VERSION; }
int64_t tactus_now() { return TimePoint{Clock::now()}.time_since_epoch().count(); }

tactus_result tactus_client_default_options(tactus_client_options* out) {
  return guarded([&] {
    const ClientOptions usual;
    sized(out, "out") = {.size = sizeof *out,
                         .correction_seconds = to_seconds(usual.correction_time),
                         .max_extrapolation_seconds = to_seconds(usual.max_extrapolation),
                         .connect_timeout_seconds = to_seconds(usual.connect_timeout),
                         .timeout_seconds = to_seconds(usual.timeout),
                         .reconnect_seconds = to_seconds(usual.reconnect_time)};
  });
}

tactus_result tactus_client_create(const tactus_client_options* options, tactus_client** out) {
  return guarded([&] {
    *present(out, "out") = nullptr;
    auto handle = std::make_unique<tactus_client>();
    handle->client.emplace(options_of(sized(options, "options"), *handle));
    *out = handle.release();
  });
}

tactus_result tactus_client_destroy(tactus_client* client) {
  return guarded([&] {
    client_of(client);
    delete client;
  });
}

tactus_result tactus_client_set_input(tactus_client* client, const double* axes, uint32_t axis_count,
                                      uint32_t buttons) {
  return guarded([&] {
    if (axis_count > max_axes) throw std::out_of_range{"there are at most 16 axes"};
    Input input{.buttons = buttons};
    if (axis_count > 0) std::copy_n(present(axes, "axes"), axis_count, input.axes.begin());
    client_of(client).set_input(input);
  });
}

tactus_result tactus_client_send_command(tactus_client* client, const void* data, size_t size) {
  return guarded([&]() -> tactus_result {
    const auto* bytes = size > 0 ? static_cast<const char*>(present(data, "data")) : "";
    switch (client_of(client).send_command({bytes, std::min(size, max_message_bytes + 1)})) {
      case SendResult::queued: break;
      case SendResult::not_offered:  // which bytes never are
      case SendResult::not_playing: return note_error(TACTUS_ERROR_NOT_PLAYING, "the client is not playing");
      case SendResult::too_large: return note_error(TACTUS_ERROR_TOO_LARGE, "a command holds at most 16,384 bytes");
      case SendResult::queue_full: return note_error(TACTUS_ERROR_QUEUE_FULL, "too many commands are not confirmed");
    }
    return TACTUS_OK;
  });
}

tactus_result tactus_client_frame(tactus_client* client, int64_t present_time, tactus_frame* out) {
  return guarded([&] {
    auto& filled = sized(out, "out");
    auto& playing = client_of(client);
    client->events = {};
    const auto& frame = playing.frame(TimePoint{Duration{present_time}});
    client->events = frame.events();
    filled = {sizeof filled,
              position_in(frame.scene(), frame.own_entity()),
              handle_of(frame.scene()),
              frame.render_tick(),
              frame.newest_tick(),
              to_seconds(frame.delay()),
              frame.speed(),
              frame.starved() ? 1 : 0};
  });
}

tactus_result tactus_client_poll(tactus_client* client) {
  return guarded([&] { client_of(client).poll(); });
}

tactus_result tactus_client_next_event(tactus_client* client, tactus_event* out) {
  return guarded([&]() -> tactus_result {
    auto& filled = sized(out, "out");
    client_of(client);
    if (client->events.empty()) return TACTUS_NONE;
    filled = {sizeof filled, client->events.front().tick, bytes_of(client->events.front().data)};
    client->events = client->events.subspan(1);
    return TACTUS_OK;
  });
}

tactus_result tactus_client_read_message(tactus_client* client, const void* data, size_t size, tactus_message* out) {
  return guarded([&]() -> tactus_result {
    auto& filled = sized(out, "out");
    const auto* bytes = size > 0 ? static_cast<const char*>(present(data, "data")) : "";
    const auto* match = client_of(client).match();
    if (match == nullptr) return note_error(TACTUS_ERROR_NOT_PLAYING, "the client has no schema yet");
    if (client->decoders.empty()) {
      client->decoders.emplace_back(match->schema.events);
      client->decoders.emplace_back(match->schema.commands);
    }
    for (auto& decoder : client->decoders) {
      if (const auto* message = decoder.decode({bytes, size})) {
        filled = {sizeof filled, bytes_of(message->kind->name), record_handle(*message)};
        return TACTUS_OK;
      }
    }
    return TACTUS_NONE;
  });
}

tactus_result tactus_client_status(const tactus_client* client, tactus_status* out) {
  return guarded([&] {
    const auto& asked = *present(client, "client")->client;
    const auto& [reason, text] = asked.ending();
    const auto* match = asked.match();
    const auto stats = asked.stats();
    const auto closing = asked.closing_time();
    sized(out, "out") = {.size = sizeof *out,
                         .state = static_cast<std::int32_t>(asked.state()),
                         .reason = static_cast<std::int32_t>(reason),
                         .reason_name = bytes_of(name_of(reason)),
                         .reason_phrase = bytes_of(describe(reason)),
                         .reason_text = bytes_of(text),
                         .player = match != nullptr && match->player != spectators ? match->player : -1,
                         .room = bytes_of(match != nullptr ? match->room : std::string_view{}),
                         .tick_rate = match != nullptr ? match->tick_rate.hertz() : 0,
                         .round_trip_seconds = to_seconds(stats.round_trip),
                         .closing_in_seconds = closing ? std::max(to_seconds(*closing - Clock::now()), 0.0) : -1,
                         .commands_sent = stats.commands_sent,
                         .commands_confirmed = stats.commands_confirmed,
                         .resumes = stats.resumes};
  });
}
