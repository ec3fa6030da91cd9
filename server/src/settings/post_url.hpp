#pragma once

#include <algorithm>
#include <string>

#include "net/address.hpp"

namespace tactus {

// Whether it is an http:// or https:// URL with a host, and with no password, space or byte beyond ASCII.
[[nodiscard]] inline bool is_post_url(const std::string& url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) return false;
  const auto start = url.find("//") + 2;
  const auto host = url.substr(start, url.find('/', start) - start);
  const bool has_port = !host.ends_with(']') && host.find(':') != std::string::npos;
  const bool is_plain = host.find_first_of("@?#") == std::string::npos &&
                        std::ranges::all_of(url, [](char letter) { return letter >= '!' && letter <= '~'; });
  return is_plain && parse_address(has_port ? host : host + ":80");
}

}  // namespace tactus
