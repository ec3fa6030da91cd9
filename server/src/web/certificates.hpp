#pragma once

#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include <tactus/log.hpp>
#include <tactus/server_options.hpp>

#include "web/tls.hpp"

namespace tactus {

// What the gateway shows to browsers: the operator's certificate, or else one of its own that they know by its hash.
class Certificates {
 public:
  using WallTime = std::chrono::system_clock::time_point;

  struct Current {
    Credentials credentials;
    // Of its own: that in use and its successor, so that an address which was handed out stays good for days.
    std::vector<std::string> hashes;
    WallTime expiry;
  };

  // Its own are kept in the data folder, if there is one. Throws std::runtime_error, naming the file.
  Certificates(const ServerOptions& options, WallTime now);

  // Reads files that have changed, or replaces its own in good time. If that fails, it goes on with what it has. It
  // blocks, and one thread calls it.
  [[nodiscard]] std::optional<LogEntry> refresh(WallTime now);

  // These two are safe from any thread.
  [[nodiscard]] bool is_own() const noexcept { return certificate_file_.empty(); }
  [[nodiscard]] Current current() const;

 private:
  [[nodiscard]] bool load_files();
  [[nodiscard]] bool rotate_own(WallTime now);
  void publish(Current next);

  std::filesystem::path certificate_file_;
  std::filesystem::path key_file_;
  std::string loaded_;  // what the two held at the last try
  std::filesystem::path own_file_;
  std::vector<std::string> own_;  // each with its key, in PEM

  mutable std::mutex mutex_;
  Current current_;
};

}  // namespace tactus
