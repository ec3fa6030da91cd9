#pragma once

#include <string>
#include <vector>

namespace tactus {

struct ConfigEntry {
  struct Value {
    std::string text;
    std::string place;
  };

  std::string key;  // with dashes, however the file spelt it
  // A list gives several values, and a table gives KEY=VALUE for each of its entries.
  std::vector<Value> values;
  std::string place;  // "FILE, line N"
};

// Reads a TOML file of options. Throws std::invalid_argument, naming the line.
[[nodiscard]] std::vector<ConfigEntry> read_config_file(const std::string& path);

}  // namespace tactus
