#pragma once

#include <functional>
#include <memory>

#include "packets/redirect.hpp"
#include "placement/admission.hpp"
#include "util/recent_table.hpp"

namespace tactus {

// Tells the clients of rooms that have moved where to go: on their last connections, and when they come to resume. It
// acknowledges nothing, as whatever they send is now for the heir to take.
class Signposts {
 public:
  using Way = std::shared_ptr<const Redirect>;  // one for a room
  using Send = std::function<void(const Route&, Bytes)>;

  explicit Signposts(Send send) : send_{std::move(send)} {}

  void add(Ticket ticket, Way way, TimePoint now) { ways_.put(ticket, std::move(way), now); }
  // Of a ticket that was added. It is told at once, and whenever it sends.
  void add_connection(Ticket ticket, Connection connection, const Route& route, TimePoint now);

  // Whether the datagram is of one of those connections.
  [[nodiscard]] bool answer(const Datagram& datagram);

 private:
  static constexpr std::size_t capacity = 65'536;

  struct Post {
    Connection connection;
    Route route;
    Way way;
    TimePoint quiet_until = TimePoint::min();
    // Any other address gets no more bytes than it has sent.
    Route unproven;
    std::size_t credit_bytes = 0;
  };

  void point(Post& post, const Route& route, TimePoint now) const;

  Send send_;
  RecentTable<Ticket, Way> ways_{capacity, ended_seat_lifetime};
  // A client that is silent for longer makes a new connection.
  RecentTable<SessionId, Post> posts_{capacity, std::chrono::seconds{30}};
};

}  // namespace tactus
