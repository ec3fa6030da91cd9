#include "results/data_folder.hpp"

#include <fmt/format.h>

#include "crypto/primitives.hpp"
#include "platform/files.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::string_view store_name = "tactus.db";
// An empty file. SQLite would take a store that has been emptied or removed for a new one.
constexpr std::string_view marker_name = "tactus.db-made";

// The lock is held from the first write to the end, which is what keeps a second server out. The pages come to 4 GiB.
// SQLite silently ignores a log from its first damaged byte on, so each transaction is copied out of that at once.
constexpr std::array pragmas{"PRAGMA locking_mode = EXCLUSIVE", "PRAGMA journal_mode = WAL",
                             "PRAGMA synchronous = FULL",       "PRAGMA max_page_count = 1048576",
                             "PRAGMA wal_autocheckpoint = 1",   "PRAGMA journal_size_limit = 8388608"};

constexpr std::array schema{
    "CREATE TABLE outbox (row INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,"
    " room TEXT NOT NULL, made INTEGER NOT NULL, body TEXT NOT NULL, digest TEXT NOT NULL)",
    "CREATE INDEX outbox_by_kind ON outbox (kind, row)",
    "CREATE TABLE retired_names (row INTEGER PRIMARY KEY, name TEXT NOT NULL)",
    "CREATE TABLE server (running INTEGER NOT NULL)",
    "INSERT INTO server VALUES (0)",
    "PRAGMA user_version = 1",
};

// A checkpoint's file is its pieces, in order of row.
constexpr std::array checkpoint_schema{
    "CREATE TABLE IF NOT EXISTS checkpoints (match_id TEXT PRIMARY KEY, room TEXT NOT NULL, tick INTEGER NOT NULL,"
    " logged_ms INTEGER NOT NULL, has_ended INTEGER NOT NULL DEFAULT 0)",
    "CREATE TABLE IF NOT EXISTS crashes (room TEXT PRIMARY KEY, count INTEGER NOT NULL, latest_ms INTEGER NOT NULL)",
    "CREATE TABLE IF NOT EXISTS ended_sleepers (row INTEGER PRIMARY KEY, room TEXT NOT NULL, match_id TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS checkpoint_pieces (row INTEGER PRIMARY KEY, match_id TEXT NOT NULL, bytes BLOB NOT "
    "NULL)",
    "CREATE INDEX IF NOT EXISTS checkpoint_pieces_by_match ON checkpoint_pieces (match_id)",
    "CREATE TABLE IF NOT EXISTS ticket_secret (secret BLOB NOT NULL)",
    "CREATE TABLE IF NOT EXISTS moves (room TEXT PRIMARY KEY, match_id TEXT NOT NULL, tick INTEGER NOT NULL,"
    " for_backend TEXT NOT NULL, for_clients TEXT NOT NULL, peer TEXT NOT NULL, made INTEGER NOT NULL)",
    "CREATE INDEX IF NOT EXISTS moves_by_age ON moves (made)",
};

// SQLite checks the structure of its pages, but not what they hold.
std::string digest_of(const std::string& body) { return to_base64(sha256({as_bytes(body)})); }

std::runtime_error unusable(const std::filesystem::path& folder, const std::string& why) {
  return std::runtime_error{"cannot use the data folder " + quote(folder.string()) + ": " + why};
}

}  // namespace

DataFolder::DataFolder(std::filesystem::path folder, std::size_t max_names, RateLimitedLog& log, Moment now)
    : folder_{std::move(folder)}, max_retired_names_{max_names}, log_{&log} {
  if (const auto error = prepare_folder(folder_)) throw unusable(folder_, error.message());
  try {
    open();
  } catch (const DatabaseError& error) {
    switch (error.kind) {
      case DatabaseError::Kind::in_use: throw unusable(folder_, "another server is using it");
      case DatabaseError::Kind::read_only: throw unusable(folder_, std::string{store_name} + " is read-only");
      case DatabaseError::Kind::damaged: set_aside(error.what(), now); break;
      case DatabaseError::Kind::other: note_error(error.what(), now); break;
    }
  }
}

void DataFolder::open() {
  std::error_code error;
  const bool is_empty =
      std::filesystem::file_size(folder_ / store_name, error) == 0 || error == std::errc::no_such_file_or_directory;
  if (is_empty && std::filesystem::exists(folder_ / marker_name, error))
    throw DatabaseError{DatabaseError::Kind::damaged, "it is missing or empty, though this folder has had one"};

  Database database{folder_ / store_name};
  for (const char* pragma : pragmas) database.run(pragma);
  database.transaction([&] {
    const auto version = database.number("PRAGMA user_version");
    if (version > format_version)
      throw unusable(folder_, fmt::format("it has format {}, and this release reads {}", version, format_version));
    database.run("PRAGMA quick_check(1)", {}, [](Database::Row row) {
      if (row.text(0) != "ok") throw DatabaseError{DatabaseError::Kind::damaged, row.text(0).c_str()};
    });
    if (version == 0) {
      for (const char* statement : schema) database.run(statement);
    }
    if (database.number("SELECT count(*) FROM sqlite_schema WHERE name IN ('outbox', 'retired_names', 'server')") != 3)
      throw DatabaseError{DatabaseError::Kind::damaged, "a table is missing"};
    for (const char* statement : checkpoint_schema) database.run(statement);
    follows_crash_ = database.number("SELECT running FROM server") != 0;
    database.run("UPDATE server SET running = 1");
  });
  database_ = std::move(database);
  using std::filesystem::perms;
  for (const char* suffix : {"", "-wal"})
    std::filesystem::permissions((folder_ / store_name) += suffix, perms::owner_read | perms::owner_write, error);
  static_cast<void>(create_file(folder_ / marker_name));
}

// With its log, so that SQLite's own tools can recover what is left.
void DataFolder::set_aside(const std::string& why, Moment now) {
  const auto file = (folder_ / store_name).string();
  const auto aside =
      (folder_ / fmt::format("damaged-{}.db", now.wall.time_since_epoch() / std::chrono::milliseconds{1})).string();
  for (const char* suffix : {"-wal", "", "-made"}) {
    std::error_code error;
    std::filesystem::rename(file + suffix, aside + suffix, error);
    if (error && error != std::errc::no_such_file_or_directory)
      throw unusable(folder_, "its store is damaged, and cannot be set aside: " + error.message());
  }
  ++errors_;
  log_->write_always({LogLevel::error, "damaged store set aside", {{"file", aside}, {"error", why}}});
  static_cast<void>(transact([] {}, now));
}

bool DataFolder::transact(const std::function<void()>& work, Moment now) try {
  if (!database_) open();
  database_->transaction(work);
  fault_.clear();
  return true;
} catch (const std::runtime_error& error) {
  note_error(error.what(), now);
  return false;
}

void DataFolder::note_error(const std::string& error, Moment now) {
  ++errors_;
  if (std::exchange(fault_, error) != error)
    log_->write({LogLevel::error, "data folder failed", {{"folder", folder_.string()}, {"error", error}}}, now.time);
}

std::int64_t DataFolder::insert(const Letter& letter, std::int64_t made) {
  database_->run("INSERT OR REPLACE INTO outbox (id, kind, room, made, body, digest) VALUES (?, ?, ?, ?, ?, ?)",
                 {letter.id, name_of(letter.kind), letter.room, made, letter.body, digest_of(letter.body)});
  return database_->number("SELECT last_insert_rowid()");
}

void DataFolder::replace_body(const std::string& id, const std::string& body) {
  database_->run("UPDATE outbox SET body = ?, digest = ? WHERE id = ?", {body, digest_of(body), id});
}

void DataFolder::erase(const std::string& id) { database_->run("DELETE FROM outbox WHERE id = ?", {id}); }

std::vector<DataFolder::Stored> DataFolder::letters_after(std::int64_t row, PostKind kind, std::size_t most) {
  std::vector<Stored> found;
  database_->run("SELECT id, room, body, row, made, digest FROM outbox WHERE kind = ? AND row > ? ORDER BY row LIMIT ?",
                 {name_of(kind), row, static_cast<std::int64_t>(most)}, [&](Database::Row next) {
                   found.push_back({{kind, next.text(0), next.text(1), next.text(2)},
                                    next.number(3),
                                    next.number(4),
                                    digest_of(next.text(2)) == next.text(5)});
                   if (!found.back().is_intact) ++errors_;
                 });
  return found;
}

PostStatus DataFolder::count(PostKind kind) {
  PostStatus status;
  status.waiting =
      static_cast<std::uint64_t>(database_->number("SELECT count(*) FROM outbox WHERE kind = ?", {name_of(kind)}));
  database_->run("SELECT made FROM outbox WHERE kind = ? ORDER BY row LIMIT 1", {name_of(kind)},
                 [&](Database::Row oldest) { status.oldest_made = static_cast<double>(oldest.number(0)); });
  return status;
}

void DataFolder::retire(const std::string& name) {
  database_->run("INSERT INTO retired_names (name) VALUES (?)", {name});
  database_->run("DELETE FROM retired_names WHERE row <= last_insert_rowid() - ?",
                 {static_cast<std::int64_t>(max_retired_names_)});
}

std::vector<std::string> DataFolder::retired_names() {
  std::vector<std::string> names;
  database_->run("SELECT name FROM retired_names ORDER BY row", {},
                 [&](Database::Row row) { names.push_back(row.text(0)); });
  return names;
}

void DataFolder::note_orderly_stop() { database_->run("UPDATE server SET running = 0"); }

}  // namespace tactus
