#pragma once

#include <functional>

#include "bots/bot_fleet.hpp"
#include "commands/commands.hpp"
#include "platform/signals.hpp"

namespace tactus {

// The options of a fleet of bots, which `bots` and `demo` share.
struct FleetFlags {
  // They store into this object.
  [[nodiscard]] std::vector<Option> options(const char* default_count);

  std::optional<std::size_t> count;
  std::optional<Duration> seconds;
  FleetOptions fleet;
};

// How bots get in: with tokens of their own if there are keys, and otherwise as an open server's guests.
[[nodiscard]] std::function<ClientOptions(std::size_t)> bot_clients(const ClientOptions& base,
                                                                    const std::vector<std::string>& keys,
                                                                    const std::string& audience);

// Plays until the time is up, a signal comes or no bot is left. Then the bots leave.
[[nodiscard]] FleetReport play(const FleetFlags& flags, Signals& stop,
                               const std::function<void(const BotFleet&)>& each_second = {});

void print_summary(const FleetReport& report);
// Explains any failures on stderr, and returns the exit code.
[[nodiscard]] int judge(const FleetReport& report);

}  // namespace tactus
