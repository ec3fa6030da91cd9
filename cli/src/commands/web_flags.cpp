#include "commands/web_flags.hpp"

#include "settings/settings.hpp"

namespace tactus {
namespace {

Take take_list(std::vector<std::string>& target, std::string allowed, bool (*is_allowed)(const std::string&)) {
  return take(target, std::move(allowed), [is_allowed](std::string_view text) {
    std::vector<std::string> items;
    for (std::size_t at = 0; at < text.size(); at = std::min(text.find(',', at), text.size()) + 1) {
      if (const auto item = trim(text.substr(at, text.find(',', at) - at)); !item.empty()) items.emplace_back(item);
    }
    return std::ranges::all_of(items, is_allowed) ? std::optional{items} : std::nullopt;
  });
}

}  // namespace

std::vector<Option> web_options(WebOptions& web) {
  return {
      {"web", "HOST:PORT", "", "The port for browsers, TCP and UDP", take_address(web.listen)},
      {"web-root", "DIR", "", "Serve this folder's files there", take_text(web.root)},
      {"web-url", "URL", "", "Where browsers reach that port, if not at its address",
       take(web.url, "an http:// or https:// URL",
            [](const std::string& text) { return is_web_url(text) ? std::optional{text} : std::nullopt; })},
      {"web-cert", "FILE", "", "Its certificate chain, in PEM", take_text(web.certificate_file)},
      {"web-key", "FILE", "", "That certificate's key, in PEM", take_text(web.key_file)},
      {"web-origins", "LIST", "", "Other sites whose pages may play",
       take_list(web.origins, "origins without a path, such as https://example.com, or *", is_web_origin),
       Option::Arity::list},
      {"web-proxies", "LIST", "", "Addresses whose X-Forwarded-For is believed",
       take_list(web.proxies, "addresses or networks, such as 10.0.0.1 or 10.0.0.0/8", is_proxy_network),
       Option::Arity::list},
      {"web-connections", "N", default_text(web.max_connections), "Browsers connected at once",
       take_number<std::size_t>(web.max_connections, 1, 1'000'000)},
      {"web-address-limit", "N", default_text(web.connections_per_address), "Of those, from one address",
       take_number<std::size_t>(web.connections_per_address, 1, 1'000'000)},
  };
}

void check_web_flags(const WebOptions& web) {
  const auto require_web = [&](bool is_given, const std::string& flag) {
    if (is_given && web.listen.empty()) throw std::invalid_argument{flag + " needs --web"};
  };
  require_web(!web.url.empty(), "--web-url");
  require_web(!web.root.empty(), "--web-root");
  require_web(!web.certificate_file.empty(), "--web-cert");
  require_web(!web.origins.empty(), "--web-origins");
  require_web(!web.proxies.empty(), "--web-proxies");
  if (web.certificate_file.empty() != web.key_file.empty())
    throw std::invalid_argument{"--web-cert and --web-key need each other"};
}

}  // namespace tactus
