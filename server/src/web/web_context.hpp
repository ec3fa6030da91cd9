#pragma once

#include "util/text.hpp"
#include "web/certificates.hpp"
#include "web/switchboard.hpp"
#include "web/web_policy.hpp"

namespace tactus {

// For TLS, and for the request that follows it.
inline constexpr Duration max_web_handshake_time = std::chrono::seconds{5};
// On each of TCP and QUIC. Past it, one of them is closed.
inline constexpr std::size_t max_pending_web_connections = 256;

// What all the gateway's connections share.
struct WebContext {
  void count(WebRefusal refusal) const noexcept { ++switchboard.counters().refusals[refusal]; }
  // A browser tells its page nothing of why, so the log has to.
  void note(WebRefusal refusal, const HttpRequest& request) const {
    count(refusal);
    const auto header = [&](const char* name) { return std::string{clip_text(request.header(name), 256)}; };
    log({LogLevel::warning,
         "a browser was refused",
         {{"cause", std::string{trim(reply_for(refusal).body)}},
          {"host", header("host")},
          {"origin", header("origin")}}});
  }

  // Plugs the line in, if the request and the limits allow that.
  [[nodiscard]] std::variant<Switchboard::LineId, WebRefusal> open_line(WebLine& line, const HttpRequest& request,
                                                                        const Route& peer, TimePoint now) const {
    const auto route = policy.admit(request, peer);
    const auto* refusal = std::get_if<WebRefusal>(&route);
    const auto outcome = refusal != nullptr ? *refusal : switchboard.plug(line, std::get<Route>(route), now);
    if (std::holds_alternative<WebRefusal>(outcome)) note(std::get<WebRefusal>(outcome), request);
    return outcome;
  }

  const Settings& settings;
  const WebPolicy& policy;
  const Certificates& certificates;
  Switchboard& switchboard;
  std::function<void(LogEntry)> log = [](const LogEntry&) {};  // it does not block
};

}  // namespace tactus
