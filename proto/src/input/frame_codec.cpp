#include "input/frame_codec.hpp"

#include <algorithm>

#include "input/drawn_ticks_codec.hpp"

namespace tactus {
namespace {

constexpr unsigned player_order = 2;
constexpr unsigned size_order = 3;
constexpr unsigned ticks_left_order = 8;
// A length is sent seven bits at a time, the highest first, with the eighth set on all but the last.
constexpr std::size_t max_length_bytes = 5;
// No entry of a frame takes more than this, besides its text.
constexpr std::size_t max_entry_bytes = 160;
constexpr std::uint64_t max_step_ticks = 1000;
constexpr std::size_t max_commands = 32 * max_room_size;

bool is_news(const PlayerInput& input, const PlayerInput& previous) noexcept {
  return input.axes != previous.axes || input.held != previous.held || input.view_lag != previous.view_lag ||
         input.presses != decltype(input.presses){};
}

std::size_t size_bound(const InputFrame& frame) noexcept {
  auto bytes =
      max_entry_bytes * (1 + frame.joins.size() + frame.leaves.size() + frame.away.size() + frame.back.size() +
                         frame.inputs.size() + frame.commands.size() + frame.drawn.size() + frame.job_results.size());
  for (const auto& join : frame.joins) bytes += join.name.size() + join.claims.size();
  for (const auto& command : frame.commands) bytes += command.data.size();
  for (const auto& result : frame.job_results) bytes += result.data.size();
  for (const auto& [id, data] : frame.backend_messages) bytes += max_entry_bytes + id.size() + data.size();
  return bytes;
}

template <class Entry, class Write>
void write_list(BitWriter& out, const std::vector<Entry>& list, Write write) {
  out.golomb(list.size(), 0);
  for (const auto& entry : list) write(entry);
}

template <class Read>
void read_list(BitReader& in, std::size_t most, Read read) {
  auto count = in.golomb(0);
  if (count > most) in.fail();
  for (; count > 0 && in.ok(); --count) read();
}

std::size_t read_below(BitReader& in, unsigned order, std::uint64_t bound) noexcept {
  const auto value = in.golomb(order);
  return static_cast<std::size_t>(value < bound ? value : in.fail());
}

// What few frames have goes last, where it costs the others nothing.
bool has_tail(const InputFrame& frame) noexcept {
  return frame.ticks_left || !frame.job_results.empty() || !frame.drawn.empty() || !frame.backend_messages.empty() ||
         frame.recovered;
}

// On a byte boundary, so that a reader can use it in place.
void write_text(BitWriter& out, std::string_view text) {
  out.golomb(text.size(), size_order);
  static_cast<void>(out.finish());
  out.bytes(as_bytes(text));
}

std::string_view read_text(BitReader& in, std::size_t max_bytes) noexcept {
  const auto size = read_below(in, size_order, max_bytes + 1);
  in.align();
  return as_text(in.view(size));
}

void write_tail(BitWriter& out, const InputFrame& frame) {
  if (out.flag(frame.ticks_left.has_value())) out.count(*frame.ticks_left, ticks_left_order);
  write_list(out, frame.job_results, [&](const JobResult& result) {
    out.bits(result.id, 32);
    out.flag(result.failed);
    write_text(out, result.data);
  });
  if (frame.drawn.empty() && frame.backend_messages.empty() && !frame.recovered) return;
  static_cast<void>(out.finish());
  write_list(out, frame.drawn, [&](const DrawnByPlayer& drawn) {
    out.golomb(drawn.player, player_order);
    write_drawn_ticks(out, drawn.ticks);
  });
  if (frame.backend_messages.empty() && !frame.recovered) return;
  static_cast<void>(out.finish());
  write_list(out, frame.backend_messages, [&](const BackendMessage& message) {
    write_text(out, message.id);
    write_text(out, message.data);
  });
  if (!frame.recovered) return;
  static_cast<void>(out.finish());
  out.flag(true);
}

void read_tail(BitReader& in, InputFrame& frame, std::size_t room_size) {
  if (in.flag()) frame.ticks_left = in.count(ticks_left_order);
  // Those that ran, and those of the step before that were refused.
  read_list(in, 2 * max_jobs, [&] {
    frame.job_results.push_back({static_cast<std::uint32_t>(in.bits(32)), in.flag(), read_text(in, max_message_bytes)});
  });
  in.align();
  if (in.bytes_left() == 0) return;
  read_list(in, room_size, [&] {
    frame.drawn.push_back({static_cast<PlayerId>(read_below(in, player_order, room_size)), read_drawn_ticks(in)});
  });
  in.align();
  if (in.bytes_left() == 0) return;
  read_list(in, max_backend_messages_per_step, [&] {
    frame.backend_messages.push_back({read_text(in, max_name_bytes), read_text(in, max_message_bytes)});
  });
  in.align();
  if (in.bytes_left() == 0) return;
  frame.recovered = in.flag();
  in.align();
}

}  // namespace

Bytes FrameEncoder::encode(const InputFrame& frame) {
  const bool whole = std::exchange(restart_, false) ||
                     !std::ranges::equal(frame.inputs, previous_, {}, &PlayerInput::player, &PlayerInput::player);
  changed_.clear();
  for (std::size_t index = 0; index < frame.inputs.size(); ++index) {
    const auto& input = frame.inputs[index];
    if (whole || is_news(input, previous_[index])) changed_.push_back(index);
  }
  previous_ = frame.inputs;

  buffer_.resize(std::max(buffer_.size(), max_length_bytes + size_bound(frame)));
  BitWriter out{MutableBytes{buffer_}.subspan(max_length_bytes)};
  const bool quiet = !whole && frame.ticks == 1 && frame.backlog == 0 && changed_.empty() && frame.joins.empty() &&
                     frame.leaves.empty() && frame.away.empty() && frame.back.empty() && frame.commands.empty() &&
                     !has_tail(frame);
  if (!quiet) {
    const auto write_player = [&](PlayerId player) { out.golomb(player, player_order); };
    out.count(frame.ticks - 1, 0);
    out.count(frame.backlog, 0);
    write_list(out, frame.joins, [&](const Join& join) {
      write_player(join.player);
      out.golomb(join.name.size(), size_order);
      out.golomb(join.claims.size(), size_order);
    });
    write_list(out, frame.leaves, [&](const Leave& leave) {
      write_player(leave.player);
      out.bits(static_cast<std::uint16_t>(leave.reason), 16);
    });
    write_list(out, frame.away, write_player);
    write_list(out, frame.back, write_player);
    out.flag(whole);
    write_list(out, changed_, [&](std::size_t index) { write_input(out, frame.inputs[index]); });
    write_list(out, frame.commands, [&](const Command& command) {
      write_player(command.player);
      out.golomb(command.data.size(), size_order);
    });

    // Text goes last and on byte boundaries, so that a reader can use it in place.
    static_cast<void>(out.finish());
    for (const auto& join : frame.joins) {
      out.bytes(as_bytes(join.name));
      out.bytes(as_bytes(join.claims));
    }
    for (const auto& command : frame.commands) out.bytes(as_bytes(command.data));
    if (has_tail(frame)) write_tail(out, frame);
  }

  const auto size = out.finish().size();
  auto first = max_length_bytes - 1;
  buffer_[first] = size % 128;
  for (auto rest = size / 128; rest > 0; rest /= 128) buffer_[--first] = static_cast<std::uint8_t>(128 + rest % 128);
  return Bytes{buffer_}.subspan(first, max_length_bytes - first + size);
}

void FrameEncoder::write_input(BitWriter& out, const PlayerInput& input) const noexcept {
  out.golomb(input.player, player_order);
  for (std::size_t axis = 0; axis < format_->axes().size(); ++axis) {
    const auto& format = format_->axes()[axis];
    out.bits(format.quantise(input.axes[axis]), bits_for(format.levels()));
  }
  for (std::size_t button = 0; button < format_->button_count(); ++button) {
    out.flag(input.held[button]);
    out.golomb(input.presses[button], 0);
  }
  out.bits(format_->quantise_lag(input.view_lag), bits_for(format_->lag_levels()));
}

Bytes take_frame(BitReader& stream) noexcept {
  std::uint64_t size = 0;
  for (std::size_t count = 0; count < max_length_bytes; ++count) {
    const bool more = stream.flag();
    size = size << 7U | stream.bits(7);
    if (!more) return stream.view(static_cast<std::size_t>(std::min<std::uint64_t>(size, SIZE_MAX)));
  }
  stream.fail();
  return {};
}

bool FrameDecoder::decode(Bytes bytes, InputFrame& frame) {
  for (auto& input : inputs_) input.presses = {};
  if (bytes.empty()) {
    frame.advance(1, 0);
    frame.inputs = inputs_;
    return true;
  }

  BitReader in{bytes};
  const auto read_player = [&] { return static_cast<PlayerId>(read_below(in, player_order, room_size_)); };
  const auto read_size = [&] { text_sizes_.push_back(read_below(in, size_order, max_message_bytes + 1)); };
  text_sizes_.clear();

  const auto ticks = static_cast<std::int64_t>(read_below(in, 0, max_step_ticks)) + 1;
  frame.advance(ticks, static_cast<std::int64_t>(read_below(in, 0, max_step_ticks)));
  read_list(in, room_size_, [&] {
    frame.joins.push_back({read_player()});
    read_size();
    read_size();
  });
  read_list(in, room_size_, [&] { frame.leaves.push_back({read_player(), static_cast<Reason>(in.bits(16))}); });
  read_list(in, room_size_, [&] { frame.away.push_back(read_player()); });
  read_list(in, room_size_, [&] { frame.back.push_back(read_player()); });
  read_inputs(in);
  frame.inputs = inputs_;
  read_list(in, max_commands, [&] {
    frame.commands.push_back({read_player()});
    read_size();
  });

  in.align();
  auto size = text_sizes_.begin();
  for (auto& join : frame.joins) {
    join.name = as_text(in.view(*size++));
    join.claims = as_text(in.view(*size++));
  }
  for (auto& command : frame.commands) command.data = as_text(in.view(*size++));
  if (in.bytes_left() > 0) read_tail(in, frame, room_size_);
  return in.rest().empty() && in.ok();
}

void FrameDecoder::read_inputs(BitReader& in) {
  const bool whole = in.flag();
  if (whole) inputs_.clear();
  read_list(in, room_size_, [&] {
    const auto player = static_cast<PlayerId>(read_below(in, player_order, room_size_));
    if (whole && (inputs_.empty() || inputs_.back().player < player)) inputs_.push_back({player});
    const auto input = std::ranges::lower_bound(inputs_, player, {}, &PlayerInput::player);
    if (input == inputs_.end() || input->player != player) return static_cast<void>(in.fail());
    read_input(in, *input);
  });
}

void FrameDecoder::read_input(BitReader& in, PlayerInput& input) const noexcept {
  for (std::size_t axis = 0; axis < format_->axes().size(); ++axis) {
    const auto& format = format_->axes()[axis];
    const auto word = in.bits(bits_for(format.levels()));
    input.axes[axis] = format.value(static_cast<Word>(word < format.levels() ? word : in.fail()));
  }
  for (std::size_t button = 0; button < format_->button_count(); ++button) {
    input.held[button] = in.flag();
    input.presses[button] = static_cast<std::uint8_t>(read_below(in, 0, UINT8_MAX + 1));
  }
  const auto lag = in.bits(bits_for(format_->lag_levels()));
  input.view_lag = InputFormat::lag_value(static_cast<Word>(lag < format_->lag_levels() ? lag : in.fail()));
}

}  // namespace tactus
