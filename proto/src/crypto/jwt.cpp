#include "crypto/jwt.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "util/text.hpp"

namespace tactus {
namespace {

using Json = nlohmann::json;

Json parse_part(std::string_view part) {
  const auto bytes = from_base64(part);
  // The parser would take a zero byte for the end, and ignore what follows.
  if (!bytes || std::ranges::count(*bytes, 0) > 0) return {};
  return Json::parse(as_text(*bytes), nullptr, /*allow_exceptions=*/false);
}

bool holds_name(const Json& value) { return value.is_string() && is_name(value.get_ref<const std::string&>()); }

// An empty list or text is present and names nobody, so no server may take it (RFC 7519, section 4.1.3).
bool is_audience_list(const Json& value) {
  const auto is_audience = [](const Json& one) {
    return one.is_string() && !one.get_ref<const std::string&>().empty();
  };
  return value.is_array() && !value.empty() && std::all_of(value.begin(), value.end(), is_audience);
}

// An absent claim reads as null.
OrFault<Claims> claims_of(Json& payload) {
  const auto& subject = payload["sub"];
  const auto& room = payload["room"];
  const auto& expires = payload["exp"];
  const auto& not_before = payload["nbf"];
  const auto& spectator = payload["spectator"];
  auto audiences = payload["aud"];
  if (audiences.is_string()) audiences = Json::array({audiences});

  if (!holds_name(subject)) return "the player's name (sub) must be text of 1 to 64 bytes";
  const bool names_no_room = room.is_null() || (room.is_string() && room.get_ref<const std::string&>().empty());
  if (!names_no_room && !holds_name(room)) return "the room's name (room) must be text of at most 64 bytes";
  if (!expires.is_number()) return "the expiry (exp) must be given, in seconds since 1970";
  if (!not_before.is_null() && !not_before.is_number()) return "the start (nbf) must be in seconds since 1970";
  if (!spectator.is_null() && !spectator.is_boolean()) return "the claim spectator must be true or false";
  if (!audiences.is_null() && !is_audience_list(audiences))
    return "the audience (aud) must be text, or a list of texts, and not empty";

  Claims claims{
      .subject = subject.get<std::string>(), .expires = expires.get<double>(), .spectator = spectator == true};
  if (!audiences.is_null()) claims.audiences = audiences.get<std::vector<std::string>>();
  if (!room.is_null()) claims.room = room.get<std::string>();
  if (!not_before.is_null()) claims.not_before = not_before.get<double>();
  if (!payload["match"].is_null()) claims.match = payload["match"].dump();
  if (!payload["player"].is_null()) claims.player = payload["player"].dump();
  return claims;
}

}  // namespace

bool seems_to_end_in_a_comment(std::string_view key) noexcept {
  return key.find(" #") != std::string_view::npos || key.find("\t#") != std::string_view::npos;
}

Key sign_token(std::string_view key, std::string_view unsigned_token) noexcept {
  return hmac_sha256(as_bytes(key), {as_bytes(unsigned_token)});
}

OrFault<SplitToken> split_token(std::string_view token) {
  if (std::ranges::count(token, '.') != 2) return "a token is a JWT: three parts with dots between them";
  const auto dot = token.rfind('.');
  if (dot > max_unsigned_token_bytes) {
    return "a token's header and payload hold at most " + std::to_string(max_unsigned_token_bytes) +
           " characters, and this has " + std::to_string(dot);
  }
  SplitToken split{.unsigned_token = std::string{token.substr(0, dot)}};
  const auto signature = from_base64(token.substr(dot + 1));
  if (!signature || signature->size() != split.signature.size()) return "a token must be signed with HS256";
  std::ranges::copy(*signature, split.signature.begin());
  return split;
}

OrFault<Claims> read_claims(std::string_view unsigned_token) {
  const auto dot = unsigned_token.find('.');
  if (dot == std::string_view::npos) return "the token has no payload";
  auto header = parse_part(unsigned_token.substr(0, dot));
  auto payload = parse_part(unsigned_token.substr(dot + 1));
  if (!header.is_object() || !payload.is_object()) return "the token's header and payload must be JSON objects";
  if (header["alg"] != "HS256") return "the token's algorithm must be HS256";
  if (header.contains("crit")) return "the token has critical extensions (crit), and none is supported";
  return claims_of(payload);
}

}  // namespace tactus
