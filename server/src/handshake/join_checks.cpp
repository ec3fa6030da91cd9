#include "handshake/join_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tactus {
namespace {

// Allows for a backend whose clock is ahead. Expiry gets only the leeway that the operator gives it.
constexpr double not_before_leeway_seconds = 60;

}  // namespace

std::optional<Goodbye> check_claims(const Settings& settings, const Claims& claims, WallTime now,
                                    const std::optional<std::string>& first_audience) {
  // An open server's tokens are made by its clients, whose clocks and word mean nothing.
  if (settings.is_open()) return std::nullopt;

  const auto seconds = to_seconds(now.time_since_epoch());
  if (const auto overdue = seconds - claims.expires; overdue >= to_seconds(settings.options.token_leeway)) {
    return Goodbye{Reason::token_expired,
                   fmt::format("it expired {:.1f} s ago by the server's clock", std::min(overdue, seconds))};
  }
  if (seconds + not_before_leeway_seconds < claims.not_before) {
    const auto why = seems_to_be_in_milliseconds(claims.not_before)
                         ? "it seems to be in milliseconds"
                         : fmt::format("{:.0f} s to go", claims.not_before - seconds);
    return Goodbye{Reason::bad_token, "it is not valid yet (nbf): " + why};
  }
  // A token that names an audience is good for no other server (RFC 7519, section 4.1.3).
  const auto is_for = [&](const std::string& audience) {
    return std::ranges::find(claims.audiences, audience) != claims.audiences.end() ||
           (audience.empty() && claims.audiences.empty());
  };
  if (is_for(settings.options.audience) || (first_audience && is_for(*first_audience))) return std::nullopt;
  return Goodbye{Reason::wrong_audience};
}

std::optional<Goodbye> check_request(const Settings& settings, const JoinRequest& request) {
  const auto& game = settings.game;
  const auto refusal = [&](Reason reason) { return Goodbye{reason, "it runs " + game.name + " " + game.version}; };
  const auto differs = [](const std::string& asked, const std::string& actual) {
    return !asked.empty() && asked != actual;
  };
  if (differs(request.game, game.name) || differs(request.game_version, game.version))
    return refusal(Reason::wrong_game);

  // This reason is one that a client of the first release can show.
  if (const auto missing = settings.client_features.without(request.features); !missing.empty()) {
    return Goodbye{Reason::wrong_protocol, "its game needs a newer client, for " + feature_names(missing)};
  }
  if (!settings.is_lockstep()) return std::nullopt;
  const auto ours = game_fingerprint(game);
  if (std::ranges::find(request.simulates, ours) != request.simulates.end()) return std::nullopt;
  const auto is_other_version = [&](std::uint64_t theirs) { return theirs >> 32U == ours >> 32U; };
  return refusal(std::ranges::any_of(request.simulates, is_other_version) ? Reason::wrong_game : Reason::needs_game);
}

}  // namespace tactus
