#include <tactus/offline.hpp>

#include "c/c_client.hpp"
#include "c/c_library.hpp"
#include "util/text.hpp"

namespace tactus::c {
namespace {

// Far beyond any test, and far from overflow.
constexpr Duration max_manual_time = std::chrono::hours{24 * 365 * 10};

const GameType& offline_game(const char* name) {
  const auto& games = needed_games();
  if (name == nullptr) return games.front();
  if (const auto found = find_named(games, name)) return games[*found];
  throw std::invalid_argument{"this library has no game " + quote(name) + "; it has " +
                              list_names(games, &GameType::name)};
}

GameOptions::Values offline_game_options(const tactus_offline_options& given) {
  GameOptions::Values values;
  for (std::uint32_t position = 0; position < given.game_option_count; ++position) {
    const std::string_view setting = present(present(given.game_options, "game_options")[position], "a game option");
    const auto sign = setting.find('=');
    if (sign == std::string_view::npos)
      throw std::invalid_argument{"a game option must be NAME=VALUE, not " + quote(setting)};
    values[std::string{setting.substr(0, sign)}] = setting.substr(sign + 1);
  }
  return values;
}

OfflineOptions offline_options(const tactus_offline_options& given, const std::shared_ptr<TimePoint>& manual_time) {
  const auto rate = Rate::parse(number_text(given.tick_rate));
  if (!rate) throw std::invalid_argument{"tick_rate must be from 1 to 1000, with at most three decimals"};
  OfflineOptions options{.tick_rate = *rate, .room_size = given.room_size, .game_options = offline_game_options(given)};
  take_text(options.room, given.room);
  take_text(options.match, given.match);
  if (given.has_seed != 0) options.seed = given.seed;
  if (manual_time) options.clock = [manual_time] { return *manual_time; };
  return options;
}

struct OwnedRoom {
  static constexpr HandleType handle_type{"room"};

  explicit OwnedRoom(const tactus_offline_options& given)
      : manual_time{given.manual_clock != 0 ? std::make_shared<TimePoint>() : nullptr},
        room{offline_game(given.game), offline_options(given, manual_time)} {}

  HandleSlot slot;
  std::shared_ptr<TimePoint> manual_time;  // which its clients share, as they may outlive it
  OfflineRoom room;
};

}  // namespace
}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_offline_default_options(tactus_offline_options* out) {
  return guarded([&] {
    const OfflineOptions usual;
    Sized{out, "out"}.write(
        {.room_size = static_cast<std::uint32_t>(usual.room_size), .tick_rate = usual.tick_rate.hertz()});
  });
}

tactus_result tactus_offline_create(const tactus_offline_options* options, tactus_offline** out) {
  return guarded([&] {
    create_owned<OwnedRoom>(out, [&] { return std::make_unique<OwnedRoom>(Sized{options, "options"}.read()); });
  });
}

tactus_result tactus_offline_destroy(tactus_offline* room) {
  return guarded([&] { delete &object_of<OwnedRoom>(room); });
}

tactus_result tactus_offline_join(tactus_offline* room, const tactus_offline_player* player, tactus_client** out) {
  return guarded([&] {
    create_owned<OwnedClient>(out, [&] {
      const auto given = Sized{player, "player"}.read();
      OfflinePlayer joining{.spectate = given.spectate != 0,
                            .replay_time = given_span(given.replay_seconds, "replay_seconds")};
      take_text(joining.name, given.name);
      take_text(joining.claims, given.claims);
      auto owned = std::make_unique<OwnedClient>();
      owned->client.emplace(object_of<OwnedRoom>(room).room.join(joining));
      return owned;
    });
  });
}

tactus_result tactus_offline_set_time(tactus_offline* room, int64_t now) {
  return guarded([&] {
    const auto& time = object_of<OwnedRoom>(room).manual_time;
    if (!time) throw std::invalid_argument{"the room was not made with a manual clock"};
    if (given_time(now) < *time || Duration{now} > max_manual_time)
      throw std::out_of_range{"the time cannot go back, or past ten years"};
    *time = given_time(now);
  });
}
