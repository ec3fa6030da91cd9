#include "handover/outgoing_room.hpp"

#include "net/web_address.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_preparation = 60s;
// The heir is ready once it is this close behind, besides a round trip.
constexpr Duration ready_lag = 200ms;
// For how long a room waits for its heir, and how much longer if it has to send its state.
constexpr Duration longest_stop = 1s;
constexpr double least_state_bytes_per_second = 4e6;
// Beyond an image of the largest size.
constexpr std::size_t max_backlog_bytes = 2 * max_state_bytes;

}  // namespace

OutgoingRoom::OutgoingRoom(HandOverContext& context, RoomAssignment room, std::string heir, HeirLookup lookup,
                           Reply reply, TimePoint now)
    : context_{&context},
      room_{std::move(room)},
      serial_{context.links.take_serial()},
      heir_{std::move(heir)},
      call_{context, std::move(lookup), now},
      reply_{std::move(reply)},
      word_{draw<CommitWord>(context.entropy)} {}

template <class Work>
void OutgoingRoom::guard(TimePoint now, Work work) {
  try {
    work();
  } catch (const std::length_error&) {
    cancel("it is too large to send", now);
  } catch (const std::runtime_error& error) {
    if (stage_ == Stage::calling) why_unreachable_ = error.what();
    cancel(error.what(), now);
  }
}

void OutgoingRoom::serve(TimePoint now) {
  guard(now, [&] { exchange(now); });
  auto* link = call_.link();
  if (link != nullptr) link->flush(now, context_->links.send);
  if (stage_ == Stage::cancelled && (link == nullptr || link->backlog_bytes() == 0 || now >= deadline_))
    stage_ = Stage::finished;
  if (stage_ == Stage::committed && now >= deadline_) give_up_waiting();
}

void OutgoingRoom::exchange(TimePoint now) {
  if (stage_ >= Stage::cancelled) return;
  call_.connect(now);
  auto* link = call_.link();
  if (link == nullptr) return;
  if (stage_ == Stage::calling) {
    stage_ = Stage::preparing;
    deadline_ = now + longest_preparation;
    heir_.for_clients = call_.address_for_clients();
    heir_.peer = link->peer();
    order({HandOverOrder::Kind::offer});
  }

  while (const auto message = link->next_message()) {
    if (const auto* refusal = std::get_if<peer::Cancel>(&*message))
      throw std::runtime_error{"the heir refuses: " + std::string{clip_text(refusal->why, 512)}};
    if (const auto* progress = std::get_if<peer::Progress>(&*message)) take(*progress);
    if (const auto* started = std::get_if<peer::Started>(&*message)) take(*started);
    heir_holds_ |= std::holds_alternative<peer::Holding>(*message);
  }
  if (link->is_silent(now)) throw std::runtime_error{"the heir has been silent for 3 s"};
  if (now >= deadline_ || link->backlog_bytes() > max_backlog_bytes)
    throw std::runtime_error{heir_holds_ && waits_for_note_ ? "the data folder has not noted the move in time"
                                                            : "the heir is too slow"};
  if (stage_ != Stage::stopped || !heir_holds_ || waits_for_note_) return;
  stage_ = Stage::committing;
  order({.kind = HandOverOrder::Kind::commit, .redirect = {word_, heir_.for_clients}, .address = heir_.for_backend});
}

void OutgoingRoom::take(const peer::Progress& progress) {
  if (stage_ > Stage::stopped) return;
  if (!progress.why_diverged.empty() && why_diverged_.empty()) {
    why_diverged_ = clip_text(progress.why_diverged, 512);
    order({HandOverOrder::Kind::send_state});
  }
  const auto lag = context_->settings.options.tick_rate.slots_in(ready_lag + call_.link()->round_trip()) + 1;
  if (stage_ != Stage::preparing || (why_diverged_.empty() && progress.tick < sent_tick_ - lag)) return;

  if (const auto& address = progress.public_address; !address.empty() && address.size() <= max_heir_address_bytes)
    heir_.for_backend = heir_.for_clients = address;
  const auto web_address = web_address_at(progress.web_address, heir_.for_clients);
  if (!web_address.empty() && heir_.for_clients.size() + web_address.size() < max_heir_address_bytes)
    heir_.for_clients += ' ' + web_address;
  stage_ = Stage::inviting;
  order({.kind = HandOverOrder::Kind::invite, .notice = {hash_of_word(word_), heir_.for_clients}});
}

void OutgoingRoom::take(const peer::Started& started) {
  if (stage_ != Stage::committed) return;
  if (reply_) {
    ++context_->counts.given;
    LogEntry entry{.message = "room handed over",
                   .fields = {{"room", room_.name},
                              {"heir", heir_.for_backend},
                              {"tick", static_cast<double>(record_->setup.tick)},
                              {"stopped_ms", std::round(1000 * to_seconds(stopped_for_))}}};
    if (!why_diverged_.empty()) {
      entry = {LogLevel::warning, "room handed over with its whole state", entry.fields};
      entry.fields.push_back({"cause", why_diverged_});
    }
    context_->links.log(entry);
    finish_with({.match_id = record_->match_id, .address = heir_.for_backend, .web_address = heir_.web_address()});
  }
  if (started.has_everybody) stage_ = Stage::finished;
}

void OutgoingRoom::follow(HandOverNews news, TimePoint now) {
  using News = HandOverNews::Kind;
  if (stage_ > Stage::stopped) return;
  guard(now, [&] {
    if (news.kind == News::failed) throw std::runtime_error{news.text};
    if (news.kind == News::image) offer(news.image, now);
    if (news.kind == News::stopped) send_final(news.image, std::move(news.live), now);
    if (news.kind != News::frames) return;
    sent_tick_ = news.tick;
    if (why_diverged_.empty()) send_in_order(std::move(news.frames));
  });
}

void OutgoingRoom::follow(ImageNews news, TimePoint now) {
  if (news.kind == ImageNews::Kind::stored) waits_for_note_ = false;
  if (news.kind != ImageNews::Kind::packed || stage_ > Stage::stopped) return;
  guard(now, [&] {
    image_file_ = news.file;
    *std::ranges::find_if(waiting_, [](const auto& place) { return !place; }) = peer::Image{std::move(news.file)};
    for (; !waiting_.empty() && waiting_.front(); waiting_.pop_front()) call_.link()->send(*waiting_.front());
  });
}

Buffer OutgoingRoom::record_of(RoomImage& image) {
  auto state = std::move(image.state);
  *record_ = image;
  record_->setup.recorded_mode = context_->settings.options.mode;
  image.state = std::move(state);
  return encode(*record_);
}

std::vector<peer::TicketSecrets> OutgoingRoom::tickets_of(const RoomImage& image, TimePoint now) const {
  std::vector<peer::TicketSecrets> tickets;
  for (const auto* seats : {&image.seats, &image.spectators}) {
    for (const auto& seat : *seats) {
      if (seat.ticket != 0) tickets.push_back(context_->tickets.secrets_of(seat.ticket, now));
    }
  }
  return tickets;
}

EmptyRooms OutgoingRoom::when_empty() const {
  if (room_.automatic) return EmptyRooms::close;
  return context_->placement.sleeping_rooms().contains(room_.name) ? EmptyRooms::sleep
                                                                   : context_->settings.options.empty_rooms;
}

void OutgoingRoom::offer(const std::shared_ptr<RoomImage>& image, TimePoint now) {
  sent_tick_ = image->setup.tick;
  send_in_order(peer::Offer{room_.name, heir_.for_backend, record_of(*image), tickets_of(*image, now), when_empty()});
  send_image(image);
}

void OutgoingRoom::send_final(const std::shared_ptr<RoomImage>& image, LiveRoom live, TimePoint now) {
  deadline_ =
      now + longest_stop + from_seconds(static_cast<double>(image->state.size()) / least_state_bytes_per_second);
  peer::Final final{record_of(*image), std::move(live), tickets_of(*image, now), hash_of_word(word_)};
  if (std::exchange(stage_, Stage::stopped) != Stage::stopped) {
    stopped_at_ = now;
    note_move();
  }
  if (!image->state.empty()) send_image(image);
  send_in_order(std::move(final));
}

// It must be durable before the commit if a later server could otherwise go on with the match from this folder.
void OutgoingRoom::note_move() {
  waits_for_note_ = context_->settings.recovers() || context_->placement.sleeping_rooms().contains(room_.name);
  context_->links.note_move(
      {room_.name, MovedRoom{room_.name, record_->match_id, record_->setup.tick, heir_}, serial_});
}

void OutgoingRoom::send_image(std::shared_ptr<const RoomImage> image) {
  waiting_.emplace_back();
  context_->links.ask_keeper({.kind = ImageTask::Kind::pack, .serial = serial_, .image = std::move(image)});
}

void OutgoingRoom::send_in_order(peer::Message message) {
  waiting_.empty() ? call_.link()->send(message) : waiting_.push_back(std::move(message));
}

void OutgoingRoom::on_closed(Reason reason, TimePoint now) {
  if (stage_ > Stage::committing) return;
  if (reason != Reason::moved) {
    finish_with({BackendStatus::no_such_room, "the room closed first, as " + std::string{name_of(reason)}});
    return withdraw("its match has ended", now);
  }
  context_->placement.note_moved(room_.name, heir_, now);
  stage_ = Stage::committed;
  stopped_for_ = now - stopped_at_;
  deadline_ = now + straggler_time;
  call_.link()->send(peer::Commit{word_});
}

// The heir may be running the room, so this is only a save, which it takes a person to open.
void OutgoingRoom::give_up_waiting() {
  stage_ = Stage::finished;
  if (!reply_) return;
  ++context_->counts.unconfirmed;
  LogEntry entry{LogLevel::error,
                 "room given up to an heir that has not started it",
                 {{"room", room_.name}, {"heir", heir_.for_backend}}};
  if (!context_->settings.options.data_dir.empty()) {
    const auto save = record_->match_id + "-moved";
    entry.fields.push_back({"save", save});
    context_->links.ask_keeper(
        {.kind = ImageTask::Kind::write_save, .name = save, .image = record_, .file = std::move(image_file_)});
  }
  context_->links.log(entry);
  finish_with({.status = BackendStatus::timed_out,
               .error = "the room has been given up, but the heir has not said that it runs there",
               .address = heir_.for_backend,
               .web_address = heir_.web_address()});
}

void OutgoingRoom::cancel(const std::string& why, TimePoint now) {
  if (stage_ > Stage::stopped) return;
  ++context_->counts.stayed;
  context_->links.log(
      {LogLevel::warning, "room not handed over", {{"room", room_.name}, {"heir", heir_.for_backend}, {"cause", why}}});
  finish_with({BackendStatus::not_moved, why});
  if (stage_ != Stage::calling) order({HandOverOrder::Kind::stay});
  withdraw(why, now);
}

void OutgoingRoom::withdraw(const std::string& why, TimePoint now) {
  if (stage_ >= Stage::stopped) context_->links.note_move({room_.name});
  if (auto* link = call_.link()) link->send(peer::Cancel{why});
  stage_ = Stage::cancelled;
  deadline_ = now + PeerLink::parting_time;
}

void OutgoingRoom::abandon(TimePoint now) {
  cancel("the server stopped", now);
  serve(now);
  if (stage_ == Stage::committing || stage_ == Stage::committed) give_up_waiting();
}

void OutgoingRoom::finish_with(const BackendReply& reply) {
  if (const auto waiting = std::exchange(reply_, nullptr)) waiting(reply);
}

}  // namespace tactus
