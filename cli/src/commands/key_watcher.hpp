#pragma once

#include <string>
#include <vector>

#include <tactus/server.hpp>

#include "util/log.hpp"

namespace tactus {

// Gives a server the keys of its key file whenever those change. A file that is of no use leaves the old ones in place.
class KeyWatcher {
 public:
  using Setter = void (Server::*)(std::vector<std::string>);

  // With no path, it does nothing.
  KeyWatcher(std::string path, std::vector<std::string> keys, Setter set, const Log& log)
      : path_{std::move(path)}, keys_{std::move(keys)}, set_{set}, log_{log} {}

  void check(Server& server);
  [[nodiscard]] const std::vector<std::string>& keys() const noexcept { return keys_; }

 private:
  std::string path_;
  std::vector<std::string> keys_;
  Setter set_;
  std::string fault_;  // so that each is logged once
  Log log_;
};

}  // namespace tactus
