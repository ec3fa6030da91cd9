#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include <tactus/time.hpp>

namespace tactus {

// What a server posts to its backend: how a room ended, or what a game had to say before that.
enum class PostKind : std::uint8_t { result, post };
inline constexpr std::array post_kinds{PostKind::result, PostKind::post};

[[nodiscard]] inline std::string name_of(PostKind kind) { return kind == PostKind::result ? "result" : "post"; }

// How the posts of one kind have fared.
struct PostStatus {
  std::uint64_t delivered = 0;
  std::uint64_t given_up = 0;
  std::uint64_t failed_attempts = 0;
  std::uint64_t waiting = 0;
  std::optional<double> oldest_made;  // of those, in seconds since 1970
};

struct OutboxStatus {
  std::array<PostStatus, post_kinds.size()> kinds;
  std::uint64_t store_errors = 0;
  bool follows_crash = false;  // the data folder's last server did not stop in order
  Duration checkpoint_lag{};
};

}  // namespace tactus
