#pragma once

#include <memory>
#include <optional>

#include <tactus/client.hpp>

#include "platform/network_thread.hpp"
#include "platform/transport.hpp"

namespace tactus {

// What the harness and the bots can do with a client, and games cannot.

[[nodiscard]] Client make_client(const ClientOptions& options, std::unique_ptr<Transport> transport);

// One turn of a client's network thread. For a client that was made without a real thread.
void exchange_as_network_thread(Client& client);

// For a bot that looks at nothing. From now on, snapshots are decrypted and acknowledged, and their records skipped.
// Its frames keep the last scene, which is empty if it had none yet.
void skip_records(Client& client);

// A drill: changes one bit of a lockstep client's state after its next step, and returns the tick of that step.
// Nothing if the client is not simulating.
std::optional<std::int64_t> corrupt_simulation(Client& client);

}  // namespace tactus
