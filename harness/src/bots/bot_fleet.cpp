#include "bots/bot_fleet.hpp"

#include <algorithm>
#include <thread>

#include "bots/bot.hpp"
#include "bots/display_clock.hpp"
#include "links/shaped_transport.hpp"
#include "platform/websocket_transport.hpp"
#include "session/client_internals.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// Bots that are due within this of each other share a wake-up, which costs more than a frame.
constexpr Duration shortest_sleep = 200us;
constexpr Duration sample_interval = 250ms;

struct Traffic {
  TimePoint time;
  std::uint64_t down_bytes = 0;
  std::uint64_t up_bytes = 0;
};

}  // namespace

struct BotFleet::Member {
  Member(const ClientOptions& client_options, std::unique_ptr<ShapedTransport> shaped, const FleetOptions& fleet,
         Random& seeds)
      : transport{shaped.get()},
        client{make_client(client_options, std::move(shaped))},
        bot{fleet.games, seeds.next()},
        display{fleet.display_hz, {}, seeds.next(), Clock::now()} {}

  [[nodiscard]] bool closed() const noexcept { return client.state() == ClientState::closed; }
  [[nodiscard]] TimePoint wake_time() const noexcept {
    return std::min(closed() ? TimePoint::max() : display.next_call(), transport->next_release());
  }

  ShapedTransport* transport;  // owned by the client
  Client client;
  Bot bot;
  DisplayClock display;
  SmoothnessMeter meter;

  bool first = false;

  std::optional<TimePoint> playing_since;
  TimePoint next_sample;
  std::optional<Traffic> first_traffic;
  Traffic last_traffic;
};

BotFleet::BotFleet(FleetOptions options) : options_{std::move(options)} {
  Random seeds{options_.seed};
  if (options_.link_trace) options_.link.trace = &*options_.link_trace;
  for (std::size_t number = 0; number < options_.count; ++number) {
    auto client = options_.client(number);
    client.games = options_.games;
    client.max_rollback = options_.max_rollback;
    client.input_delay = options_.input_delay;
    client.starvation_cost = options_.starvation_cost;
    client.desync_folder = options_.desync_folder;
    const auto open = is_websocket_url(client.server) ? open_websocket_transport : open_udp_transport;
    auto transport = std::make_unique<ShapedTransport>(open(client.server), options_.link, seeds);
    members_.push_back(std::make_unique<Member>(client, std::move(transport), options_, seeds));
    members_.back()->first = number == 0;
    agenda_.emplace(members_.back()->wake_time(), number);
  }
}

BotFleet::~BotFleet() = default;

void BotFleet::run_until(TimePoint end) {
  for (auto now = Clock::now(); now < end; now = Clock::now()) {
    const auto [wake, member] = agenda_.top();
    if (wake > now) {
      std::this_thread::sleep_until(std::min<TimePoint>(std::max<TimePoint>(wake, now + shortest_sleep), end));
      continue;
    }
    agenda_.pop();
    serve(*members_[member], now);
    agenda_.emplace(members_[member]->wake_time(), member);
  }
}

void BotFleet::serve(Member& member, TimePoint now) {
  auto& client = member.client;
  member.transport->release(now);
  if (member.closed() || now < member.display.next_call()) return;

  const auto shown = member.display.drive(client, now, member.bot.is_due(now));
  if (!member.playing_since && options_.display_hz == 0 && client.match() != nullptr &&
      !member.bot.looks(*client.match()))
    skip_records(client);
  if (client.state() != ClientState::playing) return;
  if (!member.playing_since) member.playing_since = now;
  if (member.first) run_drill(client, now);

  if (finishing_) {
    const auto stats = client.stats();
    if (stats.commands_confirmed == stats.commands_sent) client.leave();
    return;
  }
  measure_traffic(member, now);
  if (shown.frame != nullptr) member.bot.act(client, *shown.frame, now);
  if (!shown.drawn) return;
  member.meter.observe(client, *shown.frame, shown.present, shown.missed, smoothness_);
  if (member.first && options_.trace) options_.trace(*shown.frame, shown.present);
}

void BotFleet::run_drill(Client& client, TimePoint now) {
  if (!options_.desync_at || now - start_ < *options_.desync_at) return;
  if (!drill_) {
    if (const auto tick = corrupt_simulation(client)) drill_ = DesyncDrill{now, *tick};
  } else if (!drill_->repaired_after && client.stats().repairs > 0) {
    drill_->reported = client.divergence();
    drill_->repaired_after = now - drill_->began;
  }
}

void BotFleet::measure_traffic(Member& member, TimePoint now) {
  if (now < member.next_sample) return;
  member.next_sample = now + sample_interval;
  const auto stats = member.client.stats();
  round_trips_.add(to_seconds(stats.round_trip));
  rollback_depths_ += stats.rollback_depth;
  losses_up_ += stats.loss_up;
  losses_down_ += stats.loss_down;
  congestions_ += stats.congested ? 1 : 0;
  ++samples_;
  if (now - *member.playing_since < warm_up) return;
  member.last_traffic = {now, member.transport->bytes_received(), stats.bytes_sent};
  member.first_traffic = member.first_traffic.value_or(member.last_traffic);
}

bool BotFleet::all_closed() const {
  return std::ranges::all_of(members_, [](const auto& member) { return member->closed(); });
}

void BotFleet::finish(Duration patience) {
  finishing_ = true;
  for (const auto end = Clock::now() + patience; !all_closed() && Clock::now() < end;) run_until(Clock::now() + 20ms);
  for (const auto& member : members_) {
    member->client.leave();
    member->transport->release(TimePoint::max() - 1ns);
  }
}

FleetReport BotFleet::report() const {
  FleetReport report{.clients = members_.size(),
                     .smoothness = smoothness_,
                     .median_round_trip_seconds = round_trips_.at(0.5),
                     .drill = drill_};
  Traffic traffic;
  double client_seconds = 0;
  for (const auto& member : members_) {
    const auto stats = member->client.stats();
    const auto& [reason, text] = member->client.ending();
    const bool joined = member->playing_since || reason == Reason::match_over;
    const bool gave_up = reason == Reason::left && (!joined || stats.commands_confirmed < stats.commands_sent);
    const bool ended_well = (reason == Reason::left && !gave_up) || reason == Reason::match_over;
    if (joined) ++report.connected;
    if (member->closed() && !ended_well) {
      if (joined) ++report.disconnects;
      ++report.failures[{gave_up ? (joined ? Reason::timed_out : Reason::unreachable) : reason, text}];
    }
    report.resumes += stats.resumes;
    report.recoveries += stats.recoveries;
    report.hand_overs += stats.hand_overs;
    report.desyncs += stats.desyncs;
    report.repairs += stats.repairs;
    report.mispredictions += stats.mispredictions;
    report.resimulated_steps += stats.resimulated_steps;
    report.prediction_errors += stats.prediction_errors;
    report.commands_sent += stats.commands_sent;
    report.commands_confirmed += stats.commands_confirmed;
    report.server_lost_seconds += to_seconds(stats.server_lost);

    if (const auto& first = member->first_traffic) {
      client_seconds += to_seconds(member->last_traffic.time - first->time);
      traffic.down_bytes += member->last_traffic.down_bytes - first->down_bytes;
      traffic.up_bytes += member->last_traffic.up_bytes - first->up_bytes;
    }
  }
  if (report.connected > 0) report.server_lost_seconds /= static_cast<double>(report.connected);
  const auto mean_of = [this](double sum) { return sum / std::max(static_cast<double>(samples_), 1.0); };
  report.mean_rollback_depth_seconds = mean_of(to_seconds(rollback_depths_));
  report.mean_loss_up = mean_of(losses_up_);
  report.mean_loss_down = mean_of(losses_down_);
  report.congested_share = mean_of(congestions_);
  if (client_seconds > 0) {
    report.down_bytes_per_client_second = static_cast<double>(traffic.down_bytes) / client_seconds;
    report.up_bytes_per_client_second = static_cast<double>(traffic.up_bytes) / client_seconds;
  }
  return report;
}

}  // namespace tactus
