#include "c/c_boundary.hpp"

#include <array>
#include <cstdio>

namespace tactus::c {
namespace {

constexpr double max_option_seconds = 1e6;

thread_local std::array<char, 512> last_error{};

}  // namespace

tactus_result note_error(tactus_result code, const char* what) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", what);
  return code;
}

void refuse_size(const char* name, std::size_t size, std::size_t known) {
  throw Failure{TACTUS_ERROR_SIZE, std::string{name} + "->size is " + std::to_string(size) + ", and must be " +
                                       std::to_string(known) +
                                       (size > known ? "; is this library older than your header?" : "")};
}

std::optional<PlayerId> given_player(std::int32_t player) {
  if (player == -1) return std::nullopt;
  if (player >= 0 && player < std::int32_t{max_room_size}) return static_cast<PlayerId>(player);
  throw std::out_of_range{"a player is from 0 to 999, or -1, and not " + std::to_string(player)};
}

Duration given_span(double seconds, const char* name) {
  if (seconds >= 0 && seconds <= max_option_seconds) return from_seconds(seconds);
  throw std::invalid_argument{std::string{name} + " must be from 0 to 1,000,000"};
}

}  // namespace tactus::c

const char* tactus_last_error() { return tactus::c::last_error.data(); }
