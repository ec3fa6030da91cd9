#include "snapshot/slice_turns.hpp"

#include <cmath>

namespace tactus {
namespace {

constexpr std::uint32_t new_word_load = 3;
constexpr std::uint32_t exit_load = 4;
// For each snapshot, as headers and the player's own records may use up a small budget.
constexpr double least_load = 16;

double load_of(Turn turn, const SlicedScene::Loads& loads) noexcept {
  std::uint32_t load = 0;
  for (std::size_t step = 0; step < turn.count; ++step) load += loads[(turn.first + step) % slice_count];
  return load;
}

}  // namespace

std::size_t SlicedScene::age_class_of(std::int64_t tick) const noexcept {
  const auto age = static_cast<std::uint64_t>(tick_ - std::min(tick, tick_));
  return std::min<std::size_t>(static_cast<std::size_t>(std::bit_width(age)), age_classes - 1);
}

void SlicedScene::weigh(const SceneLog& log) noexcept {
  *this = {};
  tick_ = log.tick();
  for (const auto& entry : log.entries()) {
    if (entry.is_hidden()) continue;
    const auto slice = slice_of(entry.key);
    const auto words = static_cast<std::uint32_t>(entry.table->state_words());
    words_[slice] += words;
    news_[age_class_of(entry.resting_since)][slice] += words;
    news_[age_class_of(entry.public_since)][slice] += (new_word_load - 1) * words;
  }
  const auto& exits = log.exits();
  for (std::size_t index = 0; index < exits.size(); ++index)
    news_[age_class_of(exits[index].tick)][slice_of(exits[index].key)] += exit_load;
  for (std::size_t age = 1; age < age_classes; ++age)
    std::ranges::transform(news_[age], news_[age - 1], news_[age].begin(), std::plus{});
}

SlicedScene::Loads SlicedScene::loads_for(const AckedScenes& acked) const noexcept {
  Loads loads{};
  for (std::size_t slice = 0; slice < slice_count; ++slice) {
    const auto newest = acked.of(slice).newest;
    loads[slice] = newest == AckedTicks::never ? new_word_load * words_[slice] + exit_load
                                               : news_[age_class_of(newest + 1)][slice];
  }
  return loads;
}

Slices SliceTurns::choose(SlicedScene& scene, const AckedScenes& acked, std::int64_t budget_bits) noexcept {
  const auto loads = scene.loads_for(acked);
  const auto affordable = static_cast<double>(budget_bits) / bits_per_word_;
  owed_load_ += least_load;
  Turn turn{.first = next_};
  for (load_ = 0; turn.count < slice_count; ++turn.count) {
    const auto load = loads[turn.end()];
    if (load > 0 && load_ >= affordable && load_ + load > owed_load_) break;
    load_ += load;
  }

  // Another's turn will do if it is about as large, and passes over no slice that is due.
  const auto will_do = [&](Turn other) {
    return other.slices()[next_] && std::abs(load_of(other, loads) - load_) <= load_ / 4;
  };
  if (load_ > 0 && turn.count < slice_count) {
    const auto joined = std::ranges::find_if(scene.turns(), will_do);
    if (joined == scene.turns().end()) {
      scene.add_turn(turn);
    } else {
      load_ = load_of(turn = *joined, loads);
    }
  }
  owed_load_ = turn.count == slice_count ? 0 : std::max(owed_load_ - load_, 0.0);
  next_ = turn.end();

  auto chosen = turn.slices();
  for (std::size_t slice = 0; slice < slice_count; ++slice) {
    if (loads[slice] == 0) chosen.set(slice);
  }
  return chosen;
}

}  // namespace tactus
