#include "recording/room_image.hpp"

#include <algorithm>
#include <cmath>

#include "crypto/primitives.hpp"
#include "messages/protobuf.hpp"
#include "recording/replayer.hpp"
#include "sim/state_compression.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::size_t mark_bytes = 2 * sizeof(MessageMark::Hash);
// Those that run, and those of the last step that were one too many.
constexpr std::size_t max_jobs_in_image = 2 * max_jobs;

void write_seat(const RoomImage::Seat& seat, std::size_t axis_count, wire::RoomRecord::Seat& out) {
  out.set_player(seat.player);
  out.set_name(seat.name);
  out.set_away(seat.away);
  out.set_leaving(static_cast<std::uint32_t>(seat.leaving));
  out.set_ticket(seat.ticket);
  out.set_commands(static_cast<std::uint64_t>(seat.commands));
  for (const auto axis : std::span{seat.axes}.first(axis_count)) out.add_axes(axis);
}

std::optional<RoomImage::Seat> read_seat(const wire::RoomRecord::Seat& in, std::size_t axis_count) {
  if (in.player() >= max_room_size || in.name().size() > max_name_bytes || in.leaving() > UINT16_MAX ||
      in.commands() >= max_start || std::cmp_greater(in.axes_size(), std::min(axis_count, max_axes)) ||
      !std::all_of(in.axes().begin(), in.axes().end(), [](double axis) { return std::isfinite(axis); }))
    return std::nullopt;
  RoomImage::Seat seat{static_cast<PlayerId>(in.player()), in.name(),   in.away(),
                       static_cast<Reason>(in.leaving()),  in.ticket(), static_cast<std::int64_t>(in.commands())};
  std::copy(in.axes().begin(), in.axes().end(), seat.axes.begin());
  return seat;
}

}  // namespace

// No name holds a zero byte.
MessageMark::Hash MessageMark::hash_of(std::string_view first, std::string_view second) noexcept {
  Hash hash{};
  std::copy_n(sha256({as_bytes(first), as_bytes({"\0", 1}), as_bytes(second)}).begin(), hash.size(), hash.begin());
  return hash;
}

void append_room_record(Buffer& file, const RoomImage& image) {
  wire::RoomRecord out;
  out.set_match_id(image.match_id);
  out.set_paused(image.tempo.paused);
  out.set_speed(image.tempo.speed);
  for (const auto& seat : image.seats) write_seat(seat, image.setup.schema.axes.size(), *out.add_seats());
  for (const auto& spectator : image.spectators) write_seat(spectator, 0, *out.add_spectators());
  for (const auto& job : image.jobs) {
    auto& entry = *out.add_jobs();
    entry.set_id(job.id);
    entry.set_request(job.request);
  }
  for (const auto& mark : image.messages) out.mutable_messages()->append(as_text(mark.id)).append(as_text(mark.data));
  out.set_posts_made(static_cast<std::uint64_t>(image.posts_made));
  out.set_private_result(image.private_result);
  out.set_automatic(image.is_automatic);
  out.set_digest(image.digest);
  if (image.first_audience) out.add_first_audience(*image.first_audience);
  append_block(file, BlockType::room_record, image.setup.tick, serialise(out));
}

void read_room_record(const Block& block, RoomImage& image) {
  const auto expect = [&](bool holds, const char* fault) {
    if (!holds) throw room_image_format.error(block.offset, fault);
  };
  wire::RoomRecord in;
  expect(parse(in, block.payload), "its record of the room is malformed");
  expect(in.match_id().size() <= max_name_bytes && in.private_result().size() <= max_message_bytes &&
             is_game_speed(in.speed()) && in.posts_made() < max_start,
         "a value in its record of the room is out of range");
  image.match_id = in.match_id();
  image.tempo = {in.paused(), in.speed()};
  image.posts_made = static_cast<std::int64_t>(in.posts_made());
  image.private_result = in.private_result();
  image.is_automatic = in.automatic();
  image.digest = in.digest();
  if (in.first_audience_size() > 0) image.first_audience = in.first_audience(0);

  for (const auto& entry : in.seats()) {
    const auto seat = read_seat(entry, image.setup.schema.axes.size());
    const bool is_in_order = image.seats.empty() || image.seats.back().player < entry.player();
    expect(seat && is_in_order && seat->player < image.setup.origin->room_size, "a seat is malformed");
    image.seats.push_back(*seat);
  }
  for (const auto& entry : in.spectators()) {
    const auto spectator = read_seat(entry, 0);
    expect(spectator && image.spectators.size() < max_room_size, "a spectator is malformed");
    image.spectators.push_back(*spectator);
  }
  for (const auto& job : in.jobs()) {
    expect(image.jobs.size() < max_jobs_in_image && job.request().size() <= max_message_bytes, "a job is too large");
    image.jobs.push_back({job.id(), job.request()});
  }

  auto marks = as_bytes(in.messages());
  expect(marks.size() % mark_bytes == 0 && marks.size() / mark_bytes <= max_remembered_messages,
         "its list of messages is malformed");
  for (; !marks.empty(); marks = marks.subspan(mark_bytes)) {
    auto& [id, data] = image.messages.emplace_back();
    std::ranges::copy(marks.first(id.size()), id.begin());
    std::ranges::copy(marks.subspan(id.size(), data.size()), data.begin());
  }
}

Buffer encode(const RoomImage& image) {
  Buffer file;
  append_file_header(file, room_image_format);
  append_block(file, BlockType::setup, image.setup.tick, encode(image.setup));
  append_room_record(file, image);
  append_block(file, BlockType::state, image.setup.tick, compress_state(image.state));
  return file;
}

RoomImage decode_room_image(Bytes file) {
  const auto& format = room_image_format;
  if (file.size() > max_room_image_bytes) throw format.error(max_room_image_bytes, "it is too large");
  const auto list = read_blocks(file, format);
  const auto block_of = [&](BlockType type) -> const Block& {
    const auto found = std::ranges::find(list.blocks, type, &Block::type);
    if (found == list.blocks.end() || list.cut_at)
      throw format.error(list.cut_at.value_or(file.size()), "it is cut short");
    return *found;
  };
  const auto& state = block_of(BlockType::state);
  RoomImage image{read_setup(list, format)};
  read_room_record(block_of(BlockType::room_record), image);
  image.state = decompress_state(state.payload);
  return image;
}

RoomSetup setup_for_image(const RoomImage& image, const GameType& game, GameOptions::Values for_new_options) {
  if (image.setup.game != game.name)
    throw std::runtime_error{"it is of the game " + quote(image.setup.game) + ", and not of " + quote(game.name)};
  const auto& origin = *image.setup.origin;
  for (const auto& option : game.options) {
    if (const auto saved = origin.options.find(option.name); saved != origin.options.end())
      for_new_options[option.name] = saved->second;
  }
  try {
    return {.room = image.setup.room,
            .seed = origin.seed,
            .rate = image.setup.tick_rate,
            .room_size = origin.room_size,
            .options = {game.options, std::move(for_new_options)},
            .match = origin.match};
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error{std::string{"the game no longer takes its options: "} + error.what()};
  }
}

void load_image(Simulation& simulation, const RoomImage& image) {
  simulation.load_from_version(image.setup.game_version, image.state, image.tempo);
  if (simulation.tick() != image.setup.tick) throw std::runtime_error{"its state is of another tick than it says"};
}

}  // namespace tactus
