#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>

#include "util/bytes.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace tactus {

struct DatabaseError : std::runtime_error {
  enum class Kind : std::uint8_t { in_use, read_only, damaged, other };

  DatabaseError(Kind given, const char* text) : std::runtime_error{text}, kind{given} {}

  Kind kind;
};

// An SQLite file. Every method throws DatabaseError.
class Database {
 public:
  using Value = std::variant<std::int64_t, std::string_view, Bytes>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) noexcept : statement_{statement} {}
    [[nodiscard]] std::int64_t number(int column) const noexcept;
    [[nodiscard]] std::string text(int column) const;
    // They last as long as the row.
    [[nodiscard]] Bytes bytes(int column) const noexcept;

   private:
    sqlite3_stmt* statement_;
  };

  // Makes it if it is not there.
  explicit Database(const std::filesystem::path& file);

  // Runs one statement with these values for its question marks.
  void run(const char* sql, std::initializer_list<Value> values = {}, const std::function<void(Row)>& each_row = {});
  // The same for one that gives a number.
  std::int64_t number(const char* sql, std::initializer_list<Value> values = {});
  // All that the work does is on the disk when this returns, or none of it.
  void transaction(const std::function<void()>& work);

 private:
  void check(int code) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace tactus
