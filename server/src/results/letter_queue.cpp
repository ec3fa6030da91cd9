#include "results/letter_queue.hpp"

#include <algorithm>
#include <cmath>

namespace tactus {
namespace {

using namespace std::chrono_literals;

// A back-off doubles up to the second figure. After a minute, a letter that is not stored is given up, and the back-off
// of one that is goes on to the third.
constexpr Duration first_back_off = 250ms;
constexpr Duration longest_early_back_off = 2s;
constexpr Duration longest_back_off = 30s;
constexpr Duration patience = 60s;

// A refused letter is sent once more at each start, in case the backend has been mended, until it is this old.
constexpr std::chrono::seconds refusals_kept = 7 * 24h;

// When more are failing than memory holds, they take turns.
constexpr Duration turn_in_memory = 10s;
constexpr std::size_t max_refused_rows = 65'536;

constexpr Duration pause_after_failed_write = 1s;
constexpr std::size_t max_unwritten_changes = 16'384;

bool is_worth_repeating(long status) noexcept { return status == 0 || status == 408 || status == 429 || status >= 500; }

std::int64_t whole_seconds(Moment now) noexcept { return std::llround(now.unix_seconds()); }

}  // namespace

void LetterQueue::add(Letter letter, Moment now, bool is_draft) {
  auto id = letter.id;
  entries_.try_emplace(std::move(id), Entry{.letter = std::move(letter),
                                            .stage = is_draft ? Stage::draft : Stage::waiting,
                                            .made = whole_seconds(now),
                                            .taken_at = now.time,
                                            .due = now.time});
  has_changes_ = true;
}

// Whichever body the folder holds is the one to send, as it is what a restart would send.
void LetterQueue::fix(Letter letter) {
  const auto found = entries_.find(letter.id);
  if (found == entries_.end() || found->second.stage != Stage::draft) return;
  auto& entry = found->second;
  const bool needs_write = entry.row != 0 && entry.letter.body != letter.body;
  (needs_write ? entry.fixed_body : entry.letter.body) = std::move(letter.body);
  entry.stage = needs_write ? Stage::fixing : Stage::waiting;
  has_changes_ |= needs_write;
}

void LetterQueue::retire(std::string name) {
  if (folder_ == nullptr || to_retire_.size() >= max_unwritten_changes) return;
  to_retire_.push_back(std::move(name));
  has_changes_ = true;
}

std::vector<const Letter*> LetterQueue::take_due(Moment now) {
  if (folder_ != nullptr) synchronise(now);
  shed_excess();
  std::vector<Entry*> due;
  for (auto& [id, entry] : entries_) {
    if (entry.stage == Stage::waiting && entry.due <= now.time && (entry.row != 0 || !waits_for_folder_))
      due.push_back(&entry);
  }
  // First attempts go first, so that letters which the backend always fails on keep no other waiting.
  std::ranges::sort(due, {}, [](const Entry* entry) {
    return std::tuple{entry->back_off > 0s, entry->due, entry->row};
  });

  std::vector<const Letter*> letters;
  for (auto* entry : due) {
    if (in_flight_ == max_in_flight) break;
    entry->stage = Stage::in_flight;
    ++in_flight_;
    letters.push_back(&entry->letter);
  }
  return letters;
}

void LetterQueue::synchronise(Moment now) {
  if (now.time >= next_write_) {
    if (has_any_changes() && !write_changes(now)) next_write_ = now.time + pause_after_failed_write;
    if (has_unread_ && now.time >= next_turn_) leave_to_folder(max_in_memory / 2, /*failed=*/true);
    if (has_unread_ && entries_.size() <= max_in_memory / 2) read_more(now);
  }
  for (auto& [id, entry] : entries_) {
    if (entry.stage == Stage::fixing) entry.stage = Stage::waiting;
  }
}

LetterQueue::Rider LetterQueue::as_rider() {
  is_carried_ = true;
  return {[this] { return has_changes_; }, [this](Moment /*now*/) { write_own(); },
          [this](Moment now) { on_written(now); }};
}

bool LetterQueue::has_any_changes() const {
  return !is_carried_ &&
         (has_changes_ || std::ranges::any_of(riders_, [](const Rider& rider) { return rider.has_changes(); }));
}

bool LetterQueue::write_changes(Moment now) {
  const auto write = [&] {
    write_own();
    for (const auto& rider : riders_) rider.write(now);
  };
  if (!folder_->transact(write, now)) return false;
  on_written(now);
  for (const auto& rider : riders_) rider.on_written(now);
  return true;
}

void LetterQueue::write_own() {
  inserted_.clear();
  for (const auto& id : to_erase_) folder_->erase(id);
  for (const auto& name : to_retire_) folder_->retire(name);
  for (auto& [id, entry] : entries_) {
    if (entry.row == 0) inserted_.emplace_back(&entry, folder_->insert(entry.letter, entry.made));
    if (entry.stage == Stage::fixing) folder_->replace_body(id, entry.fixed_body);
  }
  stored_ = folder_->count(kind_);
}

void LetterQueue::on_written(Moment now) {
  for (auto& [id, entry] : entries_) {
    if (entry.stage == Stage::fixing) entry.letter.body = std::move(entry.fixed_body);
  }
  for (const auto& [entry, row] : inserted_) {
    entry->row = row;
    if (kind_ == PostKind::result)
      log_->write({.message = "result stored", .fields = {{"room", entry->letter.room}, {"id", entry->letter.id}}},
                  now.time);
  }
  status_.waiting = stored_.waiting;
  status_.oldest_made = stored_.oldest_made;
  to_erase_.clear();
  to_retire_.clear();
  has_changes_ = false;
}

void LetterQueue::read_more(Moment now) {
  const auto wanted = max_in_memory - entries_.size();
  std::vector<DataFolder::Stored> found;
  has_failed_ = !folder_->transact([&] { found = folder_->letters_after(last_row_read_, kind_, wanted); }, now);
  if (has_failed_) {
    next_write_ = now.time + pause_after_failed_write;
    return;
  }
  for (auto& [letter, row, made, is_intact] : found) {
    last_row_read_ = row;
    if (refused_rows_.contains(row)) continue;
    const auto [place, is_new] = entries_.try_emplace(
        letter.id, Entry{.letter = letter, .made = made, .row = row, .taken_at = now.time, .due = now.time});
    if (is_new && !is_intact) give_up(place, "it was damaged in the data folder");
  }
  next_turn_ = now.time + turn_in_memory;
  if (found.size() == wanted) return;
  has_unread_ = std::exchange(must_read_again_, false);
  if (has_unread_) last_row_read_ = 0;
}

// New letters keep their place for as long as there are failing ones to make way.
void LetterQueue::shed_excess() {
  leave_to_folder(max_in_memory, /*failed=*/true);
  leave_to_folder(max_in_memory, /*failed=*/false);
  for (auto place = entries_.begin(); place != entries_.end() && entries_.size() > max_in_memory;)
    place = place->second.stage == Stage::waiting ? give_up(place, "too many are waiting") : std::next(place);
}

void LetterQueue::leave_to_folder(std::size_t most, bool failed) {
  for (auto place = entries_.begin(); place != entries_.end() && entries_.size() > most;) {
    const auto& entry = place->second;
    const bool leaves = entry.stage == Stage::waiting && entry.row != 0 && (entry.back_off > 0s) == failed;
    has_unread_ |= leaves;
    must_read_again_ |= leaves && entry.row <= last_row_read_;
    place = leaves ? entries_.erase(place) : std::next(place);
  }
}

void LetterQueue::answer(const std::string& id, const Answer& answer, Moment now) {
  const auto place = entries_.find(id);
  const auto& entry = place->second;
  --in_flight_;
  const auto erase_from_folder = [&] {
    if (entry.row != 0 && to_erase_.size() < max_unwritten_changes) to_erase_.push_back(id);
    has_changes_ = true;
  };
  if (answer.is_success()) {
    ++status_.delivered;
    fault_.clear();
    erase_from_folder();
    entries_.erase(place);
    return;
  }

  ++status_.failed_attempts;
  const auto fault = answer.status != 0 ? "status " + std::to_string(answer.status) : answer.error;
  if (std::exchange(fault_, fault) != fault)
    log_->write({LogLevel::warning, "posting a " + name_of(kind_) + " failed", {{"error", fault}}}, now.time);
  if (is_worth_repeating(answer.status)) return retry(place, fault, now);
  if (whole_seconds(now) - entry.made > refusals_kept.count()) erase_from_folder();
  give_up(place, fault);
}

void LetterQueue::retry(Entries::iterator place, const std::string& fault, Moment now) {
  auto& entry = place->second;
  const bool is_early = now.time - entry.taken_at < patience;
  if (!is_early && entry.row == 0) {
    give_up(place, fault);
    return;
  }
  entry.stage = Stage::waiting;
  entry.back_off = std::clamp(2 * entry.back_off, first_back_off, is_early ? longest_early_back_off : longest_back_off);
  entry.due = now.time + entry.back_off;
}

LetterQueue::Entries::iterator LetterQueue::give_up(Entries::iterator place, const std::string& why) {
  ++status_.given_up;
  if (place->second.row != 0 && refused_rows_.size() < max_refused_rows) refused_rows_.insert(place->second.row);
  log_->write_always(undelivered_entry(place->second.letter, why));
  return entries_.erase(place);
}

void LetterQueue::hurry() noexcept {
  waits_for_folder_ = false;
  for (auto& [id, entry] : entries_) {
    entry.due = entry.taken_at;
    entry.back_off = std::min(entry.back_off, first_back_off);
  }
}

void LetterQueue::close(Moment now) {
  if (folder_ != nullptr && has_any_changes()) static_cast<void>(write_changes(now));
  for (auto place = entries_.begin(); place != entries_.end();)
    place = place->second.row == 0 ? give_up(place, "the server stopped") : entries_.erase(place);
  if (status_.waiting == 0) return;
  log_->write_always({LogLevel::warning,
                      name_of(kind_) + "s kept for the next start",
                      {{"count", static_cast<double>(status_.waiting)}}});
}

PostStatus LetterQueue::status() const noexcept {
  auto status = status_;
  for (const auto& [id, entry] : entries_) {
    if (entry.row != 0) continue;
    ++status.waiting;
    status.oldest_made = std::min(status.oldest_made.value_or(HUGE_VAL), static_cast<double>(entry.made));
  }
  return status;
}

}  // namespace tactus
