// What can be asked of a client.
#include <algorithm>

#include "c/c_client.hpp"

using namespace tactus;
using namespace tactus::c;

static_assert(static_cast<int>(ClientState::connecting) == TACTUS_CONNECTING &&
              static_cast<int>(ClientState::playing) == TACTUS_PLAYING &&
              static_cast<int>(ClientState::reconnecting) == TACTUS_RECONNECTING &&
              static_cast<int>(ClientState::closed) == TACTUS_CLOSED);

tactus_result tactus_client_status(const tactus_client* client, tactus_status* out) {
  return guarded([&] {
    const auto& asked = *object_of<OwnedClient>(client).client;
    const auto& [reason, text] = asked.ending();
    const auto* match = asked.match();
    const auto stats = asked.stats();
    const auto closing = asked.closing_time();
    Sized{out, "out"}.write({.state = static_cast<std::int32_t>(asked.state()),
                             .reason = static_cast<std::int32_t>(reason),
                             .reason_name = bytes_of(name_of(reason)),
                             .reason_phrase = bytes_of(describe(reason)),
                             .reason_text = bytes_of(text),
                             .player = match != nullptr ? player_number(match->player) : -1,
                             .room = bytes_of(match != nullptr ? match->room : std::string_view{}),
                             .tick_rate = match != nullptr ? match->tick_rate.hertz() : 0,
                             .round_trip_seconds = to_seconds(stats.round_trip),
                             .closing_in_seconds = closing ? std::max(to_seconds(*closing - Clock::now()), 0.0) : -1,
                             .commands_sent = stats.commands_sent,
                             .commands_confirmed = stats.commands_confirmed,
                             .resumes = stats.resumes,
                             .join_progress = asked.join_progress()});
  });
}

tactus_result tactus_client_match(const tactus_client* client, tactus_match* out) {
  return guarded([&]() -> tactus_result {
    const Sized filled{out, "out"};
    auto& owned = object_of<OwnedClient>(client);
    const auto* match = owned.client->match();
    if (match == nullptr) return TACTUS_NONE;
    if (!owned.schema) owned.schema.emplace(*match);
    filled.write(owned.schema->describe_match());
    return TACTUS_OK;
  });
}

tactus_result tactus_client_stats(const tactus_client* client, tactus_stats* out) {
  return guarded([&] {
    const auto stats = object_of<OwnedClient>(client).client->stats();
    Sized{out, "out"}.write({.congested = stats.congested,
                             .round_trip_seconds = to_seconds(stats.round_trip),
                             .jitter_seconds = to_seconds(stats.jitter),
                             .loss_up = stats.loss_up,
                             .loss_down = stats.loss_down,
                             .server_lost_seconds = to_seconds(stats.server_lost),
                             .server_paused_seconds = to_seconds(stats.server_paused),
                             .rollback_depth_seconds = to_seconds(stats.rollback_depth),
                             .misprediction_size = stats.misprediction_size,
                             .max_misprediction_size = stats.max_misprediction_size,
                             .bytes_sent = stats.bytes_sent,
                             .bytes_received = stats.bytes_received,
                             .datagrams_dropped = stats.datagrams_dropped,
                             .commands_sent = stats.commands_sent,
                             .commands_confirmed = stats.commands_confirmed,
                             .stale_presses = stats.stale_presses,
                             .resumes = stats.resumes,
                             .recoveries = stats.recoveries,
                             .hand_overs = stats.hand_overs,
                             .desyncs = stats.desyncs,
                             .repairs = stats.repairs,
                             .mispredictions = stats.mispredictions,
                             .resimulated_steps = stats.resimulated_steps,
                             .prediction_errors = stats.prediction_errors});
  });
}

tactus_result tactus_client_diagnosis(const tactus_client* client, tactus_diagnosis* out) {
  return guarded([&] {
    const Sized filled{out, "out"};
    auto& owned = object_of<OwnedClient>(client);
    const auto& divergence = owned.divergence = owned.client->divergence();
    filled.write({.rollback_problem = bytes_of(owned.rollback_problem = owned.client->rollback_problem()),
                  .divergence_tick = divergence ? divergence->tick : -1,
                  .divergence_part = bytes_of(divergence ? divergence->part : std::string_view{}),
                  .desync_file = bytes_of(owned.desync_file = owned.client->desync_file())});
  });
}
