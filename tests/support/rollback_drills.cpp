#include "rollback_drills.hpp"

#include <set>

#include "bots/smoothness.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

constexpr double duel_display_hz = 120;

// Presses at each new signal on its screen, and watches for the press to show.
class Duellist {
 public:
  void on_frame(Client& client, const Frame& frame, TimePoint present) {
    client.set_input({});
    meter_.observe(client, frame, present, 0, smoothness_);
    for (const auto& event : frame.events()) {
      ++seen.events;
      if (!events_.emplace(event.data).second) ++seen.events_twice;
    }
    seen.events_cancelled += static_cast<int>(frame.cancelled_events().size());
    if (frame.own_entity() == nullptr) return;

    const auto shown = frame.own_entity()->integer(Reflexes::presses);
    if (shown < std::exchange(shown_, shown)) undone_.insert(shown);
    if (pressed_at_ && shown == seen.presses)
      seen.press_to_screen_seconds.add(to_seconds(present - *std::exchange(pressed_at_, std::nullopt)));

    const auto signal = frame.room().integer(0);
    if (std::exchange(signal_, signal) == signal || signal < first_signal || signal > last_signal) return;
    client.set_input({.buttons = 1});
    pressed_at_ = present - from_seconds(1 / duel_display_hz);  // the time of this call, on the client's clock
    ++seen.presses;
  }

  [[nodiscard]] Duel finish(const Client& client) {
    seen.undone = static_cast<int>(undone_.size());
    seen.judder = smoothness_.judder;
    seen.stats = client.stats();
    return seen;
  }

  Duel seen;
  std::int64_t first_signal = 8;
  std::int64_t last_signal = 0;

 private:
  std::int64_t signal_ = 0;
  std::int64_t shown_ = 0;
  std::optional<TimePoint> pressed_at_;
  std::set<std::int64_t> undone_;
  std::set<std::string> events_;
  SmoothnessMeter meter_;
  Smoothness smoothness_;
};

}  // namespace

Schema Reflexes::schema() {
  const auto count = [](const char* field) { return tactus::Field::integer(field, 0, INT32_MAX); };
  return {.buttons = {"press"}, .kinds = {{"hand", {count("presses")}}}, .room = {count("signal")}};
}

void Reflexes::step(Tick& tick) {
  tick_ = tick.number();
  for (const auto& input : tick.inputs()) {
    auto& ticks = press_ticks.at(input.player);
    for (int press = 0; press < input.presses[0]; ++press) {
      ticks.push_back(tick_);
      tick.emit(std::to_string(input.player) + " pressed " + std::to_string(ticks.size()));
    }
  }
}

void Reflexes::publish(Scene& scene) const {
  const auto signal = tick_ / signal_ticks;
  scene.edit_room().set(0, static_cast<double>(signal));
  for (const auto& player : scene.players())
    scene.add(0, {player.id}, {.owner = player.id}).set(presses, static_cast<double>(press_ticks.at(player.id).size()));
}

void Reflexes::save(Writer& out) const {
  out.part("all");
  out.write(tick_, press_ticks);
}

void Reflexes::load(Reader& in) {
  in.part("all");
  in.read(tick_, press_ticks);
}

Duel measure_duel(const Link& link, const ClientOptions& client, Duration length, std::uint64_t seed) {
  std::array<Duellist, 2> duellists;
  Harness harness{GameType::of<Reflexes>(),
                  {.server = {.mode = Mode::lockstep, .room_size = Reflexes::seats}, .seed = seed}};
  std::vector<Client*> clients;
  for (auto& duellist : duellists) {
    duellist.last_signal = duellist.first_signal + Rate{60}.slots_in(length) / Reflexes::signal_ticks - 1;
    const auto on_frame = [&](Client& own, const Frame& frame, TimePoint present) {
      duellist.on_frame(own, frame, present);
    };
    // Displays are never quite at their rate, so the presses fall on every phase of a tick.
    clients.push_back(&harness
                           .join({.client = client,
                                  .link = clients.empty() ? link : Link::lan(),
                                  .display_hz = duel_display_hz,
                                  .clock_speed = clients.empty() ? 1.0003 : 0.9998,
                                  .on_frame = on_frame})
                           .client());
  }
  harness.run_for(length + 6s);

  auto duel = duellists[0].finish(*clients[0]);
  duel.stats.desyncs += clients[1]->stats().desyncs;
  duel.events_twice += duellists[1].seen.events_twice;
  const auto& ticks = harness.game<Reflexes>()->press_ticks;
  for (std::size_t signal = 0; signal < std::min(ticks[0].size(), ticks[1].size()); ++signal) {
    ++duel.signals;
    if (std::abs(ticks[0][signal] - ticks[1][signal]) > 1) ++duel.split_heats;
  }
  return duel;
}

Schema LargeWorld::schema() { return {.buttons = {"dig"}}; }

std::vector<GameOption> LargeWorld::options() {
  return {GameOption::integer("bytes", 8'000'000, 1, max_state_bytes, "The size of the map"),
          GameOption::integer("random_percent", 50, 0, 100, "How much of it does not compress"),
          GameOption::integer("changes", 50, 0, 1000, "Bytes that change on each tick"),
          GameOption::integer("marked", 0, 0, 1, "Whether the map has a revision")};
}

LargeWorld::LargeWorld(const RoomSetup& setup)
    : is_marked_{setup.options.integer("marked") == 1},
      changes_{setup.options.integer("changes")},
      bytes_{static_cast<std::size_t>(setup.options.integer("bytes"))},
      random_share_{static_cast<double>(setup.options.integer("random_percent")) / 100} {}

// The map is made in the first step, so that a client cannot have it without a download.
void LargeWorld::step(Tick& tick) {
  Random random{static_cast<std::uint64_t>(number = tick.number())};
  auto changes = changes_;
  if (map.empty()) {
    constexpr std::size_t stretch = 1000;
    map.resize(bytes_);
    for (std::size_t at = 0; at < bytes_; ++at) {
      if (static_cast<double>(at % stretch) < random_share_ * stretch)
        map[at] = static_cast<std::uint8_t>(random.next());
    }
    ++changes;
  }
  for (const auto& input : tick.inputs()) changes += input.presses[0];
  if (changes > 0) revision_.bump();
  for (; changes > 0; --changes) ++map[random.below(static_cast<std::uint32_t>(bytes_))];
}

void LargeWorld::save(Writer& out) const {
  out.part("tick");
  out.write(number);
  if (!is_marked_) out.part("map");
  if (is_marked_ && !out.part_if_changed("map", revision_)) return;
  out.write(map);
  ++map_saves;
}

void LargeWorld::load(Reader& in) {
  in.part("tick");
  in.read(number);
  if (!is_marked_) in.part("map");
  if (is_marked_ && !in.part_if_changed("map", revision_)) return;
  in.read(map);
  ++map_loads;
}

Link fast_link() { return {.latency = 15ms, .bytes_per_second = 50e6 / 8, .queue = 50ms}; }

Duration measure_late_join(const Link& link, const GameOptions::Values& options, std::uint64_t seed) {
  Harness harness{GameType::of<LargeWorld>(),
                  {.server = {.mode = Mode::lockstep, .game_options = options}, .seed = seed}};
  // The first player only keeps the room open.
  auto& first = harness.join();
  if (!harness.run_until([&] { return first.client().match() != nullptr; })) return Duration::max();
  first.pause(1h);
  harness.run_for(500ms);

  const auto began = harness.now();
  const auto& client = harness.join({.link = link}).client();
  static_cast<void>(harness.run_until([&] { return client.state() != ClientState::connecting; }, 5min));
  const bool plays = client.state() == ClientState::playing && client.stats().desyncs == 0;
  return plays ? harness.now() - began : Duration::max();
}

}  // namespace tactus::testing
