#include "admin/http_listener.hpp"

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

constexpr std::size_t max_request_bytes = 8192;
constexpr Duration max_request_time = 2s;
constexpr Duration max_reply_time = 10s;
// Past either, the oldest is closed. So those who stall cannot keep out a health check, nor hold much memory.
constexpr std::size_t max_connections = 64;
constexpr std::ptrdiff_t max_large_replies = 2;
constexpr std::size_t large_reply_bytes = std::size_t{512} << 10U;

struct Caller {
  explicit Caller(tcp::socket accepted) : socket{std::move(accepted)}, deadline{socket.get_executor()} {}

  tcp::socket socket;
  asio::steady_timer deadline;
  std::string bytes;  // the request, then the reply
};
using Shared = std::shared_ptr<Caller>;

std::string_view phrase_of(int status) noexcept {
  switch (status) {
    case 200: return "OK";
    case 400: return "Bad Request";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 431: return "Request Header Fields Too Large";
    case 503: return "Service Unavailable";
    default: return "Internal Server Error";
  }
}

std::string head_of(const HttpReply& reply) {
  return fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nAllow: GET, HEAD\r\nCache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\nContent-Security-Policy: default-src 'none'; connect-src 'self'; "
      "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\r\nConnection: close\r\n\r\n",
      reply.status, phrase_of(reply.status), reply.type, reply.body.size());
}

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
      if (open.size() == max_connections) close(open.front());
      read(open.emplace_back(std::make_shared<Caller>(std::move(socket))));
      accept();
    });
  }

  void read(const Shared& connection) {
    allow(connection, max_request_time);
    asio::async_read_until(connection->socket, asio::dynamic_buffer(connection->bytes, max_request_bytes), "\r\n\r\n",
                           [this, connection](const asio::error_code& error, std::size_t) {
                             if (error == asio::error::not_found) return write(connection, {431}, true);
                             if (error) return close(connection);
                             write(connection, answer(connection->bytes), !connection->bytes.starts_with("HEAD "));
                           });
  }

  [[nodiscard]] HttpReply answer(std::string_view request) const try {
    const auto line = request.substr(0, request.find('\r'));
    const auto target = line.find(" /");
    const auto version = line.rfind(" HTTP/1.");
    if (version == std::string_view::npos || target >= version) return {400};
    if (const auto method = line.substr(0, target); method != "GET" && method != "HEAD") return {405};
    return handler(line.substr(target + 1, std::min(line.find('?'), version) - target - 1));
  } catch (...) {
    return {.status = 500, .body = current_error() + '\n'};
  }

  void write(const Shared& connection, const HttpReply& reply, bool with_body) {
    connection->bytes = head_of(reply).append(with_body ? std::string_view{reply.body} : std::string_view{});
    const auto is_large = [](const Shared& one) { return one->bytes.size() > large_reply_bytes; };
    if (std::ranges::count_if(open, is_large) > max_large_replies) {
      close(*std::ranges::find_if(open, [&](const Shared& one) { return is_large(one) && one != connection; }));
    }
    allow(connection, max_reply_time);
    asio::async_write(connection->socket, asio::buffer(connection->bytes),
                      [this, connection](const asio::error_code&, std::size_t) { close(connection); });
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

  Handler handler;
  std::string address;
  asio::io_context io{1};
  tcp::acceptor acceptor{io};
  asio::steady_timer pause{io};
  std::deque<Shared> open;  // oldest first
};

HttpListener::HttpListener(const std::string& address, Handler handler) try : state_{std::make_unique<State>()} {
  const auto wanted = parse_address(address).value();
  const auto host = resolve_bind_host(wanted.host).address;
  state_->handler = std::move(handler);
  state_->acceptor = tcp::acceptor{state_->io, {asio::ip::make_address(host), wanted.port}};
  state_->address = address_text({host, state_->acceptor.local_endpoint().port()});
  close_on_exec(state_->acceptor.native_handle());
} catch (const std::system_error& error) {
  throw std::runtime_error{"cannot open the admin port " + address + " (TCP): " + error.code().message()};
}

HttpListener::~HttpListener() = default;

void HttpListener::run() {
  state_->accept();
  state_->io.run();
  state_->acceptor.close();
  while (!state_->open.empty()) state_->close(state_->open.front());
}

void HttpListener::stop() { state_->io.stop(); }

const std::string& HttpListener::address() const noexcept { return state_->address; }

}  // namespace tactus
