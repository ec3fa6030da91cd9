#include "net/web_address.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace tactus {

std::optional<WebUrl> WebUrl::parse(std::string_view text) {
  const auto is_plain = [](char letter) {
    return letter > ' ' && letter <= '~' && std::string_view{"\"#*,<>?@\\"}.find(letter) == std::string_view::npos;
  };
  const auto mark = text.find("://");
  const auto scheme = lower_case(text.substr(0, mark));
  if (mark == std::string_view::npos || (scheme != "http" && scheme != "https") || !std::ranges::all_of(text, is_plain))
    return std::nullopt;

  text.remove_prefix(mark + 3);
  const auto authority = lower_case(text.substr(0, text.find('/')));
  const bool has_port = !authority.ends_with(']') && authority.find(':') != std::string::npos;
  auto server = parse_address(has_port ? authority : authority + (scheme == "https" ? ":443" : ":80"));
  if (!server) return std::nullopt;
  text.remove_prefix(authority.size());
  while (text.ends_with('/')) text.remove_suffix(1);
  return WebUrl{scheme == "https", std::move(*server), std::string{text}};
}

std::string WebUrl::origin() const {
  auto authority = address_text(server);
  if (server.port == (is_secure ? 443 : 80)) authority.resize(authority.rfind(':'));
  return (is_secure ? "https://" : "http://") + authority;
}

std::string web_address_at(std::string_view web_address, std::string_view game_address) {
  const auto mark = std::min(web_address.find('#'), web_address.size());
  auto url = WebUrl::parse(web_address.substr(0, mark));
  if (!url) return {};
  if (const auto game = parse_address(game_address); game && url->is_on_any_host()) url->server.host = game->host;
  return url->text().append(web_address.substr(mark));
}

}  // namespace tactus
