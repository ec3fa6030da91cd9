#include "c/c_library.hpp"

#include <tactus/detail/linked_games.hpp>

#include "c/c_boundary.hpp"

namespace tactus::c {

const std::vector<GameType>& library_games() {
  static const auto games = detail::linked_games();
  return games;
}

const std::vector<GameType>& needed_games() {
  if (!library_games().empty()) return library_games();
  throw std::invalid_argument{"this library has no game in it; build one with tactus_add_c_library"};
}

}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

const char* tactus_version() { return TACTUS_VERSION; }
int32_t tactus_api_level() { return TACTUS_API_LEVEL; }
int64_t tactus_now() { return nanoseconds_of(Clock::now()); }

tactus_result tactus_library_game(uint32_t position, tactus_game* out) {
  return guarded([&]() -> tactus_result {
    const Sized filled{out, "out"};
    if (position >= library_games().size()) return TACTUS_NONE;
    const auto& game = library_games()[position];
    filled.write({.name = bytes_of(game.name), .version = bytes_of(game.version)});
    return TACTUS_OK;
  });
}
