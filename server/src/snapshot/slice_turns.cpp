#include "snapshot/slice_turns.hpp"

#include <cmath>

namespace tactus {
namespace {

constexpr std::uint32_t new_word_cost = 3;

// Some slices, and the words that they hold for one client.
class Choice {
 public:
  using Words = std::array<std::uint32_t, slice_count>;

  explicit Choice(const Words& words_in) noexcept : words_in_{&words_in} {}

  void add(std::size_t slice) noexcept {
    if (!slices_[slice]) words_ += (*words_in_)[slice];
    slices_.set(slice);
  }
  [[nodiscard]] Choice with(Turn turn) const noexcept {
    auto more = *this;
    for (std::size_t step = 0; step < turn.count; ++step) more.add((turn.first + step) % slice_count);
    return more;
  }

  [[nodiscard]] Slices slices() const noexcept { return slices_; }
  [[nodiscard]] double words() const noexcept { return words_; }

 private:
  const Words* words_in_;
  Slices slices_;
  std::uint32_t words_ = 0;
};

}  // namespace

Slices SliceTurns::choose(SlicedScene& scene, const AckedScenes& acked, Slices own, std::int64_t budget_bits) noexcept {
  const auto affordable = static_cast<double>(budget_bits) / bits_per_word_;
  Choice::Words words_in{};
  Choice first{words_in};
  for (std::size_t step = 0; step < slice_count; ++step) {
    const auto slice = (next_ + step) % slice_count;
    const auto& load = scene.loads[slice];
    words_in[slice] = acked.of(slice).newest == AckedTicks::never ? new_word_cost * load.words : load.restless_words;
    if (words_in[slice] == 0 || (own[slice] && first.words() + words_in[slice] <= affordable / 2)) first.add(slice);
  }

  Turn turn{.first = next_};
  auto chosen = first;
  for (; !chosen.slices().all() && chosen.words() < affordable; ++turn.count) chosen.add(turn.end());

  // Another's turn will do if it is about as large, and passes over no slice that is due.
  const auto will_do = [&](Turn other) {
    return other.slices()[next_] && std::abs(first.with(other).words() - chosen.words()) <= chosen.words() / 4;
  };
  if (!chosen.slices().all() && turn.count > 0) {
    const auto begun = std::span{scene.turns}.first(scene.turn_count);
    if (const auto joined = std::ranges::find_if(begun, will_do); joined != begun.end()) {
      chosen = first.with(turn = *joined);
    } else if (scene.turn_count < scene.turns.size()) {
      scene.turns[scene.turn_count++] = turn;
    }
  }
  next_ = turn.end();
  words_ = chosen.words();
  return chosen.slices();
}

}  // namespace tactus
