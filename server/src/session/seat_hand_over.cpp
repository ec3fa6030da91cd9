// How a seat leaves one server, and goes on at another.
#include "session/seat.hpp"

namespace tactus {
namespace {

// Its keys are nobody's.
Admission stand_in_for(const LiveSeat& live, Lane lane, const Entropy& entropy) {
  return {.session = {.id = session_id(lane, draw<std::uint16_t>(entropy)),
                      .keys = draw<SessionKeys>(entropy),
                      .features = live.features},
          .ticket = live.ticket,
          .claims = Claims{.subject = live.name}};
}

}  // namespace

void Seat::invite_to(const HeirNotice& heir) {
  has_reached_heir_ = false;
  write_heir_notice(outgoing_, heir);
}

LiveSeat Seat::live() {
  auto feed = feed_->live(outgoing_);
  return {.name = std::string{visit_->name()},
          .ticket = ticket_,
          .features = features_,
          .failure = failure_,
          .is_held = held_,
          .inputs = inputs_.live(),
          .commands = {commands_.waiting(), commands_.given(), commands_confirmed_, commands_announced_},
          .outgoing = outgoing_.backlog(),
          .incoming = incoming_.unread(),
          .feed = std::move(feed)};
}

void Seat::leave_signpost(const Signposts::Way& way) {
  context_->signposts.add(ticket_, way, context_->time.now());
  connection_.leave_signpost(ticket_);
  held_ = true;  // so it is no disconnect, and gets no goodbye
}

Seat::Seat(ShardContext& context, const LiveSeat& live, Lane lane)
    : Seat{context, stand_in_for(live, lane, context.entropy)} {
  connection_.await_client();
}

void Seat::go_on_from(const LiveSeat& live) {
  inputs_.go_on_from(live.inputs);
  commands_.go_on_from(live.commands.given, live.commands.waiting);
  commands_confirmed_ = live.commands.confirmed;
  commands_announced_ = live.commands.announced;
  outgoing_ = ReliableSender{live.outgoing};
  incoming_ = ReliableReceiver{live.incoming};
  failure_ = live.failure;
  client_left_ = live.failure == Reason::left;
  held_ = live.is_held;
  take_place(live.player);
  feed_->go_on_from(live.feed, tick_);
  visit_->inherited(live.player);
}

}  // namespace tactus
