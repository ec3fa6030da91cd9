#include "handover/heir.hpp"

namespace tactus {
namespace {

// Each may hold an image.
constexpr std::ptrdiff_t max_preparing_rooms = 256;
constexpr std::size_t max_links = 4096;

}  // namespace

bool Heir::receive(const Datagram& datagram) {
  if (std::ranges::any_of(rooms_, [&](auto& room) { return room.receive(datagram); })) return true;
  const auto id = session_of(datagram.bytes);
  const auto* greeted = greeted_.find(id, datagram.arrival);
  if (greeted == nullptr || rooms_.size() >= max_links) return false;
  PeerLink link{greeted->setup, greeted->route, datagram.arrival};
  if (!link.receive(datagram)) return false;
  greeted_.erase(id);
  rooms_.emplace_back(*context_, std::move(link),
                      [this](const std::string& match_id, TimePoint now) { vet(match_id, now); });
  return true;
}

// A server offers a match only while it owns it, so an earlier offer of that match has come to nothing.
void Heir::vet(const std::string& match_id, TimePoint now) {
  if (giver_->is_offering(match_id)) throw std::runtime_error{"it is the server that has the room"};
  if (std::ranges::count(rooms_, Stage::preparing, &IncomingRoom::stage) >= max_preparing_rooms)
    throw std::runtime_error{"too many rooms are on their way to it"};
  for (auto& room : rooms_) {
    if (room.stage() != Stage::listening && room.record().match_id == match_id)
      room.cancel("it has been offered again", now);
  }
}

void Heir::take_word(const CommitWord& word, TimePoint now) {
  for (auto& room : rooms_) room.take_word(word, now);
}

void Heir::on_closed(RoomId room) {
  for (auto& incoming : rooms_) {
    if (incoming.room().id == room) incoming.on_closed();
  }
}

void Heir::serve(TimePoint now) {
  for (auto& room : rooms_) room.serve(now);
  rooms_.remove_if([](const auto& room) { return room.stage() == Stage::finished; });
}

void Heir::drain(TimePoint now) {
  for (auto& room : rooms_) {
    if (room.stage() == Stage::preparing) room.cancel(std::string{describe(Reason::draining)}, now);
  }
}

IncomingRoom* Heir::find(std::uint64_t serial) noexcept {
  const auto found = std::ranges::find(rooms_, serial, &IncomingRoom::serial);
  return found == rooms_.end() ? nullptr : &*found;
}

bool Heir::expects_rooms() const noexcept {
  return std::ranges::any_of(rooms_, [](const auto& room) { return room.may_yet_open(); });
}

}  // namespace tactus
