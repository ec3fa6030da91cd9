#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <tactus/tick.hpp>

#include "input_frame.hpp"
#include "step_context.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_output_bytes = std::size_t{4} << 20U;

StepOutput::Text keep(StepOutput& output, std::string_view text) {
  if (text.size() > max_message_bytes)
    throw std::length_error{"an event, kick, result, post or request holds at most 16,384 bytes"};
  const auto messages = output.events.size() + output.kicks.size();
  if (output.characters.size() + messages * sizeof(StepOutput::Message) > max_output_bytes) {
    throw std::length_error{"a step may emit at most 4 MiB"};
  }
  const StepOutput::Text kept{output.characters.size(), text.size()};
  output.characters.append(text);
  return kept;
}

void require_metric(const StepContext& context, std::size_t index, GameMetric::Type type) {
  if (index < context.metrics.size() && context.metrics[index] == type) return;
  throw std::logic_error{"the game's metric " + std::to_string(index) + " is missing, or of the other type"};
}

}  // namespace

Span::Span(Profiler* profiler, std::string_view name)
    : profiler_{profiler}, name_{name}, began_{profiler != nullptr ? profiler->begin_span() : TimePoint{}} {}

Span::~Span() {
  if (profiler_ != nullptr) profiler_->end_span(name_, began_);
}

std::int64_t Tick::number() const noexcept { return frame_->tick; }
std::int64_t Tick::ticks() const noexcept { return frame_->ticks; }
double Tick::seconds() const noexcept {
  return static_cast<double>(frame_->ticks) / context_->rate.hertz() * context_->tempo.factor();
}
bool Tick::recovered() const noexcept { return frame_->recovered; }
bool Tick::paused() const noexcept { return context_->tempo.paused; }
double Tick::speed() const noexcept { return context_->tempo.speed; }
std::int64_t Tick::backlog() const noexcept { return frame_->backlog; }

std::optional<double> Tick::closing_in() const noexcept {
  if (!frame_->ticks_left) return std::nullopt;
  return static_cast<double>(*frame_->ticks_left) / context_->rate.hertz();
}

std::span<const Join> Tick::joins() const noexcept { return frame_->joins; }
std::span<const Leave> Tick::leaves() const noexcept { return frame_->leaves; }
std::span<const PlayerId> Tick::away() const noexcept { return frame_->away; }
std::span<const PlayerId> Tick::back() const noexcept { return frame_->back; }
std::span<const PlayerInput> Tick::inputs() const noexcept { return frame_->inputs; }
std::span<const Command> Tick::commands() const noexcept { return frame_->commands; }
std::span<const JobResult> Tick::job_results() const noexcept { return frame_->job_results; }
std::span<const BackendMessage> Tick::backend_messages() const noexcept { return frame_->backend_messages; }

const Scene& Tick::seen_by(const PlayerInput& input) {
  if (context_->past == nullptr) throw std::logic_error{"seen_by needs a max_rewind in the game's schema"};
  const auto drawn = std::ranges::find(frame_->drawn, input.player, &DrawnByPlayer::player);
  return context_->past->seen_by(input, drawn != frame_->drawn.end() ? &drawn->ticks : nullptr, number(),
                                 context_->tempo);
}

void Tick::require_in_schema(std::string_view name, std::string_view event) const {
  if (context_->events == nullptr || !context_->events->find(event))
    throw std::logic_error{"the event " + quote(name) + " is not among the schema's events"};
}

void Tick::deliver(Delivery delivery, Recipients players, std::string_view data) {
  if (delivery == Delivery::unreliable && data.size() > max_unreliable_event_bytes)
    throw std::length_error{"an unreliable event holds at most 512 bytes"};
  auto& output = context_->output;
  const auto text = keep(output, data);
  if (!players) return output.events.push_back({std::nullopt, text, delivery});
  for (const auto player : *players) output.events.push_back({player, text, delivery});
}

void Tick::emit(std::string_view data) { deliver(Delivery::reliable, std::nullopt, data); }
void Tick::emit_to(PlayerId player, std::string_view data) { emit_to(std::span{&player, 1}, data); }
void Tick::emit_to(std::span<const PlayerId> players, std::string_view data) {
  deliver(Delivery::reliable, players, data);
}

void Tick::emit_verified(std::string_view data) { deliver(Delivery::verified, std::nullopt, data); }
void Tick::emit_verified_to(PlayerId player, std::string_view data) {
  deliver(Delivery::verified, std::span{&player, 1}, data);
}

void Tick::emit_unreliable(std::string_view data) { deliver(Delivery::unreliable, std::nullopt, data); }
void Tick::emit_unreliable_to(PlayerId player, std::string_view data) {
  deliver(Delivery::unreliable, std::span{&player, 1}, data);
}

void Tick::force_snapshot() noexcept { context_->output.force_snapshot = true; }

void Tick::set_paused(bool paused) {
  if (!context_->may_pause) throw std::logic_error{"set_paused needs GameFeature::pause among the game's features"};
  context_->next_tempo.paused = paused;
}

void Tick::set_speed(double speed) {
  if (!context_->may_change_speed)
    throw std::logic_error{"set_speed needs GameFeature::speed among the game's features"};
  if (!is_game_speed(speed)) throw std::invalid_argument{"a game's speed must be from 0.01 to 100"};
  context_->next_tempo.speed = speed;
}

void Tick::kick(PlayerId player, std::string_view text) {
  context_->output.kicks.push_back({player, keep(context_->output, text)});
}

void Tick::end_match(std::string_view result) { context_->output.result = keep(context_->output, result); }

void Tick::set_private_result(std::string_view data) { context_->output.private_result = keep(context_->output, data); }

void Tick::post_to_backend(std::string_view data) {
  if (context_->output.posts.size() == max_posts_per_step) throw std::length_error{"a step may make at most 16 posts"};
  context_->output.posts.push_back(keep(context_->output, data));
}

void Tick::save_room(std::string_view name) {
  if (!context_->can_save) throw std::logic_error{"save_room needs `save` and `load` in the game"};
  if (!is_name(name)) throw std::invalid_argument{"the name of a save must be text of 1 to 64 bytes"};
  if (context_->output.saves.size() == max_saves_per_step) throw std::length_error{"a step may make at most 16 saves"};
  context_->output.saves.push_back(keep(context_->output, name));
}

void Tick::forgive_backlog() noexcept { context_->output.forgive_backlog = true; }

void Tick::start_job(std::uint32_t id, std::string_view request) {
  if (!context_->has_work) throw std::logic_error{"start_job needs a static `work` in the game"};
  if (context_->output.jobs.size() == max_jobs) throw std::length_error{"a step may start at most 64 jobs"};
  context_->output.jobs.push_back({id, keep(context_->output, request)});
}

void Tick::count(std::size_t counter, double amount) {
  require_metric(*context_, counter, GameMetric::Type::counter);
  if (std::isfinite(amount) && amount > 0) context_->counted[counter] += amount;
}

void Tick::set_gauge(std::size_t gauge, double value) {
  require_metric(*context_, gauge, GameMetric::Type::gauge);
  if (std::isfinite(value)) context_->gauges[gauge] = value;
}

Span Tick::span(std::string_view name) { return {context_->profiler, name}; }

}  // namespace tactus
