#include <prometheus/text_serializer.h>

#include <limits>
#include <stdexcept>

#include "platform/process_usage.hpp"
#include "settings/settings.hpp"
#include "telemetry/metric_families.hpp"
#include "telemetry/status.hpp"

namespace tactus {

namespace {

using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

double number(std::uint64_t count) { return static_cast<double>(count); }
double number(const TimeTotal& total) { return total.seconds(); }

// Builds the families at scrape time. prometheus-cpp's own counters would share a lock between a scrape and a tick.
class Exposition {
 public:
  void counter(const std::string& name, const std::string& help, double value) {
    begin(name, help, MetricType::Counter);
    add(value);
  }

  void gauge(const std::string& name, const std::string& help, double value, Labels labels = {}) {
    begin(name, help, MetricType::Gauge);
    add(value, std::move(labels));
  }

  template <class Names, class Values>
  void counters(const char* name, const char* help, const char* label, const Names& names, const Values& values) {
    begin(name, help, MetricType::Counter);
    for (std::size_t index = 0; index < names.size(); ++index) {
      add(number(values[index]), {{label, std::string{names[index]}}});
    }
  }

  template <class Applies>
  void by_reason(const char* name, const char* help, const CountByReason& counts, Applies applies) {
    begin(name, help, MetricType::Counter);
    for (const auto& entry : reason_table) {
      if (applies(entry.reason)) add(number(counts[index_of(entry.reason)]), {{"reason", std::string{entry.name}}});
    }
  }

  // `read` takes one transport's counters. If it gives two values, they are for the two directions.
  template <class Read>
  void by_transport(const char* name, const char* help, MetricType type, const WebCounters& web, Read read) {
    begin(name, help, type);
    for (const auto carrier : {Carrier::websocket, Carrier::webtransport}) {
      const Labels::value_type transport{"transport", std::string{name_of(carrier)}};
      const auto values = read(web.by_carrier[carrier]);
      if constexpr (std::is_arithmetic_v<decltype(values)>) {
        add(number(values), {transport});
      } else {
        add(number(values.first), {transport, {"direction", "in"}});
        add(number(values.second), {transport, {"direction", "out"}});
      }
    }
  }

  template <const auto& Bounds>
  void histogram(const char* name, const char* help, const HistogramOf<Bounds>& source) {
    begin(name, help, MetricType::Histogram);
    auto& out = families_->list.back().metric.emplace_back().histogram;
    out.sample_sum = source.sum.seconds();
    for (std::size_t index = 0; index < source.counts.size(); ++index) {
      out.sample_count += source.counts[index];
      const bool last = index == Bounds.size();
      out.bucket.push_back({out.sample_count, last ? std::numeric_limits<double>::infinity() : Bounds[index]});
    }
  }

  [[nodiscard]] Metrics finish() { return MetricFamilies::wrap(std::move(families_)); }

 private:
  void begin(const std::string& name, const std::string& help, MetricType type) {
    families_->list.push_back({name, help, type, {}});
  }

  void add(double value, Labels labels = {}) {
    auto& series = families_->list.back().metric.emplace_back();
    series.label = std::move(labels);
    series.counter.value = series.gauge.value = value;
  }

  std::shared_ptr<MetricFamilies> families_ = std::make_shared<MetricFamilies>();
};

void add_loop(Exposition& out, const Counters& counters, Rate rate) {
  out.counter("tactus_ticks_total", "Ticks run.", number(counters.ticks));
  out.counter("tactus_catch_up_ticks_total", "Ticks begun with another slot due.", number(counters.catch_up_ticks));
  out.gauge("tactus_tick_budget_seconds", "The length of one slot.", 1 / rate.hertz());
  out.counters("tactus_tick_overruns_total", "Ticks that ended after the next slot was due.", "cause", cause_names,
               counters.overruns.values);
  out.histogram("tactus_tick_duration_seconds", "From the start of a tick to its last datagram.",
                counters.tick_duration);
  out.histogram("tactus_tick_lateness_seconds", "From a slot falling due to its tick starting.",
                counters.tick_lateness);
  out.histogram("tactus_wake_lateness_seconds", "From the end of a tick thread's sleep being due to its waking.",
                counters.wake_lateness);
  out.counters("tactus_tick_phase_seconds_total", "Time that tick threads worked.", "phase", phase_names,
               counters.phases.values);

  out.counter("tactus_elapsed_seconds_total", "Time that rooms were open: simulated + lost + paused + pending.",
              number(counters.elapsed));
  out.counter("tactus_simulated_seconds_total", "Time that became ticks.", number(counters.simulated));
  out.counters("tactus_lost_seconds_total", "Time dropped beyond the catch-up limit.", "cause", cause_names,
               counters.lost.values);
  out.counter("tactus_paused_seconds_total",
              "Time that a game paused or forgave, or that was pending when its room closed.", number(counters.paused));
  out.gauge("tactus_pending_seconds", "Time that has passed and is still to be simulated.", number(counters.pending));
}

void add_threads(Exposition& out, const Settings& settings, const ServerStatus& status) {
  out.gauge("tactus_tick_threads", "Tick threads.", number(settings.threads));
  out.gauge("tactus_busiest_thread_load_ratio", "The share of the last second that the busiest tick thread worked.",
            status.highest_load);
  out.gauge("tactus_loop_silence_seconds", "The longest that any tick thread has gone without coming round.",
            to_seconds(status.longest_silence));
  out.gauge("tactus_draining", "1 while the server drains.", status.drain_deadline ? 1 : 0);
  out.counter("tactus_room_moves_total", "Times that a room moved to another tick thread.",
              number(status.counters.room_moves));
  out.counters("tactus_jobs_total", "Jobs whose result a game was given.", "outcome", std::array{"done", "failed"},
               status.counters.jobs);
  out.counter("tactus_log_entries_suppressed_total", "Log entries left out by the rate limit.",
              number(status.suppressed_log_entries));
}

void add_game(Exposition& out, const std::vector<GameMetric>& metrics, const Counters& counters) {
  for (std::size_t index = 0; index < metrics.size(); ++index) {
    auto [name, help, type] = metrics[index];
    // The serialiser escapes neither.
    std::ranges::replace(help, '\n', ' ');
    std::ranges::replace(help, '\\', '/');
    if (type == GameMetric::Type::counter) out.counter("game_" + name + "_total", help, counters.game[index]);
    if (type == GameMetric::Type::gauge) out.gauge("game_" + name, help, counters.game[index]);
  }
}

void add_network(Exposition& out, const SocketCounters& socket) {
  constexpr std::array directions{"in", "out"};
  out.counters("tactus_network_bytes_total", "UDP payload.", "direction", directions,
               std::array{socket.in.bytes, socket.out.bytes});
  out.counters("tactus_datagrams_total", "Datagrams, those dropped included.", "direction", directions,
               std::array{socket.in.datagrams, socket.out.datagrams});
  out.counters("tactus_datagrams_dropped_total", "Datagrams that were not used.", "reason", drop_names,
               socket.drops.values);
  out.by_reason("tactus_joins_refused_total", "Joins refused.", socket.refusals,
                [](Reason reason) { return is_refusal(reason) || reason == Reason::room_crashed; });
}

void add_web(Exposition& out, const WebCounters& web) {
  out.by_transport("tactus_web_connections", "Open connections of browsers.", MetricType::Gauge, web,
                   [](auto& one) { return one.connections; });
  out.by_transport("tactus_web_connections_opened_total", "Connections that browsers have opened.", MetricType::Counter,
                   web, [](auto& one) { return one.opened; });
  out.by_transport("tactus_web_bytes_total", "Payload of the datagrams that passed the gateway.", MetricType::Counter,
                   web, [](auto& one) {
                     return std::pair{one.in.bytes, one.out.bytes};
                   });
  out.by_transport("tactus_web_datagrams_total", "Datagrams that passed the gateway.", MetricType::Counter, web,
                   [](auto& one) {
                     return std::pair{one.in.datagrams, one.out.datagrams};
                   });
  out.by_transport("tactus_web_stale_datagrams_total", "Datagrams dropped because a browser took them too slowly.",
                   MetricType::Counter, web, [](auto& one) { return one.stale; });
  out.counters("tactus_web_refusals_total", "Connections that the gateway refused or ended.", "reason",
               web_refusal_names, web.refusals.values);
  out.counter("tactus_web_cpu_seconds_total", "Processor time of the gateway's thread.", to_seconds(web.cpu));
  out.gauge("tactus_web_certificate_expiry_timestamp_seconds", "When the gateway's certificate expires; 0 without one.",
            web.certificate_expiry);
}

void add_rooms(Exposition& out, const ServerStatus& status) {
  const auto& counters = status.counters;
  out.gauge("tactus_rooms", "Open rooms.", number(status.rooms));
  out.gauge("tactus_clients", "Connected players.", number(status.players));
  out.gauge("tactus_spectators", "Connected spectators.", number(status.spectators));
  out.gauge("tactus_congested_clients", "Players and spectators who are sent less, because their link is congested.",
            number(status.counters.congested_clients));
  out.by_reason("tactus_rooms_closed_total", "Rooms closed.", counters.rooms_closed, [](Reason reason) {
    return is_final(reason) || reason == Reason::server_stopped || reason == Reason::room_empty ||
           reason == Reason::moved;
  });
  out.by_reason("tactus_disconnects_total", "Sessions ended.", counters.disconnects, [](Reason reason) {
    return !is_refusal(reason) && reason != Reason::none && reason != Reason::unreachable && reason != Reason::moved;
  });
  out.counter("tactus_desyncs_total", "Times that a lockstep client's simulation differed.", number(counters.desyncs));
  out.counter("tactus_resumes_total", "Sessions that went on after a timeout at either end.", number(counters.resumes));
  out.counter("tactus_state_captures_total", "Saved states copied for lockstep joins and repairs.",
              number(counters.state_captures));
  out.counter("tactus_snapshots_total", "Snapshots sent, one for each player each time, deferred or not.",
              number(counters.snapshots));
  out.counter("tactus_deferred_snapshots_total",
              "Snapshots that left news for later, to stay within a player's budget.",
              number(counters.deferred_snapshots));
  out.counter("tactus_congested_snapshots_total", "Of those, the ones whose budget was lowered for a congested link.",
              number(counters.congested_snapshots));
  out.counter("tactus_stale_presses_total", "Presses that were dropped for being older than their button allows.",
              number(counters.stale_presses));
  out.counter("tactus_malformed_commands_total", "Commands that were dropped for being none of the schema's.",
              number(counters.malformed_commands));
  out.counters("tactus_chat_messages_total", "Chat messages from players.", "outcome", chat_outcome_names,
               counters.chat.values);
  out.counter("tactus_clamped_values_total", "Published values that were out of range or not finite.",
              number(counters.clamped_values));
}

void add_reports(Exposition& out, const Counters& counters) {
  out.counter("tactus_client_frames_total", "Frames that clients report having drawn.", number(counters.client_frames));
  out.counter("tactus_client_starved_frames_total", "Reported frames that had run out of state.",
              number(counters.client_starved_frames));
  out.counter("tactus_client_dropped_frames_total", "Frames that clients report having missed.",
              number(counters.client_dropped_frames));
  out.histogram("tactus_client_delay_seconds", "Each client's render delay, as it reports it about once a second.",
                counters.client_delay);
  out.histogram("tactus_client_rtt_seconds", "Each client's round trip, as it reports it about once a second.",
                counters.client_round_trip);
  out.histogram("tactus_client_rollback_depth_seconds", "How far each client that rolls back has been predicting.",
                counters.client_rollback_depth);
  out.counter("tactus_client_mispredictions_total",
              "Input frames and snapshots that differed from what a client had predicted.",
              number(counters.client_mispredictions));
  out.counter("tactus_client_resimulated_steps_total", "Steps that clients report having run again in rollbacks.",
              number(counters.client_resimulated_steps));
}

void add_posts(Exposition& out, PostKind kind, const PostStatus& status) {
  const auto name = name_of(kind);
  const auto now = to_seconds(std::chrono::system_clock::now().time_since_epoch());
  out.counter("tactus_" + name + "s_delivered_total", "Those that the backend took.", number(status.delivered));
  out.counter("tactus_" + name + "s_undelivered_total", "Those that were refused or given up.",
              number(status.given_up));
  out.counter("tactus_" + name + "_failed_attempts_total", "Attempts to deliver one that failed.",
              number(status.failed_attempts));
  out.gauge("tactus_" + name + "s_waiting", "Those that are yet to be delivered.", number(status.waiting));
  out.gauge("tactus_oldest_" + name + "_age_seconds", "How long the oldest of those has waited.",
            std::max(now - status.oldest_made.value_or(now), 0.0));
}

void add_backend(Exposition& out, const ServerStatus& status) {
  auto [results, posts] = status.outbox.kinds;
  posts.given_up += status.counters.dropped_posts;
  add_posts(out, PostKind::result, results);
  add_posts(out, PostKind::post, posts);
  out.counter("tactus_store_errors_total", "Times that the data folder could not be read or written.",
              number(status.outbox.store_errors));
  out.gauge("tactus_started_after_crash", "1 if the data folder's last server did not stop in order.",
            status.outbox.follows_crash ? 1 : 0);
  out.counters("tactus_backend_requests_total", "Requests to the backend API.", "outcome", request_outcome_names,
               status.backend_requests);
}

void add_recordings(Exposition& out, const RecordingStatus& status) {
  out.counters("tactus_recordings_total", "Recordings that have ended.", "outcome", std::array{"whole", "stopped"},
               std::array{status.whole, status.stopped});
  out.counter("tactus_late_recordings_total", "Recordings that their results could not wait for.", number(status.late));
  out.gauge("tactus_recording_stall_seconds", "How long the recordings' writer has been waiting on the disk.",
            to_seconds(status.stall));
}

void add_images(Exposition& out, const ImageStatus& images, const Counters& counters) {
  out.counters("tactus_room_images_total", "Times that a room was saved, or fell asleep.", "kind",
               std::array{"save", "sleep"}, std::array{images.saves, images.sleeps});
  out.counters("tactus_room_image_errors_total", "Times that a save or a sleeping room failed.", "action",
               std::array{"write", "load"},
               std::array{images.failed_writes + counters.dropped_saves, images.failed_loads + counters.failed_loads});
  out.gauge("tactus_unwritten_sleeping_rooms", "Sleeping rooms that are held in memory, as the disk has failed.",
            number(images.unwritten));
}

void add_recovery(Exposition& out, const ServerStatus& status) {
  const auto& counters = status.counters;
  out.counters("tactus_room_recoveries_total", "Rooms that the server before this one left running.", "outcome",
               std::array{"caught_up", "from_image", "set_aside"},
               std::array{counters.rooms_caught_up, counters.rooms_from_image, counters.rooms_set_aside});
  const auto& [given, stayed, unconfirmed, taken, refused] = status.hand_overs;
  out.counters("tactus_hand_overs_total", "Rooms that were to move between this server and another.", "outcome",
               std::array{"given", "stayed", "unconfirmed", "taken", "refused"},
               std::array{given, stayed, unconfirmed, taken, refused});
  out.gauge("tactus_checkpoint_lag_seconds", "How long the rooms' checkpoints have been waiting on the disk.",
            to_seconds(status.outbox.checkpoint_lag));
}

void add_process(Exposition& out) {
  out.gauge("process_start_time_seconds", "When the process began, in seconds since 1970.",
            to_seconds(process_start_time.time_since_epoch()));
  const auto usage = read_process_usage();
  out.counter("process_cpu_seconds_total", "User and system CPU time.", to_seconds(usage.cpu));
  out.gauge("process_resident_memory_bytes", "Resident memory.", usage.resident_bytes);
}

std::optional<double> value_in(const prometheus::MetricFamily& family, const prometheus::ClientMetric& series,
                               std::string_view name) {
  if (family.type != MetricType::Histogram) {
    if (name == family.name) return series.gauge.value;
  } else if (name == family.name + "_count") {
    return number(series.histogram.sample_count);
  } else if (name == family.name + "_sum") {
    return series.histogram.sample_sum;
  }
  return std::nullopt;
}

}  // namespace

Metrics make_metrics(const Settings& settings, const ServerStatus& status) {
  Exposition out;
  out.gauge("tactus_build_info", "Always 1.", 1,
            {{"version", TACTUS_VERSION},
             {"game", settings.game.name},
             {"mode", settings.is_lockstep() ? "lockstep" : "snapshot"}});
  add_loop(out, status.counters, settings.options.tick_rate);
  add_threads(out, settings, status);
  add_rooms(out, status);
  add_reports(out, status.counters);
  add_network(out, status.counters.socket);
  add_web(out, status.web);
  add_backend(out, status);
  add_recordings(out, status.recordings);
  add_images(out, status.images, status.counters);
  add_recovery(out, status);
  add_game(out, settings.game.metrics, status.counters);
  add_process(out);
  return out.finish();
}

double Metrics::value(std::string_view name, std::string_view label) const {
  std::optional<double> total;
  for (const auto& family : families_->list) {
    for (const auto& series : family.metric) {
      const auto has_value = [&](const auto& pair) { return pair.value == label; };
      if (!label.empty() && std::ranges::none_of(series.label, has_value)) continue;
      if (const auto found = value_in(family, series, name)) total = total.value_or(0) + *found;
    }
  }
  if (!total) throw std::out_of_range{"there is no series " + std::string{name} + "{" + std::string{label} + "}"};
  return *total;
}

std::string Metrics::text() const { return prometheus::TextSerializer{}.Serialize(families_->list); }

}  // namespace tactus
