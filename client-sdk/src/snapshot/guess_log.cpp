#include "snapshot/guess_log.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/scene_builder.hpp"

namespace tactus {
namespace {

// In steps of a field's precision. The guess began from a rounded scene, and is compared with another.
constexpr double tolerated_steps = 2;

// A real has no precision of its own. Its sums lose some of a float's, most of all when they come near 0.
double precision_at(const Cell& cell, double value) noexcept {
  return cell.type == Cell::Type::real ? 1e-5 * std::max(std::abs(value), 1.0) : cell.precision;
}

}  // namespace

void GuessLog::begin_replay(std::int64_t from, SceneInterpolator& base) {
  std::swap(latest_, earlier_);
  latest_.list.clear();
  latest_.numbers.clear();

  Verdict verdict;
  for (const auto& guess : earlier_.list) {
    if (guess.tick != from) continue;
    const auto* entity = find_entity(base.scene(), guess.entity);
    verdict.is_wrong = verdict.is_wrong || entity == nullptr;
    if (entity == nullptr) continue;
    reconcile(earlier_.numbers.data() + guess.first_number, *entity, base, verdict);
    note(from, *entity);
  }

  if (from <= judged_through_) return;
  judged_through_ = from;
  if (!verdict.is_wrong) return;
  ++mispredictions_;
  latest_size_ = verdict.size;
  largest_size_ = std::max(largest_size_, verdict.size);
}

// The comparisons are written so that a guess of NaN is wrong, has no size, and is not kept.
void GuessLog::reconcile(const double* guessed, const Entity& entity, SceneInterpolator& base, Verdict& verdict) const {
  const auto& cells = SceneBuilder::layout(entity).cells;
  const auto judge = [&](double error, double tolerance) { verdict.is_wrong |= !(error <= tolerance); };
  const auto keep = [&](std::size_t index, double value) { SceneBuilder::cells(base.edit(entity))[index] = value; };
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const auto& cell = cells[index];
    if (cell.type == Cell::Type::rotation) {
      const auto [x, y, z, w] = SceneBuilder::rotation_in(entity, index);
      const auto dot = std::abs(x * guessed[0] + y * guessed[1] + z * guessed[2] + w * guessed[3]);
      judge(std::sqrt(2 - 2 * std::min(dot, 1.0)), tolerated_steps * std::ldexp(4.0, -static_cast<int>(cell.size)));
      guessed += 4;
    }
    if (!cell.is_number()) continue;

    const auto guess = *guessed++;
    const auto actual = SceneBuilder::cells(entity)[index];
    if (cell.is_owner_only && entity.owner != player_) continue;
    if (cell.type == Cell::Type::angle) {
      const auto step = 2 * std::numbers::pi / cell.size;
      const auto offset = std::remainder(guess - actual, 2 * std::numbers::pi);
      judge(std::abs(offset), tolerated_steps * step);
      if (std::abs(offset) <= step / 2 && guess >= 0 && guess < 2 * std::numbers::pi) keep(index, guess);
      continue;
    }

    const auto shown = std::clamp(guess, cell.min, cell.max);
    const auto error = std::abs(shown - actual);
    const auto precision = precision_at(cell, actual);
    const bool is_whole = cell.type == Cell::Type::integer;
    judge(error, is_whole ? 0.5 : tolerated_steps * precision);
    if (!is_whole && error > verdict.size) verdict.size = error;
    if (!is_whole && error <= precision / 2) keep(index, shown);
  }
}

void GuessLog::note(std::int64_t tick, const Entity& entity) {
  auto& numbers = latest_.numbers;
  latest_.list.push_back({tick, identity_of(entity), numbers.size()});
  const auto& cells = SceneBuilder::layout(entity).cells;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index].type == Cell::Type::rotation) {
      const auto [x, y, z, w] = SceneBuilder::rotation_in(entity, index);
      numbers.insert(numbers.end(), {x, y, z, w});
    } else if (cells[index].is_number()) {
      numbers.push_back(SceneBuilder::cells(entity)[index]);
    }
  }
}

void GuessLog::fill(ClientStats& stats) const noexcept {
  stats.mispredictions = mispredictions_;
  stats.misprediction_size = latest_size_;
  stats.max_misprediction_size = largest_size_;
}

}  // namespace tactus
