#include "results/move_store.hpp"

#include <cmath>

namespace tactus {
namespace {

// They pile up only while the disk fails, and a move that needs its note then does not happen.
constexpr std::size_t max_unwritten_notes = 65'536;

}  // namespace

std::vector<MovedRoom> MoveStore::read(Moment now) {
  std::vector<MovedRoom> all;
  const auto take = [&](Database::Row row) {
    const auto age = std::clamp(now.unix_seconds() - static_cast<double>(row.number(6)), 0.0, 1e6);
    all.push_back(
        {row.text(0), row.text(1), row.number(2), {row.text(3), row.text(4), row.text(5)}, from_seconds(age)});
  };
  const auto end_and_list = [&] {
    auto& database = folder_->database();
    database.run("UPDATE checkpoints SET has_ended = 1 WHERE match_id IN (SELECT match_id FROM moves)");
    database.run("SELECT room, match_id, tick, for_backend, for_clients, peer, made FROM moves ORDER BY made", {},
                 take);
  };
  static_cast<void>(folder_->transact(end_and_list, now));
  return all;
}

void MoveStore::add(const MoveNote& note) {
  const std::scoped_lock lock{mutex_};
  if (added_.size() < max_unwritten_notes || !note.move) added_.insert_or_assign(note.room, note);
}

void MoveStore::take_added() {
  const std::scoped_lock lock{mutex_};
  for (auto& [room, note] : std::exchange(added_, {})) {
    if (waiting_.size() < max_unwritten_notes || waiting_.contains(room)) waiting_[room] = std::move(note);
  }
}

LetterQueue::Rider MoveStore::as_rider() {
  const auto on_written = [this](Moment /*now*/) {
    for (const auto& [room, note] : std::exchange(waiting_, {})) {
      if (note.move) answer_(note.serial);
    }
  };
  return {[this] { return !waiting_.empty(); }, [this](Moment now) { write(now); }, on_written};
}

void MoveStore::write(Moment now) {
  auto& database = folder_->database();
  const std::int64_t made = std::llround(now.unix_seconds());
  for (const auto& [room, note] : waiting_) {
    database.run("DELETE FROM moves WHERE room = ? OR made < ?",
                 {room, made - MovedRoom::memory / std::chrono::seconds{1}});
    if (!note.move) continue;
    const auto& heir = note.move->heir;
    database.run("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?)",
                 {room, note.move->match_id, note.move->tick, heir.for_backend, heir.for_clients, heir.peer, made});
  }
}

}  // namespace tactus
