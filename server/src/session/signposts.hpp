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
  // Of one room. It is empty until the room has been given up for good.
  using Way = std::shared_ptr<const std::optional<Redirect>>;
  using Send = std::function<void(const Route&, Bytes)>;

  explicit Signposts(Send send) : send_{std::move(send)} {}

  void add(Ticket ticket, Way way, TimePoint now) { ways_.put(ticket, std::move(way), now); }
  // Of a ticket that was added. It is answered from now on, and at once if it can be.
  void add_connection(Ticket ticket, Connection connection, const Route& route, TimePoint now);
  // For the connections that were added before their way was known.
  void announce(const Way& way, TimePoint now);

  // Whether the datagram is of one of those connections.
  [[nodiscard]] bool answer(const Datagram& datagram);

 private:
  static constexpr std::size_t capacity = 65'536;

  struct Post {
    Connection connection;
    Route route;
    Way way;
    TimePoint quiet_until = TimePoint::min();
  };

  void point(Post& post, TimePoint now) const;

  Send send_;
  RecentTable<Ticket, Way> ways_{capacity, ended_seat_lifetime};
  // A client that is silent for longer makes a new connection.
  RecentTable<SessionId, Post> posts_{capacity, std::chrono::seconds{30}};
};

}  // namespace tactus
