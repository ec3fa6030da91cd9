#pragma once

#include "backend/backend_request.hpp"
#include "coordinator/room_mover.hpp"
#include "saves/image_task.hpp"

namespace tactus {

// Turns the backend's requests into orders for rooms, and their answers into replies. A request that is wrong, repeated
// or for no room gets no further than this. Owns no clock.
class RequestRouter {
 public:
  static constexpr Duration patience = std::chrono::seconds{5};
  // Orders that have not been answered.
  static constexpr std::size_t max_pending = 4096;
  static constexpr std::size_t max_pending_per_room = 256;

  // All that it is given must outlive it.
  RequestRouter(const Settings& settings, RoomPlacement& placement, RoomMover& mover,
                std::function<void(ImageTask)> ask_keeper)
      : settings_{&settings}, placement_{&placement}, mover_{&mover}, ask_keeper_{std::move(ask_keeper)} {}
  RequestRouter(const RequestRouter&) = delete;
  RequestRouter& operator=(const RequestRouter&) = delete;
  // Replies to all who still wait.
  ~RequestRouter();

  void submit(BackendRequest request, TimePoint now);
  void on_answer(std::uint64_t serial, BackendReply reply);
  void on_closed(RoomId room, Reason reason, TimePoint now);
  // The order is then answered by whoever stores its outcome, whatever becomes of its room.
  void on_captured(std::uint64_t serial);
  void on_save_read(ImageNews news, TimePoint now);
  // For a room that has opened from the image.
  void recall_messages(RoomId room, const RoomImage& image);
  // For orders that others send, whose answers may come by the same way.
  [[nodiscard]] std::uint64_t take_serial() noexcept { return ++last_serial_; }
  [[nodiscard]] BackendReply reply_for_no_room(const BackendRequest& request, TimePoint now);
  // Replies to those who have waited for too long. Their orders stand.
  void expire(TimePoint now);

 private:
  using Digest = MessageMark::Hash;

  struct Waiter {
    std::function<void(BackendReply)> reply;
    TimePoint deadline;
    bool repeats = false;  // a message that was on its way
  };

  struct Pending {
    BackendRequest request;
    RoomId room = 0;  // 0 while it is with the keeper
    std::vector<Waiter> waiters;
    bool was_placed_again = false;
    std::shared_ptr<const RoomImage> image;  // of the save to open, once it is read
  };

  struct SeenMessage {
    Digest data{};
    std::uint64_t serial = 0;
  };

  struct RoomState {
    void remember(const MessageMark& mark, std::uint64_t serial);

    std::string name;
    bool is_closing = false;
    std::set<std::uint64_t> pending;
    std::map<Digest, SeenMessage> messages;  // by id
    Ring<Digest> message_order;
  };

  // Each gives the reply if there is one already, and otherwise takes over the pending request.
  [[nodiscard]] std::optional<BackendReply> route(Pending& pending, TimePoint now);
  [[nodiscard]] std::optional<BackendReply> read_save(Pending& pending);
  [[nodiscard]] std::optional<BackendReply> route_open(Pending& pending, TimePoint now);
  [[nodiscard]] std::optional<BackendReply> route_message(Pending& pending, const RoomAssignment& room);
  [[nodiscard]] std::optional<BackendReply> send(Pending& pending, const RoomAssignment& room,
                                                 const MessageMark& mark = {});
  [[nodiscard]] Pending take_pending(std::uint64_t serial, bool has_opened);
  static void reply_to(Pending& pending, const BackendReply& reply);

  const Settings* settings_;
  RoomPlacement* placement_;
  RoomMover* mover_;
  std::function<void(ImageTask)> ask_keeper_;
  std::uint64_t last_serial_ = 0;
  std::map<std::uint64_t, Pending> pending_;
  std::map<RoomId, RoomState> rooms_;
  // The data of those that rooms have had before they closed. A message that ends a match may be sent again too.
  RecentTable<Digest, Digest> last_messages_{4 * max_remembered_messages, std::chrono::minutes{10}};
};

}  // namespace tactus
