#pragma once

#include <functional>

#include "admission.hpp"
#include "control.hpp"
#include "counters.hpp"
#include "handshake.hpp"
#include "recent_table.hpp"
#include "settings.hpp"

namespace tactus {

// The top byte of the session ids of the tick thread. It is that thread's place among the sockets of the port.
inline constexpr std::uint8_t tick_socket_index = 1;

// Answers handshakes, so that key exchange and token parsing never run on a tick thread. Owns no clock or socket.
class Gate {
 public:
  using WallTime = std::chrono::system_clock::time_point;
  // Passes an admission to its tick thread. False if that thread cannot take it.
  using HandOver = std::function<bool(Admission&&)>;

  Gate(const Settings& settings, Entropy entropy, HandOver hand_over);

  // Returns the reply, which is empty if there is none, and never longer than a request from an unproven address.
  [[nodiscard]] Buffer receive(const Datagram& datagram, WallTime wall_time);

  [[nodiscard]] const DoorCounters& counters() const noexcept { return counters_; }

 private:
  [[nodiscard]] Buffer answer(const Datagram& datagram, WallTime wall_time);
  [[nodiscard]] Buffer shake_hands(const Hello& hello, const Route& route, WallTime wall_time);
  [[nodiscard]] Buffer welcome(const Noise& noise, const Hello& hello, Bytes request, const Route& route,
                               WallTime wall_time);
  [[nodiscard]] std::optional<Goodbye> judge(const Claims& claims, Bytes request, WallTime wall_time) const;
  [[nodiscard]] Buffer refuse(Noise noise, Goodbye refusal);
  [[nodiscard]] Buffer hint(const Hello& hello, Reason reason);
  [[nodiscard]] Buffer drop(Drop reason);

  [[nodiscard]] Cookie make_cookie(const Route& route, const Key& ephemeral, std::int64_t issued_ms) const;
  [[nodiscard]] bool has_fresh_cookie(const Hello& hello, const Route& route, std::int64_t now_ms) const;

  const Settings* settings_;
  Entropy entropy_;
  HandOver hand_over_;
  Key cookie_secret_;
  // Added to the time in cookies, which would otherwise tell anybody the host's uptime.
  std::uint32_t cookie_epoch_ms_;
  // By a hash of all of the hello but its cookie. A hello that is sent again gets the same Noise bytes back.
  RecentTable<Key, Buffer> replies_{max_half_open, handshake_lifetime};
  DoorCounters counters_;
};

}  // namespace tactus
