#include "check/determinism.hpp"

#include <deque>
#include <map>
#include <thread>

#include "bots/bot.hpp"
#include "history/packed_scene.hpp"
#include "input/frame_codec.hpp"
#include "outbox/job.hpp"
#include "sim/simulation_copy.hpp"

namespace tactus {
namespace {

constexpr std::int64_t save_points = 8;

// Makes up the frames of a lively match.
class Director {
 public:
  Director(const GameType& game, const RoomSetup& setup, std::string_view claims)
      : game_{&game},
        claims_{claims},
        format_{game.schema},
        hertz_{setup.rate.hertz()},
        random_{setup.seed + 1},
        players_(setup.room_size) {}

  // The frame borrows from the director until the next call.
  void fill(InputFrame& frame, const Scene& scene, const StepOutput& previous) {
    for (const auto& kick : previous.kicks) {
      if (*kick.player >= players_.size() || !players_[*kick.player].present) continue;
      const bool at_join = std::ranges::find(frame.joins, *kick.player, &Join::player) != frame.joins.end();
      players_[*kick.player].removed = at_join ? Reason::refused_by_game : Reason::kicked;
    }
    frame.advance(1, random_.chance(0.05) ? random_.below(5) : 0);
    for (std::size_t index = 0; index < players_.size(); ++index) {
      const auto id = static_cast<PlayerId>(index);
      auto& player = players_[index];
      for (const auto& event : previous.events) {
        if (event.player.value_or(id) == id) player.heard.add({frame.tick - 1, previous.view(event.text)});
      }
      change_presence(player, id, frame);
      if (player.present) frame.inputs.push_back(play(player, id, frame, scene));
    }
    jobs_.clear();
    for (const auto& [id, request] : previous.jobs) {
      auto& job = jobs_.emplace_back();
      job.request = previous.view(request);
      job.run(*game_);
      frame.job_results.push_back({id, job.failed, job.result});
    }
  }

 private:
  struct Actor {
    bool present = false;
    bool away = false;
    Reason removed = Reason::none;
    double wait_seconds = 0;
    PlayerInput input;
    std::vector<std::string> commands;
    HeardEvents heard;
  };

  void change_presence(Actor& player, PlayerId id, InputFrame& frame) {
    const auto about_every = [&](double seconds) { return random_.chance(1 / (seconds * hertz_)); };
    if (!player.present) {
      if (!about_every(1)) return;
      player = {.present = true, .input = {id, format_.axis_values(format_.quantise({}, {}))}};
      frame.joins.push_back({id, "bot", claims_});
    } else if (player.removed != Reason::none || about_every(20)) {
      player.present = false;
      frame.leaves.push_back({id, player.removed != Reason::none ? player.removed : Reason::left});
    } else if (about_every(player.away ? 1 : 20)) {
      player.away = !player.away;
      (player.away ? frame.away : frame.back).push_back(id);
    }
  }

  PlayerInput play(Actor& player, PlayerId id, InputFrame& frame, const Scene& scene) {
    auto& input = player.input;
    input.presses = {};
    if (player.away || (player.wait_seconds -= 1 / hertz_) > 0) return input;

    BotTurn turn{id, scene, random_};
    take_turn(game_, turn, player.heard);
    const auto state = format_.quantise(turn.input, {});
    for (std::size_t button = 0; button < max_buttons; ++button)
      input.presses[button] = state.held[button] && !input.held[button] ? 1 : 0;
    input.axes = format_.axis_values(state);
    input.held = state.held;
    input.view_lag = InputFormat::lag_value(random_.below(format_.lag_levels()));
    player.wait_seconds = turn.wait_seconds;
    player.commands = std::move(turn.commands);
    for (const auto& command : player.commands) {
      if (commands_.admits(command)) frame.commands.push_back({id, command});
    }
    return input;
  }

  const GameType* game_;
  std::string_view claims_;
  InputFormat format_;
  MessageTable commands_{game_->schema.commands};
  double hertz_;
  Random random_;
  std::vector<Actor> players_;
  std::deque<Job> jobs_;
};

// All that can be seen of a simulation after a step.
class Observer {
 public:
  struct Observation {
    Digest state;
    std::uint64_t shown = 0;  // the scene and the events
  };

  Observer(const GameType& game, Rate rate) : format_{game.schema, rate, rate}, scene_{game.schema} {}

  Observation observe(Simulation& simulation) {
    simulation.publish(scene_);
    packed_.pack(format_, simulation.tick(), scene_);
    Observation sight{digest_of(simulation.save()), hash_bytes(as_bytes(simulation.output().characters))};
    for (const auto& item : packed_.items()) {
      const auto state = packed_.state(item);
      const auto words = hash_bytes({reinterpret_cast<const std::uint8_t*>(state.data()), state.size_bytes()});
      sight.shown = Random{sight.shown + words + item.key + item.generation + (item.hidden ? 1 : 0)}.next();
    }
    return sight;
  }

  [[nodiscard]] const Scene& scene() const noexcept { return scene_; }

 private:
  SnapshotFormat format_;
  Scene scene_;
  PackedScene packed_;
};

// Leaves the allocator's free lists in a random order, so that a run's objects lie otherwise than they did before.
// Every other block stays allocated, or the free ones would merge again.
class ShuffledHeap {
 public:
  explicit ShuffledHeap(Random random) {
    std::vector<Buffer> freed;
    for (std::size_t size = 8; size <= 4096; size += size < 512 ? 16 : size / 4) {
      for (int count = 0; count < 256; ++count) {
        freed.emplace_back(size);
        kept_.emplace_back(size);
      }
    }
    for (auto left = static_cast<std::uint32_t>(freed.size()); left > 0; --left) {
      std::swap(freed[random.below(left)], freed.back());
      freed.pop_back();
    }
  }

 private:
  std::vector<Buffer> kept_;
};

class Checker {
 public:
  Checker(const GameType& game, const CheckOptions& options) : game_{&game}, options_{&options}, format_{game.schema} {}

  void play() {
    Simulation simulation{*game_, options_->setup, features_declared_by(*game_), 0};
    Observer observer{*game_, options_->setup.rate};
    Director director{*game_, options_->setup, options_->player_claims};
    FrameEncoder encoder{format_};
    for (InputFrame frame; frame.tick < options_->ticks && !simulation.output().result;) {
      director.fill(frame, observer.scene(), simulation.output());
      encoder.restart();
      const auto sealed = encoder.encode(frame);
      frames_.emplace_back(sealed.begin(), sealed.end());
      simulation.step(frame);
      sights_.push_back(observer.observe(simulation));
      // The early ones are for a match that ends soon.
      const bool early = frame.tick == 1 || frame.tick == 8 || frame.tick == 64;
      if (early || frame.tick % std::max<std::int64_t>(options_->ticks / save_points, 1) == 0) {
        states_[frame.tick] = simulation.save();
      }
    }
  }

  // Plays the frames after `from` again, and compares every tick.
  [[nodiscard]] std::optional<CheckFailure> replay(std::int64_t from, const std::string& explanation) const {
    const ShuffledHeap heap{Random{static_cast<std::uint64_t>(from)}};
    Simulation simulation{*game_, options_->setup, features_declared_by(*game_), 0};
    Observer observer{*game_, options_->setup.rate};
    FrameDecoder decoder{format_, options_->setup.room_size};
    InputFrame frame{.tick = from};
    try {
      if (from > 0) {
        simulation.load(states_.at(from));
        const auto loaded = digest_of(simulation.save());
        const auto& saved = sights_[static_cast<std::size_t>(from - 1)].state;
        if (loaded.whole != saved.whole)
          return CheckFailure{from, differing_part(simulation.save(), loaded.parts, saved.parts), explanation};
      }
      while (frame.tick < std::ssize(frames_)) {
        read_frame(decoder, frame);
        simulation.step(frame);
        if (auto failure = compare(simulation, observer, explanation)) return failure;
      }
    } catch (const std::exception& error) {
      return CheckFailure{frame.tick, {}, std::string{"Playing it again threw: "} + error.what()};
    }
    return std::nullopt;
  }

  // Plays them as a client that guesses every frame wrong: a copy steps ahead, and is put back to step the true frame.
  [[nodiscard]] std::optional<CheckFailure> roll_back() const {
    Simulation verified{*game_, options_->setup, features_declared_by(*game_), 0};
    SimulationCopy copy{*game_, options_->setup, features_declared_by(*game_)};
    Observer observer{*game_, options_->setup.rate};
    FrameDecoder decoder{format_, options_->setup.room_size};
    Random random{options_->setup.seed};
    InputFrame frame;
    try {
      while (frame.tick < std::ssize(frames_)) {
        read_frame(decoder, frame);
        auto& predicted = copy.restore(verified);
        predicted.step(frame);
        if (auto failure = compare(predicted, observer, rollback_fault())) return failure;
        if (!predicted.output().result) predicted.step(wrong_guess_after(frame, random));

        verified.step(frame);
        if (auto failure = compare(verified, observer, shared_state_fault)) return failure;
        auto hashed = verified.digest().parts;
        const auto& saved = sights_[static_cast<std::size_t>(frame.tick - 1)].state;
        hashed.front() = saved.parts.front();  // Tactus's own part has no revision
        if (hashed != saved.parts)
          return CheckFailure{frame.tick, differing_part(verified.save(), hashed, saved.parts), revision_fault};
      }
    } catch (const std::exception& error) {
      return CheckFailure{frame.tick, {}, std::string{"A rollback threw: "} + error.what()};
    }
    return std::nullopt;
  }

  [[nodiscard]] const std::map<std::int64_t, Buffer>& states() const noexcept { return states_; }

 private:
  static constexpr const char* shared_state_fault =
      "A second copy of the game changed the first. They share something: a global, a static, or a library's own "
      "state.";
  static constexpr const char* revision_fault = "A step changed that part, and did not bump its PartRevision.";

  [[nodiscard]] const char* rollback_fault() const noexcept {
    return game_->loads_in_place
               ? "The match went another way after a rollback. With loads_in_place, load must replace all that a "
                 "step can change, and each change of a part must bump its PartRevision."
               : "The match went another way after a rollback. A member is missing from save or load, "
                 "or two copies of the game share something.";
  }

  // Moves the frame on to the next tick's.
  void read_frame(FrameDecoder& decoder, InputFrame& frame) const {
    BitReader sealed{frames_[static_cast<std::size_t>(frame.tick)]};
    if (!decoder.decode(take_frame(sealed), frame)) throw std::length_error{"the bot made too large a command"};
  }

  // With the first run, at the simulation's tick.
  [[nodiscard]] std::optional<CheckFailure> compare(Simulation& simulation, Observer& observer,
                                                    const std::string& explanation) const {
    const auto now = observer.observe(simulation);
    const auto& before = sights_[static_cast<std::size_t>(simulation.tick() - 1)];
    if (now.state.whole == before.state.whole && now.shown == before.shown) return std::nullopt;
    return CheckFailure{simulation.tick(), differing_part(simulation.save(), now.state.parts, before.state.parts),
                        explanation};
  }

  // The same players, who press at random and repeat their commands.
  [[nodiscard]] InputFrame wrong_guess_after(const InputFrame& frame, Random& random) const {
    InputFrame guess{.tick = frame.tick + 1, .inputs = frame.inputs, .commands = frame.commands};
    for (auto& input : guess.inputs) {
      for (std::size_t button = 0; button < format_.button_count(); ++button) {
        input.held[button] = random.chance(0.5);
        input.presses[button] = input.held[button] ? 1 : 0;
      }
    }
    return guess;
  }

  const GameType* game_;
  const CheckOptions* options_;
  InputFormat format_;
  std::vector<Buffer> frames_;
  std::vector<Observer::Observation> sights_;
  std::map<std::int64_t, Buffer> states_;
};

}  // namespace

std::optional<CheckFailure> check_determinism(const GameType& game, const CheckOptions& options) {
  Checker checker{game, options};
  // Long enough for even a clock of whole seconds to read differently.
  const auto later = Clock::now() + std::chrono::milliseconds{1100};
  checker.play();
  std::this_thread::sleep_until(later);

  if (auto failure =
          checker.replay(0,
                         "The same frames gave another match. The game reads something besides its tick: a clock, "
                         "a global, memory that was never set, or the order of addresses.")) {
    return failure;
  }
  for (const auto& [tick, state] : checker.states()) {
    auto failure =
        checker.replay(tick, "The match went another way after a save and load at tick " + std::to_string(tick) +
                                 ". A member is missing from save or load, or a loaded container has another order.");
    if (failure) return failure;
  }
  return checker.roll_back();
}

}  // namespace tactus
