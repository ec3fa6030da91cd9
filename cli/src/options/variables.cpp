#include "options/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include <tactus/schema.hpp>

#include "platform/process.hpp"

namespace tactus {
namespace {

constexpr std::string_view prefix = "TACTUS_";

struct Variable {
  std::string name;
};

// Kubernetes sets NAME_SERVICE_HOST, NAME_SERVICE_PORT[_...] and NAME_PORT[_...] for each Service, and one may well be
// called tactus or tactus-eu. The project's own scripts have two as well.
bool is_for_others(const std::string& name) {
  const bool is_service = name.ends_with("_SERVICE_HOST") || (name + '_').find("_PORT_") != std::string::npos;
  return is_service || name == "TACTUS_BINARY" || name == "TACTUS_MONITOR";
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
