#include "platform/websocket_transport.hpp"

#include <netdb.h>

#include <deque>

#include "net/web_address.hpp"
#include "packets/redirect.hpp"
#include "platform/bare_socket.hpp"
#include "platform/receive_stamp.hpp"
#include "platform/tcp_tuning.hpp"
#include "platform/udp_socket.hpp"
#include "web/websocket.hpp"

namespace tactus {
namespace {

constexpr std::string_view websocket_scheme = "ws://";
constexpr Duration reopen_interval = std::chrono::milliseconds{250};
constexpr std::size_t max_unsent_bytes = 4096;

std::optional<WebUrl> url_of(const std::string& server) {
  return server.starts_with(websocket_scheme) ? WebUrl::parse("http://" + server.substr(websocket_scheme.size()))
                                              : std::nullopt;
}

// One connection. Until it is open, and after it has ended, what is sent is lost.
class WebSocketLine {
 public:
  WebSocketLine(const addrinfo& server, const std::string& request)
      : socket_{socket(server.ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0)}, unsent_{request.begin(), request.end()} {
    const int on = 1;
    setsockopt(socket_.handle(), SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
    tune_for_datagrams(socket_.handle());
    has_ended_ = connect(socket_.handle(), server.ai_addr, server.ai_addrlen) != 0 && errno != EINPROGRESS;
  }

  void send(Bytes datagram) {
    if (is_open_ && unsent_.size() < max_unsent_bytes) websocket_.send(datagram);
    write();
  }

  [[nodiscard]] std::optional<Transport::Received> receive() {
    if (std::exchange(is_front_taken_, false)) inbox_.pop_front();
    if (inbox_.empty() && !has_ended_) read();
    is_front_taken_ = !inbox_.empty();
    return is_front_taken_ ? std::optional{Transport::Received{inbox_.front(), arrival_}} : std::nullopt;
  }

  [[nodiscard]] bool has_ended() const noexcept { return has_ended_ && inbox_.empty(); }

 private:
  void write() {
    if (unsent_.empty() || has_ended_) return;
    const auto sent = ::send(socket_.handle(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
    if (sent > 0) unsent_.erase(unsent_.begin(), unsent_.begin() + sent);
  }

  void read() {
    write();
    std::array<char, 16'384> buffer;  // NOLINT(*-member-init): only what is written is read
    iovec vector{buffer.data(), buffer.size()};
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(timespec))> control{};
    msghdr header{nullptr, 0, &vector, 1, control.data(), control.size(), 0};
    const auto size = recvmsg(socket_.handle(), &header, 0);
    has_ended_ = size == 0 || (size < 0 && errno != EAGAIN);
    if (size <= 0) return;
    arrival_ = arrivals_.arrival(stamp_of(header), std::chrono::system_clock::now(), Clock::now());

    std::string_view bytes{buffer.data(), static_cast<std::size_t>(size)};
    if (!is_open_) {
      // The server says nothing more until it has had a datagram.
      head_ += bytes;
      is_open_ = head_.starts_with("HTTP/1.1 101 ") && head_.ends_with("\r\n\r\n");
      has_ended_ = head_.size() > HttpRequestReader::max_head_bytes;
    } else {
      has_ended_ = websocket_.receive(as_bytes(bytes)).has_value();
    }
  }

  BareSocket socket_;
  Buffer unsent_;
  std::string head_;
  bool is_open_ = false;
  bool has_ended_ = false;
  std::deque<Buffer> inbox_;  // from one read
  bool is_front_taken_ = false;
  ArrivalClock arrivals_{Clock::now()};
  TimePoint arrival_;
  WebSocket websocket_{unsent_, [this](Bytes datagram) { inbox_.emplace_back(datagram.begin(), datagram.end()); },
                       system_entropy()};
};

// The way to one gateway, which it opens again if that has ended and there is something to send.
class GatewayWay {
 public:
  // Throws std::runtime_error if the name does not resolve.
  GatewayWay(WebUrl url, const std::string& query)
      : url_{std::move(url)},
        request_{"GET " + url_.path + std::string{web_play_path} + query +
                 " HTTP/1.1\r\nHost: " + address_text(url_.server) +
                 "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                 "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"} {
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    const int error = getaddrinfo(resolve_bind_host(url_.server.host).address.c_str(),
                                  std::to_string(url_.server.port).c_str(), &hints, &found);
    if (error != 0) throw std::runtime_error{gai_strerror(error)};
    server_.reset(found);
  }

  void send(Bytes datagram) {
    if (!line_ || (line_->has_ended() && Clock::now() >= reopen_at_)) {
      line_.emplace(*server_, request_);
      reopen_at_ = Clock::now() + reopen_interval;
    }
    line_->send(datagram);
  }
  [[nodiscard]] std::optional<Transport::Received> receive() { return line_ ? line_->receive() : std::nullopt; }
  [[nodiscard]] const WebUrl& url() const noexcept { return url_; }

 private:
  WebUrl url_;
  std::string request_;
  std::unique_ptr<addrinfo, void (*)(addrinfo*)> server_{nullptr, freeaddrinfo};
  std::optional<WebSocketLine> line_;
  TimePoint reopen_at_;
};

class WebSocketTransport final : public Transport {
 public:
  explicit WebSocketTransport(const WebUrl& url) {
    try {
      server_ = std::make_unique<GatewayWay>(url, "");
    } catch (const std::runtime_error& error) {
      fault_ = error.what();
    }
  }

  TimePoint now() override { return Clock::now(); }
  Entropy entropy() override { return system_entropy(); }
  [[nodiscard]] std::string fault() const override { return fault_; }
  void send(Bytes datagram) override { server_->send(datagram); }

  std::optional<Received> receive() override {
    if (const auto received = server_->receive()) return received;
    const auto received = heir_ ? heir_->receive() : std::nullopt;
    return received ? std::optional{Received{received->bytes, received->arrival, from_heir}} : std::nullopt;
  }

  bool open_heir(const std::string& address) override try {
    const auto web_address = web_address_in(address);
    auto url = WebUrl::parse(web_address.substr(0, web_address.find('#')));
    if (!url || url->is_secure) return false;
    if (url->is_on_any_host()) url->server.host = server_->url().server.host;
    heir_ = std::make_unique<GatewayWay>(*url, '?' + std::string{web_moved_query} + "=1");
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
  void send_to_heir(Bytes datagram) override { heir_->send(datagram); }
  void change_to_heir() override { server_ = std::move(heir_); }

 private:
  std::unique_ptr<GatewayWay> server_;
  std::unique_ptr<GatewayWay> heir_;
  std::string fault_;
};

}  // namespace

bool is_websocket_url(const std::string& server) { return url_of(server).has_value(); }

std::unique_ptr<Transport> open_websocket_transport(const std::string& server) {
  return std::make_unique<WebSocketTransport>(url_of(server).value());
}

}  // namespace tactus
