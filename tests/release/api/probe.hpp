#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>

#include <tactus/game.hpp>

namespace release {

using namespace std::chrono_literals;
using namespace tactus;

// The least that a game can be.
class Bare final : public Game {
 public:
  explicit Bare(const RoomSetup& /*setup*/) {}
  static Schema schema() { return {.room = {Field::integer("steps", 0, 1'000'000)}}; }
  void step(Tick& /*tick*/) override { ++steps_; }
  void publish(Scene& scene) const override { scene.edit_room().set(0, steps_); }

 private:
  double steps_ = 0;
};

// A game that uses all that a game can, on its players' commands, and notes what it is told.
class Probe final : public Game {
 public:
  static constexpr std::string_view name = "probe";
  static constexpr std::string_view version = "7";
  enum KindName : std::uint8_t { pawn, marker };
  enum PawnField : std::uint8_t { x, facing, label };
  static constexpr EntityId secret{100, 3};
  static constexpr EntityId nearby{101, 0};
  static constexpr EntityId distant{102, 0};

  // Outside the saved state, and never read by a step.
  struct Notes {
    RoomSetup setup;
    std::vector<std::string> told;
    PlayerInput input;
    double seen_tick = 0;
    std::int64_t longest_step = 0;
    std::int64_t longest_backlog = 0;
    std::optional<double> closing_in;
    Duration offered{};
    bool loaded = false;
  };

  explicit Probe(const RoomSetup& setup) : notes_{setup}, random_{setup.seed}, title_{setup.options.text("title")} {}

  static Schema schema() {
    return {
        .axes = {Field::scalar("push", -1, 1, 0.01), Field::angle("aim"), Field::integer("gear", 0, 5)},
        .buttons = {"crouch", "jump"},
        .kinds = {{"pawn", {Field::scalar("x", -1e4, 1e4, 0.001), Field::rotation("facing"), Field::text("label", 16)}},
                  {"marker", {}}},
        .room = {Field::integer("tick", 0, 1'000'000), Field::text("title", 16)},
        .player = {Field::integer("jumps", 0, 1000)},
        .max_rewind = 500ms};
  }
  static std::vector<GameOption> options() { return {GameOption::text("title", "untitled", "Shown to all")}; }
  static std::vector<GameMetric> metrics() {
    return {GameMetric::counter("points", "Points scored."), GameMetric::gauge("pawns", "Pawns in play.")};
  }

  static void bot(BotTurn& turn) {
    turn.input.axes[0] = turn.random.between(0.5, 1);
    if (turn.scene.entity_of(turn.player) != nullptr) turn.commands.emplace_back("score");
    turn.wait_seconds = 0.1;
  }

  // The label differs from the server's, so that a test can tell a predicted pawn.
  static void predict(Prediction& step) {
    const auto* own = step.scene().entity_of(step.input().player);
    if (own == nullptr || step.number() <= 0) return;
    const auto moved = own->number(x) + step.input().axes[0] * step.seconds();
    (step.input().presses[1] > 0 ? step.teleport(*own) : step.edit(*own)).set(x, moved).set(label, "guessed");
  }

  static std::string work(std::string_view request) {
    if (request == "fail") throw std::runtime_error{"no luck"};
    return "did " + std::string{request};
  }

  void step(Tick& tick) override {
    static_assert(!std::is_copy_constructible_v<Span>);
    const Span span = tick.span("probing");
    take_notes(tick);
    number_ = tick.number();
    dice_ = {dice_[1], random_.below(6)};
    for (const Leave& leave : tick.leaves())
      std::erase_if(pawns_, [&](auto& each) { return each.player == leave.player; });
    for (const Join& join : tick.joins()) pawns_.push_back({join.player});
    for (const PlayerInput& input : tick.inputs()) {
      auto& own = *std::ranges::find(pawns_, input.player, &Pawn::player);
      own.position += input.axes[0] * tick.seconds();
      own.jumps = static_cast<std::uint8_t>(own.jumps + input.presses[1]);
      own.crouching = input.held[0];
    }
    for (const Command& command : tick.commands()) obey(tick, command);
    tick.set_gauge(1, static_cast<double>(pawns_.size()));
    if (tick.closing_in() == 0.0) tick.end_match("drained");
  }

  void publish(Scene& scene) const override {
    scene.edit_room().set(0, static_cast<double>(number_)).set(1, title_);
    for (const auto& each : pawns_) {
      scene.add(pawn, {each.player, 1}, {.owner = each.player, .teleports = each.jumps})
          .set(x, each.position)
          .set(facing, Rotation{0, 0.6, 0, 0.8})
          .set(label, each.crouching ? "low" : "tall");
      scene.edit_player(each.player).set(0, each.jumps);
      scene.set_view(each.player, {0, 0}, 50);
    }
    scene.add(marker, secret, {.hidden = true});
    scene.show(secret, 0);
    scene.show(secret, spectators);
    scene.add(marker, nearby, {.place = Place{3, 4}, .priority = 2});
    scene.add(marker, distant, {.place = Place{300, 400}});
  }

  void idle(Duration available) override { notes_.offered += available; }

  void save(Writer& out) const override {
    out.part("world");
    out.write(number_, random_, title_, dice_);
    out.part("pawns");
    out.write(pawns_);
  }

  void load(Reader& in) override {
    in.part("world");
    in.read(number_, random_, title_, dice_);
    in.part("pawns");
    in.read(pawns_);
    in.require(pawns_.size() <= max_room_size, "too many pawns");
    notes_.loaded = true;
  }

  [[nodiscard]] const Notes& notes() const { return notes_; }
  [[nodiscard]] bool was_told(std::string_view news) const { return std::ranges::count(notes_.told, news) == 1; }

 private:
  struct Pawn {
    PlayerId player = 0;
    double position = 0;
    std::uint8_t jumps = 0;
    bool crouching = false;
    KindName kind = pawn;

    static auto members(auto& self) {
      return std::tie(self.player, self.position, self.jumps, self.crouching, self.kind);
    }
  };

  void take_notes(Tick& tick) {
    const auto note = [&](const char* what, std::uint32_t id, std::string_view detail = {}) {
      notes_.told.push_back(what + (" " + std::to_string(id)) + (detail.empty() ? "" : " ") + std::string{detail});
    };
    for (const auto& join : tick.joins()) note("join", join.player, std::string{join.name} + std::string{join.claims});
    for (const auto& leave : tick.leaves()) note("leave", leave.player, name_of(leave.reason));
    for (const auto player : tick.away()) note("away", player);
    for (const auto player : tick.back()) note("back", player);
    for (const JobResult& job : tick.job_results()) note(job.failed ? "failed" : "done", job.id, job.data);
    for (const auto& input : tick.inputs()) {
      if (input.presses[1] == 0) continue;
      notes_.input = input;
      notes_.seen_tick = tick.seen_by(input).room().number(0);
    }
    notes_.longest_step = std::max(notes_.longest_step, tick.ticks());
    notes_.longest_backlog = std::max(notes_.longest_backlog, tick.backlog());
    notes_.closing_in = tick.closing_in();
  }

  static void obey(Tick& tick, const Command& command) {
    if (command.data == "shout") tick.emit("to all");
    if (command.data == "whisper") tick.emit_to(command.player, "to one");
    if (command.data == "team") tick.emit_to(std::array<PlayerId, 2>{1, spectators}, "to some");
    if (command.data == "score") tick.count(0);
    if (command.data == "bonus") tick.count(0, 10);
    if (command.data == "job") tick.start_job(1, "sums");
    if (command.data == "bad job") tick.start_job(2, "fail");
    if (command.data == "forgive") tick.forgive_backlog();
    if (command.data == "kick") tick.kick(command.player, "as asked");
    if (command.data == "end") tick.end_match("a draw");
    if (command.data == "crash") throw std::runtime_error{"as asked"};
  }

  Notes notes_;
  std::int64_t number_ = 0;
  Random random_;
  std::string title_;
  std::array<std::uint32_t, 2> dice_{};
  std::vector<Pawn> pawns_;
};

}  // namespace release
