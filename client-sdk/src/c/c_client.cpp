// Making a client, what it sends, and its frames.
#include "c/c_client.hpp"

#include <algorithm>

#include "c/c_frame.hpp"
#include "c/c_library.hpp"
#include "scene/scene_builder.hpp"

namespace tactus::c {
namespace {

tactus_client_options default_client_options() {
  const ClientOptions usual;
  return {.correction_seconds = to_seconds(usual.correction_time),
          .max_extrapolation_seconds = to_seconds(usual.max_extrapolation),
          .connect_timeout_seconds = to_seconds(usual.connect_timeout),
          .timeout_seconds = to_seconds(usual.timeout),
          .reconnect_seconds = to_seconds(usual.reconnect_time),
          .max_rollback_seconds = to_seconds(usual.max_rollback),
          .input_delay_seconds = to_seconds(usual.input_delay),
          .starvation_cost_seconds = to_seconds(usual.starvation_cost),
          .replay_seconds = to_seconds(usual.replay_time)};
}

ClientOptions client_options(const tactus_client_options& given, LentPrediction& prediction) {
  if (given.connect_timeout_seconds == 0 || given.timeout_seconds == 0) {
    throw std::invalid_argument{"a timeout is 0; begin with tactus_client_default_options"};
  }
  ClientOptions options{.spectate = given.spectate != 0,
                        .games = library_games(),
                        .correction_time = given_span(given.correction_seconds, "correction_seconds"),
                        .max_extrapolation = given_span(given.max_extrapolation_seconds, "max_extrapolation_seconds"),
                        .network_thread = given.network_thread != 0,
                        .connect_timeout = given_span(given.connect_timeout_seconds, "connect_timeout_seconds"),
                        .timeout = given_span(given.timeout_seconds, "timeout_seconds"),
                        .reconnect_time = given_span(given.reconnect_seconds, "reconnect_seconds"),
                        .max_rollback = given_span(given.max_rollback_seconds, "max_rollback_seconds"),
                        .input_delay = given_span(given.input_delay_seconds, "input_delay_seconds"),
                        .replay_time = given_span(given.replay_seconds, "replay_seconds")};
  // A program of release 0.1 that filled in every member itself leaves this one 0 when it is compiled again.
  if (given.starvation_cost_seconds != 0)
    options.starvation_cost = given_span(given.starvation_cost_seconds, "starvation_cost_seconds");
  take_text(options.server, given.server);
  take_text(options.token, given.token);
  take_text(options.name, given.name);
  take_text(options.room, given.room);
  take_text(options.game, given.game);
  take_text(options.game_version, given.game_version);
  take_text(options.desync_folder, given.desync_folder);
  if (given.predict == nullptr) return options;

  for (auto& game : options.games) game.predict = nullptr;
  options.predict = [&prediction, callback = given.predict, context = given.predict_context](Prediction& step) {
    prediction.call(callback, context, step);
  };
  return options;
}

tactus_result result_of(SendResult result, const char* too_large = "a command holds at most 16,384 bytes") noexcept {
  switch (result) {
    case SendResult::queued: break;
    case SendResult::not_playing: return note_error(TACTUS_ERROR_NOT_PLAYING, "the client is not playing");
    case SendResult::too_large: return note_error(TACTUS_ERROR_TOO_LARGE, too_large);
    case SendResult::queue_full: return note_error(TACTUS_ERROR_QUEUE_FULL, "too many messages are not confirmed");
    case SendResult::not_offered: return note_error(TACTUS_ERROR_NOT_OFFERED, "the game has no chat");
  }
  return TACTUS_OK;
}

void next_frame(tactus_client* client, const Pace& pace, tactus_frame* out) {
  const Sized filled{out, "out"};
  auto& owned = OwnedClient::idle(client);
  owned.events = {};
  owned.replay_frame.end();
  owned.events = lend_frame(
                     owned.frame, filled, [&]() -> auto& { return owned.client->frame(pace); })
                     .events();
}

}  // namespace
}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_client_default_options(tactus_client_options* out) {
  return guarded([&] { Sized{out, "out"}.write(default_client_options()); });
}

tactus_result tactus_client_create(const tactus_client_options* options, tactus_client** out) {
  return guarded([&] {
    create_owned<OwnedClient>(out, [&] {
      auto owned = std::make_unique<OwnedClient>();
      owned->client.emplace(
          client_options(Sized{options, "options"}.read(default_client_options()), owned->prediction));
      return owned;
    });
  });
}

tactus_result tactus_client_leave(tactus_client* client) {
  return guarded([&] { OwnedClient::idle(client).client->leave(); });
}

tactus_result tactus_client_destroy(tactus_client* client) {
  return guarded([&] { delete &OwnedClient::idle(client); });
}

tactus_result tactus_client_set_input(tactus_client* client, const double* axes, uint32_t axis_count,
                                      uint32_t buttons) {
  return guarded([&] {
    if (axis_count > max_axes) throw std::out_of_range{"there are at most 16 axes"};
    Input input{.buttons = buttons};
    if (axis_count > 0) std::copy_n(present(axes, "axes"), axis_count, input.axes.begin());
    OwnedClient::idle(client).client->set_input(input);
  });
}

tactus_result tactus_client_send_command(tactus_client* client, const void* data, size_t size) {
  return guarded([&] {
    auto& owned = OwnedClient::idle(client);
    const auto bytes = given_bytes(data, size);
    const auto* draft = owned.draft();
    if (draft != nullptr && size <= max_message_bytes && !draft->table.admits(bytes))
      return note_error(TACTUS_ERROR_NOT_OFFERED, "the game takes only its typed commands, and these bytes are none");
    return result_of(owned.client->send_command(bytes));
  });
}

tactus_result tactus_client_begin_command(tactus_client* client, uint32_t kind, tactus_writer** out) {
  return guarded([&]() -> tactus_result {
    *present(out, "out") = nullptr;
    auto& owned = OwnedClient::idle(client);
    auto* draft = owned.draft();
    if (draft == nullptr) return result_of(SendResult::not_playing);
    item_of(draft->schema.kinds, kind, "command");
    draft->writer.end();
    SceneBuilder::clear(draft->scene);
    *out = draft->writer.lend(draft->scene.add(kind, {}));
    return TACTUS_OK;
  });
}

tactus_result tactus_client_send(tactus_client* client, tactus_writer* command) {
  return guarded([&] {
    auto& owned = OwnedClient::idle(client);
    const auto& writer = object_of<LentWriters>(command, "command");
    if (!owned.command || &writer != &owned.command->writer)
      throw std::invalid_argument{"the command is not one that this client began"};
    const auto& fields = owned.command->scene.entities().front();
    const auto result = owned.client->send_command(owned.command->table.write(fields.kind, fields));
    if (result == SendResult::queued) owned.command->writer.end();
    return result_of(result);
  });
}

tactus_result tactus_client_send_chat(tactus_client* client, const char* text, int32_t recipient, uint32_t channel) {
  return guarded([&] {
    if (channel > UINT8_MAX) throw std::out_of_range{"a channel is from 0 to 255"};
    const ChatMessage message{present(text, "text"), given_player(recipient), static_cast<std::uint8_t>(channel)};
    return result_of(OwnedClient::idle(client).client->send_chat(message), "chat holds at most 512 bytes");
  });
}

tactus_result tactus_client_frame(tactus_client* client, int64_t present_time, tactus_frame* out) {
  return guarded([&] { next_frame(client, {.present = given_time(present_time)}, out); });
}

tactus_result tactus_client_paced_frame(tactus_client* client, const tactus_pace* pace, tactus_frame* out) {
  return guarded([&] {
    const auto given = Sized{pace, "pace"}.read();
    next_frame(client, {.present = given_time(given.present), .dropped = given.dropped}, out);
  });
}

tactus_result tactus_client_replay_frame(tactus_client* client, double tick, tactus_frame* out) {
  return guarded([&] {
    auto& owned = OwnedClient::idle(client);
    lend_frame(
        owned.replay_frame, {out, "out"}, [&]() -> auto& { return owned.client->replay_frame(tick); });
  });
}

tactus_result tactus_client_poll(tactus_client* client) {
  return guarded([&] { OwnedClient::idle(client).client->poll(); });
}

tactus_result tactus_client_next_event(tactus_client* client, tactus_event* out) {
  return guarded([&]() -> tactus_result {
    const Sized filled{out, "out"};
    auto& events = OwnedClient::idle(client).events;
    if (events.empty()) return TACTUS_NONE;
    filled.write({.tick = events.front().tick, .data = bytes_of(events.front().data)});
    events = events.subspan(1);
    return TACTUS_OK;
  });
}
