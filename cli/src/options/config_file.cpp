#include "options/config_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "util/text.hpp"

namespace tactus {
namespace {

std::string place_of(const std::string& path, const toml::source_region& source) {
  return source.begin.line == 0 ? path : path + ", line " + std::to_string(source.begin.line);
}

std::string text_of(const std::string& path, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* number = node.as_floating_point()) return number_text(number->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  throw std::invalid_argument{place_of(path, node.source()) + ": a value must be text, a number, true or false"};
}

std::vector<ConfigEntry::Value> values_of(const std::string& path, const toml::node& node) {
  std::vector<ConfigEntry::Value> values;
  const auto add = [&](const std::string& prefix, const toml::node& item) {
    values.push_back({prefix + text_of(path, item), place_of(path, item.source())});
  };
  if (const auto* list = node.as_array()) {
    for (const auto& item : *list) add({}, item);
  } else if (const auto* table = node.as_table()) {
    for (const auto& [key, item] : *table) add(std::string{key.str()} + '=', item);
  } else {
    add({}, node);
  }
  return values;
}

}  // namespace

std::vector<ConfigEntry> read_config_file(const std::string& path) try {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    throw std::invalid_argument{"the config file " + quote(path) + " is missing, or is not a file"};
  }
  std::vector<ConfigEntry> entries;
  for (const auto& [key, node] : toml::parse_file(path)) {
    ConfigEntry entry{std::string{key.str()}, values_of(path, node), place_of(path, key.source())};
    if (entry.key == "version") {
      if (node.is_value() && text_of(path, node) == "1") continue;
      throw std::invalid_argument{entry.place + ": this release reads config files of version 1"};
    }
    std::ranges::replace(entry.key, '_', '-');
    if (std::ranges::find(entries, entry.key, &ConfigEntry::key) != entries.end()) {
      throw std::invalid_argument{entry.place + ": " + entry.key + " is given twice"};
    }
    entries.push_back(std::move(entry));
  }
  return entries;
} catch (const toml::parse_error& error) {
  throw std::invalid_argument{place_of(path, error.source()) +
                              ": not valid TOML in UTF-8: " + std::string{error.description()}};
}

}  // namespace tactus
