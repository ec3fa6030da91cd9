#pragma once

#include <atomic>
#include <optional>

#include "admin.hpp"
#include "archive.hpp"
#include "tick_thread.hpp"

namespace tactus {

// One run of a server, from start to stop: its ports, and the work of each of its threads.
// The threads share its ownership, so one that is stuck can be left behind.
class Service {
 public:
  // Opens the ports. Throws std::runtime_error.
  explicit Service(std::shared_ptr<const Settings> settings);

  // Each is the whole life of one thread, and ends by itself after `request_stop`.
  void run_ticks();
  void run_gate();
  void run_hook();
  void run_admin();
  void run_archive();
  void run_packer();

  void request_stop() noexcept { stopping_ = true; }
  // Frees the port of a tick thread that is not coming back, and lets the hook's thread end without it.
  void abandon_ticks() noexcept;

  [[nodiscard]] bool stopping() const noexcept { return stopping_; }
  [[nodiscard]] const std::string& address() const noexcept { return address_; }
  [[nodiscard]] std::string admin_address() const { return admin_ ? admin_->address() : std::string{}; }
  [[nodiscard]] Metrics metrics() const { return make_metrics(*settings_, ticks_.status(), gate_counters_.read()); }
  [[nodiscard]] std::vector<RoomStatus> rooms() const { return ticks_.status().room_list(); }
  // Where the tick thread is, and since when.
  [[nodiscard]] std::string describe_ticks() const;

 private:
  Service(std::shared_ptr<const Settings>& settings, std::vector<UdpSocket> sockets);

  [[nodiscard]] std::optional<std::string> liveness_fault() const;
  void announce(RoomReport& report) const;
  void announce(const Desync& desync) const;
  template <class Hook, class Report>
  void call(const Hook& hook, const Report& report) const;

  std::shared_ptr<const Settings> settings_;
  std::string address_;
  UdpSocket gate_socket_;
  Latest<DoorCounters> gate_counters_;
  TickThread ticks_;
  std::optional<Admin> admin_;
  std::optional<Archive> archive_;
  std::atomic<bool> archive_ended_ = false;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> ticks_ended_ = false;
};

}  // namespace tactus
