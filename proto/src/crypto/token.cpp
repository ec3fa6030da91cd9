#include <nlohmann/json.hpp>

#include <fstream>
#include <sstream>
#include <stdexcept>

#include <tactus/token.hpp>

#include "crypto/jwt.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_key_file_bytes = 16'384;

std::string payload_of(const TokenOptions& options) {
  auto payload =
      options.claims.empty() ? nlohmann::json::object() : nlohmann::json::parse(options.claims, nullptr, false);
  if (!payload.is_object()) throw std::invalid_argument{R"(the claims must be a JSON object, such as {"match": {}})"};
  const auto set = [&](const std::string& claim, const nlohmann::json& value) {
    if (payload.contains(claim)) throw std::invalid_argument{"the claim " + claim + " has an option of its own"};
    payload[claim] = value;
  };
  set("sub", options.player);
  set("exp", std::chrono::ceil<std::chrono::seconds>(options.expires.time_since_epoch()).count());
  if (!options.room.empty()) set("room", options.room);
  if (!options.audience.empty()) set("aud", options.audience);
  if (options.spectator) set("spectator", true);
  try {
    return payload.dump();
  } catch (const nlohmann::json::type_error&) {
    throw std::invalid_argument{"the names of the player, the room and the audience must be UTF-8"};
  }
}

template <class Value>
void throw_on_fault(const OrFault<Value>& outcome) {
  if (const auto* fault = std::get_if<std::string>(&outcome)) throw std::invalid_argument{*fault};
}

}  // namespace

std::string mint_token(std::string_view key, const TokenOptions& options) {
  if (key.size() < min_key_bytes) throw std::invalid_argument{"a key needs at least 32 characters"};
  const auto unsigned_token =
      to_base64(as_bytes(R"({"alg":"HS256","typ":"JWT"})")) + '.' + to_base64(as_bytes(payload_of(options)));
  auto token = unsigned_token + '.' + to_base64(sign_token(key, unsigned_token));
  throw_on_fault(split_token(token));
  throw_on_fault(read_claims(unsigned_token));
  return token;
}

std::string generate_key() { return to_base64(draw<Key>(system_entropy())); }

std::vector<std::string> read_key_file(const std::filesystem::path& path) {
  const auto fault = [&](const std::string& what) {
    // Somebody may have given the key in place of its file.
    const bool may_be_secret =
        path.string().size() >= min_key_bytes && !path.has_parent_path() && !path.has_extension();
    return std::invalid_argument{"the key file " + (may_be_secret ? "" : quote(path.string()) + " ") + what};
  };
  std::ifstream file{path, std::ios::binary};
  std::string text(max_key_file_bytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) throw fault("cannot be read: " + std::generic_category().message(errno));
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.size() > max_key_file_bytes) throw fault("is larger than 16 KiB");
  if (text.find('\0') != std::string::npos) throw fault("is not UTF-8 text; is it UTF-16?");
  std::ranges::replace(text, '\r', '\n');

  std::vector<std::string> keys;
  std::istringstream lines{text};
  for (std::string line; std::getline(lines, line);) {
    const auto key = trim(line);
    if (key.empty() || key.starts_with('#')) continue;
    if (key.size() < min_key_bytes) {
      throw fault("has a key of " + std::to_string(key.size()) + " characters (key " + std::to_string(keys.size() + 1) +
                  "); each needs at least 32");
    }
    keys.emplace_back(key);
  }
  if (keys.empty() || keys.size() > max_keys) throw fault("must hold one to four keys, one a line");
  return keys;
}

}  // namespace tactus
