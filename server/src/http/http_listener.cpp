#include "http/http_listener.hpp"

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read_until.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <fmt/core.h>

#include <deque>

#include "net/address.hpp"
#include "platform/bare_socket.hpp"
#include "platform/udp_socket.hpp"
#include "util/current_error.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;
using asio::ip::tcp;

constexpr Duration max_request_time = 2s;
constexpr Duration max_reply_time = 10s;
// Past this or the port's limit, the oldest is closed. So those who stall cannot keep out a health check, nor hold much
// memory.
constexpr std::ptrdiff_t max_large_replies = 2;
constexpr std::size_t large_reply_bytes = std::size_t{512} << 10U;

struct Caller {
  Caller(tcp::socket accepted, std::size_t max_body_bytes)
      : socket{std::move(accepted)}, deadline{socket.get_executor()}, reader{max_body_bytes} {}

  tcp::socket socket;
  asio::steady_timer deadline;
  HttpRequestReader reader;
  std::array<char, 4096> received{};
  bool has_asked = false;
  std::string reply;
};

using Shared = std::shared_ptr<Caller>;

}  // namespace

struct HttpListener::State {
  void accept() {
    acceptor.async_accept([this](const asio::error_code& error, tcp::socket socket) {
      if (error) {
        // Such as having no descriptor left, which trying again at once would not mend.
        pause.expires_after(100ms);
        return pause.async_wait([this](const asio::error_code&) { accept(); });
      }
      close_on_exec(socket.native_handle());
      if (open.size() == port.max_connections) {
        const auto stalling = std::ranges::find(open, false, &Caller::has_asked);
        close(stalling != open.end() ? *stalling : open.front());
      }
      const auto& connection = open.emplace_back(std::make_shared<Caller>(std::move(socket), port.max_body_bytes));
      allow(connection, max_request_time);
      read(connection);
      accept();
    });
  }

  void read(const Shared& connection) {
    connection->socket.async_read_some(
        asio::buffer(connection->received), [this, connection](const asio::error_code& error, std::size_t size) {
          if (error) return close(connection);
          const auto* request = connection->reader.read({connection->received.data(), size});
          if (request == nullptr) return read(connection);
          connection->has_asked = true;
          allow(connection, max_reply_time);
          answer(connection, *request);
        });
  }

  void answer(const Shared& connection, const HttpRequest& request) {
    const Respond respond = [this, waiting = std::weak_ptr{connection}, with_body = request.method != "HEAD",
                             is_read = !request.fault](HttpReply reply) {
      asio::post(io, [=, this, sent = std::move(reply)] {
        if (const auto caller = waiting.lock()) write(caller, sent, with_body, is_read);
      });
    };
    try {
      handler(request, respond);
    } catch (...) {
      respond({.status = 500, .body = current_error() + '\n'});
    }
  }

  void write(const Shared& connection, const HttpReply& reply, bool with_body, bool is_read) {
    connection->reply =
        head_of(reply, port.allowed_methods).append(with_body ? std::string_view{reply.body} : std::string_view{});
    const auto is_large = [](const Shared& one) { return one->reply.size() > large_reply_bytes; };
    if (std::ranges::count_if(open, is_large) > max_large_replies) {
      close(*std::ranges::find_if(open, [&](const Shared& one) { return is_large(one) && one != connection; }));
    }
    asio::async_write(connection->socket, asio::buffer(connection->reply),
                      [this, connection, is_read](const asio::error_code&, std::size_t) {
                        if (is_read) return close(connection);
                        asio::error_code ignored;
                        connection->socket.shutdown(tcp::socket::shutdown_send, ignored);
                        connection->has_asked = false;
                        allow(connection, max_request_time);
                        discard_rest(connection);
                      });
  }

  // Closing on unread bytes would reset the connection, and the caller would never see why it was refused.
  void discard_rest(const Shared& connection) {
    connection->socket.async_read_some(asio::buffer(connection->received),
                                       [this, connection](const asio::error_code& error, std::size_t) {
                                         if (error) return close(connection);
                                         discard_rest(connection);
                                       });
  }

  void allow(const Shared& connection, Duration time) {
    connection->deadline.expires_after(time);
    connection->deadline.async_wait([this, connection](const asio::error_code& cancelled) {
      if (!cancelled) close(connection);
    });
  }

  void close(Shared connection) {  // NOLINT(performance-unnecessary-value-param): the list's own copy goes
    asio::error_code ignored;
    connection->socket.shutdown(tcp::socket::shutdown_send, ignored);
    connection->socket.close(ignored);
    connection->deadline.cancel();
    std::erase(open, connection);
  }

  Port port{};
  Handler handler;
  std::string address;
  asio::io_context io{1};
  tcp::acceptor acceptor{io};
  asio::steady_timer pause{io};
  std::deque<Shared> open;  // oldest first
};

HttpListener::HttpListener(const Port& port, Handler handler) try : state_{std::make_unique<State>()} {
  const auto wanted = parse_address(port.address).value();
  const auto host = resolve_bind_host(wanted.host).address;
  state_->port = port;
  state_->handler = std::move(handler);
  state_->acceptor = tcp::acceptor{state_->io, {asio::ip::make_address(host), wanted.port}};
  state_->address = address_text({host, state_->acceptor.local_endpoint().port()});
  close_on_exec(state_->acceptor.native_handle());
} catch (const std::system_error& error) {
  throw std::runtime_error{"cannot open the " + std::string{port.name} + " port " + port.address +
                           " (TCP): " + error.code().message()};
}

HttpListener::~HttpListener() = default;

void HttpListener::run() {
  state_->accept();
  state_->io.run();
  state_->acceptor.close();
  while (!state_->open.empty()) state_->close(state_->open.front());
}

// After the replies that have been given.
void HttpListener::stop() {
  asio::post(state_->io, [this] { state_->io.stop(); });
}

const std::string& HttpListener::address() const noexcept { return state_->address; }

}  // namespace tactus
