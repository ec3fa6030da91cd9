#include "runtime/gateway.hpp"

#include <asio/executor_work_guard.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <fmt/format.h>

#include "platform/process_usage.hpp"
#include "platform/wake_event.hpp"
#include "quic/quic_front.hpp"
#include "util/current_error.hpp"
#include "util/triple_buffer.hpp"
#include "web/tcp_front.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;
using asio::ip::tcp;

constexpr Duration quic_timer_interval = 5ms;
constexpr Duration sweep_interval = 100ms;
constexpr Duration certificate_interval = 1s;
constexpr std::size_t least_lines_to_gather = 32;
constexpr std::chrono::milliseconds gathering_time = 1ms;
constexpr int max_packets_per_read = 256;
// Left for the rest of the server, so that a crowd cannot keep it from its recordings or its data folder.
constexpr std::size_t reserved_descriptors = max_pending_web_connections + 256;
constexpr int max_port_tries = 16;

// One port number, on TCP and on UDP.
struct WebPort {
  tcp::acceptor acceptor;
  UdpSocket udp;
};

WebPort open_web_port(asio::io_context& io, const ServerOptions& options) {
  const auto wanted = parse_address(options.web.listen).value();
  const tcp::endpoint endpoint{asio::ip::make_address(resolve_bind_host(wanted.host).address), wanted.port};
  for (int tries = 1;; ++tries) {
    const char* protocol = "TCP";
    try {
      tcp::acceptor acceptor{io, endpoint.protocol()};
      close_on_exec(acceptor.native_handle());
      acceptor.set_option(tcp::acceptor::reuse_address{true});
      if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only{false});
      acceptor.bind(endpoint);
      acceptor.listen();
      protocol = "UDP";
      auto udp = UdpSocket::open_alone({endpoint.address().to_string(), acceptor.local_endpoint().port()},
                                       options.receive_buffer_bytes);
      return {std::move(acceptor), std::move(udp)};
    } catch (const std::system_error& error) {
      // A port that was picked as free on TCP may be taken on UDP.
      if (wanted.port == 0 && tries < max_port_tries) continue;
      throw std::runtime_error{
          fmt::format("cannot open the web port {} ({}): {}", options.web.listen, protocol, error.code().message())};
    }
  }
}

std::size_t max_lines_for(const WebOptions& options, const Gateway::Log& log) {
  const auto room = std::max(descriptor_limit(), reserved_descriptors + 1) - reserved_descriptors;
  if (room >= options.max_connections) return options.max_connections;
  log({LogLevel::warning,
       "the limit on open files allows fewer web connections; raise it with ulimit -n",
       {{"connections", static_cast<double>(room)}, {"wanted", static_cast<double>(options.max_connections)}}});
  return room;
}

// Calls back when a descriptor is readable, without owning it.
class ReadWatch {
 public:
  ReadWatch(asio::io_context& io, int handle) : descriptor_{io, handle} {}
  ReadWatch(const ReadWatch&) = delete;
  ReadWatch& operator=(const ReadWatch&) = delete;
  ~ReadWatch() { descriptor_.release(); }

  // The work returns whether it has left any undone. It then goes on after the others have had their turn.
  template <class Work>
  void repeat(Work work, bool has_more = true) {
    const auto turn = [this, work](const asio::error_code& = {}) {
      bool is_left = true;
      try {
        is_left = work();
      } catch (...) {
        repeat(work);
        throw;
      }
      repeat(work, is_left);
    };
    has_more ? asio::post(descriptor_.get_executor(), turn) : descriptor_.async_wait(descriptor_.wait_read, turn);
  }

 private:
  asio::posix::stream_descriptor descriptor_;
};

template <class Work>
void repeat_every(asio::steady_timer& timer, Duration interval, Work work) {
  timer.expires_after(interval);
  timer.async_wait([&timer, interval, work](const asio::error_code& cancelled) {
    if (cancelled) return;
    repeat_every(timer, interval, work);
    work();
  });
}

// A fault in one connection's handler ends no other.
template <class Turn>
void run_logging_faults(asio::io_context& io, const Gateway::Log& log, Turn turn) {
  while (!io.stopped()) {
    try {
      turn();
    } catch (...) {
      log({LogLevel::error, "the gateway failed a connection", {{"error", current_error()}}});
    }
  }
}

}  // namespace

struct Gateway::State {
  State(const Settings& given, const LaneTable& lanes, Log given_log)
      : settings{given},
        log{std::move(given_log)},
        switchboard{settings, lanes, channels, max_lines_for(settings.options.web, log)} {}

  // Waking costs more than a message does. So with many browsers, what they send is left to gather for a moment, while
  // what the rooms send still goes at once.
  void take_turn() {
    io.run_one();
    if (switchboard.line_count() < least_lines_to_gather) return;
    io.poll();
    bell.wait(gathering_time);
  }

  [[nodiscard]] bool read_quic() {
    int count = 0;
    for (; count < max_packets_per_read; ++count) {
      const auto datagram = port.udp.receive();
      if (!datagram) break;
      quic.receive(*datagram, Clock::now());
    }
    port.udp.flush();
    if (!quic.is_idle() && !std::exchange(has_quic_timer, true))
      repeat_every(quic_timer, quic_timer_interval, [this] { update_quic(); });
    return count == max_packets_per_read;
  }

  void update_quic() {
    quic.update(Clock::now());
    port.udp.flush();
    has_quic_timer = !quic.is_idle();
    if (!has_quic_timer) quic_timer.cancel();
  }

  [[nodiscard]] bool collect() {
    bell.clear();
    const bool has_more = switchboard.collect(Clock::now());
    port.udp.flush();
    return has_more;
  }

  void publish_counters() {
    auto& counters = published.draft() = switchboard.counters();
    counters.cpu = thread_cpu_time();
    counters.certificate_expiry =
        std::chrono::duration<double>{certificates.current().expiry.time_since_epoch()}.count();
    published.publish();
  }

  const Settings& settings;
  Log log;
  WebRoot root{settings.options.web.root};
  Certificates certificates{settings.options, std::chrono::system_clock::now()};
  WakeEvent bell;
  std::deque<GatewayChannel> channels;
  Switchboard switchboard;
  TripleBuffer<WebCounters> published;

  asio::io_context io{1};
  asio::io_context files{1};
  WebPort port = open_web_port(io, settings.options);
  tcp::endpoint bound = port.acceptor.local_endpoint();
  WebPolicy policy{settings, bound.address().is_loopback()};
  WebContext context{settings, policy, certificates, switchboard, log};
  QuicFront quic{context, port.udp, port.udp.is_ipv6(), system_entropy()};
  asio::steady_timer quic_timer{io};
  bool has_quic_timer = false;
};

Gateway::Gateway(const Settings& settings, const LaneTable& lanes, std::span<UdpSocket> sockets, Log log)
    : state_{std::make_unique<State>(settings, lanes, std::move(log))} {
  for (auto& socket : sockets)
    state_->channels.emplace_back([&socket] { socket.wake(); }, [this] { state_->bell.set(); });
}

Gateway::~Gateway() = default;

void Gateway::run() {
  auto& state = *state_;
  {
    TcpFront tcp_front{state.context, state.root, state.port.acceptor, state.files};
    ReadWatch packets{state.io, state.port.udp.handle()};
    ReadWatch bell{state.io, state.bell.handle()};
    asio::steady_timer sweeps{state.io};
    packets.repeat([&] { return state.read_quic(); });
    bell.repeat([&] { return state.collect(); });
    repeat_every(sweeps, sweep_interval, [&] {
      tcp_front.sweep(Clock::now());
      state.switchboard.sweep(Clock::now());
      state.publish_counters();
    });
    state.publish_counters();
    run_logging_faults(state.io, state.log, [&] { state.take_turn(); });

    static_cast<void>(state.collect());
    state.quic.hang_up_all(Clock::now());
    state.port.udp.flush();
  }
  asio::error_code ignored;
  state.port.acceptor.close(ignored);
  state.port.udp.abandon();
  state.publish_counters();
}

void Gateway::read_files() {
  auto& state = *state_;
  asio::steady_timer timer{state.files};
  repeat_every(timer, certificate_interval, [&] {
    if (auto entry = state.certificates.refresh(std::chrono::system_clock::now())) state.log(std::move(*entry));
  });
  run_logging_faults(state.files, state.log, [&] { state.files.run(); });
}

void Gateway::stop() {
  state_->io.stop();
  state_->files.stop();
}

GatewayChannel& Gateway::channel(std::size_t socket) noexcept { return state_->channels[socket]; }

void Gateway::steer(const LaneTable& lanes) {
  asio::post(state_->io, [this, lanes] { state_->switchboard.steer(lanes); });
}

std::string Gateway::web_address() const {
  const auto& options = state_->settings.options;
  const auto public_address = parse_address(options.public_address);
  const WebUrl bound{
      !state_->certificates.is_own(),
      {public_address ? public_address->host : state_->bound.address().to_string(), state_->bound.port()}};
  const auto hashes = state_->certificates.current().hashes;
  return WebUrl::parse(options.web.url).value_or(bound).text() +
         (hashes.empty() ? "" : fmt::format("#{}", fmt::join(hashes, ",")));
}

WebCounters Gateway::counters() const { return state_->published.read(); }

}  // namespace tactus
