#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include <tactus/math.hpp>

#include "input/frame_codec.hpp"
#include "sim/simulation.hpp"
#include "sim/state_compression.hpp"
#include "tally.hpp"
#include "transport/reassembly.hpp"

namespace tactus::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Trigonometry, AgreesWithTheStandardLibrary) {
  Random random{1};
  for (int round = 0; round < 100'000; ++round) {
    const auto scale = std::pow(10, random.between(-3, 6));
    const auto a = random.between(-scale, scale);
    const auto b = random.between(-scale, scale);
    ASSERT_NEAR(tactus::sin(a), std::sin(a), 1e-15) << a;
    ASSERT_NEAR(tactus::cos(a), std::cos(a), 1e-15) << a;
    ASSERT_NEAR(tactus::atan2(a, b), std::atan2(a, b), 1e-15) << a << " " << b;
  }
  EXPECT_EQ(tactus::atan2(0, -1), std::numbers::pi);
  EXPECT_EQ(tactus::atan2(0, 0), 0);
  EXPECT_EQ(tactus::sin(NAN), 0);
  EXPECT_LE(std::abs(tactus::cos(1e300)), 1);
}

// The first outputs of the reference SplitMix64 from a state of zero.
TEST(Random, IsSplitMix64) {
  Random random{0};
  EXPECT_EQ(random.next(), 0xE220A8397B1DCDAFU);
  EXPECT_EQ(random.next(), 0x6E789E6AA1B965F4U);
}

struct SavedState : ::testing::Test {
  SavedState() {
    InputFrame frame{.tick = 1, .joins = {{3, "ada"}}, .commands = {{3, "log this"}}};
    original.step(frame);
    const auto bytes = original.save();
    state.assign(bytes.begin(), bytes.end());
  }

  GameType type = GameType::of<Tally>();
  RoomSetup setup{.room_size = 4, .options = {type.options, {{"ballast", "3"}}}};
  Simulation original{type, setup, {}, 0};
  Simulation copy{type, setup, {}, 0};
  Buffer state;
};

TEST_F(SavedState, LoadsAsItWasSavedWithItsRoster) {
  copy.load(decompress_state(compress_state(state)));
  EXPECT_EQ(digest_of(copy.save()).whole, digest_of(state).whole);
  EXPECT_EQ(dynamic_cast<const Tally&>(copy.game()).log.at(0), "1 log this");
  Scene scene{type.schema};
  copy.publish(scene);
  EXPECT_EQ(scene.player(3)->name, "ada");
}

TEST_F(SavedState, IsLittleEndianAndInNamedParts) {
  const auto sum = dynamic_cast<const Tally&>(original.game()).sum;
  const auto tail = Bytes{state}.last(16);
  EXPECT_EQ(as_text(tail.first(8)), (std::string_view{"\3sum\x08\0\0\0", 8}));
  EXPECT_EQ(tail[8], sum % 256);

  auto changed = state;
  changed.back() ^= 1U;
  EXPECT_EQ(differing_part(state, digest_of(state).parts, digest_of(changed).parts), "sum");
}

TEST_F(SavedState, CutShortAnywhereIsAnErrorWithTheOffset) {
  for (std::size_t size = 0; size < state.size(); ++size) {
    EXPECT_THAT([&] { copy.load(Bytes{state}.first(size)); },
                ThrowsMessage<std::runtime_error>(HasSubstr("wrong at byte ")))
        << size;
  }
}

TEST_F(SavedState, DamagedAnywhereLoadsAsItIsOrIsAnError) {
  int errors = 0;
  for (std::size_t at = 0; at < state.size(); ++at) {
    auto damaged = state;
    damaged[at] ^= 0xF0U;
    try {
      copy.load(damaged);
      EXPECT_TRUE(std::ranges::equal(copy.save(), damaged)) << at;
    } catch (const std::runtime_error&) {
      ++errors;
    }
  }
  EXPECT_GT(errors, 40);

  auto packed = compress_state(state);
  packed[packed.size() / 2] ^= 1U;
  EXPECT_THROW(static_cast<void>(decompress_state(packed)), std::runtime_error);
}

std::string describe(const InputFrame& frame) {
  std::ostringstream out;
  out << std::hexfloat << frame.tick << ' ' << frame.ticks << ' ' << frame.backlog;
  for (const auto& join : frame.joins) out << " join " << join.player << join.name << '/' << join.claims;
  for (const auto& leave : frame.leaves) out << " leave " << leave.player << name_of(leave.reason);
  for (const auto player : frame.away) out << " away " << player;
  for (const auto player : frame.back) out << " back " << player;
  for (const auto& input : frame.inputs) {
    out << " input " << input.player << ' ' << input.axes[0] << ' ' << input.axes[1] << input.held << +input.presses[1];
  }
  for (const auto& command : frame.commands) out << " command " << command.player << command.data;
  return out.str();
}

TEST(FrameCodec, GivesBackEveryFrameAndSurvivesDamage) {
  const InputFormat format{Script::schema()};
  FrameEncoder encoder{format};
  FrameDecoder decoder{format, 8};
  Random random{1};
  const std::string text(300, 't');
  std::array<std::optional<PlayerInput>, 8> players;
  InputFrame sent;
  InputFrame received;
  int one_byte_frames = 0;

  for (int round = 0; round < 3000; ++round) {
    sent.advance(random.chance(0.02) ? 3 : 1, random.chance(0.02) ? 2 : 0);
    for (std::size_t index = 0; index < players.size(); ++index) {
      const auto id = static_cast<PlayerId>(index);
      auto& player = players[index];
      if (random.chance(0.01) && player) {
        player.reset();
        sent.leaves.push_back({id, Reason::kicked});
      } else if (random.chance(0.01) && !player) {
        player = PlayerInput{id};
        sent.joins.push_back({id, "ada", text});
      }
      if (!player) continue;
      if (random.chance(0.03))
        player->axes = format.axis_values(format.quantise({{random.between(-1, 1), random.between(0, 7)}}, {}));
      if (random.chance(0.02)) player->held.flip(0);
      player->presses[1] = random.chance(0.02) ? 255 : 0;
      sent.inputs.push_back(*player);
      if (random.chance(0.01)) (random.chance(0.5) ? sent.away : sent.back).push_back(id);
      if (random.chance(0.02)) sent.commands.push_back({id, std::string_view{text}.substr(random.below(301))});
    }

    const auto bytes = encoder.encode(sent);
    one_byte_frames += bytes.size() == 1 ? 1 : 0;
    BitReader stream{bytes};
    const auto body = take_frame(stream);
    ASSERT_TRUE(decoder.decode(body, received));
    ASSERT_EQ(describe(received), describe(sent));

    if (body.empty()) continue;
    Buffer damaged{body.begin(), body.end()};
    damaged[random.below(static_cast<std::uint32_t>(std::min<std::size_t>(damaged.size(), 8)))] ^=
        static_cast<std::uint8_t>(random.next());
    InputFrame doubtful;
    if (!FrameDecoder{decoder}.decode(damaged, doubtful)) continue;
    for (const auto& input : doubtful.inputs) ASSERT_LT(input.player, 8);
    for (const auto& command : doubtful.commands) ASSERT_LT(command.player, 8);
  }
  EXPECT_GT(one_byte_frames, 1000);
}

TEST(Reassembly, JoinsPiecesThatOverlapInAnyOrder) {
  Random random{1};
  Buffer stream(3000);
  for (auto& byte : stream) byte = static_cast<std::uint8_t>(random.next());
  Reassembly pieces{100, stream.size()};
  Buffer read;
  while (read.size() < stream.size()) {
    const auto offset = random.below(3000);
    ASSERT_TRUE(pieces.store(100 + offset, Bytes{stream}.subspan(offset, std::min(random.below(60), 3000 - offset))));
    std::ranges::copy(pieces.readable(), std::back_inserter(read));
    pieces.consume_leaving(0);
  }
  EXPECT_EQ(read, stream);
}

}  // namespace
}  // namespace tactus::testing
