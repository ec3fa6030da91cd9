#include "web/switchboard.hpp"

#include "web/crowding.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr double stranger_datagrams_per_second = 30;
// Less than a session allows, so that no line can fill much of a queue at once.
constexpr Duration packet_burst = 250ms;
constexpr std::size_t max_remembered_networks = 16'384;
constexpr Duration connect_burst = 4s;
// So that the sockets are read between one round and the next.
constexpr int max_datagrams_per_round = 1024;
// A line needs this long to get a seat, however short the clients' timeout is.
constexpr Duration least_patience = 10s;

}  // namespace

Switchboard::Switchboard(const Settings& settings, LaneTable lanes, std::deque<GatewayChannel>& channels,
                         std::size_t max_lines)
    : settings_{&settings},
      lanes_{std::move(lanes)},
      channels_{&channels},
      max_lines_{max_lines},
      connect_budgets_{max_remembered_networks, 1min} {}

// Each file of a page is a connection too, so there is a floor.
bool Switchboard::may_connect(const IpAddress& address, TimePoint now) {
  const auto network = network_of(address);
  if (connect_budgets_.find(network, now) == nullptr) {
    const auto per_second = std::max<std::size_t>(settings_->options.web.connections_per_address / 2, 50);
    connect_budgets_.put(network, TokenBucket{static_cast<double>(per_second), connect_burst}, now);
  }
  auto& budget = *connect_budgets_.find(network, now);
  if (!budget.has_token(now)) return false;
  budget.take(now);
  return true;
}

std::variant<Switchboard::LineId, WebRefusal> Switchboard::plug(WebLine& line, Route route, TimePoint now) {
  if (lines_.size() >= max_lines_) return WebRefusal::full;
  auto& of_network = lines_by_network_[network_of(route.remote)];
  if (of_network >= settings_->options.web.connections_per_address) return WebRefusal::address_limit;
  ++of_network;

  do {
    route.scope = ++last_id_;
  } while (lines_.contains(route.scope));
  lines_.emplace(route.scope, Plugged{&line, route, now, TokenBucket{settings_->packets_per_second(), packet_burst},
                                      TokenBucket{stranger_datagrams_per_second}});
  ++counters_.by_carrier[route.carrier].connections;
  ++counters_.by_carrier[route.carrier].opened;
  return route.scope;
}

void Switchboard::unplug(LineId id) {
  const auto route = lines_.extract(id).mapped().route;
  --counters_.by_carrier[route.carrier].connections;
  const auto of_network = lines_by_network_.find(network_of(route.remote));
  if (--of_network->second == 0) lines_by_network_.erase(of_network);
}

// The threads have budgets too, but by then a flood would have filled the queue that all lines share.
void Switchboard::take_datagram(LineId id, Bytes datagram, TimePoint arrival) {
  auto& plugged = lines_.at(id);
  counters_.by_carrier[plugged.route.carrier].in.count(datagram.size());
  const auto thread = lanes_.steer(datagram);
  auto& budget = thread && plugged.is_known_to_room ? plugged.packet_budget : plugged.stranger_budget;
  if (!budget.has_token(arrival)) {
    ++counters_.rate_limited;
    return;
  }
  budget.take(arrival);
  auto& channel = (*channels_)[thread ? *thread + 1 : 0];
  if (!channel.to_thread.push({plugged.route, arrival, datagram})) ++counters_.queue_full;
  channel.thread_bell.ring();
}

SendQueue& Switchboard::queue_of(LineId id, TimePoint now) {
  auto& plugged = lines_.at(id);
  counters_.by_carrier[plugged.route.carrier].stale += plugged.queue.drop_stale(now);
  return plugged.queue;
}

bool Switchboard::collect(TimePoint now) {
  for (auto& channel : *channels_) {
    for (int count = 0; count < max_datagrams_per_round; ++count) {
      const auto datagram = channel.to_gateway.pop();
      if (!datagram) break;
      pass_on(*datagram, &channel != &channels_->front(), now);
    }
  }
  for (const auto id : due_) {
    const auto found = lines_.find(id);
    if (found != lines_.end() && std::exchange(found->second.is_due, false)) found->second.line->flush(now);
  }
  due_.clear();

  for (auto& channel : *channels_) channel.gateway_bell.arm();
  return std::ranges::any_of(*channels_, [](const auto& channel) { return !channel.to_gateway.empty(); });
}

void Switchboard::pass_on(const Datagram& datagram, bool is_from_room, TimePoint now) {
  const auto found = lines_.find(datagram.route.scope);
  if (found == lines_.end() || found->second.route != datagram.route) return;
  auto& [id, plugged] = *found;
  auto& counters = counters_.by_carrier[plugged.route.carrier];
  counters.out.count(datagram.bytes.size());
  counters.stale += plugged.queue.push(datagram.bytes, now);
  if (is_from_room) plugged.served = now;
  plugged.is_known_to_room |= is_from_room;
  if (!std::exchange(plugged.is_due, true)) due_.push_back(id);
}

void Switchboard::sweep(TimePoint now) {
  const auto patience = std::max(settings_->options.client_timeout, least_patience);
  std::vector<WebLine*> idle;
  for (const auto& [id, plugged] : lines_) {
    if (now - plugged.served > patience) idle.push_back(plugged.line);
  }
  counters_.refusals[WebRefusal::timed_out] += idle.size();
  for (auto* line : idle) line->hang_up(now);
}

}  // namespace tactus
