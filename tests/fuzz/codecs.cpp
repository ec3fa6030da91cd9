// The parsers inside a packet, each by itself, where they run fastest.
#include "input/frame_codec.hpp"
#include "render/view.hpp"
#include "sample.hpp"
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
  const SnapshotFormat format{seating.schema, seating.tick_rate, seating.send_rate};
  Replica replica{format};
  SceneInterpolator interpolator{seating.schema};
  for (std::int64_t tick = 0; tape.has_more();) {
    tick += static_cast<std::int8_t>(tape.byte());
    BitReader in{tape.chunk()};
    replica.read(in, tick);
    for (const auto offset : {-0.5, 2.0}) {
      replica.interpolate(static_cast<double>(tick) + offset, 3, interpolator);
      inspect(interpolator.scene());
    }
  }
}

// Arena's, with every type of field in a further kind.
const Seating& rich_seating() {
  static const auto seating = [] {
    auto made = sample(0).seating;
    made.schema.kinds[1].fields.insert(
        made.schema.kinds[1].fields.end(),
        {Field::rotation("spin", 24), Field::text("label", 7), Field::integer("all", INT32_MIN, INT32_MAX)});
    return made;
  }();
  return seating;
}

void run_snapshot(Bytes input) {
  Tape tape{input};
  const auto game = tape.byte();
  show_snapshots(game < 128 ? sample(game).seating : rich_seating(), tape);
}

Buffer with_snapshots(Buffer tape, std::size_t game) {
  for (const auto& step : sample(game).steps) record(tape, 1, step.snapshot);
  return tape;
}

std::vector<Buffer> snapshot_seeds() {
  return {with_snapshots({0}, 0), with_snapshots({1}, 1), with_snapshots({2}, 2), with_snapshots({128}, 0)};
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

  inspect(View{*seating}.latest_frame().scene());
  show_snapshots(*seating, tape);
}

std::vector<Buffer> schema_seeds() {
  return {with_snapshots(tape_of(encode(rich_seating())), 0), with_snapshots(tape_of(encode(sample(1).seating)), 1)};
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
const Target input_frame_target{"input_frame", run_input_frame, input_frame_seeds};

}  // namespace tactus::fuzz
