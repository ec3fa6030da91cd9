#pragma once

#include <memory>

#include "peer/peer_messages.hpp"

// A hand-over as it passes between the coordinator, which speaks with the other server, and the room's tick thread.
namespace tactus {

struct HandOverOrder {
  enum class Kind : std::uint8_t {
    // On the giver.
    offer,       // tell the room's image, and then its frames
    send_state,  // the heir has diverged, so tell the whole state when the room stops
    invite,      // give the clients the `notice`, and stop once they have reached the heir
    stay,
    commit,  // give the clients the `redirect`, and close the room as moved to the `address`

    // On the heir.
    stand_by,  // load the `image`
    follow,    // the `frames`
    hold,      // the `image`, which has no state, and the `live` room are final
    start,     // and tell the backend of the `address`
    stand_down,
  };

  Kind kind = Kind::offer;
  HeirNotice notice;
  Redirect redirect;
  std::string address;
  std::shared_ptr<const RoomImage> image;
  peer::Frames frames;
  LiveRoom live;  // by this server's clock
};

struct HandOverNews {
  enum class Kind : std::uint8_t {
    failed,  // for the reason in `text`

    // On the giver.
    image,
    frames,   // which lead to the `tick`
    stopped,  // with the `live` room, and the `image`. That has a state only if it was asked for

    // On the heir.
    progress,  // to the `tick`; or with a `text`, it has diverged
    holding,
    started,
    settling,  // it is durable, if it is to be
    settled,   // and it has everybody
  };

  Kind kind = Kind::failed;
  std::string text;
  std::int64_t tick = 0;
  std::shared_ptr<RoomImage> image;
  peer::Frames frames;
  LiveRoom live;
};

}  // namespace tactus
