#pragma once

#include <atomic>

#include "outbox/match_tracker.hpp"
#include "results/checkpoint_store.hpp"
#include "results/courier.hpp"
#include "results/move_store.hpp"
#include "saves/image_folder.hpp"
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

  // Opens the data folder. Throws std::runtime_error. All that it is given must outlive it. `answer` is as a
  // CheckpointStore's.
  PostOffice(const Settings& settings, const KeyRing& keys, RateLimitedLog& log, std::size_t max_names,
             std::function<void(std::uint64_t)> answer);

  // Before `run`.
  [[nodiscard]] std::vector<std::string> retired_names();
  [[nodiscard]] std::vector<MovedRoom> take_moved_rooms() noexcept { return std::exchange(moved_rooms_, {}); }
  // Null without a data folder.
  [[nodiscard]] CheckpointStore* checkpoints() const noexcept { return checkpoints_.get(); }
  // The thread's whole life.
  void run();
  // After that: lets another server use the folder.
  void free_folder() noexcept { folder_.reset(); }

  // The rest is for other threads, and waits for neither the disk nor the backend.

  // All that is handed in while this is held, checkpoints too, is stored in one transaction.
  [[nodiscard]] std::unique_lock<std::mutex> begin_batch() { return std::unique_lock{batch_mutex_}; }
  void post(const MatchPost& post);
  // A result is stored at once, and sent after the second call.
  void store_result(const ClosedRoom& room, MatchEnd end);
  void send_result(const ClosedRoom& room);
  // For a match that has fallen asleep, or has moved.
  void note_leaving(MatchEnd end);
  void note_move(const MoveNote& note);
  void close();

  // For a thread that has not ended by the deadline: logs what it has not yet taken.
  void abandon();

  [[nodiscard]] OutboxStatus status() const;

 private:
  struct Task {
    enum class Kind : std::uint8_t { post, store_result, send_result, note_leaving };

    [[nodiscard]] bool brings_letter() const noexcept { return kind == Kind::post || kind == Kind::store_result; }

    Kind kind = Kind::post;
    Letter letter;
    std::optional<MatchEnd> end;
  };

  void hand_in(Task task);
  void take_tasks();
  void carry_out(Task task, Moment now);
  // Returns whether anything was delivered.
  bool exchange_with_backend();
  void publish_status();
  [[nodiscard]] const std::string& url_for(PostKind kind) const noexcept;
  [[nodiscard]] LetterQueue& queue_for(PostKind kind) noexcept { return queues_[static_cast<std::size_t>(kind)]; }

  const ServerOptions* options_;
  const KeyRing* keys_;
  RateLimitedLog* log_;
  std::unique_ptr<DataFolder> folder_;  // null if there is none
  ImageFolder saves_{options_->data_dir};
  std::unique_ptr<CheckpointStore> checkpoints_;
  std::unique_ptr<MoveStore> moves_;
  std::vector<MovedRoom> moved_rooms_;  // that it held at the start
  std::vector<LetterQueue> queues_;
  Courier courier_;
  std::mutex batch_mutex_;  // never held while the disk is used
  Mailbox<Task> tasks_;
  TripleBuffer<OutboxStatus> status_;
  std::array<std::atomic<std::uint64_t>, post_kinds.size()> turned_away_{};
  std::atomic<double> untaken_since_ = 0;  // when the oldest task that is waiting came, in seconds since 1970; or 0
};

}  // namespace tactus
