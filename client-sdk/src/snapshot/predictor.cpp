#include "snapshot/predictor.hpp"

#include <cmath>

namespace tactus {
namespace {

constexpr double max_seconds_ahead = 1;
// A server that is silent for this long has stalled, or is about to stop hearing this player. Either way, whatever more
// was predicted would have to be taken back.
constexpr double max_silence = 0.25;
// An overloaded server loses ticks one by one. Within this many, the steps that makes are smoothed over this many.
constexpr double max_smoothed_ticks = 4;
constexpr double smoothing_ticks = 120;

// A spawn or a count that a snapshot lacks may only be in a datagram that was lost. It gets this long to turn up.
constexpr double news_grace_seconds = 0.1;
// For a snapshot that has all the predicted entities. Under a tight budget there may be none.
constexpr std::int64_t max_ticks_searched = 12;

}  // namespace

Predictor::Predictor(const Predict& predict, const Seating& seating, Duration ease)
    : seating_{&seating}, ease_seconds_{to_seconds(ease)}, replay_{predict, seating} {}

std::span<const Effect> Predictor::apply(const Replica& replica, const Frame& frame, SceneInterpolator& shown,
                                         const FrameMoment& moment, const Tempo& tempo) {
  const auto& [inputs, present, server_speed] = moment;
  const auto hertz = seating_->tick_rate.hertz();
  const auto elapsed = std::max(to_seconds(present - std::exchange(last_present_, present).value_or(present)), 0.0);
  const auto elapsed_ticks = elapsed * hertz * server_speed;
  const auto now = follow_input(frame, moment, elapsed_ticks);

  const auto from = replayed_from_ = tick_to_replay_from(replica, frame.newest_tick());
  const auto within_reach = [&](double tick) { return std::max(std::min(tick, furthest_), static_cast<double>(from)); };
  const Replay::Span span{from, within_reach(now - elapsed_ticks), within_reach(now)};
  const auto& changes = replay_.run(replica, span, inputs, tempo, present);

  ahead_.clear();
  own_entity_ = frame.own_entity() != nullptr ? std::optional{frame.own_entity()->id} : std::nullopt;
  const Stage stage{shown,
                    frame.render_tick(),
                    span.now,
                    elapsed_ticks,
                    (span.now - frame.render_tick()) / hertz,
                    {elapsed, ease_seconds_ > 0 ? std::exp(-elapsed / ease_seconds_) : 0}};
  for (const auto& [identity, change] : changes) tracked_.try_emplace(identity);
  for (auto entry = tracked_.begin(); entry != tracked_.end();) {
    const auto change = changes.find(entry->first);
    const bool goes_on = show(entry->first, entry->second, change == changes.end() ? nullptr : &change->second, stage);
    entry = goes_on ? std::next(entry) : tracked_.erase(entry);
  }
  shown.drop_orphans();
  return replay_.effects();
}

void Predictor::add_to(Picture& picture) const noexcept {
  picture.ahead_count = ahead_.size();
  std::ranges::transform(ahead_, picture.ahead.begin(), &Ahead::shown);
}

// While its picture fades from one time to another, an entity is shown at the moment on its way that is nearest. The
// player's own is left out, as a game aims from where that is now.
void Predictor::note_ahead(const Entity& entity, double tick, const PoseSmoother::Motion& motion, const Pose& pose,
                           const Pose& rendered, const Stage& stage) {
  if (seating_->schema.max_rewind == Duration{} || entity.id == own_entity_) return;
  const auto space = PoseSpace::of(entity);
  const auto offset = space.difference(rendered, pose);
  if (space.is_negligible(offset)) return;
  const auto way = space.difference(motion.before, motion.now);
  if (const auto length = space.dot(way, way); length > 0)
    tick += stage.elapsed_ticks * space.dot(space.difference(motion.now, pose), way) / length;

  // The furthest from where the server would otherwise take them to be.
  const Ahead ahead{{entity.id.index, std::max(std::min(tick, stage.predicted_tick), stage.render_tick)},
                    space.dot(offset, offset)};
  ahead_.insert(std::ranges::upper_bound(ahead_, ahead.distance, std::greater{}, &Ahead::distance), ahead);
  if (ahead_.size() > DrawnTicks::max_ahead) ahead_.pop_back();
}

double Predictor::follow_input(const Frame& frame, const FrameMoment& moment, double elapsed_ticks) noexcept {
  const auto step = moment.inputs.tick_at(moment.present) - (moment_ += elapsed_ticks);
  const bool smoothed = moment.server_speed < 1 && std::abs(step) < max_smoothed_ticks;
  moment_ += smoothed ? step * std::min(elapsed_ticks / smoothing_ticks, 1.0) : step;

  if (std::exchange(newest_, frame.newest_tick()) != frame.newest_tick()) {
    const auto hertz = seating_->tick_rate.hertz();
    furthest_ = std::min(moment_ + (max_silence + 1 / seating_->send_rate.hertz()) * hertz,
                         static_cast<double>(newest_) + max_seconds_ahead * hertz);
  }
  return moment_;
}

// A snapshot of several datagrams may have come without those that matter here.
std::int64_t Predictor::tick_to_replay_from(const Replica& replica, std::int64_t newest) const noexcept {
  const auto grace = (news_grace_seconds + 1 / seating_->send_rate.hertz()) * seating_->tick_rate.hertz();
  const auto is_overdue = [&](const auto& entry) {
    const auto& [identity, tracked] = entry;
    const EntityId id{std::get<0>(identity), std::get<1>(identity)};
    return tracked.news_due && *tracked.news_due <= newest && !replica.has_news_of(id, *tracked.news_due);
  };
  if (static_cast<double>(newest - replayed_from_) <= grace && std::ranges::any_of(tracked_, is_overdue))
    return replayed_from_;

  // A tick at which one entity is known may be a gap in another's states.
  const auto first_choice = all_known_through(replica, newest);
  for (auto tick = first_choice; tick > first_choice - max_ticks_searched;) {
    const auto known = all_known_through(replica, tick);
    if (known == std::exchange(tick, known)) return tick;
  }
  return first_choice;
}

std::int64_t Predictor::all_known_through(const Replica& replica, std::int64_t tick) const noexcept {
  auto known = tick;
  for (const auto& [identity, tracked] : tracked_) {
    if (tracked.was_ahead) known = std::min(known, replica.known_through(std::get<0>(identity), tick));
  }
  return known;
}

bool Predictor::show(const Identity& identity, Tracked& tracked, const Replay::Change* change, const Stage& stage) {
  const auto* replayed = change != nullptr ? change->entity : find_entity(replay_.scene(), identity);
  const auto* rendered = find_entity(stage.shown.scene(), identity);
  tracked.news_due.reset();
  if (change != nullptr) {
    tracked.news_due = change->spawned_at ? change->spawned_at : change->counted_at;
    tracked.lives_ahead = tracked.lives_ahead || change->spawned_at || replayed == nullptr;
  }

  if (tracked.lives_ahead && replayed == nullptr) return hide(tracked, rendered, change != nullptr, stage);
  if (!tracked.lives_ahead && rendered == nullptr) return false;
  tracked.gone_by.reset();
  if (change == nullptr && rendered != nullptr) return ease_back(tracked, *rendered, stage);
  show_ahead(tracked, *replayed, rendered, change, stage);
  return true;
}

// The render time has yet to go through the life that the player has seen already.
bool Predictor::hide(Tracked& tracked, const Entity* rendered, bool is_in_replay, const Stage& stage) const {
  const auto gone_by = is_in_replay ? std::nullopt : std::optional{tracked.gone_by.value_or(replayed_from_)};
  tracked = {.lives_ahead = true, .gone_by = gone_by, .was_ahead = is_in_replay, .news_due = tracked.news_due};
  if (rendered != nullptr) stage.shown.erase(*rendered);
  return !gone_by || stage.render_tick < static_cast<double>(*gone_by);
}

void Predictor::show_ahead(Tracked& tracked, const Entity& replayed, const Entity* rendered,
                           const Replay::Change* change, const Stage& stage) {
  const auto space = PoseSpace::of(replayed);
  const auto motion = change != nullptr
                          ? PoseSmoother::Motion{change->before, change->now, Continuity::of(replayed)}
                          : PoseSmoother::Motion{space.read(replayed), space.read(replayed), Continuity::of(replayed)};
  tracked.rendered = rendered != nullptr ? std::optional{space.read(*rendered)} : std::nullopt;
  if (!tracked.smoother.has_begun() && tracked.rendered && !tracked.lives_ahead) {
    tracked.smoother.begin_at(PoseSpace::moved(*tracked.rendered, space.difference(motion.now, motion.before)),
                              Continuity::of(*rendered));
  }
  const bool comes_forward = !std::exchange(tracked.was_ahead, true) || (change != nullptr && change->is_partial);
  if (comes_forward && tracked.smoother.has_begun()) tracked.smoother.shift_in_time(stage.lead_seconds);

  const auto& entity = rendered != nullptr ? *rendered : stage.shown.insert(replayed);
  const auto out = stage.shown.edit(entity);
  const auto& pose = tracked.smoother.follow(space, motion, stage.fade);
  if (tracked.rendered) note_ahead(entity, stage.predicted_tick, motion, pose, *tracked.rendered, stage);
  space.write(pose, out);
  space.copy_stepped(replayed, out);
  stage.shown.set_teleports(entity, replayed.teleports);
}

bool Predictor::ease_back(Tracked& tracked, const Entity& rendered, const Stage& stage) {
  const auto space = PoseSpace::of(rendered);
  const auto now = space.read(rendered);
  const auto before = std::exchange(tracked.rendered, now).value_or(now);
  if (std::exchange(tracked.was_ahead, false)) tracked.smoother.shift_in_time(stage.lead_seconds);
  const PoseSmoother::Motion motion{before, now, Continuity::of(rendered)};
  const auto& pose = tracked.smoother.follow(space, motion, stage.fade);
  note_ahead(rendered, stage.render_tick, motion, pose, now, stage);
  space.write(pose, stage.shown.edit(rendered));
  return !space.is_negligible(space.difference(now, pose));
}

}  // namespace tactus
