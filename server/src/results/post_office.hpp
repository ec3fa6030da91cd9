#pragma once

#include <atomic>

#include "outbox/match_tracker.hpp"
#include "results/checkpoint_store.hpp"
#include "results/courier.hpp"
#include "settings/key_ring.hpp"
#include "settings/settings.hpp"
#include "util/mailbox.hpp"
#include "util/triple_buffer.hpp"

namespace tactus {

// Stores results and posts, and delivers them, on a thread of its own.
class PostOffice {
 public:
  // After `close`, it goes on until nothing has been delivered for the first time, and for at most the second.
  static constexpr Duration closing_patience = std::chrono::seconds{5};
  static constexpr Duration longest_closing = std::chrono::seconds{15};

  [[nodiscard]] static bool is_needed(const ServerOptions& options) noexcept {
    return !options.data_dir.empty() || !options.result_url.empty() || !options.post_url.empty();
  }

  // Opens the data folder. Throws std::runtime_error. All that it is given must outlive it.
  PostOffice(const Settings& settings, const KeyRing& keys, RateLimitedLog& log, std::size_t max_names);

  // Before `run`.
  [[nodiscard]] std::vector<std::string> retired_names();
  // Null without a data folder.
  [[nodiscard]] CheckpointStore* checkpoints() const noexcept { return checkpoints_.get(); }
  // The thread's whole life.
  void run();
  // After that: lets another server use the folder.
  void free_folder() noexcept { folder_.reset(); }

  // The rest is for other threads, and waits for neither the disk nor the backend.

  void post(const MatchPost& post);
  // A result is stored at once, and sent after the second call.
  void store_result(const ClosedRoom& room, MatchEnd end);
  void send_result(const ClosedRoom& room);
  // For a room whose sleeping image of that tick is on the disk.
  void remove_checkpoint(const std::string& match_id, std::int64_t tick);
  void close();

  // For a thread that has not ended by the deadline: logs what it has not yet taken.
  void abandon();

  [[nodiscard]] OutboxStatus status() const;

 private:
  struct Task {
    enum class Kind : std::uint8_t { post, store_result, send_result, remove_checkpoint };

    [[nodiscard]] bool brings_letter() const noexcept { return kind == Kind::post || kind == Kind::store_result; }

    Kind kind = Kind::post;
    Letter letter;
    MatchEnd end;
    std::int64_t last_tick = INT64_MAX;  // of the checkpoint to remove
  };

  void hand_in(Task task);
  void carry_out(Task task, Moment now);
  void set_checkpoints_aside(Moment now);
  void keep_checkpoint(const std::string& match_id, const std::string& room, Moment now);
  // Returns whether anything was delivered.
  bool exchange_with_backend();
  void publish_status();
  [[nodiscard]] const std::string& url_for(PostKind kind) const noexcept;
  [[nodiscard]] LetterQueue& queue_for(PostKind kind) noexcept { return queues_[static_cast<std::size_t>(kind)]; }

  const ServerOptions* options_;
  const KeyRing* keys_;
  RateLimitedLog* log_;
  std::unique_ptr<DataFolder> folder_;  // null if there is none
  std::unique_ptr<CheckpointStore> checkpoints_;
  std::vector<LetterQueue> queues_;
  Courier courier_;
  Mailbox<Task> tasks_;
  TripleBuffer<OutboxStatus> status_;
  std::array<std::atomic<std::uint64_t>, post_kinds.size()> turned_away_{};
  std::atomic<double> untaken_since_ = 0;  // when the oldest task that is waiting came, in seconds since 1970; or 0
};

}  // namespace tactus
