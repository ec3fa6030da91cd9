#include "backend/request_verifier.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/text.hpp"

namespace tactus {

// No line but the body can hold a line feed, and the label keeps it from being any other signature of these keys.
std::string request_signature(const HttpRequest& request, std::string_view key, std::string_view audience) {
  const auto head = fmt::format("tactus-request\n{}\n{}\n{}\n{}\n", audience, request.target,
                                request.header("tactus-time"), request.header("tactus-nonce"));
  return to_base64(hmac_sha256(as_bytes(key), {as_bytes(head), as_bytes(request.body)}));
}

std::optional<HttpReply> RequestVerifier::check(const HttpRequest& request, const std::vector<std::string>& keys,
                                                double now) {
  const auto refusal = [](std::string why) { return HttpReply{.status = 401, .body = std::move(why)}; };
  for (const auto& [header, name] :
       {std::pair{"tactus-signature", "Signature"}, {"tactus-time", "Time"}, {"tactus-nonce", "Nonce"}}) {
    if (request.header(header).empty())
      return refusal(fmt::format("the request is not signed: it has no header Tactus-{}", name));
  }
  const auto signature = request.header("tactus-signature");
  const auto has_signed = [&](const std::string& key) {
    return equal_in_constant_time(as_bytes(signature), as_bytes(request_signature(request, key, audience_)));
  };
  if (std::ranges::none_of(keys, has_signed))
    return refusal(
        "the signature is wrong: check the key, the server's audience, and that it is base64url without padding");

  const auto time = parse_number<double>(request.header("tactus-time"));
  if (!time) return refusal("Tactus-Time must be in seconds since 1970");
  if (std::abs(*time - now) > max_clock_difference)
    return refusal(
        fmt::format("Tactus-Time is {:.0f} s from the server's clock, and may be 60 at most", std::abs(*time - now)));
  earliest_ = std::max(earliest_, now - max_clock_difference);
  if (*time < earliest_) return refusal("the request was signed before this server started, by the server's clock");

  seen_.erase(seen_.begin(), seen_.lower_bound({earliest_, Key{}}));
  const std::pair entry{*time, sha256({as_bytes(signature)})};
  if (seen_.contains(entry)) return refusal("the request is a replay: give each attempt a new Tactus-Nonce");
  if (seen_.size() == max_remembered)
    return HttpReply{.status = 429, .body = "too many requests have come in the last minute"};
  seen_.insert(entry);
  return std::nullopt;
}

}  // namespace tactus
