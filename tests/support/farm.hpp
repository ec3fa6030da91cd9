#pragma once

#include <map>

#include "script.hpp"

namespace tactus::testing {

// A game to be saved. It keeps a list of all that it is told, and does what commands and the backend's messages say.
class Farm : public Game {
 public:
  static constexpr std::string_view name = "farm";
  static constexpr bool moves_between_threads = true;
  static Schema schema() { return Script::schema(); }
  static std::vector<GameOption> options() { return {GameOption::integer("fields", 3, 1, 9, "How many")}; }
  static std::vector<GameFeature> features() {
    return {GameFeature::backend_messages, GameFeature::pause, GameFeature::speed};
  }
  static std::string work(std::string_view request) { return std::string{request} + " done"; }

  explicit Farm(RoomSetup given) : setup{std::move(given)} {}

  void step(Tick& tick) override {
    ++steps;
    for (const auto& join : tick.joins()) log.push_back("+" + (names[join.player] = join.name));
    for (const auto player : tick.away()) log.push_back(names.at(player) + " away");
    for (const auto player : tick.back()) log.push_back(names.at(player) + " back");
    for (const auto& [player, reason] : tick.leaves())
      log.push_back(names.extract(player).mapped() + " " + std::string{name_of(reason)});
    if (tick.inputs().size() != names.size()) throw std::logic_error{"not every player has an input"};
    for (const auto& result : tick.job_results()) log.emplace_back(result.data);
    for (const auto& command : tick.commands()) obey(tick, command.data);
    for (const auto& message : tick.backend_messages()) obey(tick, message.data);
  }
  void publish(Scene& scene) const override { scene.edit_room().set(clock_field, static_cast<double>(log.size())); }
  void save(Writer& out) const override {
    if (!log.empty() && log.back() == "spoil") throw std::runtime_error{"it has gone off"};
    out.part("farm");
    out.write(steps, names, log);
  }
  void load(Reader& in) override {
    in.part("farm");
    in.read(steps, names, log);
  }

  RoomSetup setup;
  std::int64_t steps = 0;
  std::map<PlayerId, std::string> names;
  std::vector<std::string> log;

 private:
  void obey(Tick& tick, std::string_view order) {
    log.emplace_back(order);
    const auto has = [&](std::string_view word) { return order.find(word) != std::string_view::npos; };
    if (has("save")) tick.save_room("by game");
    if (has("kick")) tick.kick(0, "");
    if (has("pause")) tick.set_paused(true);
    if (has("hurry")) tick.set_speed(2);
    if (has("plough")) tick.start_job(1, "ploughing");
    if (has("post")) tick.post_to_backend(order);
    if (has("loot")) tick.set_private_result(order);
    if (has("end")) tick.end_match("harvested");
    if (has("throw")) throw std::runtime_error{"told to"};
  }
};

// It asks to be told of recoveries.
class WatchfulFarm : public Farm {
 public:
  static std::vector<GameFeature> features() {
    return {GameFeature::backend_messages, GameFeature::pause, GameFeature::recovery_notice};
  }

  using Farm::Farm;

  void step(Tick& tick) override {
    if (tick.recovered()) log.emplace_back("recovered");
    Farm::step(tick);
  }
};

// Its next version, with more state, other options, another schema and fewer features.
class LargerFarm final : public Farm {
 public:
  static constexpr std::string_view version = "2";
  static Schema schema() {
    auto changed = Farm::schema();
    changed.max_rewind = 200ms;
    return changed;
  }
  static std::vector<GameOption> options() { return {GameOption::integer("barns", 2, 1, 9, "How many")}; }
  static std::vector<GameFeature> features() { return {GameFeature::backend_messages}; }

  using Farm::Farm;

  void save(Writer& out) const override {
    Farm::save(out);
    out.write(cows);
  }
  void load(Reader& in) override {
    Farm::load(in);
    if (in.game_version() == "1") {
      cows = 12;
    } else {
      in.read(cows);
    }
  }

  std::int32_t cows = 0;
};

}  // namespace tactus::testing
