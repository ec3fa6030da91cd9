#pragma once

#include "platform/transport.hpp"

namespace tactus {

// Whether it is ws://HOST:PORT, with or without a path.
[[nodiscard]] bool is_websocket_url(const std::string& server);

// For bots that load a gateway as browsers do. It has no TLS. It blocks while it resolves the name, and also when it
// follows a room to an heir that is known by one.
[[nodiscard]] std::unique_ptr<Transport> open_websocket_transport(const std::string& server);

}  // namespace tactus
