#pragma once

#include <prometheus/collectable.h>

#include <memory>

#include <tactus/server.hpp>

namespace tactus {

// The server's metrics for a prometheus-cpp Exposer or Gateway of your own, to register beside your own Registry. They
// are read at each scrape, which never holds up a tick. Keep the pointer, as those hold only a weak one. It may outlive
// the server, and then collects nothing.
[[nodiscard]] std::shared_ptr<prometheus::Collectable> prometheus_collectable(const Server& server);

}  // namespace tactus
