#pragma once

#include <future>

#include <tactus/log.hpp>

#include "handshake/ticket_office.hpp"
#include "peer/peer_link.hpp"
#include "placement/room_placement.hpp"
#include "saves/image_task.hpp"
#include "settings/key_ring.hpp"
#include "telemetry/status.hpp"

namespace tactus {

// Where a name leads.
struct HeirRoute {
  Route route;
  std::string for_clients;  // as in a Redirect
};
using HeirLookup = std::shared_future<OrFault<HeirRoute>>;

// What both sides of a hand-over have of their coordinator.
struct HandOverContext {
  struct Links {
    SendDatagram send;
    // It does not block.
    std::function<HeirLookup(const std::string&)> find_heir;
    std::function<void(RoomOrder)> order;
    std::function<void(ImageTask)> ask_keeper;
    std::function<void(const MoveNote&)> note_move;
    std::function<void(const LogEntry&)> log;
    std::function<std::uint64_t()> take_serial;
    std::function<std::string()> web_address;  // empty without a gateway
  };

  void order(const RoomAssignment& room, std::uint64_t serial, HandOverOrder step) const {
    links.order({.kind = RoomOrder::Kind::hand_over,
                 .room = room,
                 .serial = serial,
                 .step = std::make_shared<HandOverOrder>(std::move(step))});
  }

  const Settings& settings;
  const KeyRing& keys;
  RoomPlacement& placement;
  TicketOffice& tickets;
  Entropy entropy;
  Links links;
  HandOverCounts counts;
};

}  // namespace tactus
