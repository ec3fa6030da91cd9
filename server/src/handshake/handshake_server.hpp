#pragma once

#include <functional>

#include "handshake/join_checks.hpp"
#include "handshake/ticket_office.hpp"
#include "packets/handshake.hpp"
#include "placement/room_placement.hpp"
#include "settings/key_ring.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"
#include "telemetry/visit_note.hpp"
#include "util/recent_table.hpp"

namespace tactus {

// Answers handshakes, so that key exchange and token parsing never run on a tick thread. Owns no clock or socket.
class HandshakeServer {
 public:
  struct Links {
    // False if that thread's queue is full.
    std::function<bool(std::size_t, Admission&&)> admit;
    std::function<void(const VisitNote&)> note;
    // For hand-overs: another server has shaken hands; a client has brought a commit word.
    std::function<void(const SessionSetup&, const Datagram&)> expect_giver = [](const SessionSetup&, const Datagram&) {
    };
    std::function<void(const CommitWord&, TimePoint)> take_word = [](const CommitWord&, TimePoint) {};
  };

  // The settings, the keys and the placement must outlive it.
  HandshakeServer(const Settings& settings, const KeyRing& keys, RoomPlacement& placement, Entropy entropy,
                  Links links);

  // Returns the reply, which is empty if there is none, and never longer than a request from an unproven address.
  [[nodiscard]] Buffer receive(const Datagram& datagram, WallTime wall_time);
  // Passes on what a tick thread said, and gives it back an admission that was placed anew.
  void follow(std::size_t thread, PlacementEvent event, TimePoint now);

  [[nodiscard]] const SocketCounters& counters() const noexcept { return counters_; }
  [[nodiscard]] TicketOffice& tickets() noexcept { return tickets_; }

 private:
  [[nodiscard]] Buffer answer(const Datagram& datagram, WallTime wall_time);
  [[nodiscard]] Buffer shake_hands(const Hello& hello, const Datagram& datagram, WallTime wall_time);
  [[nodiscard]] Buffer welcome(const Noise& noise, const Hello& hello, Bytes request, const Datagram& datagram,
                               WallTime wall_time);
  [[nodiscard]] Buffer welcome_back(const Noise& noise, Ticket ticket, Bytes request, const Datagram& datagram);
  [[nodiscard]] Buffer welcome_giver(Noise noise, const Datagram& datagram);
  [[nodiscard]] Buffer admit(const Noise& noise, JoinReply reply, Lane lane, Admission admission);
  void warn_of_odd_expiry(const Claims& claims, const Datagram& datagram);
  [[nodiscard]] Buffer refuse(Noise noise, const Goodbye& refusal, const Route& route, const Claims& claims = {});
  [[nodiscard]] Buffer hint(const Hello& hello, Reason reason, const Route& route);
  void count_refusal(const Goodbye& refusal, const Route& route, const Claims& claims);
  [[nodiscard]] Buffer drop(Drop reason);

  [[nodiscard]] Cookie make_cookie(const Route& route, const Key& ephemeral, std::int64_t issued_ms) const;
  [[nodiscard]] bool has_fresh_cookie(const Hello& hello, const Route& route, std::int64_t now_ms) const;

  const Settings* settings_;
  const KeyRing* keys_;
  RoomPlacement* placement_;
  Entropy entropy_;
  Links links_;
  Key cookie_secret_;
  TicketOffice tickets_;
  // Added to the time in cookies, which would otherwise tell anybody the host's uptime.
  std::uint32_t cookie_epoch_ms_;
  // Counted, so that no two handshakes that are under way have one id.
  std::uint16_t session_serial_;
  Epoch epoch_;
  bool answers_later_ = false;  // the latest hello, whose lack of a reply must not be remembered
  TimePoint next_expiry_warning_ = TimePoint::min();
  // By a hash of all of the hello but its cookie. A hello that is sent again gets the same Noise bytes back.
  RecentTable<Key, Buffer> replies_{max_half_open, handshake_lifetime};
  SocketCounters counters_;
};

}  // namespace tactus
