#include "results/post_office.hpp"

#include <algorithm>

namespace tactus {
namespace {

constexpr Duration longest_wait = std::chrono::milliseconds{100};
// They pile up only while the disk hangs. Posts leave space for results.
constexpr std::size_t max_waiting_posts = 4096;
constexpr std::size_t max_waiting_tasks = 32'768;

}  // namespace

PostOffice::PostOffice(const Settings& settings, const KeyRing& keys, RateLimitedLog& log, std::size_t max_names,
                       std::function<void(std::uint64_t)> answer)
    : options_{&settings.options}, keys_{&keys}, log_{&log} {
  if (!options_->data_dir.empty())
    folder_ = std::make_unique<DataFolder>(options_->data_dir, max_names, log, Moment::now());
  if (folder_ && folder_->follows_crash())
    log.write_always({LogLevel::warning, "the last server on this data folder did not stop in order"});
  for (const auto kind : post_kinds) queues_.emplace_back(kind, folder_.get(), log, !url_for(kind).empty());
  if (folder_) {
    checkpoints_ = std::make_unique<CheckpointStore>(*folder_, saves_, log, answer);
    moves_ = std::make_unique<MoveStore>(*folder_, std::move(answer));
    moved_rooms_ = moves_->read(Moment::now());
    queue_for(PostKind::result).carry(moves_->as_rider());
    queue_for(PostKind::result).carry(queue_for(PostKind::post).as_rider());
    queue_for(PostKind::result).carry(checkpoints_->as_rider());
    // Without recovery, their rooms go on without them, so a later server must not go back to them.
    checkpoints_->set_aside(/*all=*/!settings.recovers(), Moment::now());
  }
  // A crash would otherwise undo the step of a post that has been delivered.
  if (settings.recovers()) queue_for(PostKind::post).wait_for_folder();
  publish_status();
}

std::vector<std::string> PostOffice::retired_names() {
  std::vector<std::string> names;
  if (folder_) static_cast<void>(folder_->transact([&] { names = folder_->retired_names(); }, Moment::now()));
  return names;
}

void PostOffice::run() {
  while (!tasks_.is_closed()) {
    take_tasks();
    exchange_with_backend();
  }
  take_tasks();

  for (auto& queue : queues_) queue.hurry();
  const auto closed_at = Clock::now();
  for (auto deadline = closed_at + closing_patience;
       !std::ranges::all_of(queues_, &LetterQueue::empty) && Clock::now() < deadline;) {
    if (exchange_with_backend()) deadline = std::min(Clock::now() + closing_patience, closed_at + longest_closing);
  }

  courier_.cancel_all();
  for (auto& queue : queues_) queue.close(Moment::now());
  if (folder_) static_cast<void>(folder_->transact([this] { folder_->note_orderly_stop(); }, Moment::now()));
  publish_status();
}

void PostOffice::take_tasks() {
  auto batch = begin_batch();
  untaken_since_ = 0;
  auto tasks = tasks_.take_all();
  if (checkpoints_) checkpoints_->take_added();
  if (moves_)
    moves_->take_added();  // second, so that a room which is back has no checkpoint while it is noted as moved
  batch.unlock();
  for (auto& task : tasks) carry_out(std::move(task), Moment::now());
}

void PostOffice::carry_out(Task task, Moment now) {
  auto& queue = queue_for(task.letter.kind);
  if (task.end && task.end->retires_name) queue.retire(task.end->room);
  if (task.end && checkpoints_) checkpoints_->end(std::move(*task.end), now);
  if (url_for(task.letter.kind).empty() || task.kind == Task::Kind::note_leaving) return;
  if (task.kind == Task::Kind::send_result) return queue.fix(std::move(task.letter));
  queue.add(std::move(task.letter), now, /*is_draft=*/task.kind == Task::Kind::store_result);
}

bool PostOffice::exchange_with_backend() {
  const auto keys = keys_->get();
  for (const auto kind : post_kinds) {
    for (const auto* letter : queue_for(kind).take_due(Moment::now()))
      courier_.send(*letter, url_for(kind), keys.empty() ? std::string{} : signature_of(*letter, keys.front()));
  }
  publish_status();

  bool has_delivered = false;
  for (const auto& [letter, answer] : courier_.collect(longest_wait)) {
    has_delivered |= answer.is_success();
    queue_for(letter->kind).answer(letter->id, answer, Moment::now());
  }
  return has_delivered;
}

void PostOffice::publish_status() {
  OutboxStatus status{.store_errors = folder_ ? folder_->errors() : 0,
                      .follows_crash = folder_ && folder_->follows_crash()};
  std::ranges::transform(queues_, status.kinds.begin(), &LetterQueue::status);
  status_.publish(status);
}

const std::string& PostOffice::url_for(PostKind kind) const noexcept {
  return kind == PostKind::result ? options_->result_url : options_->post_url;
}

void PostOffice::post(const MatchPost& post) {
  if (!options_->post_url.empty()) hand_in({Task::Kind::post, letter_of(post, options_->audience)});
}

void PostOffice::store_result(const ClosedRoom& room, MatchEnd end) {
  hand_in({Task::Kind::store_result, letter_of(room, options_->audience), std::move(end)});
}

void PostOffice::send_result(const ClosedRoom& room) {
  hand_in({Task::Kind::send_result, letter_of(room, options_->audience)});
}

void PostOffice::note_leaving(MatchEnd end) { hand_in({.kind = Task::Kind::note_leaving, .end = std::move(end)}); }

void PostOffice::note_move(const MoveNote& note) {
  if (!moves_) return;
  moves_->add(note);
  courier_.wake();
}

// A result that was taken in always has a place for its second task.
void PostOffice::hand_in(Task task) {
  const auto most = task.kind == Task::Kind::post           ? max_waiting_posts
                    : task.kind == Task::Kind::store_result ? max_waiting_tasks
                                                            : 2 * max_waiting_tasks;
  double none = 0;
  untaken_since_.compare_exchange_strong(none, Moment::now().unix_seconds());
  if (tasks_.push(task, most)) return courier_.wake();
  if (!task.brings_letter()) return;
  ++turned_away_[static_cast<std::size_t>(task.letter.kind)];
  log_->write_always(undelivered_entry(task.letter, "the outbox has fallen too far behind"));
}

void PostOffice::close() {
  tasks_.close();
  courier_.wake();
}

void PostOffice::abandon() {
  for (const auto& task : tasks_.take_all()) {
    if (task.brings_letter()) log_->write_always(undelivered_entry(task.letter, "the data folder hangs"));
  }
}

OutboxStatus PostOffice::status() const {
  auto status = status_.read();
  if (checkpoints_) status.checkpoint_lag = checkpoints_->lag(Clock::now());
  // While the disk hangs, the thread takes nothing and publishes nothing.
  auto& oldest = status.kinds.front().oldest_made;
  if (const double since = untaken_since_; since > 0) oldest = std::min(oldest.value_or(since), since);
  for (std::size_t kind = 0; kind < post_kinds.size(); ++kind) status.kinds[kind].given_up += turned_away_[kind];
  return status;
}

}  // namespace tactus
