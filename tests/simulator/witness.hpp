#pragma once

#include <array>

#include <tactus/game.hpp>

namespace tactus::simulator {

// Throws std::logic_error unless the claim holds.
void require(bool holds, std::string_view claim);

// A world that is a function of the tick alone, so that a client can be held to it. It stands still for the end of each
// cycle, when even a client on a tight budget must come to show all of it.
struct World {
  enum ThingField : std::uint8_t { position, heading, moment, seal };

  struct Thing {
    EntityId id;
    EntityTraits traits;
    std::optional<PlayerId> shown_to;
    std::int64_t moment = 0;  // when it last moved
  };

  static constexpr double cycle_seconds = 9;
  static constexpr double still_seconds = 4.5;
  static constexpr double view_radius = 20;
  // The things from this index on are the players' secrets, which only their owners may ever see.
  static constexpr std::uint32_t first_secret = 1000;
  static constexpr PlayerId secrets = 4;
  static constexpr std::uint32_t first_satchel = 2000;
  static constexpr std::uint32_t satchels = 6;

  [[nodiscard]] std::int64_t ticks_in(double seconds) const noexcept;
  // In ticks, without those in which it stood still.
  [[nodiscard]] std::int64_t time_at(std::int64_t tick) const noexcept;
  [[nodiscard]] std::vector<Thing> at(std::int64_t tick) const;
  // Only players with an odd id have a view, and only in a world that has any.
  [[nodiscard]] std::optional<Place> view_of(PlayerId player, std::int64_t tick) const noexcept;

  [[nodiscard]] static double position_of(EntityId id, std::int64_t at_moment) noexcept;
  [[nodiscard]] static std::int64_t seal_of(EntityId id, std::int64_t at_moment) noexcept;

  double hertz = 60;
  std::uint32_t things = 0;
  bool has_views = false;
};

// What only its owner may be sent, in a schema that has secrets. On the wire it is 64 bits in a row, which no others
// have by chance, and which name that owner.
struct Secret {
  static auto fields(auto& self) {
    return std::tuple{
        field::list("secret", self.words, 2, [](auto& word) { return field::integer("word", word); }).owner_only()};
  }

  [[nodiscard]] static Secret of(PlayerId owner, std::int64_t time) noexcept;
  [[nodiscard]] static std::optional<PlayerId> owner_of(std::uint64_t bits) noexcept {
    const auto first = static_cast<std::uint32_t>(bits >> 32U);
    if (first >> 16U != mark || static_cast<std::uint32_t>(bits) != ~first) return std::nullopt;
    return static_cast<PlayerId>(first >> 11U & 31U);
  }
  [[nodiscard]] std::optional<PlayerId> owner() const noexcept {
    return owner_of(std::uint64_t{words[0]} << 32U | words[1]);
  }

  static constexpr std::uint32_t mark = 0xB5C7;
  std::array<std::uint32_t, 2> words{};
};

// It rides on one of the things, and passes from one owner to the next.
struct Satchel {
  static constexpr std::string_view name = "satchel";
  static auto fields(auto& self) {
    return std::tuple_cat(Secret::fields(self.secret), std::tuple{field::parent("on", self.on)});
  }

  Secret secret;
  std::optional<EntityId> on;
};

// A visitor's own number. A seat can pass from one to another without the game being told, so their commands carry it.
using VisitorId = std::uint8_t;

// The text of a visitor's command with this number. A few are long enough to be cut into fragments.
[[nodiscard]] std::string numbered_command(VisitorId visitor, std::int64_t number);

// Publishes that world. It throws at a command or a change of presence out of turn, sends each command back, and sends
// everybody a count and a spark, which is unreliable.
class Witness final : public Game {
 public:
  enum class Presence : std::uint8_t { vacant, present, away };

  // All but its presence is counted from its holder's first command.
  struct Seat {
    static auto members(auto& self) {
      return std::tie(self.presence, self.holder, self.commands, self.presses, self.absences);
    }

    Presence presence = Presence::vacant;
    VisitorId holder = 0;  // 0 before that command
    std::int64_t commands = 0;
    std::int64_t presses = 0;
    std::int64_t absences = 0;
  };

  static constexpr std::size_t seats = 32;
  static constexpr std::string_view kick_request = "kick";
  static constexpr char count_mark = '#';
  static constexpr char spark_mark = '*';

  static constexpr std::string_view name = "witness";
  static constexpr bool moves_between_threads = true;
  // With a seed that is odd, its schema has satchels and secrets. Otherwise it needs nothing that is new on the wire.
  [[nodiscard]] static GameType type(std::uint64_t seed);
  static Schema schema();
  static std::vector<GameOption> options();
  static std::vector<GameFeature> features() { return {GameFeature::backend_messages}; }

  explicit Witness(const RoomSetup& setup);

  void step(Tick& tick) override;
  void publish(Scene& scene) const override;
  void filter_chat(ChatMessage& /*message*/, std::vector<PlayerId>& /*recipients*/) const {}
  void save(Writer& out) const override;
  void load(Reader& in) override;

  // It tells this match from every other.
  [[nodiscard]] std::uint64_t seed() const noexcept { return seed_; }
  [[nodiscard]] const std::string& last_message() const noexcept { return last_message_; }
  [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
  [[nodiscard]] std::int64_t steps() const noexcept { return steps_; }
  // Null if the visitor holds none.
  [[nodiscard]] const Seat* seat_of(VisitorId visitor) const noexcept;

 private:
  void publish_secrets(Scene& scene, const std::vector<World::Thing>& things) const;
  void change(PlayerId player, Presence from, Presence to);

  World world_;
  std::uint64_t seed_;
  std::int64_t tick_ = 0;
  std::int64_t steps_ = 0;
  std::string last_message_;
  std::array<Seat, seats> seats_{};
};

}  // namespace tactus::simulator
