#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include <tactus/bot_turn.hpp>
#include <tactus/chat.hpp>
#include <tactus/game_feature.hpp>
#include <tactus/game_metric.hpp>
#include <tactus/game_options.hpp>
#include <tactus/prediction.hpp>
#include <tactus/saved_state.hpp>
#include <tactus/scene.hpp>
#include <tactus/schema.hpp>
#include <tactus/tick.hpp>
#include <tactus/time.hpp>

namespace tactus {

// How a room reaches its players.
enum class Mode : std::uint8_t {
  snapshot,  // the server sends what the game publishes
  lockstep,  // the server sends the inputs, and every client runs the game
};

// What a match begins with.
struct RoomSetup {
  std::string room;
  std::uint64_t seed = 0;
  Rate rate{60};
  std::size_t room_size = 0;
  GameOptions options;
  std::string match;  // the first token's `match` claim as JSON, or empty
};

// The rules of one match. On a server, every call comes from the room's tick thread, and an exception closes that room
// alone. That thread never changes, unless the class has a static `moves_between_threads` that is true.
class Game {
 public:
  Game() = default;
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game() = default;

  // Advances the match. It reads nothing but the tick and its own state.
  virtual void step(Tick& tick) = 0;

  // Fills an empty scene with all that exists now. Tactus works out what changed.
  virtual void publish(Scene& scene) const = 0;

  // Offers spare time before the next deadline, at most once a step. Work done here must not change the simulation.
  virtual void idle(Duration /*available*/) {}

  // Only for lockstep, recordings and saves: all that a later step or publish can depend on. For the first two, `save`
  // runs after every step.
  // `load` is called on a game just made from the same setup, unless the class has a static `loads_in_place` that is
  // true. Then a rollback calls it on a game that has already run, which is much cheaper.
  virtual void save(Writer& /*out*/) const {}
  virtual void load(Reader& /*in*/) {}
};

namespace detail {

template <class Pointer>
concept NonStatic = std::is_member_pointer_v<Pointer>;
template <class Pointer>
concept Static = std::is_pointer_v<Pointer>;
template <class List>
concept FeatureList = std::same_as<std::iter_value_t<decltype(std::begin(std::declval<List&>()))>, GameFeature>;

template <class Rules, class Result, class Argument, class Pointer>
void take_hook(std::function<Result(Argument)>& hook, Pointer pointer) {
  static_assert(!std::is_member_function_pointer_v<Pointer> || !std::is_invocable_v<Pointer, Rules&, Argument>,
                "a game's bot, predict and work must be static");
  if constexpr (!NonStatic<Pointer>) hook = pointer;
}

}  // namespace detail

// All that Tactus needs to know of a game class.
struct GameType {
  // Reads the class's static members: `schema()`, and if it has them `name`, `version`, `options()`, `metrics()`,
  // `features()`, `loads_in_place`, `moves_between_threads`, `bot(turn)`, `predict(step)` and `work(request)`. Those
  // that are not static are the game's own. It also takes a const `filter_chat(message, recipients)`.
  template <std::derived_from<Game> Rules>
  [[nodiscard]] static GameType of() {
    using detail::NonStatic;
    using detail::Static;
    GameType type;
    type.schema = Rules::schema();
    type.create = [](const RoomSetup& setup) { return std::make_unique<Rules>(setup); };
    // clang-format off
    if constexpr (requires { { &Rules::name } -> Static; }) {
      type.name = Rules::name;
    }
    if constexpr (requires { { &Rules::version } -> Static; }) {
      type.version = Rules::version;
    }
    if constexpr (requires { Rules::options(); } && !requires { { &Rules::options } -> NonStatic; }) {
      type.options = Rules::options();
    }
    if constexpr (requires { Rules::metrics(); } && !requires { { &Rules::metrics } -> NonStatic; }) {
      type.metrics = Rules::metrics();
    }
    if constexpr (requires(Rules& game) { { game.features() } -> detail::FeatureList; }) {
      static_assert(!NonStatic<decltype(&Rules::features)>, "a game's features must be static");
      for (const auto feature : Rules::features()) type.features.push_back(feature);
    }
    if constexpr (requires { { &Rules::loads_in_place } -> Static; }) {
      static_assert(std::is_same_v<decltype(Rules::loads_in_place), const bool>, "loads_in_place is a constant bool");
      type.loads_in_place = Rules::loads_in_place;
    }
    if constexpr (requires { { &Rules::moves_between_threads } -> Static; }) {
      type.moves_between_threads = Rules::moves_between_threads;
    }
    // clang-format on
    if constexpr (requires { &Rules::bot; }) detail::take_hook<Rules>(type.bot, &Rules::bot);
    if constexpr (requires { &Rules::predict; }) detail::take_hook<Rules>(type.predict, &Rules::predict);
    if constexpr (requires { &Rules::work; }) detail::take_hook<Rules>(type.work, &Rules::work);
    if constexpr (requires(Rules & game, ChatMessage & message, std::vector<PlayerId> & recipients) {
                    game.filter_chat(message, recipients);
                  }) {
      type.filter_chat = [](const Game& game, ChatMessage& message, std::vector<PlayerId>& recipients) {
        static_cast<const Rules&>(game).filter_chat(message, recipients);  // it must be const
      };
    }
    type.idles = !std::is_same_v<decltype(&Rules::idle), decltype(&Game::idle)>;
    type.saves = !std::is_same_v<decltype(&Rules::save), decltype(&Game::save)> &&
                 !std::is_same_v<decltype(&Rules::load), decltype(&Game::load)>;
    return type;
  }

  std::string name = "game";
  std::string version = "1";
  Schema schema;
  std::vector<GameOption> options;
  std::function<std::unique_ptr<Game>(const RoomSetup&)> create;
  bool saves = false;  // the game has both `save` and `load`
  bool idles = true;   // it has an `idle`, which is otherwise not worth calling
  // Without one, bots work the controls at random.
  std::function<void(BotTurn&)> bot;
  // With one, a client in snapshot mode shows its player's moves at once.
  std::function<void(Prediction&)> predict;
  // Does a job that a step started. It is called on a server's workers, several at once, and may block or throw.
  std::function<std::string(std::string_view)> work;
  std::vector<GameMetric> metrics;
  // What it needs beyond the first release. They are fixed when a room opens.
  std::vector<GameFeature> features;
  // Its `load` replaces all that a step can have changed.
  bool loads_in_place = false;
  // It keeps nothing in a thread, so the server may move a room to another between two steps.
  bool moves_between_threads = false;
  // With one, players can chat. It is called between steps on the server alone, and may change a message's text and its
  // recipients. Those begin as all who are in the room, or as the sender and the one player that the message is for.
  // The game is one that `create` made.
  std::function<void(const Game&, ChatMessage&, std::vector<PlayerId>& recipients)> filter_chat{};
};

}  // namespace tactus
