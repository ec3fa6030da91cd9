#pragma once

#include <deque>

#include "handover/peer_call.hpp"

namespace tactus {

// The giver's side of one hand-over, from the call to the heir until the room's players have gone over. Owns no clock.
class OutgoingRoom {
 public:
  enum class Stage : std::uint8_t {
    calling,
    preparing,   // the heir loads the image, and catches up
    inviting,    // the clients shake hands with it
    stopped,     // the room waits for the heir to hold its last moment, and for the data folder
    committing,  // from here on it can never play on
    committed,
    cancelled,  // the heir is still being told
    finished,
  };

  using Reply = std::function<void(BackendReply)>;

  // How long it waits after the commit, for the heir to say that everybody has come.
  static constexpr Duration straggler_time = std::chrono::seconds{3};

  // The context must outlive it. The reply is called once.
  OutgoingRoom(HandOverContext& context, RoomAssignment room, std::string heir, HeirLookup lookup, Reply reply,
               TimePoint now);

  bool receive(const Datagram& datagram) { return call_.receive(datagram); }
  void follow(HandOverNews news, TimePoint now);
  void follow(ImageNews news, TimePoint now);
  void on_closed(Reason reason, TimePoint now);
  // Every few milliseconds.
  void serve(TimePoint now);
  // The room plays on, unless it is too late for that.
  void cancel(const std::string& why, TimePoint now);
  // For a server that is stopping.
  void abandon(TimePoint now);
  // Unless it has replied.
  void finish_with(const BackendReply& reply);

  [[nodiscard]] Stage stage() const noexcept { return stage_; }
  [[nodiscard]] std::uint64_t serial() const noexcept { return serial_; }
  [[nodiscard]] RoomId room() const noexcept { return room_.id; }
  [[nodiscard]] const std::string& match_id() const noexcept { return record_->match_id; }
  // Why it failed before the heir had heard of this room, so that no other would fare better; or empty.
  [[nodiscard]] const std::string& why_unreachable() const noexcept { return why_unreachable_; }

 private:
  template <class Work>
  void guard(TimePoint now, Work work);
  void exchange(TimePoint now);
  void take(const peer::Progress& progress);
  void take(const peer::Started& started);
  void offer(const std::shared_ptr<RoomImage>& image, TimePoint now);
  void send_final(const std::shared_ptr<RoomImage>& image, LiveRoom live, TimePoint now);
  void send_image(std::shared_ptr<const RoomImage> image);
  void send_in_order(peer::Message message);
  void note_move();
  void withdraw(const std::string& why, TimePoint now);
  void give_up_waiting();
  [[nodiscard]] EmptyRooms when_empty() const;
  [[nodiscard]] Buffer record_of(RoomImage& image);
  [[nodiscard]] std::vector<peer::TicketSecrets> tickets_of(const RoomImage& image, TimePoint now) const;
  void order(HandOverOrder step) const { context_->order(room_, serial_, std::move(step)); }

  HandOverContext* context_;
  RoomAssignment room_;
  std::uint64_t serial_;
  HeirAddress heir_;
  PeerCall call_;
  Reply reply_;
  Stage stage_ = Stage::calling;
  TimePoint deadline_ = TimePoint::max();  // of that stage
  CommitWord word_;
  std::shared_ptr<RoomImage> record_ = std::make_shared<RoomImage>();  // the latest image, without its state
  // An image that is being packed has an empty place here, and what is to follow it waits.
  std::deque<std::optional<peer::Message>> waiting_;
  Buffer image_file_;
  std::int64_t sent_tick_ = 0;
  std::string why_diverged_;
  std::string why_unreachable_;
  TimePoint stopped_at_;
  bool heir_holds_ = false;
  bool waits_for_note_ = false;
  Duration stopped_for_{};
};

}  // namespace tactus
