#include "runtime/server_parts.hpp"

namespace tactus {

ServerParts::ServerParts(std::shared_ptr<const Settings> settings, std::shared_ptr<const KeyRing> keys)
    : run{std::move(settings), std::move(keys)} {
  const auto& options = run.settings->options;
  if (!options.admin.empty())
    admin.emplace(options.admin, [this](std::string_view path) { return answer_admin(monitor, path); });
}

void ServerParts::close_ports_and_pool() {
  for (auto& socket : run.sockets) socket.abandon();
  if (admin) admin->stop();
  run.jobs.close();
}

}  // namespace tactus
