// How a room passes its players' chat on.
#include "room/room.hpp"
#include "sim/chat_filter.hpp"

namespace tactus {

void Room::relay_chat() {
  auto& recipients = chat_->recipients;
  chat_->inbox.drain([&](ChatMessage& message) {
    recipients.clear();
    roster_.list_seated(recipients);
    recipients.push_back(spectators);
    filter_chat(context_->settings.game, simulation_.game(), message, recipients);
    ++context_->counters.chat[recipients.empty() ? ChatOutcome::filtered : ChatOutcome::relayed];

    for (const auto player : recipients) roster_.send_chat(player, message);
    if (recipients.empty() || recipients.back() != spectators) return;
    spectators_.each_seat([&](Seat& seat) { seat.send_chat(message); });
    if (delayed_) delayed_->add_chat(message);
  });
}

}  // namespace tactus
