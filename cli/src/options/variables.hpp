#pragma once

#include "options/subcommand.hpp"

namespace tactus {

// The environment variable that stands for an option.
[[nodiscard]] std::string variable_of(std::string name);

// One environment may serve every command, so a variable is unknown only if none has it.
void warn_of_unknown_variables(const std::vector<Subcommand>& commands, const Subcommand& running);

}  // namespace tactus
