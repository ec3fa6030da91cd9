#pragma once

#include <optional>
#include <vector>

#include "results/database.hpp"
#include "results/letter.hpp"
#include "telemetry/rate_limited_log.hpp"
#include "util/moment.hpp"

namespace tactus {

// A server's `data_dir`: the letters that are yet to be delivered, the names of ended matches, and the tables of
// a CheckpointStore. It blocks on the disk. docs/backend.md describes the format.
class DataFolder {
 public:
  struct Stored {
    Letter letter;
    std::int64_t row = 0;   // rises with each that is stored
    std::int64_t made = 0;  // in seconds since 1970
    bool is_intact = true;
  };

  // Makes the folder if it is not there, and sets a damaged store aside. Throws std::runtime_error, naming the folder,
  // if it is read-only, in use or of a later release. The log must outlive it.
  DataFolder(std::filesystem::path folder, std::size_t max_names, RateLimitedLog& log, Moment now);

  // Does the work, made of the calls below, as one transaction. A failure is counted and logged, and gives false.
  [[nodiscard]] bool transact(const std::function<void()>& work, Moment now);

  // Returns its row.
  std::int64_t insert(const Letter& letter, std::int64_t made);
  void replace_body(const std::string& id, const std::string& body);
  void erase(const std::string& id);
  // In order of row.
  [[nodiscard]] std::vector<Stored> letters_after(std::int64_t row, PostKind kind, std::size_t most);
  // Fills in `waiting` and `oldest_made`.
  [[nodiscard]] PostStatus count(PostKind kind);
  // Forgets the oldest beyond the limit.
  void retire(const std::string& name);
  // Oldest first.
  [[nodiscard]] std::vector<std::string> retired_names();
  void note_orderly_stop();
  [[nodiscard]] Database& database() noexcept { return *database_; }

  [[nodiscard]] std::uint64_t errors() const noexcept { return errors_; }
  [[nodiscard]] bool follows_crash() const noexcept { return follows_crash_; }

 private:
  void open();
  void set_aside(const std::string& why, Moment now);
  void note_error(const std::string& error, Moment now);

  std::filesystem::path folder_;
  std::size_t max_retired_names_;
  RateLimitedLog* log_;
  std::optional<Database> database_;  // empty while it cannot be opened, as on a full disk
  std::string fault_;                 // of the latest transaction, so that each is logged once
  std::uint64_t errors_ = 0;
  bool follows_crash_ = false;
};

}  // namespace tactus
