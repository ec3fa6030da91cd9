#pragma once

#include <optional>
#include <string>

#include "net/address.hpp"

namespace tactus {

// What a gateway answers on, below its URL.
inline constexpr std::string_view web_info_path = "/tactus/info";
inline constexpr std::string_view web_play_path = "/tactus/play";
// In the query of a client that follows its room to another server.
inline constexpr std::string_view web_moved_query = "moved";

// An http:// or https:// URL in plain ASCII, with no user, query or fragment.
struct WebUrl {
  [[nodiscard]] static std::optional<WebUrl> parse(std::string_view text);
  // As a browser names it: in lower case, and without the scheme's own port.
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] std::string text() const { return origin() + path; }
  [[nodiscard]] bool is_on_any_host() const noexcept { return server.host == "0.0.0.0" || server.host == "::"; }

  bool is_secure = false;
  HostAndPort server;
  std::string path;  // without a last slash
};

// A gateway on every address of its host is reached as its game port is, if that address has a host. Empty for what is
// no web address.
[[nodiscard]] std::string web_address_at(std::string_view web_address, std::string_view game_address);

}  // namespace tactus
