#include "rollback/correction_fader.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace tactus {
namespace {

// Any more entities jump.
constexpr std::size_t max_fading_entities = 4096;

}  // namespace

CorrectionFader::CorrectionFader(const Schema& schema, Duration correction_time)
    : time_constant_{to_seconds(correction_time)}, agreed_scene_{schema}, before_{schema}, after_{schema} {}

void CorrectionFader::begin(const PackedScene& shown, const Simulation& agreed) {
  if (time_constant_ == 0 || has_begun_) return;
  shown_ = shown;
  agreed.publish(agreed_scene_);
  agreed_.clear();
  for (const auto& entity : agreed_scene_.entities()) agreed_.push_back(identity_of(entity));
  if (!std::ranges::is_sorted(agreed_)) std::ranges::sort(agreed_);
  has_begun_ = true;
}

// Most entities are as they were, which their words tell far sooner than their poses.
void CorrectionFader::find_changes(const PackedScene& corrected) {
  before_.begin();
  after_.begin();
  std::size_t count = 0;
  auto old = shown_.items().begin();
  for (const auto& item : corrected.items()) {
    if (space_of(item.key) != Space::entity || count == max_fading_entities) break;
    while (old->key < item.key) ++old;  // the room's is last in both
    if (!old->continues(item)) continue;
    const SceneInterpolator::Sample was{0, shown_.state(*old)};
    const SceneInterpolator::Sample is{0, corrected.state(item)};
    if (std::ranges::equal(was.state, is.state) || !item.table->is_continuous(was.state, is.state) ||
        !std::ranges::binary_search(agreed_, Identity{index_of_key(item.key), item.generation, item.table->kind})) {
      continue;
    }
    before_.add(item, was, was, 0);
    after_.add(item, is, is, 0);
    ++count;
  }
  before_.end();
  after_.end();
}

void CorrectionFader::Errors::add(const Identity& identity, const Continuity& continuity,
                                  std::span<const double> offset) {
  if (list.size() == max_fading_entities) return;
  list.push_back({identity, continuity, numbers.size(), offset.size()});
  numbers.insert(numbers.end(), offset.begin(), offset.end());
}

void CorrectionFader::end(const PackedScene* corrected) {
  if (!std::exchange(has_begun_, false) || corrected == nullptr) return;
  find_changes(*corrected);

  merged_.clear();
  const auto keep = [this](const Error& error) {
    merged_.add(error.identity, error.continuity, errors_.offset_of(error));
  };
  auto earlier = errors_.list.begin();
  auto was = before_.scene().entities().begin();
  for (const auto& entity : after_.scene().entities()) {
    const auto identity = identity_of(entity);
    for (; earlier != errors_.list.end() && earlier->identity < identity; ++earlier) keep(*earlier);
    const auto space = PoseSpace::of(entity);
    auto offset = space.difference(space.read(entity), space.read(*was++));
    if (earlier != errors_.list.end() && earlier->identity == identity)
      std::ranges::transform(errors_.offset_of(*earlier++), offset, offset.begin(), std::plus{});
    merged_.add(identity, Continuity::of(entity), std::span{offset}.first(space.size()));
  }
  std::for_each(earlier, errors_.list.end(), keep);
  std::swap(errors_, merged_);
}

void CorrectionFader::apply(SceneInterpolator& frame, double elapsed_seconds) {
  if (errors_.list.empty()) return;
  const auto left = std::exp(-elapsed_seconds / time_constant_);
  for (auto& number : errors_.numbers) number *= left;

  merged_.clear();
  for (const auto& error : errors_.list) {
    const auto* entity = find_entity(frame.scene(), error.identity);
    if (entity == nullptr || Continuity::of(*entity) != error.continuity) continue;
    const auto space = PoseSpace::of(*entity);
    Pose offset{};
    std::ranges::copy(errors_.offset_of(error), offset.begin());
    if (space.is_negligible(offset)) continue;
    space.write(PoseSpace::moved(space.read(*entity), offset), frame.edit(*entity));
    merged_.add(error.identity, error.continuity, errors_.offset_of(error));
  }
  std::swap(errors_, merged_);
}

}  // namespace tactus
