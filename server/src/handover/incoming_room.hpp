#pragma once

#include "handover/hand_over_context.hpp"

namespace tactus {

// The heir's side of one hand-over, from the giver's first packet until the room's players have come. Owns no clock.
class IncomingRoom {
 public:
  enum class Stage : std::uint8_t { listening, preparing, holding, started, cancelled, finished };

  // Is given each offer's match id before that is placed. Throws std::runtime_error to refuse it.
  using Vetting = std::function<void(const std::string&, TimePoint)>;

  // The context must outlive it.
  IncomingRoom(HandOverContext& context, PeerLink link, Vetting vet)
      : context_{&context}, link_{std::move(link)}, vet_{std::move(vet)}, serial_{context.links.take_serial()} {}

  bool receive(const Datagram& datagram) { return link_.receive(datagram); }
  void follow(const HandOverNews& news, TimePoint now);
  void follow(ImageNews news, TimePoint now);
  // From the giver, or from any client. Nothing else starts the room.
  void take_word(const CommitWord& word, TimePoint now);
  void on_closed();
  // Every few milliseconds.
  void serve(TimePoint now);
  // Unless it has started.
  void cancel(const std::string& why, TimePoint now);

  [[nodiscard]] Stage stage() const noexcept { return stage_; }
  [[nodiscard]] std::uint64_t serial() const noexcept { return serial_; }
  [[nodiscard]] bool may_yet_open() const noexcept { return holds_room_; }
  // Both are empty before the offer.
  [[nodiscard]] const RoomAssignment& room() const noexcept { return room_; }
  [[nodiscard]] const RoomImage& record() const noexcept { return *record_; }

 private:
  // These throw std::runtime_error to refuse the room.
  void take(peer::Message message, TimePoint now);
  void take(peer::Offer offer, TimePoint now);
  void take(peer::Final final, TimePoint now);
  void take_record(Bytes file, std::vector<peer::TicketSecrets> tickets, TimePoint now);

  void book_seats(TimePoint now);
  void release_room(bool has_opened);
  void order(HandOverOrder step);

  HandOverContext* context_;
  PeerLink link_;
  Vetting vet_;
  std::uint64_t serial_;
  Stage stage_ = Stage::listening;
  TimePoint deadline_ = TimePoint::max();  // of that stage
  RoomAssignment room_;
  bool holds_room_ = false;  // in the registry
  std::string address_;
  std::shared_ptr<const RoomImage> record_ = std::make_shared<RoomImage>();
  std::vector<Ticket> booked_;
  Key word_hash_{};
  bool is_unpacking_ = false;
  bool has_booked_ = false;
  std::size_t unanswered_orders_ = 0;
  bool has_told_everybody_came_ = false;
};

// Throws std::runtime_error unless this server runs the very game of that room, in the same way.
void check_same_game(const RoomImage& record, const Settings& settings);

}  // namespace tactus
