#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace tactus {

struct HttpReply {
  int status = 200;
  const char* type = "text/plain; charset=utf-8";
  std::string body;
};

// Answers GET and HEAD on one thread, one request a connection. It reads only the request line, and bounds the size,
// the time and the number of requests, which cpp-httplib's server cannot.
class HttpListener {
 public:
  // Is given the path, without its query.
  using Handler = std::function<HttpReply(std::string_view)>;

  // Binds the port. Throws std::runtime_error, naming it.
  HttpListener(const std::string& address, Handler handler);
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
