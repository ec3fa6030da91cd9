#include "snapshot/guess_log.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene_builder.hpp"

namespace tactus {
namespace {

// In steps of a field's precision. The guess began from a rounded scene, and is compared with another.
constexpr double tolerated_steps = 2;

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
void GuessLog::reconcile(const double* guessed, const Entity& entity, SceneInterpolator& base, Verdict& verdict) {
  const auto fields = SceneBuilder::fields(entity);
  const auto judge = [&](double error, double tolerance) { verdict.is_wrong |= !(error <= tolerance); };
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const auto& field = fields[index];
    if (field.type == Field::Type::text) continue;
    if (field.type == Field::Type::rotation) {
      const auto [x, y, z, w] = entity.rotation(index);
      const auto dot = std::abs(x * guessed[0] + y * guessed[1] + z * guessed[2] + w * guessed[3]);
      judge(std::sqrt(2 - 2 * std::min(dot, 1.0)), tolerated_steps * std::ldexp(4.0, -static_cast<int>(field.size)));
      guessed += 4;
      continue;
    }

    const auto guess = *guessed++;
    if (field.type == Field::Type::angle) {
      const auto step = 2 * std::numbers::pi / field.size;
      const auto offset = std::remainder(guess - entity.number(index), 2 * std::numbers::pi);
      judge(std::abs(offset), tolerated_steps * step);
      if (std::abs(offset) <= step / 2 && guess >= 0 && guess < 2 * std::numbers::pi)
        base.edit(entity).set(index, guess);
      continue;
    }

    const auto shown = std::clamp(guess, field.min, field.max);
    const auto error = std::abs(shown - entity.number(index));
    const bool is_scalar = field.type == Field::Type::scalar;
    judge(error, is_scalar ? tolerated_steps * field.precision : 0.5);
    if (is_scalar && error > verdict.size) verdict.size = error;
    if (is_scalar && error <= field.precision / 2) base.edit(entity).set(index, shown);
  }
}

void GuessLog::note(std::int64_t tick, const Entity& entity) {
  auto& numbers = latest_.numbers;
  latest_.list.push_back({tick, identity_of(entity), numbers.size()});
  const auto fields = SceneBuilder::fields(entity);
  for (std::size_t index = 0; index < fields.size(); ++index) {
    if (fields[index].type == Field::Type::rotation) {
      const auto [x, y, z, w] = entity.rotation(index);
      numbers.insert(numbers.end(), {x, y, z, w});
    } else if (fields[index].type != Field::Type::text) {
      numbers.push_back(entity.number(index));
    }
  }
}

void GuessLog::fill(ClientStats& stats) const noexcept {
  stats.mispredictions = mispredictions_;
  stats.misprediction_size = latest_size_;
  stats.max_misprediction_size = largest_size_;
}

}  // namespace tactus
