#include "results/checkpoint_store.hpp"

#include <cmath>

namespace tactus {
namespace {

constexpr std::int64_t max_ended_sleepers = 4096;
// They pile up only while the disk fails.
constexpr std::size_t max_unwritten_ends = 65'536;

std::int64_t whole_milliseconds(Moment now) noexcept { return std::llround(1000 * now.unix_seconds()); }

}  // namespace

void CheckpointStore::merge(Writes& writes, CheckpointWrite write) {
  if (const auto found = writes.find(write.match_id); found != writes.end()) return found->second.add(std::move(write));
  auto match_id = write.match_id;
  writes.emplace(std::move(match_id), std::move(write));
}

void CheckpointStore::add(CheckpointWrite write, TimePoint now) {
  const std::scoped_lock lock{mutex_};
  added_since_ = std::min(added_since_, now);
  merge(added_, std::move(write));
}

Duration CheckpointStore::lag(TimePoint now) const {
  const std::scoped_lock lock{mutex_};
  return now - std::min({now, added_since_, waiting_since_});
}

void CheckpointStore::take_added() {
  const std::scoped_lock lock{mutex_};
  for (auto& [match_id, write] : std::exchange(added_, {})) merge(waiting_, std::move(write));
  waiting_since_ = waiting_.empty() ? TimePoint::max() : std::min(waiting_since_, added_since_);
  added_since_ = TimePoint::max();
}

void CheckpointStore::end(MatchEnd end, Moment now) {
  if (end.keeps_checkpoint) end.keeps_checkpoint = !keep_as_save(end.match_id, end.room, now);
  if (const auto found = waiting_.find(end.match_id); found != waiting_.end() && found->second.tick <= end.last_tick)
    waiting_.erase(found);
  if (ends_.size() < max_unwritten_ends) ends_.push_back(std::move(end));
}

bool CheckpointStore::keep_as_save(const std::string& match_id, const std::string& room, Moment now) try {
  Buffer file;
  if (!folder_->transact([&] { file = join_pieces(match_id); }, now)) return false;
  if (file.empty()) return true;
  const auto save = StoredCheckpoint::save_name(match_id);
  shelf_->write(ImageKind::save, save, file);
  log_->write({LogLevel::warning, "checkpoint set aside", {{"room", room}, {"save", save}}}, now.time);
  return true;
} catch (const std::runtime_error& error) {
  log_->write({LogLevel::error, "checkpoint kept in the store", {{"room", room}, {"error", error.what()}}}, now.time);
  return false;
}

LetterQueue::Rider CheckpointStore::as_rider() {
  const auto write = [this](Moment now) {
    for (const auto& end : ends_) write_end(end);
    write_waiting(now);
  };
  return {[this] { return !waiting_.empty() || !ends_.empty(); }, write, [this](Moment /*now*/) { on_written(); }};
}

void CheckpointStore::write_end(const MatchEnd& end) {
  auto& database = folder_->database();
  if (end.keeps_checkpoint) {
    database.run("UPDATE checkpoints SET has_ended = 1 WHERE match_id = ?", {end.match_id});
  } else if (database.number("DELETE FROM checkpoints WHERE match_id = ? AND tick <= ? RETURNING 1",
                             {end.match_id, end.last_tick}) != 0) {
    database.run("DELETE FROM checkpoint_pieces WHERE match_id = ?", {end.match_id});
  }
  if (!end.has_slept) return;
  database.run("INSERT INTO ended_sleepers (room, match_id) VALUES (?, ?)", {end.room, end.match_id});
  database.run("DELETE FROM ended_sleepers WHERE row <= last_insert_rowid() - ?", {max_ended_sleepers});
}

void CheckpointStore::write_waiting(Moment now) {
  auto& database = folder_->database();
  for (const auto& [match_id, write] : waiting_) {
    if (write.replaces) database.run("DELETE FROM checkpoint_pieces WHERE match_id = ?", {match_id});
    database.run("INSERT INTO checkpoint_pieces (match_id, bytes) VALUES (?, ?)", {match_id, Bytes{write.bytes}});
    database.run(
        "INSERT INTO checkpoints (match_id, room, tick, logged_ms) VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT DO UPDATE SET tick = ?3, logged_ms = ?4",
        {match_id, write.room, write.tick, whole_milliseconds(now)});
  }
}

void CheckpointStore::on_written() {
  for (const auto& [match_id, write] : std::exchange(waiting_, {})) write.source->durable_tick = write.tick;
  for (const auto& end : std::exchange(ends_, {})) std::ranges::for_each(end.unanswered, answer_);
  const std::scoped_lock lock{mutex_};
  waiting_since_ = TimePoint::max();
}

Buffer CheckpointStore::join_pieces(const std::string& match_id) {
  Buffer file;
  folder_->database().run(
      "SELECT bytes FROM checkpoint_pieces WHERE match_id = ? ORDER BY row", {match_id},
      [&](Database::Row row) { file.insert(file.end(), row.bytes(0).begin(), row.bytes(0).end()); });
  return file;
}

void CheckpointStore::set_aside(bool all, Moment now) {
  std::vector<MatchEnd> found;
  const auto list = [&] {
    folder_->database().run("SELECT match_id, room FROM checkpoints WHERE has_ended OR ?", {std::int64_t{all ? 1 : 0}},
                            [&](Database::Row row) {
                              found.push_back({.match_id = row.text(0), .room = row.text(1), .keeps_checkpoint = true});
                            });
  };
  static_cast<void>(folder_->transact(list, now));
  for (auto& one : found) end(std::move(one), now);
}

std::vector<std::string> CheckpointStore::count_crash(const std::optional<CrashNote>& crash, Moment now) {
  const auto now_ms = whole_milliseconds(now);
  std::vector<std::string> rooms;
  const auto count = [&] {
    auto& database = folder_->database();
    database.run("DELETE FROM crashes WHERE latest_ms < ?",
                 {now_ms - StoredCheckpoint::crash_memory / std::chrono::milliseconds{1}});
    if (crash) {
      database.run("INSERT INTO crashes VALUES (?1, 1, ?2) ON CONFLICT DO UPDATE SET count = count + 1, latest_ms = ?2",
                   {crash->room, now_ms});
    }
    if (crash && !crash->frames.empty()) {
      Buffer block;
      append_last_frames(block, crash->frames_follow, crash->frames);
      database.run(
          "INSERT INTO checkpoint_pieces (match_id, bytes) SELECT match_id, ? FROM checkpoints WHERE room = ? AND NOT "
          "has_ended",
          {Bytes{block}, crash->room});
    }
    database.run("SELECT room FROM crashes WHERE count >= ?", {StoredCheckpoint::crashes_to_set_aside},
                 [&](Database::Row row) { rooms.push_back(row.text(0)); });
  };
  static_cast<void>(folder_->transact(count, now));
  return rooms;
}

std::vector<StoredCheckpoint> CheckpointStore::read_running(Moment now) {
  std::vector<StoredCheckpoint> all;
  const auto take = [&](Database::Row row) {
    all.push_back(
        {row.text(0), row.text(1), join_pieces(row.text(0)), static_cast<double>(row.number(2)) / 1000, row.number(3)});
  };
  const auto read = [&] {
    folder_->database().run(
        "SELECT match_id, room, logged_ms, ifnull(count, 0) FROM checkpoints LEFT JOIN crashes USING (room)"
        " WHERE NOT has_ended ORDER BY logged_ms DESC",
        {}, take);
  };
  static_cast<void>(folder_->transact(read, now));
  return all;
}

std::vector<EndedSleeper> CheckpointStore::read_ended_sleepers(Moment now) {
  std::vector<EndedSleeper> all;
  const auto read = [&] {
    folder_->database().run("SELECT room, match_id FROM ended_sleepers", {}, [&](Database::Row row) {
      all.push_back({row.text(0), row.text(1)});
    });
  };
  static_cast<void>(folder_->transact(read, now));
  return all;
}

std::optional<Key> CheckpointStore::ticket_secret(Moment now) {
  auto secret = draw<Key>(system_entropy());
  const auto read_or_make = [&] {
    auto& database = folder_->database();
    database.run("INSERT INTO ticket_secret SELECT ? WHERE NOT EXISTS (SELECT 1 FROM ticket_secret)", {Bytes{secret}});
    database.run("SELECT secret FROM ticket_secret", {}, [&](Database::Row row) {
      if (row.bytes(0).size() == secret.size()) std::ranges::copy(row.bytes(0), secret.begin());
    });
  };
  return folder_->transact(read_or_make, now) ? std::optional{secret} : std::nullopt;
}

}  // namespace tactus
