#pragma once

#include "http/http_message.hpp"
#include "net/web_address.hpp"
#include "platform/ip_address.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"

namespace tactus {

// Whom the gateway believes and lets in, by what a request says.
class WebPolicy {
 public:
  // The settings must outlive it.
  WebPolicy(const Settings& settings, bool is_on_loopback);

  [[nodiscard]] bool is_proxy(const IpAddress& peer) const noexcept;
  // False for a name that some other site may have pointed at this machine, to reach a server that trusts its callers.
  [[nodiscard]] bool allows_host(const HttpRequest& request) const;
  // A request without an origin comes from no page.
  [[nodiscard]] bool allows_origin(const HttpRequest& request) const;
  // For a request to play: the peer's route, with the address of the player behind any proxies.
  [[nodiscard]] std::variant<Route, WebRefusal> admit(const HttpRequest& request, Route peer) const;

 private:
  const Settings* settings_;
  std::optional<WebUrl> own_url_;
  bool checks_host_;
  bool allows_any_origin_ = false;
  std::vector<std::string> origins_;
  std::vector<IpNetwork> proxies_;
};

// What a refused request is told.
[[nodiscard]] HttpReply reply_for(WebRefusal refusal);

}  // namespace tactus
