#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>

#include <list>

#include "web/web_context.hpp"
#include "web/web_root.hpp"

namespace tactus {

// The gateway's TCP port. It moves bytes between sockets and their HttpSessions.
class TcpFront {
 public:
  // Files are read on the second context. All must outlive it.
  TcpFront(const WebContext& context, const WebRoot& root, asio::ip::tcp::acceptor& acceptor, asio::io_context& files);
  TcpFront(const TcpFront&) = delete;
  TcpFront& operator=(const TcpFront&) = delete;
  ~TcpFront();

  // Closes the connections that are out of time, and accepts again after an error.
  void sweep(TimePoint now);

 private:
  class Connection;
  using Connections = std::list<std::shared_ptr<Connection>>;  // oldest first

  void accept();
  void take(asio::ip::tcp::socket socket);

  const WebContext* context_;
  const WebRoot* root_;
  asio::ip::tcp::acceptor* acceptor_;
  asio::io_context* files_;
  bool is_accepting_ = false;
  Connections pending_;  // all but the WebSockets
  Connections playing_;
};

}  // namespace tactus
