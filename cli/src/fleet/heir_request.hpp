#pragma once

#include <string>

#include <tactus/time.hpp>

namespace tactus {

struct HeirRequest {
  std::string url;
  std::string key;     // that it is signed with
  std::string server;  // its audience
  std::size_t rooms = 0;
};

// Asks the backend for a server with space for the rooms, again and again for up to 5 s, and returns its game address.
// Throws std::runtime_error.
[[nodiscard]] std::string ask_for_heir(const HeirRequest& request);

}  // namespace tactus
