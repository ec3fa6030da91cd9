#include "results/checkpoint_store.hpp"

#include <cmath>

namespace tactus {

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

void CheckpointStore::remove(const std::string& match_id, std::int64_t last_tick) {
  take_added();
  if (const auto found = waiting_.find(match_id); found != waiting_.end() && found->second.tick <= last_tick)
    waiting_.erase(found);
  to_remove_[match_id] = last_tick;
}

LetterQueue::Rider CheckpointStore::writes() {
  const auto has_changes = [this] {
    take_added();
    return !waiting_.empty();
  };
  const auto on_written = [this] {
    for (const auto& [match_id, write] : std::exchange(waiting_, {})) write.source->durable_tick = write.tick;
    const std::scoped_lock lock{mutex_};
    waiting_since_ = TimePoint::max();
  };
  return {has_changes, [this](Moment now) { write_waiting(now); }, on_written};
}

void CheckpointStore::write_waiting(Moment now) {
  auto& database = folder_->database();
  const std::int64_t now_ms = std::llround(1000 * now.unix_seconds());
  for (const auto& [match_id, write] : waiting_) {
    if (write.replaces) database.run("DELETE FROM checkpoint_pieces WHERE match_id = ?", {match_id});
    database.run("INSERT INTO checkpoint_pieces (match_id, bytes) VALUES (?, ?)", {match_id, Bytes{write.bytes}});
    database.run(
        "INSERT INTO checkpoints (match_id, room, tick, logged_ms) VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT DO UPDATE SET tick = ?3, logged_ms = ?4",
        {match_id, write.room, write.tick, now_ms});
  }
}

LetterQueue::Rider CheckpointStore::removals() {
  const auto write = [this](Moment /*now*/) {
    auto& database = folder_->database();
    for (const auto& [match_id, last_tick] : to_remove_) {
      if (database.number("DELETE FROM checkpoints WHERE match_id = ? AND tick <= ? RETURNING 1",
                          {match_id, last_tick}) != 0)
        database.run("DELETE FROM checkpoint_pieces WHERE match_id = ?", {match_id});
    }
  };
  return {[this] { return !to_remove_.empty(); }, write, [this] { to_remove_.clear(); }};
}

void CheckpointStore::count_crash(const CrashNote& crash) {
  auto& database = folder_->database();
  database.run("UPDATE checkpoints SET crashes = crashes + 1 WHERE room = ?", {crash.room});
  if (crash.frames.empty()) return;
  Buffer block;
  append_last_frames(block, crash.frames_follow, crash.frames);
  database.run("INSERT INTO checkpoint_pieces (match_id, bytes) SELECT match_id, ? FROM checkpoints WHERE room = ?",
               {Bytes{block}, crash.room});
}

Buffer CheckpointStore::join_pieces(const std::string& match_id) {
  Buffer file;
  folder_->database().run(
      "SELECT bytes FROM checkpoint_pieces WHERE match_id = ? ORDER BY row", {match_id},
      [&](Database::Row row) { file.insert(file.end(), row.bytes(0).begin(), row.bytes(0).end()); });
  return file;
}

std::vector<StoredCheckpoint> CheckpointStore::read_all(const std::optional<CrashNote>& crash, Moment now) {
  if (crash) static_cast<void>(folder_->transact([&] { count_crash(*crash); }, now));
  std::vector<StoredCheckpoint> all;
  const auto take = [&](Database::Row row) {
    all.push_back(
        {row.text(0), row.text(1), join_pieces(row.text(0)), static_cast<double>(row.number(2)) / 1000, row.number(3)});
  };
  const auto read = [&] {
    folder_->database().run("SELECT match_id, room, logged_ms, crashes FROM checkpoints ORDER BY logged_ms DESC", {},
                            take);
  };
  static_cast<void>(folder_->transact(read, now));
  return all;
}

Buffer CheckpointStore::read_file(const std::string& match_id, Moment now) {
  Buffer file;
  static_cast<void>(folder_->transact([&] { file = join_pieces(match_id); }, now));
  return file;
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
