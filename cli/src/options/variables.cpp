#include "options/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include <tactus/schema.hpp>

#include "platform/process.hpp"

namespace tactus {
namespace {

constexpr std::string_view prefix = "TACTUS_";

struct Variable {
  std::string name;
};

// Kubernetes sets NAME_SERVICE_HOST, NAME_SERVICE_PORT[_...], NAME_PORT_7777_UDP[_...] and NAME_PORT=udp://... for each
// Service, and one may well be called tactus or tactus-eu.
bool is_of_a_service(const std::string& name) {
  const auto has = [&](std::string_view part) { return (name + '_').find(part) != std::string::npos; };
  return has("_SERVICE_HOST_") || has("_SERVICE_PORT_") || name == "TACTUS_PORT" ||
         (has("_PORT_") && (has("_TCP_") || has("_UDP_") || environment(name).find("://") != std::string::npos));
}

bool is_for_others(const std::string& name) {
  constexpr std::array of_our_scripts{"TACTUS_BINARY", "TACTUS_BUILD", "TACTUS_MONITOR", "TACTUS_RELEASE_BUILD"};
  return is_of_a_service(name) || std::ranges::count(of_our_scripts, name) > 0;
}

}  // namespace

std::string variable_of(std::string name) {
  for (auto& letter : name) letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  return std::string{prefix} + name;
}

void warn_of_unknown_variables(const std::vector<Subcommand>& commands, const Subcommand& running) {
  std::vector<Variable> known{{variable_of("config")}};
  for (const auto& command : commands) {
    for (const auto& option : command.options) known.push_back({variable_of(option.name)});
  }

  for (const auto& name : environment_names()) {
    if (!name.starts_with(prefix) || find_named(known, name) || is_for_others(name)) continue;
    const LogEntry entry{LogLevel::warning,
                         "an environment variable names no option, and is ignored",
                         {{"variable", name}, {"nearest", nearest(known, name)}}};
    if (running.log) {
      running.log()(entry);
      Log::flush();  // the command may yet fail before it logs anything else
    } else {
      fmt::print(stderr, "warning: {}\n", entry.text());
    }
  }
}

}  // namespace tactus
