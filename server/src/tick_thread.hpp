#pragma once

#include <atomic>

#include "host.hpp"
#include "latest.hpp"
#include "spsc_queue.hpp"
#include "status.hpp"
#include "udp_socket.hpp"

namespace tactus {

// Drives a shard with the real clock and a real socket. Other threads meet it only through queues and buffers that it
// never waits on.
class TickThread final : private Host {
 public:
  struct Activity {
    TimePoint since;
    FixedName room;  // empty outside a game
  };

  TickThread(const Settings& settings, UdpSocket socket);

  // The thread's whole life: serves until asked to stop, then closes the rooms and tells their players.
  void run(const std::atomic<bool>& stopping);

  // For the gate's thread.
  [[nodiscard]] bool hand_over(Admission&& admission) { return admissions_.push(std::move(admission)); }
  // For the hook's thread.
  [[nodiscard]] std::optional<RoomReport> next_closed_room() { return closed_rooms_.pop(); }
  [[nodiscard]] std::optional<Desync> next_desync() { return desyncs_.pop(); }
  // For the archive's thread, and the packer's.
  [[nodiscard]] std::optional<std::shared_ptr<Recording>> next_recording() { return recordings_.pop(); }
  [[nodiscard]] std::optional<std::shared_ptr<StateImage>> next_image() { return images_.pop(); }
  // For any thread.
  [[nodiscard]] ShardStatus status() const { return status_.read(); }
  [[nodiscard]] Activity activity() const { return activity_.read(); }
  void abandon_socket() noexcept { socket_.abandon(); }

 private:
  TimePoint now() override { return Clock::now(); }
  bool was_suspended() override;
  void entering(std::string_view room, TimePoint now) override { activity_.publish({now, FixedName{room}}); }
  std::optional<Datagram> receive() override { return socket_.receive(); }
  void send(const Route& route, Bytes datagram) override { socket_.send(route, datagram); }
  void flush() override { socket_.flush(); }
  std::optional<Admission> next_admission() override { return admissions_.pop(); }
  std::size_t report_capacity() override;
  void report(RoomReport room) override;
  void report_desync(Desync desync) override { static_cast<void>(desyncs_.push(std::move(desync))); }
  void record(std::shared_ptr<Recording> recording) override;
  void pack(std::shared_ptr<StateImage> image) override;

  const Settings* settings_;
  UdpSocket socket_;
  SpscQueue<Admission> admissions_;
  SpscQueue<RoomReport> closed_rooms_;
  SpscQueue<Desync> desyncs_;
  SpscQueue<std::shared_ptr<Recording>> recordings_;
  SpscQueue<std::shared_ptr<StateImage>> images_;
  Latest<ShardStatus> status_;
  Latest<Activity> activity_;
};

}  // namespace tactus
