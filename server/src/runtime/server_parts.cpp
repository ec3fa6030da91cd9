#include "runtime/server_parts.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_admin_connections = 64;
constexpr std::size_t max_backend_connections = 512;

BackendApi::Links backend_links(ServerRun& run, std::shared_ptr<const KeyRing> keys) {
  return {.keys = [ring = std::move(keys)] { return ring->get(); },
          .submit = [&](BackendRequest request) { run.submit(std::move(request)); },
          .drain = [&](Duration limit) { run.orders.drain(Clock::now() + limit); },
          .log = [&](const LogEntry& entry) { run.log_later(entry); },
          .web_address = [&] { return run.web_address(); }};
}

}  // namespace

ServerParts::ServerParts(std::shared_ptr<const Settings> settings, std::shared_ptr<const KeyRing> keys,
                         std::shared_ptr<const KeyRing> backend_keys)
    : run{std::move(settings), std::move(keys)},
      backend_api{run.settings->options.audience, backend_links(run, std::move(backend_keys)),
                  Moment::now().unix_seconds()} {
  using Respond = HttpListener::Respond;
  const auto& options = run.settings->options;
  if (!options.admin.empty()) {
    admin.emplace(
        HttpListener::Port{"admin", options.admin, "GET, HEAD", HttpRequestReader::max_head_bytes,
                           max_admin_connections},
        [this](const HttpRequest& request, const Respond& respond) { respond(answer_admin(monitor, request)); });
  }
  if (!options.backend.empty()) {
    backend.emplace(
        HttpListener::Port{"backend", options.backend, "POST", BackendApi::max_body_bytes, max_backend_connections},
        [this](const HttpRequest& request, const Respond& respond) {
          backend_api.answer(request, respond, Moment::now().unix_seconds());
        });
  }
}

void ServerParts::close_ports() {
  for (auto& socket : run.sockets) socket.abandon();
  if (admin) admin->stop();
  if (backend) backend->stop();
  if (run.gateway) run.gateway->stop();
}

}  // namespace tactus
