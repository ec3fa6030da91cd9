#include "room/backend_line.hpp"

namespace tactus {

void BackendLine::give_messages(InputFrame& frame) const {
  for (std::size_t index = 0; index < std::min(messages_.size(), max_backend_messages_per_step); ++index)
    frame.backend_messages.push_back({messages_[index].id, messages_[index].data});
}

void BackendLine::after_step(const InputFrame& frame, const StepOutput& output, ShardContext& context) {
  for (auto count = frame.backend_messages.size(); count > 0; --count) {
    unanswered_.push_back({frame.tick, messages_.front().serial});
    if (marks_.size() == max_remembered_messages) marks_.pop_front();
    if (context.settings.game.saves) marks_.push_back(messages_.front().mark);
    messages_.pop_front();
    ++given_;
  }
  if (!unanswered_.empty() && !match_->checkpoint) answer_through(frame.tick, context);
  if (output.private_result) match_->set_private_result(output.view(*output.private_result));
  for (const auto& text : output.posts) {
    if (!post(output.view(text), frame.tick)) ++context.counters.dropped_posts;
  }
}

void BackendLine::answer_through(std::int64_t tick, ShardContext& context) {
  for (; !unanswered_.empty() && unanswered_.front().tick <= tick; unanswered_.pop_front())
    context.placement.tell({.kind = PlacementEvent::Kind::answered, .serial = unanswered_.front().serial});
}

void BackendLine::leave_to(RoomReport& report, ShardContext& context) {
  for (; !unanswered_.empty(); unanswered_.pop_front()) {
    report.unanswered.push_back(unanswered_.front().serial);
    context.placement.tell({.kind = PlacementEvent::Kind::captured, .serial = report.unanswered.back()});
  }
}

void BackendLine::write_to(RoomImage& image, bool with_messages) const {
  image.match_id = match_->id;
  image.posts_made = posts_made_;
  image.private_result = match_->report.closed.private_result;
  image.messages.resize(with_messages ? marks_.size() : 0);
  for (std::size_t index = 0; index < image.messages.size(); ++index) image.messages[index] = marks_[index];
}

void BackendLine::restore(const RoomImage& image, bool is_same_match) {
  for (const auto& mark : image.messages) marks_.push_back(mark);
  if (!is_same_match) return;
  posts_made_ = image.posts_made;
  match_->set_private_result(image.private_result);
}

// One that is dropped keeps its number, so that the backend can see the gap.
bool BackendLine::post(std::string_view data, std::int64_t tick) {
  ++posts_made_;
  if (!match_->posts) return false;
  auto buffer = match_->posts->spare_buffers.pop().value_or(std::string{});
  buffer = data;
  return match_->posts->waiting.push({posts_made_, tick, std::move(buffer)});
}

}  // namespace tactus
