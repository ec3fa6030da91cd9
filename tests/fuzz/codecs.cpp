// The parsers inside a packet, each by itself, where they run fastest.
#include "arena.hpp"
#include "everything.hpp"
#include "input/frame_codec.hpp"
#include "packets/unreliable_event.hpp"
#include "render/view.hpp"
#include "sample.hpp"
#include "schema/schema_rules.hpp"
#include "sim/simulation.hpp"
#include "snapshot/replica.hpp"
#include "tape.hpp"
#include "target.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus::fuzz {
namespace {

void run_fragments(Bytes input) {
  // Just below where the offsets wrap.
  ReliableReceiver receiver{(1 << 24) - 100};
  for (Tape tape{input}; tape.has_more();) {
    BitReader in{tape.chunk()};
    receiver.read(in);
    while (const auto message = receiver.next()) {
      require(message->body.size() <= 4 * stream_window_bytes, "a message is within the receiver's memory");
      static_cast<void>(hash_bytes(message->body));
    }
  }
}

std::vector<Buffer> fragment_seeds() {
  ReliableSender sender{(1 << 24) - 100};
  for (const std::size_t size : {0U, 5U, 300U}) sender.push(MessageType::event, {Buffer(size, 'e')});
  Buffer in_order;
  Buffer reversed;
  for (PacketNumber packet = 0; sender.has_due(TimePoint::min()); ++packet) {
    Buffer bytes(60);
    BitWriter out{bytes};
    sender.write(out, packet, {}, TimePoint::min(), 0);
    const auto chunk = tape_of(out.finish());
    in_order.insert(in_order.end(), chunk.begin(), chunk.end());
    reversed.insert(reversed.begin(), chunk.begin(), chunk.end());
  }
  return {in_order, reversed};
}

// Each datagram comes with a step in ticks, which can be backwards.
void show_snapshots(const Seating& seating, Tape& tape) {
  const SnapshotFormat format{seating.schema, seating.tick_rate, seating.send_rate, FieldSet::for_everybody};
  const SnapshotFormat owner_format{seating.schema, seating.tick_rate, seating.send_rate, FieldSet::for_owner};
  Replica replica{format, has_owner_only_fields(seating.schema) ? &owner_format : nullptr};
  SceneInterpolator interpolator{seating.schema};
  for (std::int64_t tick = 0; tape.has_more();) {
    tick += static_cast<std::int8_t>(tape.byte());
    BitReader in{tape.chunk()};
    replica.read(in, tick);
    while (const auto event = read_unreliable_event(in, tick))
      require(event->tick <= tick && event->data.size() <= max_unreliable_event_bytes, "an event is within its bounds");
    for (const auto offset : {-0.5, 2.0}) {
      replica.interpolate(static_cast<double>(tick) + offset, 3, interpolator);
      inspect(interpolator.scene());
    }
  }
}

const Sample& snapshot_sample(std::size_t choice) { return choice < 128 ? sample(choice) : sample_of_every_type(); }

void run_snapshot(Bytes input) {
  Tape tape{input};
  show_snapshots(snapshot_sample(tape.byte()).seating, tape);
}

Buffer with_snapshots(Buffer tape, std::size_t choice) {
  for (const auto& step : snapshot_sample(choice).steps) record(tape, 1, step.snapshot);
  return tape;
}

std::vector<Buffer> snapshot_seeds() {
  std::vector<Buffer> seeds;
  for (const std::size_t choice : {0U, 1U, 2U, 3U, 128U}) seeds.push_back(with_snapshots(tape_of(choice), choice));
  return seeds;
}

// The three ways to read one must agree, and what they take must be written back the same.
void run_typed_message(Bytes input) {
  static const auto kinds = kinds_of<testing::Everything>();
  static const MessageTable table{kinds};
  const auto bytes = as_text(input);
  MessageDecoder decoder{kinds};
  const auto typed = from_bytes<testing::Everything>(bytes);
  const auto* by_name = decoder.decode(bytes);
  require(typed.has_value() == (by_name != nullptr) && typed.has_value() == table.admits(bytes), "all readers agree");
  if (typed) {
    require(by_name->read<testing::Everything>() == *typed, "all readers get the same values");
    require(table.admits(to_bytes(*typed)) && !decoder.describe(bytes).empty(), "a message can be sent on");
  }
  if (const auto tracer = from_bytes<arena::Tracer>(bytes))
    require(from_bytes<arena::Tracer>(to_bytes(*tracer)).has_value(), "a pattern's text reads back");
}

std::vector<Buffer> typed_message_seeds() {
  std::vector<Buffer> seeds;
  for (const auto& bytes :
       {to_bytes(testing::Everything::sample()), to_bytes(testing::Everything{}), to_bytes(arena::Tracer{{1.5, 2}})})
    seeds.emplace_back(bytes.begin(), bytes.end());
  return seeds;
}

// A schema that passes must be fit for everything that is built from one.
void run_schema(Bytes input) {
  Tape tape{input};
  const auto seating = decode_seating(tape.chunk());
  if (!seating) return;
  const auto again = decode_seating(encode(*seating));
  require(again && again->schema.kinds.size() == seating->schema.kinds.size(), "a seating reads back");

  const InputFormat format{seating->schema};
  InputBlock block;
  block.changes.push_back({0, format.released(format.quantise({{1e300, -1, 0.5}}, {}))});
  DatagramBuffer buffer;
  BitWriter out{buffer};
  format.write(out, block);
  BitReader in{out.finish()};
  InputBlock read;
  format.read(in, 0, {}, read);
  require(in.ok() && read.changes.front().state == block.changes.front().state, "an input reads back");

  MessageDecoder events{seating->schema.events};
  static_cast<void>(events.describe(as_text(input)));
  inspect(View{*seating}.latest_frame().scene());
  show_snapshots(*seating, tape);
}

std::vector<Buffer> schema_seeds() {
  return {with_snapshots(tape_of(encode(sample_of_every_type().seating)), 128),
          with_snapshots(tape_of(encode(sample(1).seating)), 1)};
}

// What passes is given to the game, and must encode to the same again.
void run_input_frame(Bytes input) {
  Tape tape{input};
  const auto choice = tape.byte();
  const auto setup = room_setup(game(choice), sample(choice).seating);
  const InputFormat format{game(choice).schema};
  FrameDecoder decoder{format, setup.room_size};
  FrameEncoder encoder{format};
  FrameDecoder second_decoder{format, setup.room_size};
  FrameEncoder second_encoder{format};
  Simulation simulation{game(choice), setup, {}, 0};
  Scene scene{game(choice).schema};

  InputFrame frame;
  InputFrame again;
  for (BitReader stream{tape.rest()}; frame.tick < 100;) {
    const auto bytes = take_frame(stream);
    if (!stream.ok() || !decoder.decode(bytes, frame)) return;
    const auto encoded = encoder.encode(frame);
    BitReader in{encoded};
    require(second_decoder.decode(take_frame(in), again), "a frame reads back");
    require(std::ranges::equal(second_encoder.encode(again), encoded), "a frame reads back the same");
    simulation.step(frame);
    simulation.publish(scene);
  }
}

std::vector<Buffer> input_frame_seeds() {
  std::vector<Buffer> seeds;
  for (std::size_t game = 0; game < games().size(); ++game) {
    auto& seed = seeds.emplace_back(tape_of(game));
    for (const auto& step : sample(game).steps) seed.insert(seed.end(), step.frame.begin(), step.frame.end());
  }
  return seeds;
}

}  // namespace

const Target fragments_target{"fragments", run_fragments, fragment_seeds};
const Target snapshot_target{"snapshot", run_snapshot, snapshot_seeds};
const Target schema_target{"schema", run_schema, schema_seeds};
const Target typed_message_target{"typed_message", run_typed_message, typed_message_seeds};
const Target input_frame_target{"input_frame", run_input_frame, input_frame_seeds};

}  // namespace tactus::fuzz
