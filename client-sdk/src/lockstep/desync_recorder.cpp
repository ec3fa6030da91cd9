#include "lockstep/desync_recorder.hpp"

#include <charconv>
#include <fstream>

#include "platform/file_system.hpp"

namespace tactus {
namespace {

// As far back as the server can place a desync.
constexpr Duration kept_time = std::chrono::seconds{10};
constexpr std::size_t max_kept_bytes = std::size_t{512} << 20U;

// A recording's name has the seed too, so the two are easy to pair.
std::string desync_file_name(const Seating& seating, std::int64_t tick) {
  std::array<char, 16> digits{};
  const std::string seed{digits.data(),
                         std::to_chars(digits.data(), digits.data() + digits.size(), seating.origin->seed, 16).ptr};
  return std::string(digits.size() - seed.size(), '0') + seed + "-player-" + std::to_string(seating.player) + "-tick-" +
         std::to_string(tick) + ".desync";
}

}  // namespace

void DesyncRecorder::keep(Simulation& simulation) {
  Buffer state;
  while (recent_bytes_ > max_kept_bytes || std::ssize(recent_) > seating_->tick_rate.slots_in(kept_time)) {
    state = std::move(recent_.front().state);
    recent_bytes_ -= state.size();
    recent_.pop_front();
  }
  simulation.save(state);
  recent_bytes_ += state.size();
  recent_.push_back({simulation.tick(), std::move(state)});
}

void DesyncRecorder::note_first_bad_tick(std::int64_t tick) {
  desync_ = {*seating_};
  const auto kept = std::ranges::find(recent_, tick, &Kept::tick);
  if (kept != recent_.end()) desync_.client_states[tick] = kept->state;
}

std::string DesyncRecorder::write(Simulation& wrong, Simulation& repaired) {
  if (!has_file_system) return {};
  desync_.client_states[wrong.tick()] = wrong.save();
  desync_.server_states[repaired.tick()] = repaired.save();
  const auto path = folder_ / desync_file_name(*seating_, desync_.client_states.begin()->first);
  const auto bytes = encode(std::exchange(desync_, {}));
  return (std::ofstream{path, std::ios::binary} << as_text(bytes)).flush() ? path.string() : std::string{};
}

}  // namespace tactus
