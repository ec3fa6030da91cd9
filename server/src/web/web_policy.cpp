#include "web/web_policy.hpp"

#include "util/text.hpp"

namespace tactus {
namespace {

std::optional<WebUrl> host_of(const HttpRequest& request, bool is_secure) {
  return WebUrl::parse((is_secure ? "https://" : "http://") + std::string{request.header("host")});
}

bool is_local(const std::string& host) {
  const auto address = parse_ip_address(host);
  return host == "localhost" || (address && is_loopback(*address));
}

}  // namespace

WebPolicy::WebPolicy(const Settings& settings, bool is_on_loopback)
    : settings_{&settings},
      own_url_{WebUrl::parse(settings.options.web.url)},
      // In a container, only its URL tells that it is published on loopback.
      checks_host_{settings.is_open() && (is_on_loopback || (own_url_ && is_local(own_url_->server.host)))} {
  if (own_url_) origins_.push_back(own_url_->origin());
  for (const auto& origin : settings.options.web.origins) {
    allows_any_origin_ |= origin == "*";
    if (const auto url = WebUrl::parse(origin)) origins_.push_back(url->origin());
  }
  for (const auto& proxy : settings.options.web.proxies) proxies_.push_back(IpNetwork::parse(proxy).value());
}

bool WebPolicy::is_proxy(const IpAddress& peer) const noexcept {
  return std::ranges::any_of(proxies_, [&](const IpNetwork& proxy) { return proxy.contains(peer); });
}

bool WebPolicy::allows_host(const HttpRequest& request) const {
  if (!checks_host_) return true;
  const auto url = host_of(request, /*is_secure=*/false);
  return url && (is_local(url->server.host) || (own_url_ && url->server.host == own_url_->server.host));
}

// Behind a proxy that ends TLS, the gateway may not know its own scheme. It then takes the origin's.
bool WebPolicy::allows_origin(const HttpRequest& request) const {
  if (allows_any_origin_ || !request.headers.contains("origin")) return true;
  const auto page = WebUrl::parse(request.header("origin"));
  if (!page) return false;
  const bool is_known_secure = !settings_->options.web.certificate_file.empty() ||
                               (own_url_ && own_url_->is_secure && own_url_->server.host == page->server.host);
  const auto own = host_of(request, page->is_secure || is_known_secure);
  return (own && own->origin() == page->origin()) || std::ranges::count(origins_, page->origin()) > 0;
}

std::variant<Route, WebRefusal> WebPolicy::admit(const HttpRequest& request, Route peer) const {
  if (!allows_host(request)) return WebRefusal::host;
  peer.has_foreign_origin = !allows_origin(request);
  if (peer.has_foreign_origin && !(settings_->options.accept_rooms && request.query(web_moved_query)))
    return WebRefusal::origin;

  // Each proxy adds its own caller at the end. What comes before the last stranger is that stranger's word.
  for (auto chain = request.header("x-forwarded-for"); is_proxy(peer.remote) && !chain.empty();) {
    const auto comma = chain.rfind(',');
    const auto caller = parse_ip_address(trim(chain.substr(comma + 1)));
    if (!caller) break;
    peer.remote = *caller;
    chain = comma == std::string_view::npos ? std::string_view{} : chain.substr(0, comma);
  }
  return peer;
}

HttpReply reply_for(WebRefusal refusal) {
  switch (refusal) {
    case WebRefusal::full: return {.status = 503, .body = "the server has too many connections\n"};
    case WebRefusal::address_limit: return {.status = 429, .body = "this address has too many connections\n"};
    case WebRefusal::origin:
      return {.status = 403, .body = "this page's origin is not allowed; list it in --web-origins\n"};
    case WebRefusal::host:
      return {.status = 403, .body = "a server without keys answers only to localhost, or the host of its --web-url\n"};
    default:
      return {.status = 400,
              .body = "the request is not that of a WebSocket; a proxy must pass on Upgrade and Connection\n"};
  }
}

}  // namespace tactus
