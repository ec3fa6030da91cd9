#pragma once

#include <functional>

#include "http/http_message.hpp"

namespace tactus {

// Serves HTTP on one thread, one request a connection. It bounds the size, the time and the number of requests, which
// cpp-httplib's server cannot.
class HttpListener {
 public:
  // May be called later and on any thread, for as long as the listener exists.
  using Respond = std::function<void(HttpReply)>;
  // Is also given the requests that have a fault.
  using Handler = std::function<void(const HttpRequest&, const Respond&)>;

  struct Port {
    const char* name;  // for errors
    std::string address;
    const char* allowed_methods;
    std::size_t max_body_bytes;
    std::size_t max_connections;
  };

  // Binds the port. Throws std::runtime_error, naming it.
  HttpListener(const Port& port, Handler handler);
  HttpListener(const HttpListener&) = delete;
  HttpListener& operator=(const HttpListener&) = delete;
  ~HttpListener();

  // Serves until `stop`, which any thread may call at any time, and then frees the port.
  void run();
  void stop();

  [[nodiscard]] const std::string& address() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tactus
