#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace tactus {

struct HttpReply {
  int status = 200;
  const char* type = "text/plain; charset=utf-8";
  std::string body;
};

[[nodiscard]] std::string percent_decode(std::string_view text);

struct HttpRequest {
  [[nodiscard]] std::string_view path() const noexcept { return std::string_view{target}.substr(0, target.find('?')); }
  // Decoded, as a form encodes it.
  [[nodiscard]] std::optional<std::string> query(std::string_view name) const;
  // Takes the name in lower case. Empty if there is none.
  [[nodiscard]] std::string_view header(const std::string& name) const;

  std::string method;
  std::string target;  // the path and the query, as they were sent
  std::map<std::string, std::string> headers;
  std::string body;
  // Set if it could not be read whole: the status to answer with, and why.
  std::optional<HttpReply> fault;
};

// Reads one request, a piece at a time, within bounds.
class HttpRequestReader {
 public:
  static constexpr std::size_t max_head_bytes = 8192;

  explicit HttpRequestReader(std::size_t max_body_bytes);
  HttpRequestReader(const HttpRequestReader&) = delete;
  HttpRequestReader& operator=(const HttpRequestReader&) = delete;
  ~HttpRequestReader();

  // Gives the request once it is whole or has a fault, and null until then.
  [[nodiscard]] const HttpRequest* read(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// With the headers that keep a browser from taking the body for anything but its type.
[[nodiscard]] std::string head_of(const HttpReply& reply, std::string_view allowed_methods);

}  // namespace tactus
