#include "http/http_message.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <http_parser.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "util/text.hpp"

namespace tactus {

std::string percent_decode(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  const std::unique_ptr<char, void (*)(void*)> plain{
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free};
  return {plain.get(), static_cast<std::size_t>(size)};
}

std::optional<std::string> HttpRequest::query(std::string_view name) const {
  for (auto start = target.find('?'); start != std::string::npos; start = target.find('&', start)) {
    ++start;
    auto pair = target.substr(start, target.find('&', start) - start);
    if (!pair.starts_with(std::string{name} + '=')) continue;
    std::ranges::replace(pair, '+', ' ');
    return percent_decode(std::string_view{pair}.substr(name.size() + 1));
  }
  return std::nullopt;
}

std::string_view HttpRequest::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? trim(found->second) : std::string_view{};
}

struct HttpRequestReader::State {
  // The parser gives each part in as many pieces as it came in.
  template <void (State::*Take)(std::string_view)>
  static int on_piece(http_parser* parser, const char* piece, std::size_t size) {
    (static_cast<State*>(parser->data)->*Take)({piece, size});
    return 0;
  }
  template <void (State::*Take)()>
  static int on_end(http_parser* parser) {
    (static_cast<State*>(parser->data)->*Take)();
    return 0;
  }

  void take_target(std::string_view piece) { request.target += piece; }
  void take_name(std::string_view piece) {
    if (std::exchange(value, nullptr) != nullptr) name.clear();
    name += lower_case(piece);
  }
  void take_value(std::string_view piece) {
    if (value == nullptr) {
      value = &request.headers[name];
      if (!value->empty()) *value += ',';  // a header that is repeated is a list
    }
    *value += piece;
  }
  void end_head() {
    has_head = true;
    request.method = http_method_str(static_cast<http_method>(parser.method));
    if (parser.content_length != ULLONG_MAX && parser.content_length > max_body_bytes) refuse_body();
  }
  void take_body(std::string_view piece) {
    if (request.body.size() + piece.size() > max_body_bytes) return refuse_body();
    request.body += piece;
  }
  void end() {
    has_ended = true;
    http_parser_pause(&parser, 1);
  }

  void refuse_body() { fail(413, fmt::format("the body holds at most {} bytes", max_body_bytes)); }
  void fail(int status, std::string why) {
    if (!std::exchange(has_ended, true)) request.fault = {.status = status, .body = std::move(why)};
  }

  std::size_t max_body_bytes = 0;
  http_parser parser{};
  HttpRequest request;
  std::string name;
  std::string* value = nullptr;
  std::size_t bytes_read = 0;
  bool has_head = false;
  bool has_ended = false;
};

HttpRequestReader::HttpRequestReader(std::size_t max_body_bytes) : state_{std::make_unique<State>()} {
  state_->max_body_bytes = max_body_bytes;
  http_parser_init(&state_->parser, HTTP_REQUEST);
  state_->parser.data = state_.get();
}

HttpRequestReader::~HttpRequestReader() = default;

const HttpRequest* HttpRequestReader::read(std::string_view bytes) {
  static constexpr http_parser_settings callbacks{.on_url = State::on_piece<&State::take_target>,
                                                  .on_header_field = State::on_piece<&State::take_name>,
                                                  .on_header_value = State::on_piece<&State::take_value>,
                                                  .on_headers_complete = State::on_end<&State::end_head>,
                                                  .on_body = State::on_piece<&State::take_body>,
                                                  .on_message_complete = State::on_end<&State::end>};
  auto& state = *state_;
  while (!bytes.empty() && !state.has_ended) {
    // Chunks may be framed in as many bytes again as they hold.
    const auto limit = max_head_bytes + (state.has_head ? 2 * state.max_body_bytes : 0);
    const auto piece = bytes.substr(0, limit - state.bytes_read);
    http_parser_execute(&state.parser, &callbacks, piece.data(), piece.size());
    bytes.remove_prefix(piece.size());
    state.bytes_read += piece.size();

    if (const auto error = static_cast<http_errno>(state.parser.http_errno); error != HPE_OK)
      state.fail(400, std::string{"the request is not HTTP: "} + http_errno_description(error));
    if (!state.has_head && state.bytes_read == max_head_bytes) state.fail(431, "the headers hold at most 8192 bytes");
    if (state.bytes_read == max_head_bytes + 2 * state.max_body_bytes) state.refuse_body();
  }
  return state.has_ended ? &state.request : nullptr;
}

std::string head_of(const HttpReply& reply, std::string_view allowed_methods) {
  return fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nAllow: {}\r\nCache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\nContent-Security-Policy: default-src 'none'; connect-src 'self'; "
      "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\r\nConnection: close\r\n\r\n",
      reply.status, http_status_str(static_cast<http_status>(reply.status)), reply.type, reply.body.size(),
      allowed_methods);
}

}  // namespace tactus
