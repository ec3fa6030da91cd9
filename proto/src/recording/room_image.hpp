#pragma once

#include <array>

#include <tactus/limits.hpp>

#include "messages/seating.hpp"
#include "recording/recording_format.hpp"
#include "sim/simulation.hpp"

namespace tactus {

// A room remembers this many of the backend's messages.
inline constexpr std::size_t max_remembered_messages = 16'384;
// The largest state, and more than all else can come to.
inline constexpr std::size_t max_room_image_bytes = max_state_bytes + (std::size_t{8} << 20U);

// What is remembered of a message, to know it again.
struct MessageMark {
  using Hash = std::array<std::uint8_t, 16>;

  [[nodiscard]] static Hash hash_of(std::string_view first, std::string_view second = {}) noexcept;
  bool operator==(const MessageMark&) const = default;

  Hash id{};
  Hash data{};
};

// All that another process needs to carry on with a room, as it was between two steps. docs/saves.md describes its
// file.
struct RoomImage {
  // A player whom the game knows of.
  struct Seat {
    bool operator==(const Seat&) const = default;

    PlayerId player = 0;
    std::string name;
    bool away = false;
    Reason leaving = Reason::none;  // for a leave that the game has yet to be told
    std::uint64_t ticket = 0;
    std::int64_t commands = 0;            // that the game has had from that ticket's client
    std::array<double, max_axes> axes{};  // of their latest input
  };

  // One whose result the game has yet to get.
  struct Job {
    bool operator==(const Job&) const = default;

    std::uint32_t id = 0;
    std::string request;
  };

  Seating setup;  // with an origin, and the tick of the state
  std::string match_id;
  Tempo tempo;
  std::vector<Seat> seats;  // in order of player
  std::vector<Job> jobs;
  std::vector<MessageMark> messages;  // oldest first
  std::int64_t posts_made = 0;
  std::string private_result;
  std::vector<Seat> spectators;  // only their names and tickets
  bool is_automatic = false;
  std::optional<std::string> first_audience;  // of a room that has been handed over
  std::uint64_t digest = 0;                   // of the state, where that is left out
  Buffer state;
};

// Too slow for a tick thread.
[[nodiscard]] Buffer encode(const RoomImage& image);
// Throws std::runtime_error for a file that is of another kind or a later release, damaged, cut short or too large.
[[nodiscard]] RoomImage decode_room_image(Bytes file);
// The same for all but its setup and its state, as one block of such a file. The second needs the setup.
void append_room_record(Buffer& file, const RoomImage& image);
void read_room_record(const Block& block, RoomImage& image);

// What to make this version of the image's game from. An option that it no longer has is left out, and one that is new
// has its value in `for_new_options`, or its default. Throws std::runtime_error for another game, or a value that it
// no longer takes.
[[nodiscard]] RoomSetup setup_for_image(const RoomImage& image, const GameType& game,
                                        GameOptions::Values for_new_options = {});
// Into a simulation that was just made from that setup. Lets the game's exceptions through.
void load_image(Simulation& simulation, const RoomImage& image);

}  // namespace tactus
