#include "results/database.hpp"

#include <sqlite3.h>

namespace tactus {

std::int64_t Database::Row::number(int column) const noexcept { return sqlite3_column_int64(statement_, column); }

std::string Database::Row::text(int column) const { return std::string{as_text(bytes(column))}; }

Bytes Database::Row::bytes(int column) const noexcept {
  const auto* first = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_, column));
  return {first, first + sqlite3_column_bytes(statement_, column)};
}

// An absolute path is never taken for a URI.
Database::Database(const std::filesystem::path& file) : connection_{nullptr, sqlite3_close} {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open(std::filesystem::absolute(file).c_str(), &opened);
  connection_.reset(opened);
  check(code);
}

void Database::run(const char* sql, std::initializer_list<Value> values, const std::function<void(Row)>& each_row) {
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql, -1, &prepared, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement{prepared, sqlite3_finalize};
  for (int place = 1; const auto& value : values) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      check(sqlite3_bind_text64(prepared, place, text->data(), text->size(), nullptr, SQLITE_UTF8));
    } else if (const auto* bytes = std::get_if<Bytes>(&value)) {
      check(sqlite3_bind_blob64(prepared, place, bytes->data(), bytes->size(), nullptr));
    } else {
      check(sqlite3_bind_int64(prepared, place, std::get<std::int64_t>(value)));
    }
    ++place;
  }
  int code = sqlite3_step(prepared);
  for (; code == SQLITE_ROW; code = sqlite3_step(prepared)) {
    if (each_row) each_row(Row{prepared});
  }
  check(code);
}

std::int64_t Database::number(const char* sql, std::initializer_list<Value> values) {
  std::int64_t found = 0;
  run(sql, values, [&](Row row) { found = row.number(0); });
  return found;
}

void Database::transaction(const std::function<void()>& work) try {
  run("BEGIN EXCLUSIVE");
  work();
  run("COMMIT");
} catch (...) {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  throw;
}

void Database::check(int code) const {
  using enum DatabaseError::Kind;
  const char* text = sqlite3_errmsg(connection_.get());
  switch (code) {
    case SQLITE_OK:
    case SQLITE_DONE: return;
    case SQLITE_BUSY: throw DatabaseError{in_use, text};
    case SQLITE_READONLY: throw DatabaseError{read_only, text};
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: throw DatabaseError{damaged, text};
    default: throw DatabaseError{other, text};
  }
}

}  // namespace tactus
