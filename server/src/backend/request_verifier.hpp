#pragma once

#include <cmath>
#include <set>
#include <vector>

#include "crypto/primitives.hpp"
#include "http/http_message.hpp"

namespace tactus {

// What the header Tactus-Signature of a request must be. docs/backend.md describes it.
[[nodiscard]] std::string request_signature(const HttpRequest& request, std::string_view key,
                                            std::string_view audience);

// Lets each signed request through once. Times are in seconds since 1970.
class RequestVerifier {
 public:
  static constexpr double max_clock_difference = 60;
  static constexpr std::size_t max_remembered = 262'144;

  // It cannot know what an earlier server let through, so it refuses what was signed before it began.
  RequestVerifier(std::string audience, double now) : audience_{std::move(audience)}, earliest_{std::floor(now)} {}

  // Gives the refusal, if there is one.
  [[nodiscard]] std::optional<HttpReply> check(const HttpRequest& request, const std::vector<std::string>& keys,
                                               double now);

 private:
  std::string audience_;
  double earliest_;                        // all that it has let through since then is remembered
  std::set<std::pair<double, Key>> seen_;  // the time, and a hash of the signature
};

}  // namespace tactus
