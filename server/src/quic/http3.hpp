#pragma once

#include "http/http_message.hpp"
#include "util/bytes.hpp"

// As much of HTTP/3 as opens one WebTransport session, on the client's first stream. nghttp3 codes the headers, but
// cannot yet announce WebTransport.
namespace tactus::http3 {

inline constexpr std::int64_t session_stream = 0;
// What each datagram of that session begins with: a quarter of its stream's id.
inline constexpr std::uint8_t datagram_prefix = 0;
inline constexpr std::uint64_t no_error = 0x100;

// All that the server says on its control stream.
[[nodiscard]] Buffer control_stream();

// Takes all that has come on the session's stream, and gives nothing until that holds the request. `:authority`
// becomes the header `host`, and `:protocol` the header `upgrade`.
[[nodiscard]] std::optional<HttpRequest> read_request(Bytes stream);

[[nodiscard]] Buffer reply(int status);

}  // namespace tactus::http3
