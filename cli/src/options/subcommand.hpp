#pragma once

#include <memory>
#include <string>
#include <vector>

#include "options/options.hpp"
#include "util/log.hpp"

namespace tactus {

enum ExitCode : int { exit_done = 0, exit_failed = 1, exit_misuse = 2 };

struct Subcommand {
  std::string name;
  std::string summary;
  std::string footer;  // more help
  std::vector<Option> options;
  // Runs once the options have been taken, and owns what they are stored in. It throws std::invalid_argument for
  // misuse, and anything else for failure.
  std::function<int()> run;
  // For a command that keeps a log, which then takes the warnings about its options too.
  std::function<Log()> log;
};

// Picks the subcommand and has its options taken. Null if help or the version was asked for, and has been printed.
// Throws std::invalid_argument, naming the option and where its value came from.
[[nodiscard]] const Subcommand* read_command_line(const std::vector<Subcommand>& commands, const std::string& version,
                                                  int argc, const char* const* argv);

}  // namespace tactus
