#pragma once

#include <map>
#include <set>

#include "results/data_folder.hpp"

namespace tactus {

// What came of one attempt to post.
struct Answer {
  [[nodiscard]] bool is_success() const noexcept { return status / 100 == 2; }

  long status = 0;    // of HTTP; 0 if there was none
  std::string error;  // why not
  std::string body;   // its start
};

// The letters of one kind, until each is delivered: when each is stored, sent and sent again. Owns no clock or socket.
class LetterQueue {
 public:
  static constexpr std::size_t max_in_flight = 32;
  // More than this wait in the data folder alone, or without one are given up.
  static constexpr std::size_t max_in_memory = 4096;

  // The folder may be null. It and the log must outlive the queue. With nowhere to send to, what is stored stays so.
  LetterQueue(PostKind kind, DataFolder* folder, RateLimitedLog& log, bool can_send = true)
      : kind_{kind}, folder_{folder}, log_{&log}, has_unread_{folder != nullptr && can_send} {}

  // A draft is stored, but not sent until `fix` has given its body.
  void add(Letter letter, Moment now, bool is_draft = false);
  void fix(Letter letter);
  // In the same transaction as what was added before it.
  void retire(std::string name);

  // Other changes that are to share a queue's transactions.
  struct Rider {
    std::function<bool()> has_changes;
    std::function<void(Moment)> write;
    std::function<void(Moment)> on_written;
  };
  void carry(Rider rider) { riders_.push_back(std::move(rider)); }
  // From now on it is written only with the queue that carries it, whose `take_due` must come first.
  [[nodiscard]] Rider as_rider();
  // From now on a letter is not sent before it has been stored, until the server stops.
  void wait_for_folder() noexcept { waits_for_folder_ = true; }

  // Brings the folder up to date, and gives the letters to send now. Each needs an answer, and lasts until that.
  [[nodiscard]] std::vector<const Letter*> take_due(Moment now);
  void answer(const std::string& id, const Answer& answer, Moment now);

  // Ends every back-off, for a server that is stopping.
  void hurry() noexcept;
  // Logs each letter that the folder does not hold.
  void close(Moment now);

  [[nodiscard]] bool empty() const noexcept { return entries_.empty() && (!has_unread_ || has_failed_); }
  [[nodiscard]] PostStatus status() const noexcept;

 private:
  enum class Stage : std::uint8_t { draft, fixing, waiting, in_flight };

  struct Entry {
    Letter letter;
    Stage stage = Stage::waiting;
    std::int64_t made = 0;  // in seconds since 1970
    std::int64_t row = 0;   // in the folder; 0 if it is not there
    std::string fixed_body;
    TimePoint taken_at;
    TimePoint due;
    Duration back_off{};  // 0 before the first failure
  };
  using Entries = std::map<std::string, Entry>;

  void synchronise(Moment now);
  [[nodiscard]] bool has_any_changes() const;
  [[nodiscard]] bool write_changes(Moment now);
  void write_own();
  void on_written(Moment now);
  void read_more(Moment now);
  void shed_excess();
  // Leaves those that are stored and have failed, or else the untried, to the folder until no more than `most` are
  // left.
  void leave_to_folder(std::size_t most, bool failed);
  void retry(Entries::iterator place, const std::string& fault, Moment now);
  Entries::iterator give_up(Entries::iterator place, const std::string& why);

  PostKind kind_;
  DataFolder* folder_;
  RateLimitedLog* log_;
  std::vector<Rider> riders_;
  bool is_carried_ = false;
  bool waits_for_folder_ = false;
  Entries entries_;
  std::size_t in_flight_ = 0;
  std::string fault_;  // of the latest attempt, so that each is logged once
  PostStatus status_;  // where `waiting` and `oldest_made` are the folder's

  bool has_changes_ = true;
  // Of the transaction that is under way.
  std::vector<std::pair<Entry*, std::int64_t>> inserted_;
  PostStatus stored_;
  bool has_failed_ = false;  // in the latest read
  TimePoint next_write_ = TimePoint::min();
  std::vector<std::string> to_erase_;
  std::vector<std::string> to_retire_;
  bool has_unread_;
  std::int64_t last_row_read_ = 0;
  bool must_read_again_ = false;  // from the first row, for those that were left to the folder
  TimePoint next_turn_ = TimePoint::min();
  std::set<std::int64_t> refused_rows_;  // not to be sent again before the next start
};

}  // namespace tactus
