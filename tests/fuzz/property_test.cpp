// Whatever a codec is given comes back.

#include "property.hpp"

#include <tactus/token.hpp>

#include "crypto/jwt.hpp"
#include "everything.hpp"
#include "input/frame_codec.hpp"
#include "messages/seating.hpp"
#include "recording/recording_format.hpp"
#include "scene/scene_builder.hpp"
#include "script.hpp"
#include "sim/state_compression.hpp"
#include "snapshot/replica.hpp"
#include "snapshot/snapshot_encoder.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus::testing {
namespace {

InputState any_input(const InputFormat& format) {
  InputState state{.held = below<unsigned>(4), .presses = {below<std::uint16_t>(1 << 16), below<std::uint16_t>(3)}};
  for (std::size_t axis = 0; axis < 2; ++axis) state.axes[axis] = below<Word>(format.axes()[axis].levels());
  return state;
}

DrawnTicks any_drawn_ticks() {
  auto drawn = coin() ? DrawnTicks{300, 2} : DrawnTicks{};
  drawn.ahead_count = below<std::uint8_t>(DrawnTicks::max_ahead + 1);
  for (std::size_t at = 0; at < drawn.ahead_count; ++at) {
    drawn.ahead_leads[at] = below<std::int16_t>(1 << 16);
    drawn.ahead_indices[at] = static_cast<std::uint32_t>(up_to_bits(32));
  }
  return drawn;
}

// Of values that the wire carries exactly.
Everything any_value_of_every_type() {
  const auto real = [] { return std::bit_cast<float>(below<std::uint32_t>(0x7F80'0000)) * (coin() ? 1.0F : -1.0F); };
  const auto quarters = [] { return static_cast<double>(below(513) - 256) / 4; };
  const auto text = [](std::size_t most) {
    return std::string(below<std::size_t>(most + 1), static_cast<char>('a' + below(26)));
  };
  const auto bytes = any_bytes();
  Everything value{.place = {quarters(), quarters(), quarters()},
                   .far = {real(), real()},
                   .share = below<float>(9) / 8,
                   .mass = real(),
                   .level = below<std::int16_t>(1 << 16),
                   .lit = coin(),
                   .colour = below<Colour>(3),
                   .label = text(8),
                   .blob = {bytes.begin(), bytes.begin() + std::min<std::ptrdiff_t>(std::ssize(bytes), 9)},
                   .target = coin() ? std::optional{EntityId{UINT32_MAX - 1, UINT32_MAX}} : std::nullopt};
  for (auto count = below(4); count > 0; --count)
    value.stacks.push_back({below<Colour>(3), 1 + below<int>(99), text(6)});
  for (auto count = below(5); count > 0; --count) value.laps.push_back(real());
  return value;
}

TEST(RoundTrip, TypedMessages) {
  EXPECT_TRUE(holds([] {
    const auto sent = any_value_of_every_type();
    return from_bytes<Everything>(to_bytes(sent)) == sent;
  }));
}

TEST(RoundTrip, Numbers) {
  EXPECT_TRUE(holds([] {
    const auto skipped = below<unsigned>(max_value_bits);
    const auto order = below<unsigned>(17);
    const auto value = up_to_bits(53) * (coin() ? -1 : 1);
    const auto bytes = written([&](BitWriter& out) {
      out.bits(0, skipped);
      out.golomb(zigzag(value), order);
    });
    BitReader in{bytes};
    in.bits(skipped);
    return unzigzag(in.golomb(order)) == value && in.ok() && in.bytes_left() == 0;
  }));
}

TEST(RoundTrip, Tokens) {
  EXPECT_TRUE(holds([] {
    std::string name(1 + below<std::size_t>(max_name_bytes), ' ');
    for (auto& character : name) character = static_cast<char>(1 + below(127));
    const std::chrono::seconds expires{up_to_bits(33)};
    const auto token =
        mint_token(test_key, {.player = name, .expires = std::chrono::system_clock::time_point{expires}});
    const auto claims = std::get<Claims>(read_claims(std::get<SplitToken>(split_token(token)).unsigned_token));
    return claims.subject == name && claims.expires == static_cast<double>(expires.count());
  }));
}

TEST(RoundTrip, InputBlocks) {
  EXPECT_TRUE(holds([] {
    const InputFormat format{Script::schema()};
    InputBlock sent{.stamp = up_to_bits(48), .counted = 3};
    for (auto count = 1 + below(max_changes_per_packet); count > 0; --count) {
      sent.changes.push_back({sent.stamp += 1 + up_to_bits(6), any_input(format)});
    }
    const auto bytes = written([&](BitWriter& out) { format.write(out, sent); });
    BitReader in{bytes};
    InputBlock read;
    format.read(in, sent.stamp - 100, {}, read);
    bool same = in.ok() && read.changes.size() == sent.changes.size();
    for (std::size_t index = 0; same && index < sent.changes.size(); ++index) {
      same = read.changes[index].tick == sent.changes[index].tick &&
             read.changes[index].state == sent.changes[index].state;
    }
    return same;
  }));
}

TEST(RoundTrip, InputFrames) {
  EXPECT_TRUE(holds([] {
    const InputFormat format{Script::schema()};
    FrameEncoder encoder{format};
    FrameDecoder decoder{format, max_room_size};
    const auto player = below<PlayerId>(max_room_size);
    InputFrame sent;
    InputFrame read;
    for (int step = 0; step < 3; ++step) {
      const auto text = any_text();
      const auto input = any_input(format);
      sent.advance(1 + up_to_bits(9), up_to_bits(9));
      sent.inputs = {{.player = player, .axes = format.axis_values(input), .held = input.held}};
      sent.commands = {{player, text}};
      const auto drawn = any_drawn_ticks();
      if (!drawn.empty()) sent.drawn = {{player, drawn}};
      if (below<int>(2) == 0) sent.backend_messages = {{"id", text}};
      sent.recovered = below<int>(2) == 0;
      BitReader stream{encoder.encode(sent)};
      if (!decoder.decode(take_frame(stream), read) || read.tick != sent.tick || read.backlog != sent.backlog ||
          read.inputs.at(0).axes != sent.inputs[0].axes || read.inputs[0].held != input.held ||
          read.commands.at(0).player != player || read.commands[0].data != text || read.recovered != sent.recovered ||
          !std::ranges::equal(read.backend_messages, sent.backend_messages, {}, &BackendMessage::data,
                              &BackendMessage::data) ||
          (read.drawn.empty() ? !drawn.empty() : read.drawn[0].ticks != drawn)) {
        return false;
      }
    }
    return true;
  }));
}

TEST(RoundTrip, MessagesCutIntoPacketsOfAnySizeThatArriveInAnyOrder) {
  EXPECT_TRUE(holds([] {
    const auto first = up_to_bits(40);
    ReliableSender sender{first};
    std::vector<Buffer> messages(below<std::size_t>(8));
    for (auto& message : messages) sender.push(MessageType::event, {message = any_bytes()});
    std::vector<Buffer> packets;
    while (sender.has_due(TimePoint::min())) {
      Buffer packet(10 + below<std::size_t>(100));
      BitWriter out{packet};
      sender.write(out, std::ssize(packets), {}, TimePoint::min(), 0);
      packets.insert(packets.begin() + below(packets.size() + 1), 1 + below<std::size_t>(2), packet);
    }

    ReliableReceiver receiver{first};
    std::vector<Buffer> read;
    for (const auto& packet : packets) {
      BitReader in{packet};
      receiver.read(in);
      while (const auto message = receiver.next()) read.emplace_back(message->body.begin(), message->body.end());
    }
    return read == messages;
  }));
}

TEST(RoundTrip, Snapshots) {
  EXPECT_TRUE(holds([] {
    const Schema schema{.kinds = kinds_of<Everything>()};
    const SnapshotFormat format{schema, Rate{60}, Rate{60}};
    SnapshotSource source{format, Rate{60}, 1000};
    SnapshotEncoder encoder;
    Replica replica{format};
    Scene scene{schema};
    SceneInterpolator interpolator{schema};
    const auto stride = 1 + static_cast<std::uint32_t>(up_to_bits(28));
    for (std::int64_t tick = 1; tick < 8; ++tick) {
      SceneBuilder::clear(scene);
      for (std::uint32_t index = 0; index < 4; ++index) {
        if (below(4) > 0) scene.publish({index * stride}, any_value_of_every_type());
      }
      scene.publish({UINT32_MAX - 1, UINT32_MAX}, Everything{});
      source.record(tick, scene);
      encoder.begin(source, 0, 1000, format.history_ticks());
      const auto bytes = written([&](BitWriter& out) { encoder.write(out, tick, true); });
      if (below(4) == 0) continue;
      BitReader in{bytes};
      replica.read(in, tick);
      if (coin()) encoder.on_acked(tick);

      replica.interpolate(static_cast<double>(tick), 0, interpolator);
      const auto same = [](const Entity& a, const Entity& b) {
        return a.id == b.id && a.read<Everything>() == b.read<Everything>();
      };
      if (!std::ranges::equal(interpolator.scene().entities(), scene.entities(), same)) return false;
    }
    return true;
  }));
}

TEST(RoundTrip, Schemas) {
  EXPECT_TRUE(holds([] {
    const auto number = [] { return static_cast<double>(up_to_bits(20)) / 7; };
    const auto name = [](char first) { return first + any_text().substr(0, max_name_bytes - 1); };
    const Seating sent{
        .tick = up_to_bits(47),
        .schema = {
            .axes = {Field::scalar(name('a'), -number(), number(), 0.001 + number())},
            .buttons = {name('b')},
            .kinds = {{name('k'),
                       {Field::rotation(name('r'), 4 + below<std::uint32_t>(21)),
                        Field::text(name('t'), 1 + below<std::uint32_t>(max_name_bytes)),
                        Field::angle(name('h'), 2 + static_cast<std::uint32_t>(up_to_bits(31)))}}},
            .room = {Field::integer(name('i'), -up_to_bits(31), up_to_bits(31))},
            .player = {Field::enumeration(name('e'), {name('x'), name('y')}).owner_only(),
                       Field::vector2("v").curved_by("w"), Field::vector2("w", 0, number(), 1).stepped()},
            .max_rewind = Duration{up_to_bits(30)},
            .commands = kinds_of<Everything>(),
            .events = {
                {name('m'), {Field::list(name('l'), 1 + below<std::uint32_t>(999), {Field::reference(name('f'))})}}}}};
    const auto read = decode_seating(encode(sent));
    return read && read->schema == sent.schema && read->tick == sent.tick;
  }));
}

TEST(RoundTrip, RecordedStates) {
  EXPECT_TRUE(holds([] {
    const auto tick = up_to_bits(48);
    const auto state = any_bytes();
    Buffer file;
    append_file_header(file);
    append_block(file, BlockType::state, tick, compress_state(state));
    const auto [blocks, cut_at] = read_blocks(file);
    return !cut_at && blocks.size() == 1 && blocks[0].tick == tick && decompress_state(blocks[0].payload) == state;
  }));
}

}  // namespace
}  // namespace tactus::testing
